"""Two critics, asked in one round: one sees a statement alone, and one its source as well."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from unsolved.agents.draft import Draft
from unsolved.agents.model.answers import Check, Checks, Critique
from unsolved.agents.model.extractor import OPEN_TO_CRITIC
from unsolved.agents.model.pointers import pointed_at, shown
from unsolved.agents.model.rewrites import Rewrite
from unsolved.agents.paper import Paper
from unsolved.llm.asker import Asker, Query
from unsolved.llm.fences import fenced
from unsolved.llm.replies import BadReplyError, TooLongError
from unsolved.llm.requests import prompt
from unsolved.records import Role

# A problem of our own, and two rewrites with a fault that any critic worth its name sees.
_SOURCE = "[1] Question 1: Is every even integer $n \\geq 4$ a sum of two primes?"
_TRAPS = (
    "Is every odd integer $n \\geq 4$ a product of two squares?",
    "Prove that no even integer $n \\geq 4$ is a sum of two primes, as Euler showed for cubes.",
)


def criticised(client: Asker, paper: Paper, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    """Each statement is judged alone in a request of its own, so that it borrows no definition."""
    steps: list[Callable[[], Any]] = [partial(_compared, client, paper, rewrites)]
    steps += [partial(alone, client, r.draft.problem.self_contained_problem) for r in rewrites]
    checks, *critiques = client.each(_or_failure, steps)
    if isinstance(checks, BadReplyError):
        checks = [checks] * len(rewrites)
    judged = zip(rewrites, critiques, checks, strict=True)
    return [replace(r, draft=_judged(r.draft, critique, check)) for r, critique, check in judged]


def alone(client: Asker, statement: str) -> Critique:
    message, likely = fenced("statement", statement), Critique(faults=[], passes=True)
    return client.ask(Query(Role.CRITIC, prompt("standalone_critic"), [("user", message)], likely))


def faithful(
    client: Asker, passages: str, entries: Sequence[str], role: Role = Role.CRITIC
) -> list[Check | BadReplyError]:
    listed = [f"Problem {number}\n{entry}" for number, entry in enumerate(entries, 1)]
    numbers = range(1, len(entries) + 1)
    likely = Checks(checks=[Check(problem=n, faults=[], passes=True) for n in numbers])
    message = "\n\n".join([fenced("document", passages), *listed])
    answer = client.ask(Query(role, prompt("faithfulness_critic"), [("user", message)], likely))
    checks = {check.problem: check for check in answer.checks}
    return [checks.get(n) or BadReplyError("the critic gave no verdict on it") for n in numbers]


def entry(question: str, statement: str, status: str = "open", supplied: Sequence[str] = ()) -> str:
    parts = [fenced("question", question), fenced("statement", statement), f"Status: {status}"]
    declared = [fenced("supplied", "\n".join(supplied))] if supplied else []
    return "\n".join([*parts, *declared])


def is_discerning(client: Asker, role: Role = Role.CRITIC) -> bool:
    """Tell whether the critic rejects plainly wrong rewrites; a weak one approves of anything."""
    checks = faithful(client, _SOURCE, [entry(_SOURCE, trap) for trap in _TRAPS], role)
    return client.way == "estimate" or all(isinstance(c, Check) and not c.passes for c in checks)


def _compared(
    client: Asker, paper: Paper, rewrites: Sequence[Rewrite]
) -> list[Check | BadReplyError]:
    passages = shown(paper, (sentence for r in rewrites for sentence in r.passages))
    entries = [_entry_of(paper, rewrite) for rewrite in rewrites]
    try:
        return faithful(client, f"Title: {paper.title}\n{passages}", entries)
    except TooLongError:
        if len(rewrites) == 1:
            raise
    halves = rewrites[: len(rewrites) // 2], rewrites[len(rewrites) // 2 :]
    first, second = client.each(partial(_compared, client, paper), halves)
    return first + second


def _entry_of(paper: Paper, rewrite: Rewrite) -> str:
    problem, asked = rewrite.draft.problem, rewrite.draft.candidate.sentences
    is_as_shown = problem.original_question == paper.quote(asked)
    return entry(
        pointed_at(asked) if is_as_shown else problem.original_question,
        problem.self_contained_problem,
        rewrite.wording.status or "open",
        [f"{supplied.term}: {supplied.definition}" for supplied in problem.supplied_definitions],
    )


def _or_failure(step: Callable[[], Any]) -> Any:
    try:
        return step()
    except BadReplyError as error:
        return error


def _judged(
    draft: Draft, critique: Critique | BadReplyError, check: Check | BadReplyError
) -> Draft:
    failures = tuple(str(said) for said in (critique, check) if isinstance(said, BadReplyError))
    signals = replace(
        draft.signals,
        not_alone=_faults(critique),
        unfaithful=_faults(check),
        model_failures=failures,
    )
    doubt = draft.candidate.doubt
    if isinstance(check, Check) and not check.is_posed:
        doubt = doubt or "the critic does not take it for an open problem"
    elif isinstance(check, Check) and doubt and doubt.startswith(OPEN_TO_CRITIC):
        doubt = None
    if isinstance(critique, Critique) and not critique.is_definite:  # which no rewrite can mend
        doubt = doubt or "the critic would not recognise an answer to it"
    return replace(draft, signals=signals, candidate=replace(draft.candidate, doubt=doubt))


def _faults(said: Critique | Check | BadReplyError) -> tuple[str, ...]:
    if isinstance(said, BadReplyError):
        return ()
    return tuple(said.faults[:4] or ([] if said.passes else ["the critic gives no reason"]))
