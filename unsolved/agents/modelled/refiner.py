"""The Refiner agent: a bounded loop of look-ups, then checks, two critics and one repair."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph

from unsolved.agents.candidates import Candidate
from unsolved.agents.llm.asker import Asker
from unsolved.agents.llm.replies import BadReplyError
from unsolved.agents.llm.requests import Message, prompt
from unsolved.agents.modelled import critics, drafts
from unsolved.agents.modelled.answers import Refinement
from unsolved.agents.modelled.drafts import Brief, Draft
from unsolved.agents.modelled.pointing import fenced
from unsolved.agents.modelled.tools import Tools
from unsolved.agents.paper import Paper
from unsolved.agents.subjects import FIELDS
from unsolved.records import Doubt, Problem, Reason

_MOST_ROUNDS = 3  # of look-ups, the repair's included
_MOST_LOOKUPS = 6  # in a round


@dataclass(frozen=True)
class Task:
    client: Asker
    tools: Tools
    brief: Brief


class Loop(TypedDict, total=False):
    task: Task
    messages: list[Message]
    answer: Refinement
    rounds: int
    draft: Draft
    repaired: bool


def refine(
    client: Asker, tools: Tools, paper: Paper, candidate: Candidate, builtin: Problem
) -> Problem:
    """Return the problem as the model words it; or the built-in one, with why it is not."""
    brief = drafts.brief(paper, candidate, builtin, tools.bibliography)
    start = {"task": Task(client, tools, brief), "messages": [("user", brief.text)], "rounds": 0}
    try:
        draft: Draft = _graph().invoke(start)["draft"]
    except BadReplyError as error:
        return replace(builtin, doubts=(*builtin.doubts, Doubt(Reason.MODEL_FAILED, str(error))))
    doubts = [Doubt(Reason.FAILED_CHECK, fault) for fault in draft.faults]
    doubts += [doubt for doubt in draft.objections if doubt.reason is Reason.UNFAITHFUL]
    if doubts:
        return replace(builtin, doubts=(*builtin.doubts, *doubts))
    return replace(draft.problem, doubts=(*draft.problem.doubts, *draft.objections))


def _ask(loop: Loop) -> Loop:
    task = loop["task"]
    instructions = prompt("refiner").replace("{fields}", "; ".join(FIELDS))
    answer = task.client.ask("refiner", instructions, loop["messages"], task.brief.likely)
    said = answer.model_dump_json(exclude_defaults=True)
    return {"answer": answer, "messages": [*loop["messages"], ("assistant", said)]}


def _look_up(loop: Loop) -> Loop:
    task, rounds = loop["task"], loop["rounds"] + 1
    results = [
        f"{lookup.tool} {lookup.argument or ''}:\n"
        + task.tools.run(lookup, task.brief.candidate.first)
        for lookup in loop["answer"].lookups[:_MOST_LOOKUPS]
    ]
    last = "\nNo more lookups are possible; answer now." * (rounds == _MOST_ROUNDS)
    message = fenced("results", "\n\n".join(results)) + last
    return {"messages": [*loop["messages"], ("user", message)], "rounds": rounds}


def _check(loop: Loop) -> Loop:
    task = loop["task"]
    citing = task.tools.citing() if loop["answer"].citing_passage else ()
    return {"draft": drafts.drafted(task.brief, loop["answer"], _seen(loop["messages"]), citing)}


def _criticise(loop: Loop) -> Loop:
    task, draft = loop["task"], loop["draft"]
    objections = critics.objections(task.client, draft.problem, draft.passages)
    return {"draft": replace(draft, objections=objections)}


def _repair(loop: Loop) -> Loop:
    draft = loop["draft"]
    faults = [*draft.faults, *(doubt.detail for doubt in draft.objections)]
    message = "Your answer has these faults. Mend them, and give the whole answer again.\n"
    message += "\n".join(f"- {fault}" for fault in faults)
    return {"messages": [*loop["messages"], ("user", message)], "repaired": True}


def _after_asking(loop: Loop) -> str:
    wants = loop["answer"].lookups and not loop["answer"].statement
    return "look_up" if wants and loop["rounds"] < _MOST_ROUNDS else "check"


def _after_judging(loop: Loop) -> str:
    # What the document itself lacks cannot be repaired, and to ask for it invites invention.
    lacking = (Reason.NOT_SELF_CONTAINED,) * bool(loop["answer"].missing)
    objections = [doubt for doubt in loop["draft"].objections if doubt.reason not in lacking]
    faulty = loop["draft"].faults or objections
    return "repair" if faulty and not loop.get("repaired") else END


def _after_checking(loop: Loop) -> str:
    return _after_judging(loop) if loop["draft"].faults else "criticise"


def _seen(messages: Sequence[Message]) -> str:
    """Return the document's text in the messages, without the model's own words quoted back."""
    given = (text for who, text in messages if who == "user" and text.startswith("<"))
    return re.sub(r"(?m)^(read|search|define|citing) .*:$", "", "\n".join(given))


@cache
def _graph() -> Any:
    graph = StateGraph(Loop)
    nodes: list[Any] = [_ask, _look_up, _check, _criticise, _repair]
    for node in nodes:
        graph.add_node(node.__name__.strip("_"), node)
    for node_name in (START, "look_up", "repair"):
        graph.add_edge(node_name, "ask")
    graph.add_conditional_edges("ask", _after_asking)
    graph.add_conditional_edges("check", _after_checking)
    graph.add_conditional_edges("criticise", _after_judging)
    return graph.compile()
