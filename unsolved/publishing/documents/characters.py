"""Spell any text so that pdfLaTeX prints it, in its basic fonts, and takes none of it as markup."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from unsolved.text import symbols

UNKNOWN = r"\unknown"  # marks what is shown as it was typed; each document defines it

# Braces stay balanced, for BibTeX counts even those that are escaped.
_SPELLED = symbols.table(r"""
    # \# $ \$ % \% & \& _ \_ { \(\lbrace\) } \(\rbrace\) \ \(\backslash\) ~ \(\sim\) ^ \^{}
    < \(<\) > \(>\) | \(|\) " '' ` {`} ‘ {`} ’ ' “ {``} ” '' „ ,, – -- — --- ‐ - ‑ - ‒ -- … \dots{}
    ß {\ss} ø {\o} Ø {\O} ł {\l} Ł {\L} æ {\ae} Æ {\AE} œ {\oe} Œ {\OE} ı {\i} ¿ {?`} ¡ {!`}
    « \(\ll\) » \(\gg\) đ d Đ D © (c) ´ ' ʼ '
""")
_ACCENTS = symbols.table("""
    \u0300 ` \u0301 ' \u0302 ^ \u0303 ~ \u0304 = \u0306 u \u0307 . \u0308 " \u030a r \u030b H
    \u030c v \u0323 d \u0327 c \u0328 c \u0331 b
""")
_ALPHABET = re.compile(r"\\math[a-z]+\{\w\}|\\boldsymbol\{\\?\w+\}", re.ASCII)


def spelled(text: str) -> str:
    return re.sub(" +", " ", "".join(map(_character, text)))


def as_typed(text: str) -> str:
    """Show LaTeX's source, with places at which a line may break."""
    shown = (
        rf"\allowbreak\symbol{{{ord(char)}}}" if char in '\\{}^_~<>|"' else _character(char)
        for char in text
    )
    return rf"{UNKNOWN}{{{''.join(shown)}}}"


@cache
def _character(char: str) -> str:
    if char.isspace():
        return " "
    if char in _SPELLED:
        return _SPELLED[char]
    if char.isascii() and char.isprintable():
        return char
    if unicodedata.category(char) == "Cf" or char in "\ufe0e\ufe0f":  # these have no shape
        return ""
    letter, *marks = unicodedata.normalize("NFD", char)
    if marks and letter.isascii() and letter.isalpha() and {*marks} <= _ACCENTS.keys():
        letter = r"\i" if letter == "i" and marks[0] < "\u0320" else letter
        for mark in marks:
            letter = rf"\{_ACCENTS[mark]}{{{letter}}}"
        return f"{{{letter}}}"
    if char in symbols.LATEX:
        return rf"\({symbols.LATEX[char]}\)"
    if _ALPHABET.fullmatch(styled := symbols.spell(char)):
        return rf"\({styled}\)"
    if (plain := unicodedata.normalize("NFKC", char)) != char:
        name = unicodedata.name(char, "")
        script = "^" if "SUPERSCRIPT" in name else "_" if "SUBSCRIPT" in name else None
        return rf"\({script}{{\text{{{spelled(plain)}}}}}\)" if script else spelled(plain)
    return rf"{UNKNOWN}{{[U+{ord(char):04X}]}}"
