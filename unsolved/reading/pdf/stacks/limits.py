"""Fold an operator's limits, and subscripts of several rows."""

from __future__ import annotations

from itertools import pairwise

from unsolved.reading.pdf.atoms import Atom
from unsolved.reading.pdf.stacks.grids import fold_grids
from unsolved.reading.pdf.stacks.runs import SCRIPT, centred, combined, rows_of, run_from
from unsolved.text.symbols import (
    CLOSING,
    FUNCTION,
    LARGE_OPERATORS,
    RELATIONS,
    spell,
)

_STACKABLE = {*RELATIONS, "⊗", "×", "∗"}


def fold_rows(atoms: list[Atom]) -> list[Atom]:
    return fold_grids(_fold_limits(atoms))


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
            folded.append(combined(_substack(len(rows)), rows, whole, rows[-1][0]))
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
    near = run_from(atoms, index + 1, 1, lambda a: a.size < small and a.x0 > base.x1 - 1)
    rows = rows_of(near)
    is_tight = all(b[0].y - a[0].y < 1.3 * small for a, b in pairwise(rows))
    is_centred = all(centred(row, combined("", [], near, base), 0.3 * small) for row in rows)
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
    over = run_from(before, len(before) - 1, -1, lambda a: a.size < small and top - em < a.y < top)
    low = max(base.bottom, base.y + 0.3 * em)

    def is_under(atom: Atom) -> bool:
        # A binomial in a limit has brackets of full size.
        is_bracket = base.text in LARGE_OPERATORS and atom.text in ("(", ")")
        is_small = atom.size < small or (is_bracket and base.bottom < atom.top < low + 0.6 * em)
        return is_small and low < atom.y < low + 3.5 * em

    under = run_from(atoms, after, 1, is_under)
    under = (
        under if under and under[0].y < low + (0.75 if base.text.isalpha() else 1.3) * em else []
    )
    # The superscript of the factor before may run straight on into the upper limit.
    while over and not centred(over, base, 0.5 * em):
        over = over[1:]
    while under and not centred(under, base, em * (1.2 if base.text.isalpha() else 0.6)):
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


def _with_limits(before: list[Atom], base: Atom, over: list[Atom], under: list[Atom]) -> Atom:
    whole = [base, *under, *over]
    if base.text in _STACKABLE:
        template = r"\underset{%s}{%s}" if under else "%s"
        parts = [under, [base]] if under else [[base]]
        if over:
            template, parts = rf"\overset{{%s}}{{{template}}}", [over, *parts]
        return combined(template, parts, whole, base)
    if base.text in LARGE_OPERATORS:
        template = spell(base.text)
    else:
        name = base.text
        if before and before[-1].text in ("lim", "arg") and abs(before[-1].y - base.y) < 1:
            whole.insert(0, before.pop())
            name = whole[0].text + name
        template = f"\\{name}" if FUNCTION.fullmatch(name) else rf"\operatorname*{{{name}}}"
    parts = rows_of(fold_grids(list(under)))
    if len(parts) > 1:
        template += f"_{{{_substack(len(parts))}}}"
    elif parts:
        template += "_{%s}"
    return combined(
        template + ("^{%s}" if over else ""), parts + ([over] if over else []), whole, base
    )
