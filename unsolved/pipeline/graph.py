"""The graph that takes one input to its problems. It neither reads nor writes the store."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph

from unsolved.agents.candidates import Candidate
from unsolved.agents.checks import check
from unsolved.agents.extractor import extract
from unsolved.agents.followups.claims import claims
from unsolved.agents.modelled.engine import Engine
from unsolved.agents.paper import Paper
from unsolved.agents.refiner import refine
from unsolved.agents.subjects import tag
from unsolved.reading import read_input
from unsolved.records import BUILTIN, LIMITS, Claim, Input, Limits, Mined, Problem


class Progress(TypedDict, total=False):
    input: Input
    limits: Limits
    paper: Paper
    candidates: list[Candidate]
    problems: list[Problem]
    claims: list[Claim]
    engine: Engine | None  # the model engine, if it is used
    notices: list[str]
    replaces: list[str]


def mine(given: Input, engine: Engine | None = None, limits: Limits = LIMITS) -> Mined:
    state = _graph().invoke(
        {"input": given, "limits": limits, "engine": engine, "problems": [], "notices": []}
    )
    document = state["paper"].document
    return Mined(
        given.source,
        document.format,
        document.metadata,
        tuple(state["problems"]),
        (*document.notices, *state["notices"]),
        tuple(state["claims"]),
        given.work_id,
        given.locator,
        engine.name if engine else BUILTIN,
        tuple(state["replaces"]) if given.only else None,
        given.origin,
    )


def _read(state: Progress) -> Progress:
    given = state["input"]
    document = read_input(given, state["limits"])
    metadata = given.metadata.filled_from(document.metadata)
    return {"paper": Paper(replace(document, metadata=metadata))}


def _extract(state: Progress) -> Progress:
    paper, engine, only = state["paper"], state["engine"], state["input"].only
    seeds = extract(paper)
    if not engine:
        return {"candidates": seeds}
    if only:
        found, ids = engine.extract_again(paper, seeds, only)
        return {"candidates": found.candidates, "notices": found.notices, "replaces": ids}
    found = engine.extract(paper, seeds)
    return {"candidates": found.candidates, "notices": found.notices}


def _refine(state: Progress) -> Progress:
    refiner = state["engine"].refine if state["engine"] else refine
    return {"problems": refiner(state["paper"], state["candidates"])}


def _check(state: Progress) -> Progress:
    doubts = state["paper"].document.doubts
    return {"problems": [check(problem, doubts) for problem in state["problems"]]}


def _tag(state: Progress) -> Progress:
    return {"problems": tag(state["problems"], state["paper"].document)}


def _claims(state: Progress) -> Progress:
    return {"claims": claims(state["paper"], state["problems"])}


@cache
def _graph() -> Any:
    graph = StateGraph(Progress)
    graph.add_sequence([("read", _read), ("extract", _extract)])
    graph.add_sequence([("refine", _refine), ("check", _check), ("tag", _tag), ("claims", _claims)])
    graph.add_edge(START, "read")
    graph.add_conditional_edges(
        "extract", lambda state: "refine" if state["candidates"] else "claims"
    )
    return graph.compile()
