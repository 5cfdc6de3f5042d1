"""Read the values in a table's cells, as people and programs write them."""

from __future__ import annotations

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from dateutil.parser import parse as parse_date

from unsolved.records import Status
from unsolved.store.db.connection import Row
from unsolved.store.imports.tables import text_in
from unsolved.text.encoding import storable

_SETTLED = (
    r"(?:re)?solved|(?:dis)?prove[dn]|refuted|settled|closed|answered|confirmed|falsified"
    r"|counterexample(?: found)?"
)
_STATUSES = {
    Status.UNKNOWN: r"unknown|unclear|uncertain|not known|n a",
    Status.PARTIALLY_SOLVED: rf"(?:partial(?:ly)?|partly)(?: (?:{_SETTLED}|open|progress|results?"
    rf"|solution))?|(?:{_SETTLED}) (?:in part|partially|partly)|some progress",
    Status.OPEN: rf"(?:still |remains |wide )?(?:open(?: problem| question)?|(?:un|not (?:yet )?)"
    rf"(?:{_SETTLED})|conjectured?|outstanding)",
    Status.SOLVED: rf"(?:fully |completely |now )?(?:{_SETTLED})(?: (?:positively|negatively"
    r"|affirmatively|true|false|in the (?:affirmative|negative)))?",
}
_CREDIT = re.compile(r"\s+(?:by\s|in\s+\d{4}|since\s|as of\s|\d{4}).*|\s*[(\[].*", re.S)
_HEDGE = re.compile(r"\?|\b(for|if|when|case|cases|only|but|except|assuming|claim\w*|partial\w*)\b")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_MILLISECONDS = re.compile(r"-?\d{11,13}")  # since 1970, as pandas writes a date in JSON


def status(text: str) -> Status | None:
    """Understand "Solved.", "still open" or "proved by A. Author", but nothing hedged."""
    text = unicodedata.normalize("NFKC", text).lower()
    words = " ".join(re.findall(r"[^\W_]+", _CREDIT.sub("", text)))
    found = next((s for s, pattern in _STATUSES.items() if re.fullmatch(pattern, words)), None)
    return None if found is Status.SOLVED and _HEDGE.search(text) else found


def number(row: Row, name: str) -> int | None:
    match = re.fullmatch(
        r"(?:pp?\.? ?|v)?(\d{1,8})(?:[.,]0+|\s*[-–]+\s*\d+)?", text_in(row, name) or ""
    )
    return int(match[1]) if match else None


def chance(row: Row, name: str) -> float | None:
    try:
        value = float(text_in(row, name) or "")
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None


def named_numbers(row: Row, name: str) -> tuple[tuple[str, float], ...]:
    """Read a JSON object of numbers; anything else gives none."""
    try:
        given = json.loads(text_in(row, name) or "{}")
        numbers = tuple((storable(key), float(number)) for key, number in given.items())
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return ()
    return numbers if all(math.isfinite(number) for _, number in numbers) else ()


def listed(row: Row, name: str, separator: str = ";") -> list[object]:
    """Read a list that is a real one, or JSON, or as Python prints one, or text with separators."""
    text = text_in(row, name)
    cell = _literal(text) if text else row.get(name)
    if isinstance(cell, list | tuple):
        return list(cell)
    return [*filter(None, re.split(separator, text or ""))]


def _literal(text: str) -> object:
    if not text.startswith(("[", "(")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    if not _QUOTED.sub("", text[1:-1]).strip():  # numpy prints no commas: "['A' 'B']"
        text = f"[{', '.join(_QUOTED.findall(text))}]"
    try:
        with warnings.catch_warnings(action="ignore"):  # of a backslash that escapes nothing
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def strings(row: Row, name: str, separator: str = ";") -> tuple[str, ...]:
    return tuple(storable(str(item)).strip() for item in listed(row, name, separator))


def is_day_first(column: Iterable[str]) -> bool | None:
    """Return the order that a column's dates show, or None if they show neither or both."""
    pairs = (re.match(r"(\d\d?)[-./ ]+(\d\d?)[-./ ]+\d\d", text) for text in column)
    numbers = [(int(pair[1]), int(pair[2])) for pair in pairs if pair]
    orders = {first > 12 for first, second in numbers if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def day(row: Row, name: str, day_first: bool | None = None) -> date | None:
    """Return a whole date that can be read in only one way, given its column's order."""
    text = text_in(row, name) or ""
    if _MILLISECONDS.fullmatch(text):
        return date(1970, 1, 1) + timedelta(milliseconds=int(text))
    orders = (False, True) if day_first is None else (day_first,)
    try:
        readings = {
            parse_date(text, default=default, dayfirst=order).date()
            for default in (datetime(2000, 1, 1), datetime(2001, 2, 2))
            for order in ((False,) if re.match(r"\d{4}", text) else orders)
        }
    except (ValueError, OverflowError):
        return None
    return readings.pop() if len(readings) == 1 else None
