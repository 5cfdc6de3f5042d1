"""A status, with the quote that shows it."""

from __future__ import annotations

from unsolved.agents.paper import Paper, Sentence
from unsolved.agents.status.phrases import PARTLY
from unsolved.records import Evidence, Status

Finding = tuple[Status, Evidence]


def finding(paper: Paper, sentence: Sentence, status: Status | None = None) -> Finding:
    status = status or (Status.PARTIALLY_SOLVED if PARTLY.search(sentence.words) else Status.SOLVED)
    return status, Evidence(status.value.replace("_", " "), sentence.text, paper.span([sentence]))
