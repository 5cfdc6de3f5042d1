"""Measure what a statement leaves unexplained, and what it quotes in vain, for the gate."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from unsolved.agents.builtin.cues import PROBLEM_KEYWORDS
from unsolved.agents.builtin.learned.weights import Weights
from unsolved.agents.builtin.refiner import references
from unsolved.agents.builtin.refiner.account import Account, Entry
from unsolved.agents.builtin.refiner.cases import POINTER, Sentences, join_case, question_case
from unsolved.agents.builtin.refiner.extent import neighbours, runs
from unsolved.agents.builtin.refiner.needs import LEAD
from unsolved.agents.draft import Gap, Lack
from unsolved.agents.paper import Paper, Sentence, keyword

_SUSPECT = 0.25  # the chance of being needed and unexplained from which a lean is named
_MOST_NAMED = 3
_COMPARISON = re.compile(r"other than|above (?=\d|¤|zero|one|two)")  # which point at nothing


@dataclass(frozen=True)
class Balance:
    measures: dict[str, float]
    gaps: list[Gap]  # that are certain
    suspects: list[Gap]


def balance(paper: Paper, weights: Weights, account: Account, context: set[Sentence]) -> Balance:
    question = account.question
    lead = lead_of(paper, question, context)
    passages = runs(paper, context - {*lead})
    asked = _risks(account.entries(question), context)
    entries = (e for passage in filter(None, [lead, *passages]) for e in account.entries(passage))
    further = _risks(entries, context)
    pointing = _open_end(paper, weights, "lead", (*lead, *question), True, len(lead))
    clipped = [
        _open_end(paper, weights, "passage", passage, is_before)
        for passage in passages
        for is_before in (True, False)
    ]
    gaps = [
        Gap(need.lack or Lack.REFERENCE, need.term)
        for need in references.labelled(paper, question)
        if need.lack or not context.issuperset(need.sentences)
    ]
    gaps += [Gap(Lack.TERM, lean.shown) for lean in account.unknown()]
    loose = [
        need
        for passage in filter(None, [lead, *passages])
        for need in references.labelled(paper, passage)
        if need.lack or not {*context, *question}.issuperset(need.sentences)
    ]
    every = [*account.entries(question), *(entry for entry, _ in further)]
    idle = sum(_size(passage) * (1 - _worth(passage, every)) for passage in passages)
    size = _size([*context, *question])
    opening = " ".join(sentence.words for sentence in (*lead[:1], question[0]))
    pointers = POINTER.findall(_COMPARISON.sub("", opening))
    stumbles = account.gaps((*sorted(context - {*lead}), *lead, *question))
    fine = weights.suffices.chance(question_case(paper, question, lead))
    is_prose = keyword(paper.blocks[question[0].block]) not in PROBLEM_KEYWORDS
    measures = {
        "lacking_terms": _total(chance for lean, chance in stumbles if not lean.symbol),
        "lacking_symbols": _total(chance for lean, chance in stumbles if lean.symbol),
        "worst_lack": max((chance for _, chance in stumbles), default=0),
        "unexplained_terms": _total(risk for e, risk in asked if not e.lean.symbol),
        "unexplained_symbols": _total(risk for e, risk in asked if e.lean.symbol),
        "worst_unexplained": max((risk for _, risk in asked), default=0) ** 2,
        "unexplained_further": _total(risk for _, risk in further),
        "worst_further": max((risk for _, risk in further), default=0),
        "points_back": pointing,
        "pointers": math.log1p(len(pointers)),
        "has_lead": bool(lead),
        "has_context": bool(context),
        "is_plain": not (context or pointers or is_prose or paper.is_collection),
        "formulas": math.log1p(sum(sentence.words.count("¤") for sentence in question)),
        "is_listed": paper.is_collection,
        "clipped": max(clipped, default=0),
        "cannot_suffice": -math.log(fine),
        "dangling": bool(gaps),
        "dangling_further": math.log1p(len(loose)),
        "passages": math.log1p(len(passages)),
        "idle_share": idle / size,
        "size": math.log1p(size / 500),
        "question_size": math.log1p(_size(question) / 100),
    }
    named = [lean for lean, chance in stumbles if chance > _SUSPECT]
    named += [entry.lean for entry, risk in asked if risk > 2 * _SUSPECT]
    suspects = [Gap(Lack.TERM, shown) for shown in dict.fromkeys(lean.shown for lean in named)]
    suspects = suspects[:_MOST_NAMED]
    if pointing > _SUSPECT:
        pointer = POINTER.search(_COMPARISON.sub("", question[0].words))
        suspects.append(Gap(Lack.REFERENCE, pointer[0] if pointer else LEAD))
    return Balance({name: float(value) for name, value in measures.items()}, gaps, suspects)


def lead_of(paper: Paper, question: Sentences, context: set[Sentence]) -> Sentences:
    """Return the quoted text that runs unbroken into the question."""
    lead: list[Sentence] = []
    for sentence in neighbours(paper, "lead", question, True):
        if sentence not in context:
            break
        lead.insert(0, sentence)
    return tuple(lead)


def _risks(entries: Iterable[Entry], context: set[Sentence]) -> list[tuple[Entry, float]]:
    """Count a lean once, and of overlapping terms only the likeliest."""
    kept: dict[str, Entry] = {}
    for entry in entries:
        if not any(entry.lean.overlaps(other.lean) for other in kept.values()):
            kept.setdefault(entry.lean.key, entry)
    return [(entry, entry.needed * (1 - entry.met(context))) for entry in kept.values()]


def _open_end(
    paper: Paper, weights: Weights, role: str, taken: Sentences, is_before: bool, steps: int = 0
) -> float:
    """Return the chance that a neighbour that is not quoted should be."""
    other = next(neighbours(paper, role, taken, is_before), None)
    return weights.joins.chance(join_case(paper, role, taken, other, steps)) if other else 0


def _worth(passage: Sentences, entries: list[Entry]) -> float:
    return max((entry.needed * entry.met({*passage}) for entry in entries), default=0)


def _total(chances: Iterable[float]) -> float:
    return math.log1p(sum(chances))


def _size(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.text) for sentence in sentences)
