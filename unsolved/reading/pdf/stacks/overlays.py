"""Join the glyphs that make one symbol, and put accents on their letters."""

from __future__ import annotations

import unicodedata

from unsolved.reading.pdf.atoms import AXIS, BUILT, RULE, Atom
from unsolved.reading.pdf.glyph_names import (
    EXTENDER,
    HOOK,
    MAPS_FROM,
    NEGATION,
)
from unsolved.reading.pdf.stacks.runs import DELIMITERS, combined, largest, run_from
from unsolved.text.symbols import (
    ACCENTS,
    LARGE_OPERATORS,
    UNKNOWN,
)

_PIECES = {*DELIMITERS, EXTENDER, "√"}
# Symbols that TeX makes of two overlapping glyphs.
_JOINED = {
    (MAPS_FROM, "→"): "↦", (MAPS_FROM, "−"): MAPS_FROM, ("−", "→"): "⟶", ("−", "⟶"): "⟶",
    ("←", "−"): "⟵", ("←", "→"): "⟷", ("=", "⇒"): "⟹", ("⇐", "="): "⟸", ("⇐", "⇒"): "⟺",
    (HOOK, "→"): "↪", ("|", "="): "⊨", ("∼", "="): "≅", ("/", "∈"): "∉", ("/", "0"): "∅",
    ("∈", "/"): "∉", ("−", "−"): "−", ("→", "→"): "↠", ("⟵", "−"): "⟵",
    ("╴", "╴"): "╴", ("╴", "⇢"): "⇢",
}  # fmt: skip
_FIRST_HALVES = {first for first, _ in _JOINED} | {NEGATION}


def join_symbols(atoms: list[Atom], body: float) -> list[Atom]:
    joined: list[Atom] = []
    for atom in atoms:
        last = joined[-1] if joined else atom
        if last is not atom and last.text in _FIRST_HALVES and (symbol := _overlay(last, atom)):
            last.text, last.font, last.y = symbol, BUILT, atom.y
            last.x0, last.x1 = min(last.x0, atom.x0), max(last.x1, atom.x1)
        elif last is not atom and atom.text in _PIECES and _is_next_piece(last, atom):
            last.top, last.bottom = min(last.top, atom.top), max(last.bottom, atom.bottom)
            last.text = atom.text if last.text == EXTENDER else last.text
            last.y = (last.top + last.bottom) / 2 + AXIS * last.size
        else:
            enlarged = atom.text in LARGE_OPERATORS and atom.size > 1.15 * body
            atom.size = body if enlarged else atom.size  # some fonts scale up a small operator
            if enlarged or (atom.font.math and atom.bottom - atom.y > 0.45 * atom.size):
                # Large symbols hang from their origin and are centred on the axis.
                atom.y = (atom.top + atom.bottom) / 2 + AXIS * atom.size
            joined.append(atom)
    return joined


def _overlay(first: Atom, second: Atom) -> str | None:
    if abs(first.y - second.y) > 0.5 * first.size:
        return None
    if first.text == NEGATION:
        negated = unicodedata.normalize("NFC", {"|": "∣"}.get(second.text, second.text) + NEGATION)
        return negated if len(negated) == 1 else None
    overlap = first.x1 - second.x0
    touching = first.text in (MAPS_FROM, HOOK, "╴") or 0.08 * first.size < overlap < first.size
    return _JOINED.get((first.text, second.text)) if touching else None


def _is_next_piece(last: Atom, atom: Atom) -> bool:
    return (
        last.font is atom.font
        and atom.font.math
        and (last.text == atom.text or EXTENDER in (last.text, atom.text))
        and abs(last.x0 - atom.x0) < 0.3
        and atom.top < last.bottom + 0.1 * atom.size
        and atom.bottom > last.top - 0.1 * atom.size
    )


def fold_accents(atoms: list[Atom]) -> list[Atom]:
    for index in reversed([i for i, atom in enumerate(atoms) if atom.text in ACCENTS]):
        accent = atoms[index]
        name = ACCENTS[accent.text][1]
        reach = 0.2 * accent.size

        def covered(atom: Atom, accent: Atom = accent, reach: float = reach) -> bool:
            level = -0.1 * accent.size < atom.y - accent.y < 0.8 * accent.size
            return level and accent.x0 - reach < atom.middle < accent.x1 + 0.02 * accent.size

        base = run_from(atoms, index + 1, 1, covered)
        if not base or not name or any(atom.font is RULE for atom in base):
            continue
        if base[0].text in ",.;":
            base[0].text += UNKNOWN  # the accent's own letter was drawn before it
        wide = accent.font.math and name in ("hat", "tilde")
        if not wide:
            base = base[:1]
        template = rf"\{'wide' if wide else ''}{name}{{%s}}"
        atoms[index : index + 1 + len(base)] = [combined(template, [base], base, largest(base))]
    return atoms
