"""Find the final answer in a response."""

from __future__ import annotations

import re

_BOX = re.compile(r"(?:boxed|\x08oxed|fbox)\s*\{")  # published solutions lack some backslashes
_BRACE = re.compile(r"\\[\\{}]|[{}]")
_STATED = re.compile(r"\banswer(?:\s+is\b|\s*\**\s*:)[\s:*]*", re.I)
_DISPLAY = re.compile(r"\\\[.*?\\\]|\$\$.*?\$\$", re.S)


def boxed(text: str) -> str | None:
    """Return what the last whole box holds."""
    for box in reversed(list(_BOX.finditer(text))[-20:]):
        depth = 1
        for brace in _BRACE.finditer(text, box.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                return text[box.end() : brace.start()].strip()
    return None


def stated(text: str) -> str | None:
    """Return the rest of the line, or the display, after the last "the answer is"."""
    for lead in reversed(list(_STATED.finditer(text))[-20:]):
        display = _DISPLAY.match(text, lead.end())
        rest = display[0] if display else text[lead.end() :].partition("\n")[0]
        if rest := re.split(r"\.\**\s+(?=[A-Z])", rest)[0].strip("*.'\" "):
            return rest
    return None
