"""Bring a stored text to one form: plain words, and formulas between dollar signs.

The readers store text so already. Imported collections, models and reviewers also write accents,
lists and displays as commands.
"""

from __future__ import annotations

import logging
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text

from unsolved.publishing.typeset import formula_spans
from unsolved.text.encoding import harmless

_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"  # with one level of braces inside
_TEXT_IN_FORMULA = re.compile(rf"\\(?:text|mbox){_GROUP}")
_INLINE = re.compile(r"(?<!\\)\$([^$]+)\$|\\\((.+?)\\\)")
_DISPLAY = re.compile(
    r"\\begin\{((equation|displaymath|align|eqnarray|gather|multline)\*?)\}(.*?)\\end\{\1\}", re.S
)
_HOLE = "\ue000"  # stands for a formula while the words round it are tidied
_LONGEST_SPELLED = 300
_SPELLER, _MACROS = LatexNodes2Text(), latexwalker.get_default_latex_context_db()
_STYLED = re.compile(
    rf"\\(?:emph|text(?:it|bf|sl|sc|rm|tt|sf|up)?|underline|url)\s*{_GROUP}"
    r"|\{\\(?:em|it|bf|sl|sc|rm|tt)\b\s*([^{}]*)\}"
)
_LETTER = r"""\\(?:['`^"~=.]\s?(?:\{(?:\w|\\i)\}|[a-zA-Z]|\\i\b)|[Hvcukr](?:\{\w\}| \w)
    |(?:ss|[oOlLS]|aa|AA|ae|AE|oe|OE|l?dots)\b(?:\{\})?)"""
_SPELLED = re.compile(rf"\{{({_LETTER})\}}|({_LETTER})".replace("\n    ", ""))
_PLAIN = {
    r"\\(?:begin|end)\{(?:itemize|enumerate|description|center|quote)\}": "\n\n",
    r"\\item\b\s*\[([^][]*)\]\s*": r"\n\n\1 ",
    r"\\item\b\s*": "\n\n• ",
    r"\\cite[pt]?\[([^][]*)\]\{([^{}]*)\}": r"[\2, \1]",
    r"\\cite[pt]?\{([^{}]*)\}": r"[\1]",
    r"\\label\{[^{}]*\}": "",
    r"\\([%&#_])": r"\1",
    r"\\[ ,;]|(?<=[\w.])~(?=[\[\\\ue000])": " ",
    r"``([^`']*)''": r"“\1”",
}

# Else it prints a warning on each formula that it cannot spell.
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Formula:
    latex: str  # without its delimiters
    is_display: bool

    def __str__(self) -> str:
        mark = "$$" if self.is_display else "$"
        return f"{mark}{self.latex}{mark}"


def tidy(text: str | None) -> str:
    text = unicodedata.normalize("NFC", harmless(text or "")).replace(_HOLE, "\ufffd")
    text = _TEXT_IN_FORMULA.sub(_unnested, text)
    text = "".join(
        _DISPLAY.sub(_displayed, piece) if isinstance(piece, str) else str(piece)
        for piece in pieces(text)
    )
    found = list(pieces(text))
    words = "".join(piece if isinstance(piece, str) else _HOLE for piece in found)
    plain = _plain(words)
    if plain.count(_HOLE) != words.count(_HOLE):
        return text.strip()
    formulas = (piece for piece in found if isinstance(piece, Formula))
    # Side by side, two formulas' dollar signs would open a display.
    plain = re.sub(f"(?<={_HOLE})(?={_HOLE})", " ", plain)
    return re.sub(_HOLE, lambda _: str(next(formulas)), plain).strip()


def pieces(text: str) -> Iterator[str | Formula]:
    at = 0
    for start, end in formula_spans(text):
        yield text[at:start]
        source, at = text[start:end], end
        is_display = source.startswith(("$$", r"\[")) and len(source) > 4
        width = 2 if is_display or source[0] != "$" else 1
        yield Formula(re.sub(r"\s*\n\s*", " ", source[width:-width]), is_display)
    yield text[at:]


def paragraphs_of(text: str) -> list[str]:
    """Split a tidy text, whose formulas are each on one line."""
    return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]


def untypeset(text: str) -> str:
    """Spell formulas in Unicode, for a place that takes no markup, such as a page's title."""
    found = (
        piece if isinstance(piece, str) else _in_unicode(piece.latex) for piece in pieces(text)
    )
    return " ".join("".join(found).replace(r"\$", "$").split())


@lru_cache(maxsize=4096)
def _in_unicode(latex: str) -> str:
    try:
        return str(_SPELLER.latex_to_text(latex[:_LONGEST_SPELLED], latex_context=_MACROS))
    except Exception:  # it raises many unrelated types on bad input
        return latex


def _unnested(text: re.Match[str]) -> str:
    r"""Write `\text{if $n$ is odd}` as `\text{if }n\text{ is odd}`."""
    if not _INLINE.search(text[1]):
        return text[0]
    inside = _INLINE.sub(lambda inner: rf"}}{{{inner[1] or inner[2]}}}\text{{", text[1])
    return rf"\text{{{inside}}}".replace(r"\text{}", "")


def _displayed(found: re.Match[str]) -> str:
    kind, body = found[2], found[3].strip()
    if kind in ("equation", "displaymath"):
        return f"$${body}$$"
    inner = "aligned" if kind in ("align", "eqnarray") else "gathered"
    return rf"$$\begin{{{inner}}}{body}\end{{{inner}}}$$"


def _plain(words: str) -> str:
    if "\\" not in words and "``" not in words:
        return words
    words = _SPELLED.sub(lambda at: _in_unicode(at[1] or at[2]), words)
    words = _STYLED.sub(lambda styled: styled[1] or styled[2] or "", words)
    for pattern, plain in _PLAIN.items():
        words = re.sub(pattern, plain, words)
    return words
