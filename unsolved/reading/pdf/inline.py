"""Find the formulas in a run of prose."""

from __future__ import annotations

from enum import Enum, auto

from unsolved.reading.pdf.formula import Unit
from unsolved.records import Range
from unsolved.text.symbols import (
    CLOSING,
    FUNCTION,
    LARGE_OPERATORS,
    OPENING,
    OPERATORS,
    RELATIONS,
    UNKNOWN,
    is_math_symbol,
)

_STOPS = {".", ",", ";", ":", "?"}
_SIGNS = {*OPENING, *CLOSING, *_STOPS, *"+=<>/|!*#"} - {"?"}
_LITTLE_WORDS = {
    "of",
    "on",
    "in",
    "is",
    "to",
    "or",
    "if",
    "be",
    "by",
    "as",
    "at",
    "and",
    "for",
    "the",
}
_FOOTNOTE_MARKS = set("0123456789∗*⋆†‡,")


class Role(Enum):
    MATH = auto()
    EITHER = auto()  # a digit, bracket or name that is maths only beside maths
    TEXT = auto()


def is_footnote_mark(unit: Unit, after: Unit | None) -> bool:
    """Tell whether a unit's superscript points to a footnote."""
    mark, text = "".join(atom.text for atom in unit.upper), unit.base.text
    if not mark or unit.lower or unit.base.font.math or not set(mark) <= _FOOTNOTE_MARKS:
        return False
    if unit.is_word:
        called = after is not None and after.base.text in OPENING and after.gap_after(unit) < 0.1
        return len(text) > 2 and not text.isupper() and not called and not FUNCTION.fullmatch(text)
    return text in _STOPS or text in ("”", "’", "!")


def formulas(row: list[Unit], italic: bool, italic_variables: bool) -> list[Range]:
    """Return the stretches of units that are maths.

    `italic` is the slant of the prose; `italic_variables` says that the document has no font of
    its own for variables.
    """
    spaces = [True, *(row[i].gap_after(row[i - 1]) > 0.15 for i in range(1, len(row))), True]
    roles = [_role(row, i, spaces, italic, italic_variables) for i in range(len(row))]
    found: list[Range] = []
    end = 0
    for start, role in enumerate(roles):
        if start < end or role is Role.TEXT:
            continue
        end, depth = start + 1, _nesting(row[start])
        while end < len(row) and roles[end] is not Role.TEXT:
            if spaces[end] and not (_joined(row[end - 1], row[end], depth) or _is_mod(row, end)):
                break
            depth = max(depth + _nesting(row[end]), 0)
            end += 1
        if _is_formula(row[start:end], roles[start:end]):
            first, last = _trim(row, start, end)
            found += [(first, last)] if first < last else []
    return found


def _is_mod(row: list[Unit], at: int) -> bool:
    return [unit.base.text for unit in row[at : at + 2]] == ["(", "mod"]


def _role(row: list[Unit], at: int, spaces: list[bool], italic: bool, variables: bool) -> Role:
    unit = row[at]
    atom, text = unit.base, unit.base.text
    if text in ("§", "¶", "†", "•", "□") and not unit.scripted:
        return Role.EITHER if text in "•□" else Role.TEXT
    if atom.font.math or unit.scripted or is_math_symbol(text[:1] or " "):
        ordinal = text.isdigit() and "".join(a.text for a in unit.upper) in ("st", "nd", "rd", "th")
        return Role.EITHER if ordinal or text in _STOPS else Role.MATH
    if text == UNKNOWN:
        return Role.EITHER
    before = row[at - 1].base if at else atom
    after = row[at + 1].base if at + 1 < len(row) else atom
    if not unit.is_word:
        factorial = text != "!" or not spaces[at + 1] or _is_operator(after.text)
        return Role.EITHER if (text in _SIGNS and factorial) or text.isdigit() else Role.TEXT
    if FUNCTION.fullmatch(text) or text == "mod":
        return Role.EITHER
    contrasts = len(text) < 4 and atom.font.italic != italic and (variables or italic)
    is_apart = spaces[at] and spaces[at + 1] and not (after.font.math or _is_operator(after.text))
    if is_apart and len(text) > 1 and not contrasts:  # as most words are
        return Role.TEXT
    abbreviated = after.text == "." and not spaces[at + 2 if at + 2 < len(spaces) else at + 1]
    if len(text) == 1 and not abbreviated and before.text not in ("’", "'", "."):
        enumerated = before.text == "(" and after.text == ")" and spaces[max(at - 1, 0)]
        # "A" is an article only where a sentence starts; "a" and "I" are words unless operands.
        article = text in "aI" or (text == "A" and (not at or before.text in _STOPS))
        article = article and not (_is_operator(before.text) or _is_operator(after.text))
        variable = variables and atom.font.italic and not (italic and article)
        lone = not any(other.font is atom.font for other in (before, after) if other is not atom)
        special = lone and (atom.font.bold or atom.font.alphabet)
        if (variable or special) and not enumerated:
            return Role.MATH
    called = after.text in OPENING and not spaces[at + 1] and after.text != "["
    touches = any(
        not space and (other.font.math or other.text in RELATIONS) and other is not atom
        for other, space in ((before, spaces[at]), (after, spaces[at + 1]))
    )
    if (touches and text in ("th", "st", "s", "nd")) or (text in _LITTLE_WORDS and not touches):
        return Role.TEXT
    operand = _is_operator(before.text) and (len(text) == 1 or _is_operator(after.text))
    argument = before.text in OPENING and not spaces[at] and not spaces[max(at - 1, 0)]
    # TeX puts only a thin space between an operator's name and its argument.
    thin = after.font.math and 0.1 < (after.x0 - atom.x1) / atom.size < 0.19
    thin = thin and not (at and spaces[at] and abs(atom.x0 - before.x1 - after.x0 + atom.x1) < 0.4)
    possible = called or touches or operand or contrasts or argument or thin
    return Role.EITHER if possible else Role.TEXT


def _is_operator(text: str) -> bool:
    return text in RELATIONS or text in OPERATORS or text in LARGE_OPERATORS or text == "/"


def _nesting(unit: Unit) -> int:
    return (unit.base.text in OPENING) - (unit.base.text in CLOSING)


def _joined(left: Unit, right: Unit, depth: int) -> bool:
    """Tell whether a formula goes on over the space between two units."""
    before, after = left.base, right.base
    if _is_operator(before.text) or _is_operator(after.text) or before.parts or after.parts:
        return before.text not in _STOPS or before.font.math or depth > 0
    gap = right.gap_after(left)
    if before.text in _STOPS:
        dots = "." in (before.text, after.text) and gap < 0.25
        colon = before.text == ":" and gap < 0.46 and not after.text.isdigit()
        return before.font.math or dots or colon or (depth > 0 and before.text != ".")
    if after.text in (":", "|") or before.text == "|" or (after.text == "." and after.font.math):
        return True
    if after.text in ("(", "[") and not after.font.math and gap > 0.18:
        return False  # an aside or a citation
    named = left.is_word or right.is_word
    return depth > 0 or named or gap < 0.21


def _is_formula(row: list[Unit], roles: list[Role]) -> bool:
    if Role.MATH in roles:
        return True
    texts = [unit.base.text for unit in row]
    return len(texts) > 2 and Role.TEXT not in roles and any(text in "=<>+" for text in texts[1:-1])


def _trim(row: list[Unit], start: int, end: int) -> Range:
    """Leave to the prose its punctuation, and brackets whose partners lie outside."""
    while start < end:
        first, last = row[start], row[end - 1]
        balance = sum(_nesting(unit) for unit in row[start:end])
        dots = end - start > 2 and all(unit.base.text == "." for unit in row[end - 3 : end])
        stop = last.base.text in _STOPS and not last.scripted and not dots
        if (
            stop
            or (balance < 0 and last.base.text in ")]" and not last.scripted)
            or (balance > 0 and last.base.text in "([" and last.base.text)
        ):
            end -= 1
        elif first.base.text in _STOPS or first.base.text in CLOSING:
            if first.scripted:
                break
            start += 1
        elif balance > 0 and first.base.text in ("(", "["):
            start += 1
        else:
            break
    return start, end
