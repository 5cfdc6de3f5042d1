"""Read a page as atoms: words, numbers, symbols and rules, in the order in which they are drawn."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from math import inf
from string import ascii_letters
from typing import Any

import pymupdf

from unsolved.reading.pdf.fonts import Font, FontBook
from unsolved.reading.pdf.visibility import (
    Char,
    Drawn,
    Span,
    drop_comments,
    glyph_count,
    is_unpainted,
    shown,
)
from unsolved.text.symbols import ACCENTS, is_math_symbol

WORD_GAP = 0.15  # ems; under the narrowest space between words
AXIS = 0.25  # ems above the baseline, where fraction bars and large symbols are centred
RULE = Font("rule")
BUILT = Font("built", math=True)
_OPERATOR_NAMES = {"log", "ln", "lim", "sin", "cos", "max", "min", "arg", "exp"}
_LETTERS = frozenset(ascii_letters)
_STROKED = {"l\u0337": "ł", "L\u0337": "Ł"}  # which Unicode does not compose
_SCAN_COVER = 0.7  # images over this share of the page are a scan
_FEWEST_TURNED = 50  # characters on a page that is set sideways; arXiv's stamp has fewer
_MICROSCOPIC = 0.9  # points
_OVERPRINT = 0.09  # ems by which a copy is moved to make text look bold
_MOST_RULES = 400  # more are a drawing's strokes


@dataclass(slots=True, eq=False)
class Atom:
    text: str
    font: Font
    size: float
    x0: float
    x1: float
    y: float  # the baseline
    top: float
    bottom: float
    spaced: bool = False  # a space character was drawn before it
    # A built atom, such as a fraction, is a LaTeX template filled with its parts.
    template: str = ""
    parts: tuple[list[Atom], ...] = ()

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def tall(self) -> bool:
        return self.bottom - self.top > 1.1 * self.size

    def apart_from(self, before: Atom) -> bool:
        return self.spaced or self.x0 - before.x1 > WORD_GAP * max(self.size, before.size)


@dataclass
class Sheet:
    """What is drawn on one page."""

    number: int
    width: float
    height: float
    atoms: list[Atom] = field(default_factory=list)
    sideways: str = ""  # turned text, such as arXiv's stamp in the margin
    scanned: bool = False  # its text, if any, was recognised from an image
    pictured: bool = False


def body_size(atoms: list[Atom]) -> float:
    sizes: dict[float, int] = defaultdict(int)
    for atom in atoms:
        sizes[atom.size] += len(atom.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def read_sheet(page: pymupdf.Page, number: int, fonts: FontBook) -> Sheet:
    drop_comments(page)
    spans = _upright(page)
    sheet = Sheet(number, page.rect.width, page.rect.height)
    fonts.turn_to(page)
    painted = [span for span in spans if not is_unpainted(span)]
    log = [] if _is_only_text(page, painted) else page.get_bboxlog()
    rules = _rules(log, sheet)
    total = glyph_count(spans)
    hidden = total - glyph_count(painted)
    # A scan's picture may have been traced into outlines, which leaves only its text layer to tell.
    is_traced = hidden > 0.9 * total and sum(kind == "fill-path" for kind, _ in log) > hidden / 4
    sheet.scanned = (sheet.pictured and hidden >= total / 2) or is_traced
    spans = spans if sheet.scanned else shown(page, painted, log)
    drawn: tuple[Char, ...] = ()
    for span in spans:
        while rules and rules[-1][0] < span["seqno"]:
            sheet.atoms.append(rules.pop()[1])
        if not span["chars"] or _repeats(span["chars"], drawn, span["size"]):
            continue
        drawn = span["chars"]
        if span["dir"][0] < 0.99:
            sheet.sideways += "".join(chr(char[0]) for char in drawn if 0 < char[0] < 0xD800)
        else:
            _add_span(sheet.atoms, drawn, fonts.font(span["font"], span["flags"]))
    sheet.atoms += [rule for _, rule in reversed(rules)]
    sheet.atoms = _printed_once([atom for atom in sheet.atoms if atom.text != " "])
    return sheet


def _repeats(chars: tuple[Char, ...], before: tuple[Char, ...], size: float) -> bool:
    """Tell whether a span is drawn over the last, as outlined or doubly struck text is."""
    if len(chars) != len(before) or chars[0][0] != before[0][0]:
        return False
    return all(
        a[:2] == b[:2] and abs(a[2][0] - b[2][0]) + abs(a[2][1] - b[2][1]) <= _OVERPRINT * size
        for a, b in zip(chars, before, strict=True)
    )


def _upright(page: pymupdf.Page) -> list[Span]:
    """Turn a page so that most of its text is level, and return that text."""
    if page.rotation:
        page.remove_rotation()
    spans: list[Span] = page.get_texttrace()
    if all(span["dir"][0] > 0.99 for span in spans):
        return spans
    counts: dict[int, int] = defaultdict(int)
    for span in spans:
        x, y = span["dir"]
        counts[270 if y > 0.99 else 90 if y < -0.99 else 180 if x < -0.99 else 0] += len(
            span["chars"]
        )
    turn = max(counts, key=counts.__getitem__, default=0)
    if not turn or counts[turn] < max(_FEWEST_TURNED, counts[0]):
        return spans
    page.set_rotation(turn)
    page.remove_rotation()
    return list(page.get_texttrace())


def _printed_once(atoms: list[Atom]) -> list[Atom]:
    """Drop the copies of text that is printed over itself, as for a shadow or a poor man's bold."""
    kept: list[Atom] = []
    starts: list[int] = []  # in `kept`, of the stretches that a copy may repeat
    original = None  # in `kept`, of the atom that a copy would repeat next
    x0 = inf
    for atom in atoms:
        if original is not None:
            is_copy = original < len(kept) and _is_over(atom, kept[original])
            original = original + 1 if is_copy else None
        if original is None and atom.x0 < x0 + 1 and atom.text.isalnum():
            is_level = kept and abs(atom.y - kept[-1].y) < 1
            near = range(max(len(kept) - 40, 0), len(kept)) if is_level else starts
            same = (i for i in near if kept[i].text == atom.text and _is_over(atom, kept[i]))
            original = next((i + 1 for i in same), None)
            if original is None:
                starts.append(len(kept))
        x0 = atom.x0
        if original is None:
            kept.append(atom)
    return kept


def _is_over(atom: Atom, other: Atom) -> bool:
    reach = _OVERPRINT * atom.size
    is_near = abs(atom.x0 - other.x0) < reach and abs(atom.y - other.y) < reach
    return is_near and atom.text == other.text


def _is_only_text(page: pymupdf.Page, painted: list[Span]) -> bool:
    """Tell whether nothing else is drawn among the text, which spares a second pass."""
    turns = {span["seqno"] for span in painted}
    is_gapless = bool(turns) and max(turns) == len(turns) - 1
    return is_gapless and not page.get_images()


def _rules(log: Drawn, sheet: Sheet) -> list[tuple[int, Atom]]:
    """Return the horizontal rules with their places in the drawing order, last first."""
    rules, cover = [], 0.0
    for order, (kind, (x0, y0, x1, y1)) in enumerate(log):
        if kind.endswith("text"):
            continue
        if "im" in kind:  # a scan may be cut into strips or tiles
            cover += (x1 - x0) * (y1 - y0)
        if y1 - y0 < 1.3 and x1 - x0 > 1.8:
            rules.append((order, Atom("", RULE, 0, x0, x1, (y0 + y1) / 2, y0, y1)))
    sheet.pictured = cover > _SCAN_COVER * sheet.width * sheet.height
    return rules[::-1] if len(rules) <= _MOST_RULES else []


def _add_span(atoms: list[Atom], chars: tuple[Any, ...], font: Font) -> None:
    # The traced size is horizontal, which font expansion and OCR layers stretch.
    size = round(chars[0][3][3] - chars[0][3][1], 1)
    if size <= (0 if font.bitmap else _MICROSCOPIC):
        return
    gap, overlap = WORD_GAP * size, -2 * WORD_GAP * size
    glyphs, letters = font.glyphs, font.letters
    hair = 0.07 * size  # some fonts leave no more between "log" and what follows it
    last = atoms[-1] if atoms else None
    word = before = None
    was_x = was_y = 0.0
    for code_point, glyph_id, (x, y), box in chars:
        key = code_point, glyph_id  # an OCR layer draws every letter with one blank glyph
        if key == before and glyph_id >= 0 and abs(x - was_x) + abs(y - was_y) < _OVERPRINT * size:
            continue  # struck twice, to look bold
        before, was_x, was_y = key, x, y
        letter = letters.get(key)
        # Most glyphs only lengthen a word, so they are spared the tests below.
        if word and letter and y == word.y and overlap < x - word.x1 < hair:
            word.text += letter
            word.x1 = box[2]
            continue
        glyph = glyphs.get(key)
        if glyph is None:
            glyph = glyphs[key] = font.decode(code_point, glyph_id)
            if glyph.text in _LETTERS and glyph_id > 0 and not font.math:
                letter = letters[key] = glyph.text
        text = glyph.text
        if not text:
            continue
        word = None
        if last and last.font is font and last.size == size and abs(last.y - y) < 0.3 * size:
            if glyph_id < 0 and text.isalpha():  # a ligature's later letter
                last.text += text
                continue
            reach = hair if last.text in _OPERATOR_NAMES else gap
            if not font.math and overlap < x - last.x1 < reach and _runs_on(last.text, text):
                last.text += text
                last.x1 = box[2]
                word = last if letter else None
                continue
            if not font.math and x < last.x1 + gap and _put_accent(atoms, text, x, box[2]):
                last = atoms[-1]
                continue
        spaced = last is not None and last.text == " "
        top, bottom = y - glyph.height * size, y + glyph.depth * size
        overhang = x + glyph.reach * size
        right = overhang if overhang > box[2] and text.isalpha() else box[2]
        last = Atom(text, font, size, x, right, y, top, bottom, spaced)
        atoms.append(last)
        word = last if letter else None


def _runs_on(word: str, text: str) -> bool:
    end = word[-1]
    if end.isascii() and text.isascii():
        return (end.isalpha() and text.isalpha()) or (end.isdigit() and text.isdigit())
    return _is_letter(end) and _is_letter(text[0])


def _is_letter(char: str) -> bool:
    return char.isalpha() and char not in ACCENTS and not is_math_symbol(char)


def _put_accent(atoms: list[Atom], text: str, x0: float, x1: float) -> bool:
    """Compose a letter with an accent that overprints it, as TeX sets the o of Erdős."""
    last = atoms[-1]
    if last.text in ACCENTS and _is_letter(text[0]) and x0 < last.middle < x1:
        letter = {"ı": "i", "ȷ": "j"}.get(text, text)
        marked = letter + ACCENTS[last.text][0]
        last.text = _STROKED.get(marked) or unicodedata.normalize("NFC", marked)
        last.x0, last.x1 = x0, x1
        before = atoms[-2] if len(atoms) > 1 else None
        if before and before.font is last.font and _is_letter(before.text[-1]):
            if abs(x0 - before.x1) < WORD_GAP * last.size:
                before.text, before.x1 = before.text + atoms.pop().text, x1
            elif abs(before.y - last.y) < 0.3 * last.size:
                last.y = before.y
        return True
    mark = ACCENTS[text][0] if text in ACCENTS else text
    overprints = last.x0 < (x0 + x1) / 2 < last.x1 or unicodedata.combining(text[0])
    if unicodedata.combining(mark[0]) and overprints and _is_letter(last.text[-1]):
        last.text = unicodedata.normalize("NFC", last.text + mark)
        return True
    return False
