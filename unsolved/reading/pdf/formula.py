"""Write a row of atoms as LaTeX, working out its scripts from sizes and baselines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from unsolved.reading.pdf.atoms import RULE, Atom
from unsolved.reading.pdf.glyph_names import NEGATION
from unsolved.reading.pdf.stacks.runs import SCRIPT, largest
from unsolved.text.symbols import (
    CLOSING,
    FUNCTION,
    OPENING,
    OPERATORS,
    RELATIONS,
    UNKNOWN,
    is_math_symbol,
    join,
    spell_all,
)

_TIDY = [
    (re.compile(r"\.\s*\.\s*\."), r"\\ldots "),
    (re.compile(r"\\cdot\s*\\cdot\s*\\cdot(?![a-z])"), r"\\cdots "),
    (re.compile(r"\\lim\s*\\(sup|inf)(?![a-z])"), r"\\lim\1"),
    # "\quad (\bmod p)"
    (re.compile(r"(?:\\q?quad\s*|\\ )*\(\s*\\bmod\s*([^()]+)\)"), r" \\pmod{\1}"),
    (re.compile(r":\s+="), ":="),
    # "\mathrm{a}\mathrm{b}"
    (re.compile(r"(\\math[a-z]+)\{([A-Za-z]+)\}\1\{([A-Za-z]+)\}"), r"\1{\2\3}"),
    (re.compile(r"(?<!\\) +(?=[ ,)])"), ""),  # the space in "x )"
]
_OUTER_SPACE = re.compile(r"^(\\?\s)+|(\\?\s)+$")  # "\ " at either end


@dataclass(eq=False, slots=True)
class Unit:
    """An atom on the baseline, with its scripts."""

    base: Atom
    upper: list[Atom] = field(default_factory=list)
    lower: list[Atom] = field(default_factory=list)
    gap: float | None = None  # before it, where it opens a line and so cannot be measured

    @property
    def atoms(self) -> list[Atom]:
        return [self.base, *self.upper, *self.lower]

    @property
    def x1(self) -> float:
        if not (self.upper or self.lower):
            return self.base.x1
        return max(atom.x1 for atom in self.atoms)

    @property
    def scripted(self) -> bool:
        return bool(self.upper or self.lower)

    @property
    def is_word(self) -> bool:
        base = self.base
        return not base.font.math and base.text.isalpha() and not is_math_symbol(base.text[0])

    def gap_after(self, before: Unit) -> float:
        """Return the space between two units, in ems."""
        if self.gap is not None:
            return self.gap
        own, other = self.base, before.base
        gap = (own.x0 - before.x1) / (own.size if own.size > other.size else other.size)
        return max(gap, 0.3) if own.spaced else gap


def units(atoms: list[Atom], nested: bool = False) -> list[Unit]:
    """Attach scripts to their bases. In a `nested` row a script may be as large as its base."""
    atoms = [atom for atom in atoms if atom.font is not RULE]
    if not atoms:
        return []
    lead = largest(atoms)
    found: list[Unit] = []
    script: list[Atom] | None = None
    for atom in atoms:
        base = found[-1].base if found else lead
        rise = (lead.y if nested else base.y) - atom.y
        smaller = atom.size < SCRIPT * (lead.size if nested else base.size)
        if script is None and not rise:  # as most are
            found.append(Unit(atom))
            continue
        shifted = abs(rise) > 0.08 * base.size
        deeper = script is not None and atom.size < SCRIPT * script[0].size
        if not (deeper or (shifted and (smaller or (nested and abs(rise) > 0.15 * base.size)))):
            found.append(Unit(atom))
            script = None
            continue
        if not found or (
            script is None and atom.x0 - base.x1 > (0.6 if base.tall else 0.3) * base.size
        ):
            # A script before its base, or a footnote's mark.
            empty = Atom("", base.font, base.size, atom.x0, atom.x0, base.y, atom.top, atom.bottom)
            found.append(Unit(empty))
        went_back = script is not None and atom.x0 < script[-1].x0 + 0.3 and rise < 0
        if script is None or not deeper or (went_back and atom.x0 < script[0].x0 + 0.3):
            script = found[-1].upper if rise > 0 else found[-1].lower
        script.append(atom)
    return found


def latex(row: list[Unit]) -> str:
    """Return units in maths mode; UNKNOWN stands where a glyph could not be recovered."""
    return _tidied(join(_pieces(row)))


@lru_cache(maxsize=20_000)  # most formulas and scripts recur
def _tidied(text: str) -> str:
    for pattern, replacement in _TIDY:
        text = pattern.sub(replacement, text)
    return _OUTER_SPACE.sub("", text)


def _nested(atoms: list[Atom]) -> str:
    return latex(units(atoms, nested=True)) if atoms else ""


def _pieces(row: list[Unit]) -> list[str]:
    gaps = [0.0, *(unit.gap_after(before) for before, unit in pairwise(row)), 0.0]
    stretched = _stretched(row)
    pieces: list[str] = []
    index = 0
    while index < len(row):
        if gaps[index] > 0.85:
            pieces.append(r" \quad ")
        unit = row[index]
        if unit.is_word and (end := _phrase_end(row, gaps, index)) > index:
            pieces.append(_phrase(row, gaps, index, end))
            index = end
            continue
        spaced = gaps[index] > 0.2 and gaps[index + 1] > 0.2
        symbol = stretched.get(index, "") + _base(unit, spaced, gaps[index + 1] > 0.12)
        if _is_misplaced(row, index):
            pieces.append(UNKNOWN)
        if unit.scripted:
            symbol += _scripts(unit)
        pieces.append(f" {symbol} " if spaced and unit.base.text in RELATIONS else symbol)
        index += 1
    return pieces


def _is_misplaced(row: list[Unit], index: int) -> bool:
    """Tell whether a unit shows a layout that was not understood, and would come out wrong."""
    unit, before = row[index], row[index - 1 if index else 0]
    off_line = unit.gap is None and abs(unit.base.y - before.base.y) > 0.33 * unit.base.size
    return off_line or (unit.base.text in OPENING and bool(unit.upper and unit.lower))


def _phrase_end(row: list[Unit], gaps: list[float], start: int) -> int:
    """Return where a stretch of prose inside a formula ends; `start` if none begins there."""
    end = start
    while end < len(row) and not row[end].scripted:
        unit, text = row[end], row[end].base.text
        if not unit.is_word:
            if end > start and text in "-’'" and end + 1 < len(row) and row[end + 1].is_word:
                end += 1
                continue
            break
        called = end + 1 < len(row) and row[end + 1].base.text in OPENING and gaps[end + 1] < 0.1
        if FUNCTION.fullmatch(text) or text == "mod" or called or (len(text) == 1 and end == start):
            break
        if unit.base.font.italic and (
            (len(text) == 1 and text != "a") or re.fullmatch("d[a-z]", text)
        ):
            break
        end += 1
    # Prose has a word space beside it; a name such as "Aut" has at most a thin one.
    beside = [(gaps[start], start - 1), (gaps[end], end)]
    spaced = any(gap > (0.29 if _is_sign(row, at) else 0.21) for gap, at in beside)
    lone_word = end > start and len(row) == 1 and len(row[0].base.text) > 5
    return end if end - start > 1 or spaced or lone_word else start


def _is_sign(row: list[Unit], index: int) -> bool:
    text = row[index].base.text if 0 <= index < len(row) else ""
    return text in RELATIONS or text in OPERATORS or text == ":"


def _phrase(row: list[Unit], gaps: list[float], start: int, end: int) -> str:
    words = "".join((" " if gaps[i] > 0.15 else "") + row[i].base.text for i in range(start, end))
    space = " " if gaps[end] > 0.15 else ""
    return rf"\text{{{words}{space}}}"


def _stretched(row: list[Unit]) -> dict[int, str]:
    """Pair tall delimiters, by index, as `\\left` and `\\right`."""
    sized: dict[int, str] = {}
    opened: list[int] = []
    for index, unit in enumerate(row):
        atom = unit.base
        if atom.parts or not atom.tall or atom.text in "⟦⟧":
            continue
        height = atom.bottom - atom.top
        match = opened and abs(row[opened[-1]].base.bottom - row[opened[-1]].base.top - height) < 1
        bar = atom.text in ("|", "‖")
        if match and (atom.text in CLOSING or (bar and row[opened[-1]].base.text == atom.text)):
            sized[opened.pop()], sized[index] = r"\left", r"\right"
        elif atom.text in OPENING or bar:
            opened.append(index)
    return sized


def _base(unit: Unit, spaced: bool, space_after: bool) -> str:
    atom = unit.base
    text, font = atom.text, atom.font
    if atom.parts:
        built = atom.template % tuple(_nested(part) for part in atom.parts)
        limited = atom.template.endswith(("_{%s}", "^{%s}", "}}"))
        return f"{{{built}}}" if unit.scripted and limited else built
    if text == NEGATION:
        return r"\not "
    if text == "|" and spaced and not atom.tall:
        return r" \mid "
    if text == "√" or not text:
        return UNKNOWN if text else "{}"  # a radical whose bar was not found
    if font.alphabet and text.isalnum() and text.isascii():
        blank = font.alphabet == "mathcal" and not text.isupper()
        return text if blank else rf"\{font.alphabet}{{{text}}}"
    if not unit.is_word:
        return spell_all(text)
    if text == "mod":
        return r" \bmod "
    if FUNCTION.fullmatch(text):
        return f"\\{text}"
    if not text.isascii():
        return rf"\text{{{text}}}"
    if font.bold:
        return rf"\mathbf{{{text}}}"
    if font.italic or font.bitmap:
        return text
    return rf"\{'operatorname' if space_after and len(text) > 1 else 'mathrm'}{{{text}}}"


def _scripts(unit: Unit) -> str:
    upper, lower = _nested(unit.upper), _nested(unit.lower)
    rest = upper.lstrip("'")
    primes = upper[: len(upper) - len(rest)]
    below = f"_{{{lower}}}" if lower else ""
    if primes and rest:
        return below + "^{" + join([r"\prime"] * len(primes) + [rest]) + "}"
    return primes + below + (f"^{{{rest}}}" if rest else "")
