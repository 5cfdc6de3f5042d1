"""Read a problem's status off the document, with the quote that shows it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from unsolved.agents.builtin.learned.weights import Weights
from unsolved.agents.builtin.status.marks import (
    Finding,
    finding,
    from_marks,
    from_proofs,
    from_status_line,
    from_title,
)
from unsolved.agents.builtin.status.mentions import Mentions
from unsolved.agents.builtin.status.phrases import UNSETTLED
from unsolved.agents.builtin.status.witnesses import witness_cases, witnesses
from unsolved.agents.credit import Credit
from unsolved.agents.draft import Draft
from unsolved.agents.paper import Paper
from unsolved.records import Problem, Status
from unsolved.text.latex import opening

_STRONGEST_FIRST = (Status.SOLVED, Status.UNKNOWN, Status.PARTIALLY_SOLVED)
# "Does Conjecture 1 hold?"
_ASKS_IF_TRUE = re.compile(r"\W*(Does|Is) (?P<label>.+) (hold|true|correct|valid)( in general)?\?")
_SOLVED, _UNCLEAR, _PARTLY = 0.48, 0.17, 0.45  # chances from which a sentence is taken so


def read_statuses(paper: Paper, drafts: Sequence[Draft], weights: Weights) -> list[Draft]:
    mentions = Mentions(paper)
    read = [_read(mentions, drafts, at, weights) for at in range(len(drafts))]
    problems = (draft.problem for draft in reversed(read))
    solved = {p.label: p for p in problems if p.status is Status.SOLVED and p.label}
    return [_inheriting(draft, solved) for draft in read]


def credit_of(problem: Problem) -> Credit:
    return Credit(problem.attributed_to, problem.names, problem.origins)


def _read(mentions: Mentions, drafts: Sequence[Draft], position: int, weights: Weights) -> Draft:
    paper, draft, rivals = mentions.paper, drafts[position], len(drafts) - 1
    candidate, credit = draft.candidate, credit_of(draft.problem)
    later = drafts[position + 1].candidate.first if position < rivals else None
    earlier = drafts[position - 1].candidate.last.block if position else -2
    found = [  # what directly follows the problem before is a comment on that one
        witness
        for witness in witnesses(mentions, candidate, credit, later)
        if witness.place != "before" or witness.sentence.block > earlier + 1
    ]
    findings = [*from_marks(mentions, candidate), *from_proofs(mentions, candidate, credit)]
    findings += from_title(paper, candidate, credit)
    if line := from_status_line(paper, found):
        findings, found = [*findings, line], []
    cases = witness_cases(paper, candidate, credit, found, rivals)
    chances = zip(weights.settles.chances(cases), weights.fully.chances(cases), strict=True)
    judged = [(settles * fully, settles, at) for at, (settles, fully) in enumerate(chances)]
    for in_full, at_all, at in sorted(judged, reverse=True):
        status = _overruled(_status(in_full, at_all), cases[at].values)
        if status and not UNSETTLED.search(found[at].sentence.words):
            findings.append(finding(paper, found[at].sentence, status))
    draft = _with_strongest(draft, findings)
    sign = max((in_full for in_full, _, _ in judged), default=0)
    is_solved = draft.problem.status is Status.SOLVED
    is_marked = is_solved and sign < _SOLVED
    risk = 0 if is_marked else 1 - sign if is_solved else sign
    measures = {**draft.signals.measures, "status_risk": risk}
    return replace(draft, signals=replace(draft.signals, measures=measures))


def _status(in_full: float, at_all: float) -> Status | None:
    if in_full >= _SOLVED:
        return Status.SOLVED
    if in_full >= _UNCLEAR and in_full > at_all / 3:
        return Status.UNKNOWN
    return Status.PARTIALLY_SOLVED if at_all >= _PARTLY else None


def _overruled(status: Status | None, signs: Mapping[str, float]) -> Status | None:
    """Take a plain sentence on this very problem at its word, and a hedged one never."""
    is_next = signs.get("after") and signs["steps"] < 2 and not signs["another_between"]
    is_claimed = all(signs[name] for name in ("names_proposer", "cue_own_work", "cue_problem"))
    is_on_it = (signs["names_it"] or is_next) and signs["says_settled"] and not signs["is_prose"]
    if signs["cue_hedged"] or signs["cue_retracted"]:
        is_firm = status is Status.SOLVED and not signs["cue_retracted"]
        return Status.UNKNOWN if is_firm else None if signs["says_settled"] else status
    if signs["cue_negated"] or signs["names_another"]:
        return None if not signs["names_it"] and signs["names_another"] else status
    if is_on_it or (is_claimed and not signs["rivals"] and not signs.get("elsewhere")):
        narrowing = ("cue_partly", "narrower", "still_open", "has_parts")
        return Status.PARTIALLY_SOLVED if any(signs[n] for n in narrowing) else Status.SOLVED
    is_limited = signs["still_open"] or (signs["is_noted"] and signs["cue_partly"])
    return Status.PARTIALLY_SOLVED if status and is_limited else status


def _with_strongest(draft: Draft, findings: Sequence[Finding]) -> Draft:
    for status in _STRONGEST_FIRST:
        if evidence := list({e.quote: e for found, e in findings if found is status}.values()):
            unclear = [opening(evidence[0].quote, 120)] if status is Status.UNKNOWN else []
            return draft.with_status(status, evidence[:3], unclear)
    return draft.with_status(Status.OPEN, ())


def _inheriting(draft: Draft, solved: Mapping[str, Problem]) -> Draft:
    """Settle "Does Conjecture 1 hold?" with Conjecture 1, but not "Does it hold for trees?"."""
    if draft.problem.status is not Status.OPEN or len(draft.candidate.sentences) > 1:
        return draft
    asks = _ASKS_IF_TRUE.fullmatch(draft.candidate.words)
    other = solved.get(asks["label"]) if asks else None
    return draft.with_status(Status.SOLVED, other.evidence) if other else draft
