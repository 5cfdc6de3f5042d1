"""Decode a text file as its writer most likely meant it."""

from __future__ import annotations

import codecs
import contextlib
import re
import unicodedata

from unsolved.records import UnreadableError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"<meta[^>]+charset=[\"']?([\w-]+)|\[([\w-]+)\]\s*\{inputenc\}", re.I)
_ALIASES = {
    "applemac": "mac_roman",
    "ansinew": "cp1252",
    "latin1": "cp1252",
    "iso-8859-1": "cp1252",
}


def decode(data: bytes) -> str:
    """Return a file's text with its line ends as newlines."""
    text = _decode(data)
    if text.count("\0") > len(text) / 100:
        raise UnreadableError("the file holds binary data, not text")
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    for zeros, encoding in ((data[1:400:2], "utf-16-le"), (data[:400:2], "utf-16-be")):
        if zeros.count(0) > 0.6 * len(zeros) and data[:400].count(0) < 1.1 * len(zeros):
            return data.decode(encoding, errors="replace")
    declared = _DECLARED.search(data[:20000])
    name = (declared[1] or declared[2]).decode().lower() if declared else "utf-8"
    for encoding in ("utf-8", _ALIASES.get(name, name)):
        with contextlib.suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    lenient = data.decode("utf-8", errors="replace")
    if lenient.count("\ufffd") < sum(char > "\x7f" for char in lenient) / 2:
        return lenient  # UTF-8 with a few stray bytes
    if sum(byte > 127 for byte in data) > len(data) / 5:
        from charset_normalizer import from_bytes

        if guess := from_bytes(data).best():
            return str(guess)
    # Mostly ASCII: guessing does worse than taking it as Western European.
    return data.decode("cp1252", errors="replace")


def storable(text: str) -> str:
    """Replace what JSON can spell, but UTF-8 or the store cannot."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)
