"""What the Refiner agent is told of a problem, and the record that its answer makes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unsolved.agents.candidates import Candidate
from unsolved.agents.citations import Bibliography
from unsolved.agents.modelled import grounding
from unsolved.agents.modelled.answers import Refinement, Use
from unsolved.agents.modelled.pointing import fenced, located, pointer_to, shown, within
from unsolved.agents.modelled.tools import within_room
from unsolved.agents.paper import Paper, Sentence, opening
from unsolved.agents.status import summary_of
from unsolved.agents.subjects import FIELDS
from unsolved.records import (
    Citing,
    Doubt,
    Evidence,
    Form,
    Kind,
    Passage,
    Problem,
    Reason,
    Status,
    Subject,
)

_BEFORE, _AFTER, _ABSTRACT, _MENTIONS = 500, 600, 600, 600  # characters
_SETTLING = re.compile(r"proo?[fv]|true|false|holds|counter|settl|solv|answer|refut", re.I)
# The model cannot lift these by rewording.
_LASTING = (Reason.MAYBE_NOT_A_PROBLEM, Reason.NEEDS_FIGURE)


@dataclass(frozen=True)
class Brief:
    paper: Paper
    candidate: Candidate
    builtin: Problem
    near: tuple[Sentence, ...]  # the question's surroundings
    text: str
    likely: Refinement


@dataclass(frozen=True)
class Draft:
    problem: Problem
    passages: str  # that it rests on
    faults: Sequence[str] = ()  # found by code
    objections: Sequence[Doubt] = ()  # the critics'


def brief(
    paper: Paper, candidate: Candidate, builtin: Problem, bibliography: Bibliography
) -> Brief:
    """Start from what the built-in engine found, so that most problems need no look-up."""
    context = [(p.term, within(paper, p.span)) for p in builtin.context if p.span]
    evidence = [within(paper, item.span) for item in builtin.evidence if item.span]
    headings = paper.headings[candidate.first.block][-1:]
    near = (
        *(sentence for index in headings for sentence in paper.sentences(index)),
        *within_room(paper.before(candidate.first, 1), _BEFORE),
        *within_room(paper.after(candidate.last, 2), _AFTER),
    )
    abstract = [i for i, block in enumerate(paper.blocks) if block.kind is Kind.ABSTRACT][:1]
    handles = [*builtin.names, *[builtin.label or ""] * (candidate.form is Form.HEADED)]
    named = re.compile(
        "|".join(rf"{re.escape(h)}(?!\.?\d)" for h in handles if " " in h) or "(?!)", re.I
    )
    mentions = [s for s in paper.search(named) if named.search(s.text) and _SETTLING.search(s.text)]
    sentences = [
        *within_room(mentions, _MENTIONS),
        *candidate.sentences,
        *near,
        *within_room([s for index in abstract for s in paper.sentences(index)], _ABSTRACT),
        *(sentence for part in (*(part for _, part in context), *evidence) for sentence in part),
    ]
    at = pointer_to(candidate.sentences)
    question = f"From [{at.first_block}] {at.first_words} … to [{at.last_block}] … {at.last_words}"
    if builtin.original_question != paper.quote(candidate.sentences):
        question += f"\nWith its misread formulas mended: {builtin.original_question}"
    lacking = (Reason.UNDEFINED_TERM, Reason.DANGLING_REFERENCE)
    unresolved = "; ".join(doubt.detail for doubt in builtin.doubts if doubt.reason in lacking)
    cited = "; ".join(dict.fromkeys(bibliography.cited(builtin.original_question)))
    question += f"\nIt cites: {cited}" * bool(cited) + f"\nMay need a look-up: {unresolved}" * bool(
        unresolved
    )
    document = fenced("document", f"Title: {paper.title}\n{shown(paper, sentences)}")
    likely = Refinement(
        statement=builtin.self_contained_problem,
        used=[Use(term=term, span=pointer_to(part)) for term, part in context if part],
    )
    return Brief(
        paper, candidate, builtin, near, f"{document}\n{fenced('question', question)}", likely
    )


def drafted(brief: Brief, answer: Refinement, seen: str, citing: Sequence[Citing]) -> Draft:
    paper, builtin, asked = brief.paper, brief.builtin, brief.candidate.sentences
    statement = _in_our_spelling(answer.statement or "")
    used = [(use, located(paper, use.span)) for use in answer.used]
    drawn_on = [sentence for _, sentences in used for sentence in sentences]
    status = Status(answer.status or Status.OPEN)
    proof = located(paper, answer.evidence) if answer.evidence and status is not Status.OPEN else ()
    evidence = (
        [Evidence(status.replace("_", " "), paper.quote(proof), paper.span(proof))] if proof else []
    )

    doubts = [doubt for doubt in builtin.doubts if doubt.reason in _LASTING]
    doubts += [Doubt(Reason.UNDEFINED_TERM, term) for term in answer.missing]
    mended = builtin.original_question != paper.quote(asked)
    lost = next(filter(paper.is_garbled, drawn_on if mended else [*asked, *drawn_on]), None)
    doubts += [Doubt(Reason.GARBLED_MATH, f"in “{opening(lost.text, 60)}”")] if lost else []
    unanswered = {Status.SOLVED} if answer.status else set(Status) - {Status.OPEN}
    if status is Status.UNKNOWN or (builtin.status in unanswered and status is Status.OPEN):
        quotes = [item.quote for item in (*evidence, *builtin.evidence)]
        doubts.append(Doubt(Reason.UNCERTAIN_STATUS, opening("".join(quotes[:1]), 120)))
    summary = summary_of(status, evidence)
    for later in citing[(answer.citing_passage or 1) - 1 :][:1]:
        evidence.append(Evidence("may be solved", later.quote, title=later.title, url=later.url))
        doubts.append(Doubt(Reason.UNCERTAIN_STATUS, f"a later paper says: {later.quote[:120]}"))

    exact = not lost and Reason.OCR_TEXT not in paper.document.doubts
    seen = " ".join([seen, *(sentence.text for sentence in drawn_on)])
    faults = grounding.faults(statement, builtin.original_question, seen, exact, paper.text)
    faults += [
        f"the span for “{use.term}” is not in the blocks named" for use, found in used if not found
    ]
    if status in (Status.SOLVED, Status.PARTIALLY_SOLVED) and not proof:
        faults.append(f"the status {status} has no evidence whose words are in the blocks named")
    tag = (answer.tag or "").strip().lower()[:60] or None
    problem = replace(
        builtin,
        self_contained_problem=statement,
        context=tuple(Passage(u.term, paper.quote(s), paper.span(s)) for u, s in used if s),
        status=status,
        status_summary=summary,
        evidence=tuple(evidence),
        subject=Subject(FIELDS[answer.field], answer.field, tag) if answer.field else None,
        doubts=tuple(doubts),
    )
    passages = shown(paper, {*asked, *brief.near, *drawn_on, *proof})
    return Draft(problem, f"Title: {paper.title}\n{passages}", faults)


def _in_our_spelling(text: str) -> str:
    text = re.sub(r"(?<!\\)\\\[(.+?)\\\]", r"$$\1$$", text, flags=re.S)
    return re.sub(r"(?<!\\)\\\((.+?)\\\)", r"$\1$", text, flags=re.S).strip()
