"""Find a PDF's title and authors on its first page."""

from __future__ import annotations

import re
from itertools import pairwise

from unsolved.reading.front import people
from unsolved.reading.pdf.content import Habits, build_content
from unsolved.reading.pdf.lines import Line
from unsolved.reading.pdf.paragraphs import is_prominent, run_in_head
from unsolved.reading.pdf.stacks.runs import SCRIPT

_FRONT_LINES = 14
_THREE_WORDS_OR_MORE = re.compile(r"(\D+ ){2,}\D+")  # "The Knapsack Problem"
_BODY_START = re.compile(r"(?i)abstract|1\.? ")  # "1. Introduction"


def title_and_authors(
    page: list[Line], body: float, habits: Habits
) -> tuple[str | None, list[str]]:
    top = [line for line in sorted(page, key=lambda x: x.y)[:_FRONT_LINES] if line.words]
    if not top:
        return None, []
    # A journal's banner may come first, so take the largest type, and bold before plain.
    first = max(top[:8], key=lambda line: (round(line.size), line.words[0].font.bold))
    plain = first.size < 1.1 * body and not is_prominent(first.words[0]) and first.indent < 3
    head = run_in_head(first, first.text)
    # "Problem 1" opens a sheet without a title; "The Knapsack Problem" is one.
    named = head and head.end >= len(first.text) and _THREE_WORDS_OR_MORE.fullmatch(head.label)
    if (plain and not first.text.isupper()) or (head and not named):
        return None, []
    lines = [first]
    for line in top[top.index(first) + 1 :]:
        alike = abs(line.size - first.size) < 0.4 and line.words[0].font is first.words[0].font
        if not alike or line.y - lines[-1].y > 2 * line.size or len(lines) == 4:
            break
        lines.append(line)
    title = build_content([lines], habits).text.rstrip("*∗ ")
    authors: list[str] = []
    author_size = None
    for line in top[top.index(lines[-1]) + 1 :]:
        if (
            line.text.endswith("?")
            or _BODY_START.match(line.text)
            or (len(line.words) > 9 and not _names(line))
        ):
            break
        if (names := _names(line)) and author_size in (None, (line.size, line.words[0].font)):
            authors += names
            author_size = line.size, line.words[0].font
    return title, authors


def _names(line: Line) -> list[str]:
    """Read a line as names, taking a wide gap or a raised mark as a comma."""
    text = line.atoms[0].text
    for before, atom in pairwise(line.atoms):
        if atom.size < SCRIPT * line.size and atom.y < line.y - 1:
            text += ","
        else:
            wide = atom.x0 - before.x1 > 0.9 * line.size
            text += ("," if wide else (" " if atom.apart_from(before) else "")) + atom.text
    return people(text)
