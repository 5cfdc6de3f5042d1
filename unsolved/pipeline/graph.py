"""The graph that takes one input to its problems. It neither reads nor writes the store.

The driver imports this to name `mine_paper` to a worker, so what is slow to import waits for use.
"""

from __future__ import annotations

import os
from dataclasses import replace
from functools import cache
from typing import Any, TypedDict

from unsolved.agents.background import with_background
from unsolved.agents.builtin.claims.sentences import claims
from unsolved.agents.checks import check
from unsolved.agents.draft import Draft
from unsolved.agents.engine import Engine, Extracted
from unsolved.agents.gate import gate, shipped_calibration
from unsolved.agents.paper import Paper
from unsolved.agents.subjects import tag
from unsolved.records import LIMITS, Calibration, Claim, Input, Limits, Mined, Problem


class Progress(TypedDict, total=False):
    input: Input
    limits: Limits
    engine: Engine
    calibration: Calibration
    paper: Paper
    extracted: Extracted
    drafts: list[Draft]
    problems: list[Problem]
    claims: list[Claim]


def mine_paper(
    given: Input,
    engine: Engine,
    limits: Limits = LIMITS,
    is_traced: bool = False,
    calibration: Calibration | None = None,
) -> Mined:
    _set_tracing(is_traced)
    start = Progress(input=given, limits=limits, engine=engine)
    state = compiled().invoke(start | {"calibration": calibration or shipped_calibration()})
    document, extracted = state["paper"].document, state["extracted"]
    return Mined(
        given.source,
        document.format,
        document.metadata,
        tuple(state["problems"]),
        (*document.notices, *extracted.notices),
        tuple(state["claims"]),
        given.work_id,
        given.locator,
        engine.name,
        tuple(candidate.key for candidate in extracted.candidates) if given.only else None,
        given.origin,
    )


def _set_tracing(is_traced: bool) -> None:
    """Left to itself, LangGraph obeys LANGSMITH_TRACING and posts papers' text to a service."""
    import langsmith

    langsmith.configure(enabled=is_traced)
    for obsolete in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # it would raise on these
        os.environ.pop(obsolete, None)


def _read(state: Progress) -> Progress:
    from unsolved.reading import read_input

    given = state["input"]
    document = read_input(given, state["limits"])
    metadata = given.metadata.filled_from(document.metadata)
    return {"paper": Paper(replace(document, metadata=metadata))}


def _extract(state: Progress) -> Progress:
    return {"extracted": state["engine"].extract(state["paper"], state["input"].only)}


def _refine(state: Progress) -> Progress:
    return {"drafts": state["engine"].refine(state["paper"], state["extracted"].candidates)}


def _status(state: Progress) -> Progress:
    return {"drafts": state["engine"].status(state["paper"], state["drafts"])}


def _check(state: Progress) -> Progress:
    return {"drafts": [replace(d, signals=check(d.problem, d.signals)) for d in state["drafts"]]}


def _gate(state: Progress) -> Progress:
    document, calibration = state["paper"].document, state["calibration"]
    return {"problems": [gate(draft, document, calibration) for draft in state["drafts"]]}


def _tag(state: Progress) -> Progress:
    return {"problems": tag(state["problems"], state["paper"].document)}


def _claims(state: Progress) -> Progress:
    return {"claims": claims(state["paper"], state["problems"])}


def _background(state: Progress) -> Progress:
    candidates = [draft.candidate for draft in state["drafts"]]
    return {"problems": with_background(state["paper"], candidates, state["problems"])}


@cache
def compiled() -> Any:
    from langgraph.graph import StateGraph

    graph = StateGraph(Progress)
    graph.add_sequence(
        [
            ("read", _read),
            ("extract", _extract),
            ("refine", _refine),
            ("status", _status),
            ("check", _check),
            ("gate", _gate),
            ("tag", _tag),
            ("claims", _claims),
            ("background", _background),
        ]
    )
    return graph.set_entry_point("read").compile()
