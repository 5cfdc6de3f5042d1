"""Gather a page's atoms into lines, and put the lines in reading order."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import inf
from statistics import median

from unsolved.reading.pdf.atoms import RULE, WORD_GAP, Atom, Sheet, body_size
from unsolved.reading.pdf.stacks import fold
from unsolved.reading.pdf.stacks.runs import SCRIPT
from unsolved.text.symbols import FUNCTION

END_OF_PROOF = "□■∎"
# ".)2", where 2 marks a footnote
_SENTENCE_END = re.compile(rf"(?:[.?!][)\]”\"’']*\s?\d{{0,2}}|[{END_OF_PROOF}])$")
_PROSE_LENGTH = 30  # characters; shorter lines say little about a page's layout


@dataclass(eq=False)
class Line:
    atoms: list[Atom]
    page: int
    ruled: bool = False  # a rule stands above it, as above footnotes
    column: int = 0  # 0 across the page, else 1 or 2
    left: float = 0  # the edges of its column
    right: float = 0
    display: bool = False
    text: str = field(init=False)
    x0: float = field(init=False)
    x1: float = field(init=False)
    y: float = field(init=False)
    top: float = field(init=False)
    bottom: float = field(init=False)
    size: float = field(init=False)

    def __post_init__(self) -> None:
        lead = first = self.atoms[0]
        x0, x1, top, bottom = first.x0, first.x0, first.top, first.bottom
        pieces: list[str] = []
        for atom in self.atoms:
            if pieces and (atom.spaced or atom.x0 - x1 > WORD_GAP * lead.size):
                pieces.append(" ")
            pieces.append(atom.text)
            if atom.size > lead.size and not atom.parts:
                lead = atom
            # Calls of min and max here would take a twentieth of all reading.
            x0 = atom.x0 if atom.x0 < x0 else x0
            x1 = atom.x1 if atom.x1 > x1 else x1
            top = atom.top if atom.top < top else top
            bottom = atom.bottom if atom.bottom > bottom else bottom
        self.text, self.y, self.size = "".join(pieces), lead.y, lead.size
        self.x0, self.x1, self.top, self.bottom = x0, x1, top, bottom

    @cached_property
    def words(self) -> list[Atom]:
        return [
            atom
            for atom in self.atoms
            if len(atom.text) > 1
            and not atom.font.math
            and atom.text.isalpha()
            and atom.size > 0.75 * self.size
            and not FUNCTION.fullmatch(atom.text)
        ]

    @cached_property
    def prose_share(self) -> float:
        return sum(word.x1 - word.x0 for word in self.words) / max(self.x1 - self.x0, 1)

    @property
    def indent(self) -> float:
        return (self.x0 - self.left) / self.size

    @property
    def room(self) -> float:
        """Return the free space at its end, in ems."""
        return (self.right - self.x1) / self.size

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-8:]))

    def follows(self, before: Line) -> bool:
        """Tell whether it stands below another line in the same column."""
        return self.page == before.page and self.y > before.y - self.size


def read_lines(sheet: Sheet) -> list[Line]:
    atoms = sheet.atoms if sheet.scanned else fold(_without_line_numbers(sheet.atoms))
    lines = _split_at_gutter(_gather(atoms, sheet.number), sheet.width / 2)
    return _in_columns(lines, sheet.width / 2)


def _without_line_numbers(atoms: list[Atom]) -> list[Atom]:
    """Drop the numbers that a manuscript has in its margin, one beside every line or fifth line."""
    words = [atom for atom in atoms if len(atom.text) > 2 and atom.text.isalpha()]
    if len(words) < 20:
        return atoms
    em = body_size(words)
    left, right = min(word.x0 for word in words), max(word.x1 for word in words)
    bare = [
        atom
        for at, atom in enumerate(atoms)
        if atom.text.isdecimal() and atoms[(at + 1) % len(atoms)].text not in (".", ")", "]")
    ]
    for start, end in ((-inf, left - 0.4 * em), (right + 0.8 * em, inf)):
        numbers = [atom for atom in bare if start < atom.x0 and atom.x1 < end]
        steps = [(int(b.text) - int(a.text), b.y - a.y) for a, b in pairwise(numbers)]
        regular = [drop / step for step, drop in steps if step in (1, 5)]
        if len(regular) >= max(4, 0.7 * len(steps)) and median(regular) < 2.6 * em:
            dropped = set(numbers)
            atoms = [atom for atom in atoms if atom not in dropped]
    return atoms


def _gather(atoms: list[Atom], page: int) -> list[Line]:
    lines: list[Line] = []
    row: list[Atom] = []
    rule = None
    ruled, lead, last, reach = False, None, None, 0.0
    for atom in atoms:
        if atom.font is RULE:
            rule = atom
            continue
        if lead and last and _continues(atom, lead, last, reach):
            reach = atom.x1 if atom.x1 > reach else reach
            if atom.size > lead.size * 1.05:
                lead = atom
        else:
            if row:
                lines.append(Line(row, page, ruled))
            ruled = rule is not None and 0 < atom.y - rule.y < 3 * atom.size
            row, lead, reach = [], atom, atom.x1
        if atom.size > SCRIPT * lead.size:
            last = atom
        row.append(atom)
        rule = None
    return [*lines, Line(row, page, ruled)] if row else lines


def _continues(atom: Atom, lead: Atom, last: Atom, reach: float) -> bool:
    if atom.y == lead.y and atom.x0 >= last.x0:  # as most do
        return True
    em, drop = max(atom.size, lead.size), abs(atom.y - lead.y)
    if atom.x0 < last.x0 - 1.5 * em:
        return False
    if drop < 0.6 * em:
        return True
    script = atom.size < SCRIPT * lead.size and atom.x0 < reach + 0.5 * em
    return script and last.top - 1.1 * em < atom.y < last.bottom + 0.7 * em


def _split_at_gutter(lines: list[Line], middle: float) -> list[Line]:
    """Part the lines of a file that draws two columns straight across."""
    cuts = {}
    for line in lines:
        if len(line.text) > 2 * _PROSE_LENGTH and line.x0 < middle < line.x1:
            index = next((i for i, atom in enumerate(line.atoms) if atom.x1 > middle), 0)
            if index and line.atoms[index].x0 > max(middle, line.atoms[index - 1].x1 + line.size):
                cuts[line] = index
    if len(cuts) < max(5, len(lines) / 4):
        return lines
    return [
        Line(atoms, line.page, line.ruled)
        for line in lines
        for atoms in (line.atoms[: cuts.get(line, 0)], line.atoms[cuts.get(line, 0) :])
        if atoms
    ]


def _in_columns(lines: list[Line], middle: float) -> list[Line]:
    prose = [line for line in lines if len(line.text) > _PROSE_LENGTH and line.prose_share > 0.5]
    slack = middle * 0.03
    left = sum(middle * 0.85 < line.x1 < middle + slack for line in prose)
    right = sum(middle - slack < line.x0 < middle * 1.15 for line in prose)
    if left < 4 or left + right < 0.45 * len(prose):
        return lines
    for line in lines:
        line.column = 1 if line.x1 < middle + slack else 2 if line.x0 > middle - slack else 0
    across = [line.y for line in lines if not line.column]
    return sorted(lines, key=lambda line: (sum(y < line.y + 1 for y in across), line.column))


def set_edges(pages: list[list[Line]]) -> None:
    """Find each column's edges; a page with little prose borrows them from pages on its side."""
    columns: dict[tuple[int, int], list[Line]] = {}
    for line in (line for lines in pages for line in lines):
        columns.setdefault((line.page, line.column), []).append(line)
    edges = {key: _edges(lines) for key, lines in columns.items()}
    usual: dict[tuple[int, int], tuple[float, float]] = {}
    for parity, column in {(page % 2, column) for page, column in edges}:
        alike = [edge for (p, c), edge in edges.items() if (p % 2, c) == (parity, column)]
        wide = sorted(alike, key=lambda edge: edge[1] - edge[0])
        usual[parity, column] = wide[len(wide) * 2 // 3]
    for (page, column), lines in columns.items():
        left, right = edges[page, column]
        usual_left, usual_right = usual[page % 2, column]
        if right - left < 0.98 * (usual_right - usual_left):
            left, right = min(left, usual_left), max(right, usual_right)
        for line in lines:
            line.left, line.right = left, right


def _edges(lines: list[Line]) -> tuple[float, float]:
    prose = [line for line in lines if len(line.text) > _PROSE_LENGTH] or lines
    starts, ends = sorted(line.x0 for line in prose), sorted(line.x1 for line in prose)
    return starts[len(starts) // 12], ends[-1 - len(ends) // 8]
