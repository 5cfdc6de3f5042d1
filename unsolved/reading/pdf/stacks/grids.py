"""Fold rows inside tall delimiters."""

from __future__ import annotations

from itertools import pairwise

from unsolved.reading.pdf.atoms import RULE, Atom
from unsolved.reading.pdf.stacks.runs import DELIMITERS, SCRIPT, combined, largest, rows_of
from unsolved.text.symbols import (
    UNKNOWN,
)

_MATRICES = {"(": "pmatrix", "[": "bmatrix", "|": "vmatrix", "‖": "Vmatrix", "{": "Bmatrix"}


def fold_grids(atoms: list[Atom]) -> list[Atom]:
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
            if same and atom.text in DELIMITERS and not atom.parts:
                right = atom
                break
            reach = 0.15 * left.size
            if atom.x0 < left.x1 - 2 or not left.top - reach < atom.y < left.bottom + reach:
                break
            inside.append(atom)
        rows = rows_of([atom for atom in inside if atom.font is not RULE])
        if len(rows) > 1 and (right or left.tall):
            whole = [left, *inside, *([right] if right else [])]
            grid = _grid(left, rows, right, whole)
            # A binomial in an exponent has brackets of full size, but its rows are smaller.
            grid.size = min(grid.size, largest(rows[0]).size / 0.68)
            atoms[index : index + len(whole)] = [grid]
    return atoms


def _grid(left: Atom, rows: list[list[Atom]], right: Atom | None, whole: list[Atom]) -> Atom:
    cells = _cells(rows, (0.75 if right else 0.9) * largest(rows[0]).size)
    parts = [cell for row in cells for cell in row]
    if left.text == "(" and right and len(rows) == len(parts) == 2:
        return combined(r"\binom{%s}{%s}", parts, whole, left)
    name = _MATRICES[left.text] if right else "cases"
    if not right:
        cells = [[row[0], [atom for cell in row[1:] for atom in cell]] for row in cells]
        parts = [cell for row in cells for cell in row]
    body = r" \\ ".join(" & ".join(["%s"] * len(row)) for row in cells)
    # Without a closing delimiter only a brace makes sense; rows of unequal length hide gaps.
    sure = len({len(row) for row in cells}) == 1 if right else left.text == "{"
    template = rf"\begin{{{name}}} {body} \end{{{name}}}" + ("" if sure else UNKNOWN)
    return combined(template, parts, whole, left)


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
