"""Search the problems by their words, by their meaning, or by both."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from unsolved.pipeline.dedup.dedup import as_stored
from unsolved.pipeline.dedup.embedder import embed
from unsolved.pipeline.dedup.index import Index
from unsolved.records import State
from unsolved.settings import Settings
from unsolved.store.db.connection import transaction
from unsolved.store.problems import vectors
from unsolved.store.query import names, queries, word_search
from unsolved.store.query.filters import Filter
from unsolved.text.search_terms import are_too_many, terms_in

By = Literal["both", "meaning", "words"]

_DAMPING = 30  # of reciprocal rank fusion
_MOST_BY_MEANING = 120  # in a search that is paged
_LEAST_COSINE = 0.3  # there, so that it can find nothing
_ALL = 2**40


@dataclass(frozen=True)
class Matches:
    ids: list[str]  # of one page
    total: int
    by_words: int  # how many of all have every word


def best_matches(
    query: str, wanted: Filter, by: By, limit: int, settings: Settings, index: Index
) -> list[str]:
    """Return ids, the best first. With no query, that is the newest."""
    query, wanted, by = _cleaned(query, wanted, by)
    words = _by_words(query, wanted, limit, settings) if by != "meaning" or not query else []
    near = _by_meaning(query, wanted, limit, settings, index) if by != "words" and query else {}
    return _sorted(_fused(words, list(near))[:limit], wanted, settings)


def page_of_matches(
    query: str, wanted: Filter, by: By, part: slice, settings: Settings, index: Index
) -> Matches:
    """Every page is cut from the same ranking, so that none repeats or loses a result."""
    query, wanted, by = _cleaned(query, wanted, by)
    if not query:
        with transaction(settings) as connection:
            total = queries.how_many(connection, wanted)
        return Matches(_by_words("", wanted, part.stop, settings)[part], total, total)
    words = _by_words(query, wanted, _ALL, settings) if by != "meaning" else []
    near = _by_meaning(query, wanted, _MOST_BY_MEANING, settings, index) if by != "words" else {}
    close = [key for key, cosine in near.items() if cosine >= _LEAST_COSINE]
    ranked = _sorted(_fused(words, close[:_MOST_BY_MEANING]), wanted, settings)
    return Matches(ranked[part], len(ranked), len(words))


def _cleaned(query: str, wanted: Filter, by: By) -> tuple[str, Filter, By]:
    query = query.encode(errors="replace").decode().strip()
    states = wanted.states or (State.ACCEPTED, State.NEEDS_REVIEW)
    is_description = by == "both" and are_too_many(terms_in(query))
    return query, replace(wanted, states=states), "meaning" if is_description else by


def _by_words(query: str, wanted: Filter, limit: int, settings: Settings) -> list[str]:
    with transaction(settings) as connection:
        return word_search.ranked(connection, wanted, query, limit)


def _by_meaning(
    query: str, wanted: Filter, limit: int, settings: Settings, index: Index
) -> dict[str, float]:
    """Return the nearest problems, in order, with their cosines. An id has no meaning."""
    if names.may_be_an_id(query):
        with transaction(settings) as connection:
            if named := word_search.by_id(connection, wanted, query, limit):
                return dict.fromkeys(named, 1.0)
    vector = embed([query], as_stored(settings).embedding_model, settings.embedding_device)[query]
    index.load()
    with transaction(settings) as connection:
        allowed = vectors.numbers_among(connection, wanted)
    found = index.nearest(vector, allowed[allowed <= index.rows], limit)
    with transaction(settings) as connection:
        owners = vectors.owners(connection, found.tolist())
    cosines = (index.vectors(found) @ vector).max(axis=1).tolist() if owners else []
    return {owners[n]: c for n, c in zip(found.tolist(), cosines, strict=False) if n in owners}


def _sorted(ids: list[str], wanted: Filter, settings: Settings) -> list[str]:
    if not wanted.sort:
        return ids
    with transaction(settings) as connection:
        return word_search.sorted_by(connection, wanted.sort, ids)


def _fused(*rankings: list[str]) -> list[str]:
    scores: dict[str, float] = defaultdict(float)
    for ranking in rankings:
        for rank, key in enumerate(ranking):
            scores[key] += 1 / (_DAMPING + rank)
    return sorted(scores, key=lambda key: -scores[key])
