"""Runs of neighbouring atoms, and the single atom that is built of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter

from unsolved.reading.pdf.atoms import BUILT, Atom
from unsolved.text.symbols import (
    CLOSING,
    OPENING,
)

SCRIPT = 0.86  # a script is smaller than this share of its base
DELIMITERS = {*OPENING, *CLOSING, "|", "‖"}


def combined(template: str, parts: Sequence[list[Atom]], whole: Sequence[Atom], like: Atom) -> Atom:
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


def largest(atoms: Sequence[Atom]) -> Atom:
    return max(atoms, key=attrgetter("size"))


def run_from(atoms: list[Atom], start: int, step: int, holds: Callable[[Atom], bool]) -> list[Atom]:
    """Return the atoms from `start` on, forwards or backwards, for as long as a test holds."""
    found = []
    while 0 <= start < len(atoms) and holds(atoms[start]):
        found.append(atoms[start])
        start += step
    return found[::step]


def spans(rule: Atom, atoms: list[Atom], body: float) -> bool:
    """Tell whether atoms fill a rule's width, as they do under a bar drawn for them."""
    if not atoms:
        return False
    width = max(atom.x1 for atom in atoms) - min(atom.x0 for atom in atoms)
    return rule.x1 - rule.x0 - width < 0.55 * body


def centred(atoms: list[Atom], base: Atom, slack: float) -> bool:
    return abs((min(a.x0 for a in atoms) + max(a.x1 for a in atoms)) / 2 - base.middle) < slack


def rows_of(atoms: list[Atom]) -> list[list[Atom]]:
    """Split atoms where they go down and back to the left, other than to a subscript."""
    rows: list[list[Atom]] = []
    for atom in atoms:
        if rows:
            lead = largest(rows[-1])
            lower = atom.y - lead.y > 0.7 * lead.size and atom.size > SCRIPT * lead.size
            if not (lower and atom.x0 < rows[-1][-1].x1):
                rows[-1].append(atom)
                continue
        rows.append([atom])
    return rows
