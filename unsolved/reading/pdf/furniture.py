"""Set aside what interrupts the text: running heads, page numbers, contents, notes, figures."""

from __future__ import annotations

import re
from collections import Counter
from itertools import groupby

from unsolved.reading.heads import BIBLIOGRAPHY, CAPTION, REFERENCE_KEY, parse_head, parse_marker
from unsolved.reading.pdf.lines import Line
from unsolved.reading.pdf.stacks.runs import SCRIPT

# "Page 3 of 12"
_PAGE_NUMBER = re.compile(
    r"[\s–—-]*(page\s*)?(\d{1,4}|[ivx]{1,5})(\s*(of|/)\s*\d+)?[\s.–—-]*", re.I
)


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    outer = [line for lines in pages for line in _outermost(lines)]
    repeats = Counter(_wording(line) for line in outer)
    offsets = Counter(offset for line in outer for offset in _page_offsets(line))
    least = 2 if len(pages) < 7 else 3
    furniture = {
        line
        for line in outer
        if _PAGE_NUMBER.fullmatch(line.text)
        or (len(_wording(line)[0]) > 3 and repeats[_wording(line)] >= least and _may_repeat(line))
        or any(offsets[n] >= max(least, len(pages) / 4) for n in _page_offsets(line))
    }
    # Heads that name the section change too often to repeat, but stand where the others do.
    heights = Counter(round(line.y) for line in furniture)
    others = Counter(round(line.y) for line in outer if line not in furniture)
    furniture |= {
        line for line in outer if heights[round(line.y)] > max(1, others[round(line.y)] - 1)
    }
    return [[line for line in lines if line not in furniture] for lines in pages]


def _outermost(lines: list[Line]) -> list[Line]:
    """Return the top and bottom rows of a page, where a gap parts them from the rest."""
    found = []
    for sign in (1, -1):
        ordered = sorted(lines, key=lambda line: sign * line.y)
        for count in (1, 2, 3):
            row, rest = ordered[:count], ordered[count:]
            if row and (not rest or abs(rest[0].y - row[-1].y) > 1.55 * row[-1].size):
                found += row
                break
    return list(dict.fromkeys(found))


def _wording(line: Line) -> tuple[str, int]:
    return re.sub(r"[\W\d]", "", line.text).lower(), round(line.y / 12)


def _may_repeat(line: Line) -> bool:
    """Tell a running head from a heading or a formula that happens to open several pages."""
    head = parse_head(line.text)
    return bool(line.words) and not (head and head.stopped)


def _page_offsets(line: Line) -> set[int]:
    """Return by how much the numbers that stand apart at a line's ends exceed its page's index."""
    atoms = line.atoms
    if len(atoms) < 2:
        return {int(line.text) - line.page} if line.text.isdecimal() else set()
    gaps = (atoms[1].x0 - atoms[0].x1, atoms[-1].x0 - atoms[-2].x1)
    return {
        int(atom.text) - line.page
        for atom, gap in zip((atoms[0], atoms[-1]), gaps, strict=True)
        if atom.text.isdecimal() and gap > 1.3 * line.size
    }


def split_contents(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Return a page's text, and its table of contents: titles with a page number at the margin."""
    entries = [
        line
        for line in lines
        if line.words and line.atoms[-1].text.isdecimal() and abs(line.room) < 0.5
        if line.atoms[-1].x0 - line.atoms[-2].x1 > 1.5 * line.size or line.text.count(". .") > 1
    ]
    if len(entries) < 3:
        return lines, []
    return [line for line in lines if line not in entries], entries


def split_footnotes(lines: list[Line], body: float) -> tuple[list[Line], list[list[Line]]]:
    """Return a page's text and its footnotes: the small print that closes a column."""
    notes: list[list[Line]] = []
    for column in {line.column for line in lines}:
        ordered = sorted((line for line in lines if line.column == column), key=lambda x: x.y)
        start = len(ordered)
        while start and (ordered[start - 1].size < 0.95 * body or ordered[start - 1].ruled):
            start -= 1
        small = ordered[start:]
        first = next((i for i, line in enumerate(small) if line.ruled or _is_marked(line)), None)
        if first is None and start and small and _is_imprint(ordered[start - 1], small):
            first = 0
        if first is None or small[-1].size >= 0.95 * body or not start + first:
            continue
        for index, line in enumerate(small[first:]):
            if not index or _is_marked(line):
                notes.append([])
            notes[-1].append(line)
    noted = {line for note in notes for line in note}
    return [line for line in lines if line not in noted], notes


def _is_marked(line: Line) -> bool:
    mark = line.atoms[0]
    raised = mark.size < SCRIPT * line.size and mark.y < line.y - 0.15 * line.size
    return raised and line.indent < 4 and bool(line.words)


def _is_imprint(above: Line, small: list[Line]) -> bool:
    """Tell a first page's unmarked notes (thanks, copyright) from a bibliography."""
    return (
        above.page == 1
        and small[0].y - above.y > 1.6 * small[0].size
        and not BIBLIOGRAPHY.fullmatch(above.text)
        and not REFERENCE_KEY.match(small[0].text)
        and not any(parse_head(line.text) for line in small[:1] if "roblem" in line.text)
        and above.size < 1.4 * small[0].size
        and not above.text.lower().startswith("abstract")
    )


def split_figures(lines: list[Line], body: float) -> tuple[list[Line], list[list[Line]]]:
    """Return a page's text and its captions, each followed by the labels inside its figure."""
    text: list[Line] = []
    figures: list[list[Line]] = []
    for _, group in groupby(lines, key=lambda line: line.column):
        column = list(group)
        kept: list[Line] = []
        while column:
            line = column.pop(0)
            if not CAPTION.match(line.text) or (kept and _runs_into(kept[-1], line)):
                kept.append(line)
                continue
            figure = [line]
            while column and _runs_into(figure[-1], column[0]):
                figure.append(column.pop(0))
            while kept and not _is_text(kept[-1], kept[-2:-1], body):
                figure.append(kept.pop())
            figures.append(figure)
        text += kept
    return text, figures


def _runs_into(above: Line, line: Line) -> bool:
    return 0 < line.y - above.y < 1.45 * line.size and abs(line.size - above.size) < 0.3


def _is_text(line: Line, before: list[Line], body: float) -> bool:
    if parse_head(line.text) or (line.size > 1.1 * body and len(line.words) > 1):
        return True
    if abs(line.size - body) > 0.06 * body:
        return False
    wrapped = any(_runs_into(above, line) and len(above.words) > 3 for above in before)
    closed = line.text.endswith((".", ",", "?", ":", "□")) and len(line.text) > 5
    listed = parse_marker(line.text) and line.indent < 4 and len(line.words) > 2
    return wrapped or closed or bool(listed) or (line.indent < 2.5 and len(line.words) > 3)
