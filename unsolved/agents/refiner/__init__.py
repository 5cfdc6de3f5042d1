"""The built-in Refiner: puts the paper's own definitions before each question."""

from __future__ import annotations

from unsolved.agents.candidates import Candidate
from unsolved.agents.citations import Bibliography
from unsolved.agents.credit import credit
from unsolved.agents.paper import Paper, opening
from unsolved.agents.refiner.compose import compose
from unsolved.agents.refiner.gather import Gatherer
from unsolved.agents.status import status_of
from unsolved.records import Doubt, Form, Passage, Problem, Reason, Status


def refine(paper: Paper, candidates: list[Candidate]) -> list[Problem]:
    if not candidates:
        return []
    gatherer, bibliography = Gatherer(paper), Bibliography(paper)
    problems = []
    for position, candidate in enumerate(candidates):
        needs, doubts = gatherer.gather(candidate, candidates[:position])
        credited = credit(paper, candidate, bibliography)
        verdict = status_of(paper, candidate, candidates, credited)
        quoted = [*candidate.sentences, *(s for need in needs for s in need.sentences)]
        if lost := next(filter(paper.is_garbled, quoted), None):
            doubts.append(Doubt(Reason.GARBLED_MATH, f"in “{opening(lost.text, 60)}”"))
        # That the paper reports on its status shows a passing remark to be a real problem.
        confirmed = candidate.form is Form.PROSE and verdict.status in (
            Status.SOLVED,
            Status.PARTIALLY_SOLVED,
        )
        if candidate.doubt and not confirmed:
            doubts.append(Doubt(Reason.MAYBE_NOT_A_PROBLEM, candidate.doubt))
        problems.append(
            Problem(
                original_question=paper.quote(candidate.sentences),
                self_contained_problem=compose(paper, candidate, needs, bibliography),
                form=candidate.form,
                span=paper.span(candidate.sentences),
                label=candidate.label and candidate.label.strip("*"),
                context=tuple(
                    Passage(need.term, paper.quote(need.sentences), paper.span(need.sentences))
                    for need in needs
                ),
                status=verdict.status,
                status_summary=verdict.summary,
                evidence=verdict.evidence,
                attributed_to=credited.proposer,
                names=credited.names,
                origins=credited.origins,
                doubts=(*doubts, *verdict.doubts),
            )
        )
    return problems
