"""The graph that takes one input to its problems. It neither reads nor writes the store."""

from __future__ import annotations

from functools import cache
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph

from unsolved.agents.candidates import Candidate
from unsolved.agents.checks import check
from unsolved.agents.extractor import extract
from unsolved.agents.paper import Paper
from unsolved.agents.refiner import refine
from unsolved.agents.subjects import tag
from unsolved.reading import read, read_with_source
from unsolved.records import Document, Input, Problem


class Progress(TypedDict, total=False):
    input: Input
    paper: Paper
    candidates: list[Candidate]
    problems: list[Problem]


def run(given: Input) -> tuple[Document, list[Problem]]:
    state = _graph().invoke({"input": given, "problems": []})
    return state["paper"].document, state["problems"]


def _read(state: Progress) -> Progress:
    given = state["input"]
    if given.tex is None:
        return {"paper": Paper(read(given.data, given.source))}
    return {"paper": Paper(read_with_source(given.data, given.tex, given.tex_name))}


def _extract(state: Progress) -> Progress:
    return {"candidates": extract(state["paper"])}


def _refine(state: Progress) -> Progress:
    return {"problems": refine(state["paper"], state["candidates"])}


def _check(state: Progress) -> Progress:
    doubts = state["paper"].document.doubts
    return {"problems": [check(problem, doubts) for problem in state["problems"]]}


def _tag(state: Progress) -> Progress:
    return {"problems": tag(state["problems"], state["paper"].document)}


@cache
def _graph() -> Any:
    graph = StateGraph(Progress)
    graph.add_sequence([("read", _read), ("extract", _extract)])
    graph.add_sequence([("refine", _refine), ("check", _check), ("tag", _tag)])
    graph.add_edge(START, "read")
    graph.add_conditional_edges("extract", lambda state: "refine" if state["candidates"] else END)
    return graph.compile()
