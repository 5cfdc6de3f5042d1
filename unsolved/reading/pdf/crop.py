"""Draw the parts of a PDF's pages on which a passage stands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import pymupdf

from unsolved.records import Rect, Region

_MARGIN = 8  # points
_MOST_CROPS = 4
_PAGE_PIXELS = 2000  # along its longer side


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


@lru_cache(maxsize=256)
def page_box(path: Path, number: int) -> tuple[tuple[float, float], Rect]:
    """Return a page's size, and the part of it that has upright text."""
    with pymupdf.open(path, filetype="pdf") as pdf:
        page = pdf[number - 1]
        # A margin's stamp is a narrow block that runs up the page.
        blocks = [b for b in page.get_text("blocks") if b[3] - b[1] < 4 * (b[2] - b[0])]
        x0, y0, x1, y1 = zip(*[block[:4] for block in blocks or [page.rect]], strict=True)
        return (page.rect.width, page.rect.height), (min(x0), min(y0), max(x1), max(y1))


def page_image(path: Path, number: int) -> bytes | None:
    with pymupdf.open(path, filetype="pdf") as pdf:
        if not 1 <= number <= len(pdf):
            return None
        page = pdf[number - 1]
        zoom = _PAGE_PIXELS / max(page.rect.width, page.rect.height)
        drawn = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
        return bytes(drawn.tobytes("png"))
