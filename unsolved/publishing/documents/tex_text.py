"""Turn a tidy text into LaTeX that compiles, whatever it says."""

from __future__ import annotations

import re
import textwrap
from urllib.parse import quote

from unsolved.publishing.documents.characters import as_typed, spelled
from unsolved.publishing.documents.formulas import rewritten
from unsolved.publishing.markup import Formula, paragraphs_of, pieces

_WIDE = 120  # characters of a display that may need shrinking to fit the page
_LONGEST_WORD = 200  # TeX reads a whole line at once, and measures a whole word


def line(text: str) -> str:
    """For a title or a name, where a display has no place."""
    return _wrapped("".join(_piece(piece, may_display=False) for piece in pieces(text)))


def body(text: str) -> str:
    return "\n\n".join(_wrapped("".join(map(_piece, pieces(p)))) for p in paragraphs_of(text))


def address(url: str) -> str:
    """Leave nothing in an address that TeX or BibTeX gives a meaning to, but % and #."""
    return quote(url, safe="/:?=&%#+,;@!*()").replace("~", "%7E")


def link(url: str | None, latex: str) -> str:
    escaped = url and re.sub("([%#&])", r"\\\1", address(url))
    return rf"\href{{{escaped}}}{{{latex}}}" if escaped else latex


def _piece(piece: str | Formula, may_display: bool = True) -> str:
    if isinstance(piece, str):
        words = re.sub(r'(?<![^\s(\[])"(?=\w)', "“", piece.replace(r"\$", "$"))
        return spelled(_in_words(words))
    latex = rewritten(piece.latex)
    if latex is None:
        return as_typed(_in_words(str(piece)))
    if not (piece.is_display and may_display):
        return rf"\({latex}\)"
    return rf"\[\fitted{{{latex}}}\]" if len(latex) > _WIDE else rf"\[{latex}\]"


def _in_words(text: str) -> str:
    return re.sub(rf"(\S{{{_LONGEST_WORD}}})(?=\S)", r"\1 ", text)


def _wrapped(latex: str) -> str:
    # The space of "\ " is a command's name, and may not be dropped at the end of a line.
    kept = latex.replace("\\ ", "\\\0")
    lines = textwrap.wrap(kept, 100, break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines).replace("\0", " ")
