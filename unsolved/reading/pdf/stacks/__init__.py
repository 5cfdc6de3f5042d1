"""Fold what is stacked vertically (fractions, roots, limits, matrices) into single atoms.

TeX draws a formula's parts in reading order, so the parts of a stack are neighbours in the list.
Once they are folded, all that is left on a page is lines of atoms with scripts.
"""

from __future__ import annotations

from unsolved.reading.pdf.atoms import Atom, body_size
from unsolved.reading.pdf.stacks.overlays import fold_accents, join_symbols
from unsolved.reading.pdf.stacks.rules import fold_rules


def fold(atoms: list[Atom]) -> list[Atom]:
    body = body_size(atoms)
    return fold_rules(fold_accents(join_symbols(atoms, body)), body)
