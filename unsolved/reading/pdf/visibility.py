"""Find the text that a page draws but does not show: clipped, unpainted, or covered."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import pymupdf

from unsolved.records.document import Rect

Span = dict[str, Any]
Char = tuple[int, int, tuple[float, float], Rect]  # a code point, a glyph, an origin and a box
Drawn = Sequence[tuple[str, Rect]]  # a page's bboxlog

_UNPAINTED = 3  # a span's type
_CLIPS = re.compile(rb"W(?<=\sW)\*?\s")  # the operator that clips; a letter first is quick to find
_FILLS = re.compile(rb"\s[fbB]\*?\s")  # those that paint a shape
_FEWEST_COVERED = 4  # glyphs; fewer are a label in a drawing
_WHITE = 0.98


def is_unpainted(span: Span) -> bool:
    return bool(span["type"] == _UNPAINTED or span["opacity"] == 0)


def glyph_count(spans: list[Span]) -> int:
    return sum(map(len, map(itemgetter("chars"), spans)))


def drop_comments(page: pymupdf.Page) -> None:
    """Remove what a reader has written on the page, which would be traced with its text."""
    annotation = page.first_annot
    while annotation:
        annotation = page.delete_annot(annotation)


def shown(page: pymupdf.Page, spans: list[Span], drawn: Drawn) -> list[Span]:
    """Return some painted spans without their clipped and covered glyphs."""
    width, height = page.rect[2:]
    is_beyond = any(
        x0 < 0 or y0 < 0 or x1 > width or y1 > height
        for x0, y0, x1, y1 in (span["bbox"] for span in spans)
    )
    contents = page.read_contents()
    if is_beyond or page.get_xobjects() or _CLIPS.search(contents):
        spans = _unclipped(page, spans)
    if not drawn and _FILLS.search(contents, max(contents.rfind(b"ET"), 0)):
        drawn = page.get_bboxlog()
    fills = [
        (order, box)
        for order, (kind, box) in enumerate(drawn)
        if kind == "fill-path" and box[3] - box[1] > 5 and box[2] - box[0] > 20
    ]
    if not fills and not any(map(_is_white, spans)):
        return spans
    picture = cache(page.get_displaylist)
    found = []
    for span in spans:
        stretches = [span["chars"]] if _is_white(span) else _under(span, fills) if fills else []
        hidden = {char for chars in stretches if _is_blank(picture(), chars) for char in chars}
        chars = tuple(c for c in span["chars"] if c not in hidden) if hidden else span["chars"]
        found.append(span | {"chars": chars} if hidden else span)
    return found


def _unclipped(page: pymupdf.Page, spans: list[Span]) -> list[Span]:
    """The trace ignores clipping, but the library's own extraction obeys it."""
    flags = pymupdf.TEXT_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_INHIBIT_SPACES
    text = page.get_textpage(flags=flags)
    if len(text.extractText().replace("\n", "")) >= glyph_count(spans):
        return spans
    kept = {
        (round(char["origin"][0]), round(char["origin"][1]))
        for block in text.extractRAWDICT()["blocks"]
        for line in block.get("lines", ())
        for run in line["spans"]
        for char in run["chars"]
    }
    found = []
    for span in spans:
        # By the line, since extraction also merges accents and omits glyphs that have no ink.
        places = [(round(char[2][0]), round(char[2][1])) for char in span["chars"]]
        rows: dict[int, list[bool]] = {}
        for place in places:
            rows.setdefault(place[1], []).append(place in kept)
        seen = {y for y, row in rows.items() if sum(row) >= len(row) / 4}
        chars = tuple(c for c, (_, y) in zip(span["chars"], places, strict=True) if y in seen)
        found.append(span | {"chars": chars})
    return found


def _is_white(span: Span) -> bool:
    colour = span["color"]
    return bool(colour) and (max(colour) < 1 - _WHITE if len(colour) == 4 else min(colour) > _WHITE)


def _under(span: Span, fills: list[tuple[int, Rect]]) -> list[Sequence[Char]]:
    """Return a span's glyphs under each shape that is painted later."""
    x0, y0, x1, y1 = span["bbox"]
    stretches = (
        [char for char in span["chars"] if a <= char[2][0] < c and b < char[2][1] <= d]
        for order, (a, b, c, d) in fills
        if order > span["seqno"] and a < x1 and c > x0 and b < y1 and d > y0
    )
    return [chars for chars in stretches if len(chars) >= _FEWEST_COVERED]


def _is_blank(picture: pymupdf.DisplayList, chars: Sequence[Char]) -> bool:
    """Tell whether the page has one colour wherever most of some glyphs stand."""
    boxes = [pymupdf.Rect(char[3]) for char in chars if char[0] != ord(" ")]
    sample = [box for box in boxes[:: len(boxes) // 7 + 1] if not box.is_empty]
    blank = (picture.get_pixmap(alpha=False, clip=box).is_unicolor for box in sample)
    return sum(blank) > len(sample) / 2
