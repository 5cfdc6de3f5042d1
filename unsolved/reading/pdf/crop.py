"""Draw the parts of a PDF's pages on which a passage stands."""

from __future__ import annotations

from collections.abc import Sequence

import pymupdf

from unsolved.records import Region

_MARGIN = 8  # points
_MOST_CROPS = 4


def crops(data: bytes, regions: Sequence[Region]) -> list[bytes]:
    """Return a PNG for each page or column."""
    areas: list[tuple[int, pymupdf.Rect]] = []
    for region in regions:
        rect = pymupdf.Rect(region.rect)
        if areas and areas[-1][0] == region.page and rect.y1 > areas[-1][1].y0:
            areas[-1][1].include_rect(rect)
        else:
            areas.append((region.page, rect))
    with pymupdf.open(stream=data, filetype="pdf") as pdf:
        margin = (-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        clips = [(pdf[number - 1], rect + margin) for number, rect in areas[:_MOST_CROPS]]
        return [page.get_pixmap(dpi=200, clip=clip).tobytes("png") for page, clip in clips]
