"""Fold what is stacked vertically (fractions, roots, limits, matrices) into single atoms.

TeX draws a formula's parts in reading order, so the parts of a stack are neighbours in the list.
Once they are folded, all that is left on a page is lines of atoms with scripts.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

from unsolved.reading.pdf.atoms import AXIS, BUILT, RULE, Atom, body_size
from unsolved.reading.pdf.glyph_names import (
    EXTENDER,
    HOOK,
    MAPS_FROM,
    NEGATION,
    OVER_BRACE,
    UNDER_BRACE,
)
from unsolved.text.symbols import (
    ACCENTS,
    CLOSING,
    FUNCTION,
    LARGE_OPERATORS,
    OPENING,
    RELATIONS,
    UNKNOWN,
    spell,
)

SCRIPT = 0.86  # a script is smaller than this share of its base
_DELIMITERS = {*OPENING, *CLOSING, "|", "‖"}
_STACKABLE = {*RELATIONS, "⊗", "×", "∗"}
_PIECES = {*_DELIMITERS, EXTENDER, "√"}
# Symbols that TeX makes of two overlapping glyphs.
_JOINED = {
    (MAPS_FROM, "→"): "↦", (MAPS_FROM, "−"): MAPS_FROM, ("−", "→"): "⟶", ("−", "⟶"): "⟶",
    ("←", "−"): "⟵", ("←", "→"): "⟷", ("=", "⇒"): "⟹", ("⇐", "="): "⟸", ("⇐", "⇒"): "⟺",
    (HOOK, "→"): "↪", ("|", "="): "⊨", ("∼", "="): "≅", ("/", "∈"): "∉", ("/", "0"): "∅",
    ("∈", "/"): "∉", ("−", "−"): "−", ("→", "→"): "↠", ("⟵", "−"): "⟵",
    ("╴", "╴"): "╴", ("╴", "⇢"): "⇢",
}  # fmt: skip
_FIRST_HALVES = {first for first, _ in _JOINED} | {NEGATION}
_MATRICES = {"(": "pmatrix", "[": "bmatrix", "|": "vmatrix", "‖": "Vmatrix", "{": "Bmatrix"}


def fold(atoms: list[Atom]) -> list[Atom]:
    body = body_size(atoms)
    return _fold_stacks(_fold_accents(_join_symbols(atoms, body)), body)


def _fold_stacks(atoms: list[Atom], body: float) -> list[Atom]:
    atoms = _fold_braces(atoms, body)
    for rule in sorted((a for a in atoms if a.font is RULE), key=lambda a: a.x1 - a.x0):
        if rule in atoms:
            _fold_rule(atoms, atoms.index(rule), body)
    return _fold_rows(atoms)


def _fold_rows(atoms: list[Atom]) -> list[Atom]:
    return _fold_grids(_fold_limits(atoms))


def _built(template: str, parts: Sequence[list[Atom]], whole: Sequence[Atom], like: Atom) -> Atom:
    """Make one atom that covers `whole` and has the size and baseline of `like`."""
    return Atom(
        "".join(atom.text for atom in whole),
        BUILT,
        like.size,
        min(atom.x0 for atom in whole),
        max(atom.x1 for atom in whole),
        like.y,
        min(atom.top for atom in whole),
        max(atom.bottom for atom in whole),
        whole[0].spaced,
        template,
        tuple(parts),
    )


def _largest(atoms: Sequence[Atom]) -> Atom:
    return max(atoms, key=lambda atom: atom.size)


def _run(atoms: list[Atom], start: int, step: int, holds: Callable[[Atom], bool]) -> list[Atom]:
    """Return the atoms from `start` on, forwards or backwards, for as long as a test holds."""
    found = []
    while 0 <= start < len(atoms) and holds(atoms[start]):
        found.append(atoms[start])
        start += step
    return found[::step]


def _join_symbols(atoms: list[Atom], body: float) -> list[Atom]:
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


def _fold_accents(atoms: list[Atom]) -> list[Atom]:
    for index in reversed([i for i, atom in enumerate(atoms) if atom.text in ACCENTS]):
        accent = atoms[index]
        name = ACCENTS[accent.text][1]
        reach = 0.2 * accent.size

        def covered(atom: Atom, accent: Atom = accent, reach: float = reach) -> bool:
            level = -0.1 * accent.size < atom.y - accent.y < 0.8 * accent.size
            return level and accent.x0 - reach < atom.middle < accent.x1 + 0.02 * accent.size

        base = _run(atoms, index + 1, 1, covered)
        if not base or not name or any(atom.font is RULE for atom in base):
            continue
        if base[0].text in ",.;":
            base[0].text += UNKNOWN  # the accent's own letter was drawn before it
        wide = accent.font.math and name in ("hat", "tilde")
        if not wide:
            base = base[:1]
        template = rf"\{'wide' if wide else ''}{name}{{%s}}"
        atoms[index : index + 1 + len(base)] = [_built(template, [base], base, _largest(base))]
    return atoms


def _fold_braces(atoms: list[Atom], body: float) -> list[Atom]:
    """Fold what a horizontal brace spans, with its label. Both kinds are drawn from the top."""
    tips = [atom for atom in atoms if atom.text and atom.text in UNDER_BRACE]
    for four in zip(*[iter(tips)] * 4, strict=False):
        shape, first, last = "".join(tip.text for tip in four), four[0], four[-1]
        if shape not in (UNDER_BRACE, OVER_BRACE) or first not in atoms or last not in atoms:
            continue
        start, end, is_under = atoms.index(first), atoms.index(last) + 1, shape == UNDER_BRACE
        up, down = (start - 1, -1), (end, 1)
        side = 1 if is_under else -1

        def is_spanned(a: Atom, first: Atom = first, last: Atom = last, side: int = side) -> bool:
            is_level = 0 < side * (first.y - a.y) < 3 * body
            return is_level and a.x0 > first.x0 - 1.2 and a.x1 < last.x1 + 1.2

        def is_label(a: Atom, first: Atom = first, side: int = side) -> bool:
            return a.size < SCRIPT * body and 0 < side * (a.y - first.y) < 1.8 * body

        spanned = _run(atoms, *(up if is_under else down), is_spanned)
        label = _run(atoms, *(down if is_under else up), is_label)
        whole = _built("", [], four, first)
        if not _spans(whole, spanned, body) or (label and not _centred(label, whole, 0.5 * body)):
            continue  # its tips stay, and show as lost
        name, script = ("underbrace", "_{%s}") if is_under else ("overbrace", "^{%s}")
        parts = [_fold_stacks(list(part), body) for part in (spanned, label) if part]
        template = rf"\{name}{{%s}}" + (script if label else "")
        above, below = (spanned, label) if is_under else (label, spanned)
        built = _built(template, parts, [*spanned, *four], _largest(parts[0]))
        atoms[start - len(above) : end + len(below)] = [built]
    return atoms


def _fold_rule(atoms: list[Atom], index: int, body: float) -> None:
    rule = atoms[index]

    def within(atom: Atom) -> bool:
        return atom.font is not RULE and atom.x0 > rule.x0 - 1.2 and atom.x1 < rule.x1 + 1.2

    above = _run(atoms, index - 1, -1, lambda a: within(a) and 0 < rule.y - a.y < 3 * body)
    below = _run(atoms, index + 1, 1, lambda a: within(a) and 0 < a.y - rule.y < 3 * body)
    before = atoms[index - 1] if index else rule
    if below and before.text == "√" and abs(before.x1 - rule.x0) < 2:
        _fold_root(atoms, index - 1, below)
    elif _is_fraction(rule, above, below, body):
        part = max(_largest(above).size, _largest(below).size)
        # An inline fraction sets its parts one size down; a displayed one does not.
        size = min(part / 0.7, max(body, part))
        parts = [_fold_rows(above), _fold_rows(below)]
        fraction = _built(r"\frac{%s}{%s}", parts, [*above, rule, *below], rule)
        fraction.size, fraction.y = size, rule.y + AXIS * size
        atoms[index - len(above) : index + 1 + len(below)] = [fraction]
    elif _spans(rule, below, body) and min(a.top for a in below) - rule.y < 0.45 * body:
        over = _built(r"\overline{%s}", [_fold_rows(below)], [rule, *below], _largest(below))
        atoms[index : index + 1 + len(below)] = [over]
    elif _spans(rule, above, body) and rule.y - max(a.bottom for a in above) < 0.4 * body:
        if all(a.font.math or len(a.text) == 1 or FUNCTION.fullmatch(a.text) for a in above):
            under = _built(r"\underline{%s}", [above], [*above, rule], _largest(above))
            atoms[index - len(above) : index + 1] = [under]
        else:
            del atoms[index]


def _spans(rule: Atom, atoms: list[Atom], body: float) -> bool:
    """Tell whether atoms fill a rule's width, as they do under a bar drawn for them."""
    if not atoms:
        return False
    width = max(atom.x1 for atom in atoms) - min(atom.x0 for atom in atoms)
    return rule.x1 - rule.x0 - width < 0.55 * body


def _is_fraction(rule: Atom, above: list[Atom], below: list[Atom], body: float) -> bool:
    if not (above and below and (_spans(rule, above, body) or _spans(rule, below, body))):
        return False
    centres = [(min(a.x0 for a in part) + max(a.x1 for a in part)) / 2 for part in (above, below)]
    clearance = max(rule.y - max(a.bottom for a in above), min(a.top for a in below) - rule.y)
    return clearance < 0.8 * body and all(abs(x - rule.middle) < 0.4 * body for x in centres)


def _fold_root(atoms: list[Atom], index: int, radicand: list[Atom]) -> None:
    sign = atoms[index]
    degree = _run(
        atoms,
        index - 1,
        -1,
        lambda a: a.size < 0.65 * sign.size and a.x1 > sign.x0 + 1 and sign.top < a.y < sign.bottom,
    )
    whole = atoms[index - len(degree) : index + 2 + len(radicand)]
    parts = [degree, _fold_rows(radicand)] if degree else [_fold_rows(radicand)]
    template = r"\sqrt[%s]{%s}" if degree else r"\sqrt{%s}"
    root = _built(template, parts, whole, _largest(radicand))
    atoms[index - len(degree) : index + 2 + len(radicand)] = [root]


def _fold_limits(atoms: list[Atom]) -> list[Atom]:
    folded: list[Atom] = []
    resume = 0
    for index, atom in enumerate(atoms):
        if index < resume:
            continue
        text = atom.text
        if text in LARGE_OPERATORS or text in _STACKABLE or (len(text) > 1 and text.islower()):
            over, under = _limits(folded, atom, atoms, index + 1)
            if over or under:
                del folded[len(folded) - len(over) :]
                resume = index + 1 + len(under)
                atom = _with_limits(folded, atom, over, under)
        folded.append(atom)
        if text in CLOSING and (rows := _stacked_subscript(atoms, index)):
            whole = [part for row in rows for part in row]
            folded.append(_built(_substack(len(rows)), rows, whole, rows[-1][0]))
            resume = index + 1 + len(whole)
    return folded


def _stacked_subscript(atoms: list[Atom], index: int) -> list[list[Atom]]:
    """Return the rows of a subscript that has several, as a matrix's ranges of i and j do."""
    base = atoms[index]
    small = SCRIPT * base.size
    if index + 1 == len(atoms) or not 0 < atoms[index + 1].size < small:
        return []
    if base.y - atoms[index + 1].y > 0.2 * base.size:
        return []  # a superscript
    near = _run(atoms, index + 1, 1, lambda a: a.size < small and a.x0 > base.x1 - 1)
    rows = _rows(near)
    is_tight = all(b[0].y - a[0].y < 1.3 * small for a, b in pairwise(rows))
    is_centred = all(_centred(row, _built("", [], near, base), 0.3 * small) for row in rows)
    is_beside = bool(near) and min(atom.x0 for atom in near) < base.x1 + 0.3 * small
    return rows if len(rows) > 1 and is_tight and is_centred and is_beside else []


def _substack(rows: int) -> str:
    return r"\substack{" + r"\\ ".join(["%s"] * rows) + "}"


def _limits(
    before: list[Atom], base: Atom, atoms: list[Atom], after: int
) -> tuple[list[Atom], list[Atom]]:
    """Return the small atoms centred over and under an operator."""
    small, em = SCRIPT * base.size, base.size
    if not (before and before[-1].size < small) and not (
        after < len(atoms) and atoms[after].size < small and atoms[after].x0 < base.x1 - 1
    ):
        return [], []
    top = min(base.top, base.y - 0.4 * em) + 0.15 * em
    over = _run(before, len(before) - 1, -1, lambda a: a.size < small and top - em < a.y < top)
    low = max(base.bottom, base.y + 0.3 * em)

    def is_under(atom: Atom) -> bool:
        # A binomial in a limit has brackets of full size.
        is_bracket = base.text in LARGE_OPERATORS and atom.text in ("(", ")")
        is_small = atom.size < small or (is_bracket and base.bottom < atom.top < low + 0.6 * em)
        return is_small and low < atom.y < low + 3.5 * em

    under = _run(atoms, after, 1, is_under)
    under = (
        under if under and under[0].y < low + (0.75 if base.text.isalpha() else 1.3) * em else []
    )
    # The superscript of the factor before may run straight on into the upper limit.
    while over and not _centred(over, base, 0.5 * em):
        over = over[1:]
    while under and not _centred(under, base, em * (1.2 if base.text.isalpha() else 0.6)):
        under = under[:-1]
    # Under a line's last word may stand the upper limit of the display after it.
    following = atoms[after + len(under)].text if after + len(under) < len(atoms) else ""
    stray = (
        following in LARGE_OPERATORS
        and abs(atoms[after + len(under)].middle - base.middle) < 2 * em
    )
    if base.text.isalpha() and (
        over or stray or not any(a.font.math or a.font.italic for a in under)
    ):
        return [], []
    if base.text.isalpha() and (len(under) > 24 or not base.text.isascii()):
        return [], []  # a paragraph in small print
    if under and min(atom.x0 for atom in under) > base.x1 - 1:
        under = []
    return (over if over and min(atom.x0 for atom in over) < base.x1 - 1 else []), under


def _centred(atoms: list[Atom], base: Atom, slack: float) -> bool:
    return abs((min(a.x0 for a in atoms) + max(a.x1 for a in atoms)) / 2 - base.middle) < slack


def _with_limits(before: list[Atom], base: Atom, over: list[Atom], under: list[Atom]) -> Atom:
    whole = [base, *under, *over]
    if base.text in _STACKABLE:
        template = r"\underset{%s}{%s}" if under else "%s"
        parts = [under, [base]] if under else [[base]]
        if over:
            template, parts = rf"\overset{{%s}}{{{template}}}", [over, *parts]
        return _built(template, parts, whole, base)
    if base.text in LARGE_OPERATORS:
        template = spell(base.text)
    else:
        name = base.text
        if before and before[-1].text in ("lim", "arg") and abs(before[-1].y - base.y) < 1:
            whole.insert(0, before.pop())
            name = whole[0].text + name
        template = f"\\{name}" if FUNCTION.fullmatch(name) else rf"\operatorname*{{{name}}}"
    parts = _rows(_fold_grids(list(under)))
    if len(parts) > 1:
        template += f"_{{{_substack(len(parts))}}}"
    elif parts:
        template += "_{%s}"
    return _built(
        template + ("^{%s}" if over else ""), parts + ([over] if over else []), whole, base
    )


def _rows(atoms: list[Atom]) -> list[list[Atom]]:
    """Split atoms where they go down and back to the left, other than to a subscript."""
    rows: list[list[Atom]] = []
    for atom in atoms:
        if rows:
            lead = _largest(rows[-1])
            lower = atom.y - lead.y > 0.7 * lead.size and atom.size > SCRIPT * lead.size
            if not (lower and atom.x0 < rows[-1][-1].x1):
                rows[-1].append(atom)
                continue
        rows.append([atom])
    return rows


def _fold_grids(atoms: list[Atom]) -> list[Atom]:
    """Fold several rows inside tall delimiters: binomials, matrices and cases. Inner ones first."""
    openings = [
        index
        for index, (atom, after) in enumerate(pairwise(atoms))
        if atom.text in _MATRICES
        if (atom.tall and atom.font.math) or (atom.text == "(" and after.size < SCRIPT * atom.size)
    ]
    for index in reversed(openings):
        left = atoms[index]
        inside: list[Atom] = []
        right = None
        for atom in atoms[index + 1 :]:
            same = abs(atom.top - left.top) < 1 and abs(atom.bottom - left.bottom) < 1
            if same and atom.text in _DELIMITERS and not atom.parts:
                right = atom
                break
            reach = 0.15 * left.size
            if atom.x0 < left.x1 - 2 or not left.top - reach < atom.y < left.bottom + reach:
                break
            inside.append(atom)
        rows = _rows([atom for atom in inside if atom.font is not RULE])
        if len(rows) > 1 and (right or left.tall):
            whole = [left, *inside, *([right] if right else [])]
            grid = _grid(left, rows, right, whole)
            # A binomial in an exponent has brackets of full size, but its rows are smaller.
            grid.size = min(grid.size, _largest(rows[0]).size / 0.68)
            atoms[index : index + len(whole)] = [grid]
    return atoms


def _grid(left: Atom, rows: list[list[Atom]], right: Atom | None, whole: list[Atom]) -> Atom:
    cells = _cells(rows, (0.75 if right else 0.9) * _largest(rows[0]).size)
    parts = [cell for row in cells for cell in row]
    if left.text == "(" and right and len(rows) == len(parts) == 2:
        return _built(r"\binom{%s}{%s}", parts, whole, left)
    name = _MATRICES[left.text] if right else "cases"
    if not right:
        cells = [[row[0], [atom for cell in row[1:] for atom in cell]] for row in cells]
        parts = [cell for row in cells for cell in row]
    body = r" \\ ".join(" & ".join(["%s"] * len(row)) for row in cells)
    # Without a closing delimiter only a brace makes sense; rows of unequal length hide gaps.
    sure = len({len(row) for row in cells}) == 1 if right else left.text == "{"
    template = rf"\begin{{{name}}} {body} \end{{{name}}}" + ("" if sure else UNKNOWN)
    return _built(template, parts, whole, left)


def _cells(rows: list[list[Atom]], gap: float) -> list[list[list[Atom]]]:
    grid = []
    for row in rows:
        cells = [[row[0]]]
        for before, atom in pairwise(row):
            if atom.x0 - max(before.x1, *(a.x1 for a in cells[-1])) > gap:
                cells.append([])
            cells[-1].append(atom)
        grid.append(cells)
    return grid
