"""Read a problem's status off the document, with the quote that shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import Credit
from unsolved.agents.paper import Paper, opening
from unsolved.agents.status.elsewhere import from_abstract, from_mentions
from unsolved.agents.status.findings import narrowed
from unsolved.agents.status.nearby import from_comments, from_marks
from unsolved.records import Doubt, Evidence, Reason, Status

_SUMMARIES = {
    Status.SOLVED: "The document reports it as settled",
    Status.PARTIALLY_SOLVED: "The document reports progress on it",
    Status.UNKNOWN: "The document may settle it",
}


@dataclass(frozen=True)
class Verdict:
    status: Status
    summary: str
    evidence: tuple[Evidence, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def status_of(
    paper: Paper, candidate: Candidate, others: list[Candidate], credit: Credit
) -> Verdict:
    findings = [
        *from_marks(paper, candidate),
        *from_comments(paper, candidate, others),
        *from_mentions(paper, candidate, credit),
        *from_abstract(paper, candidate, others, credit),
    ]
    findings = [narrowed(found, candidate.words) for found in findings]
    for status in _SUMMARIES:
        evidence = tuple({e.quote: e for found, e in findings if found is status}.values())[:3]
        if evidence:
            doubts = (Doubt(Reason.UNCERTAIN_STATUS, opening(evidence[0].quote, 120)),) * (
                status is Status.UNKNOWN
            )
            return Verdict(status, summary_of(status, evidence), evidence, doubts)
    return Verdict(Status.OPEN, summary_of(Status.OPEN, ()))


def summary_of(status: Status, evidence: Sequence[Evidence]) -> str:
    if status is Status.OPEN:
        return "The document poses it and reports no solution."
    return _SUMMARIES[status] + (f": “{evidence[0].quote}”" if evidence else ".")
