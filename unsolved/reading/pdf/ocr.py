"""Recognise the text of a page that is only an image, with Tesseract."""

from __future__ import annotations

import csv
import io
import os
import shutil
import subprocess
from itertools import groupby
from statistics import median

import pymupdf

from unsolved.reading.pdf.atoms import Atom
from unsolved.reading.pdf.fonts import Font
from unsolved.records import UnreadableError

_DPI = 300
_LONGEST_SIDE = 5000  # pixels
_SECONDS_A_PAGE = 180
_FONT = Font("ocr")
_TOKEN_HEIGHT = 0.72  # of an em: the height of a word with capitals or ascenders


def installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(page: pymupdf.Page) -> list[Atom]:
    # A coarse scan is smoothed up to twice its size; beyond that it would only turn blocky.
    native = max((image["width"] for image in page.get_image_info()), default=0) / page.rect.width
    scale = min(_DPI / 72, max(2 * native, 2), _LONGEST_SIDE / max(page.rect[2:]))
    image = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "--dpi", str(round(72 * scale)), "--psm", "3", "tsv"],
            input=image.tobytes("pgm"),
            capture_output=True,
            timeout=_SECONDS_A_PAGE,
            check=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads fight over few cores
        )
    except subprocess.TimeoutExpired:
        raise UnreadableError(f"Tesseract took over {_SECONDS_A_PAGE} s on one page") from None
    except subprocess.CalledProcessError as error:
        raise UnreadableError(f"Tesseract failed: {error.stderr.decode().strip()}") from None
    table = csv.DictReader(
        io.StringIO(done.stdout.decode()), delimiter="\t", quoting=csv.QUOTE_NONE
    )
    return _atoms([row for row in table if (row["text"] or "").strip()], scale)


def _atoms(words: list[dict[str, str]], scale: float) -> list[Atom]:
    if not words:
        return []
    size = round(median(int(word["height"]) for word in words) / scale / _TOKEN_HEIGHT)
    atoms = []
    for _, group in groupby(words, key=lambda w: (w["block_num"], w["par_num"], w["line_num"])):
        line = list(group)
        bottoms = sorted(int(word["top"]) + int(word["height"]) for word in line)
        y = bottoms[len(bottoms) // 3] / scale  # descenders reach lower than the baseline
        for word in line:
            x, step = int(word["left"]) / scale, int(word["width"]) / scale / len(word["text"])
            spaced = True
            for _, chars in groupby(word["text"], key=lambda c: (c.isalpha(), c.isdigit())):
                text = "".join(chars)
                for token in [text] if text.isalnum() else text:
                    end = x + step * len(token)
                    atoms.append(Atom(token, _FONT, size, x, end, y, y - 0.7 * size, y, spaced))
                    x, spaced = end, False
    return atoms
