"""Lay out an attempt's text with what its audit found."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from unsolved.publishing.typeset import formula_spans, typeset
from unsolved.records.attempt import Attempt, Audit, Habit, Verdict

_TONES = ("fault", "doubt", "sound")  # the first that applies colours a stretch


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    label: str
    tone: str
    detail: str = ""


def marks(audit: Audit | None) -> list[Mark]:
    if not audit:
        return []
    found = [
        Mark(flag.start, flag.end, flag.kind, "sound" if isinstance(flag.kind, Habit) else "fault")
        for flag in audit.flags
    ]
    for r in audit.references:
        tone = "fault" if r.verdict.is_fake else "sound" if r.verdict is Verdict.EXISTS else "doubt"
        found.append(Mark(r.start, r.end, f"reference: {r.verdict}", tone, r.detail))
    return sorted(found, key=lambda mark: mark.start)


def marked(attempt: Attempt, found: list[Mark]) -> Markup:
    """Typeset the text. A mark that ends within a formula takes in the whole formula."""
    text = attempt.completion.text
    formulas = formula_spans(text)
    ends = {
        cut
        for mark in found
        for end in (mark.start, mark.end)
        for cut in next(((a, b) for a, b in formulas if a < end < b), (end,))
    }
    pieces = []
    for start, end in pairwise(sorted({0, *ends, len(text)})):
        piece, over = (
            typeset(text[start:end]),
            [m for m in found if m.start < end and start < m.end],
        )
        if over:
            tone = min((mark.tone for mark in over), key=_TONES.index)
            labels = ", ".join(mark.label.replace("_", " ") for mark in over)
            piece = Markup('<mark class="{}" title="{}">{}</mark>').format(tone, labels, piece)
        pieces.append(piece)
    return Markup().join(pieces)
