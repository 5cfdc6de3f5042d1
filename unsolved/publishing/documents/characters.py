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
_ALPHABET = re.compile(r"(\\math[a-z]+|\\boldsymbol)(\{\\?\w+\})", re.ASCII)
_WITH_MARKS = re.compile("[a-zA-Z][\u0300-\u036f]{1,3}|.", re.S)  # an x with a bar is two
_CAPITALS_ONLY = {r"\mathbb": r"\mathbf", r"\mathcal": r"\mathit", r"\mathscr": r"\mathit"}


def spelled(text: str) -> str:
    return re.sub(" +", " ", "".join(map(_character, _WITH_MARKS.findall(text))))


def styled(command: str, argument: str) -> str:
    """Some alphabets have only capitals, and print unrelated signs for "1" or "k"."""
    is_lacking = re.fullmatch(r"\{[A-Z]*[a-z\d][a-zA-Z\d]*\}", argument)
    return (_CAPITALS_ONLY.get(command, command) if is_lacking else command) + argument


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
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if marks and letter.isascii() and letter.isalpha() and {*marks} <= _ACCENTS.keys():
        letter = r"\i" if letter == "i" and marks[0] < "\u0320" else letter
        for mark in marks:
            letter = rf"\{_ACCENTS[mark]}{{{letter}}}"
        return f"{{{letter}}}"
    if len(char) > 1:
        return "".join(map(_character, char))
    if unicodedata.category(char) == "Cf" or char in "\ufe0e\ufe0f":  # these have no shape
        return ""
    if char in symbols.LATEX:
        return rf"\({symbols.LATEX[char]}\)"
    if found := _ALPHABET.fullmatch(symbols.spell(char)):
        return rf"\({styled(found[1], found[2])}\)"
    if (plain := unicodedata.normalize("NFKC", char)) != char:
        name = unicodedata.name(char, "")
        script = "^" if "SUPERSCRIPT" in name else "_" if "SUBSCRIPT" in name else None
        return rf"\({script}{{\text{{{spelled(plain)}}}}}\)" if script else spelled(plain)
    return rf"{UNKNOWN}{{[U+{ord(char):04X}]}}"
