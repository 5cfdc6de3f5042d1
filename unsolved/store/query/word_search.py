"""Rank the problems that have the words of a search."""

from __future__ import annotations

from unsolved.store.db.connection import Connection, rows
from unsolved.store.query import filters, names, word_scores
from unsolved.store.query.filters import Filter
from unsolved.text.search_terms import terms_in

_NEWEST = "created_at::DATE DESC, work_id, position, problem_id"


def ranked(connection: Connection, wanted: Filter, query: str, limit: int) -> list[str]:
    """Return ids, the best first: those that the query names, or else that have all its words."""
    if not query:
        return _in_order(connection, wanted, ("true", {}), limit, _NEWEST)
    if named := by_id(connection, wanted, query, limit):
        return named
    scores, parameters = word_scores.scores(terms_in(query), "stem")
    chosen, own = filters.problems(wanted)
    best = f"""SELECT problem_id FROM ({scores}) s JOIN indexed USING (number)
        SEMI JOIN ({chosen}) USING (problem_id) ORDER BY score DESC, s.number LIMIT {limit:d}"""
    return [row["problem_id"] for row in rows(connection, best, parameters | own)]


def by_id(connection: Connection, wanted: Filter, query: str, limit: int) -> list[str]:
    if not names.may_be_an_id(query):
        return []
    named, parameters = filters.with_id(query)
    condition = f"problem_id IN ({named})", parameters
    return _in_order(connection, wanted, condition, limit, filters.order(None))


def _in_order(
    connection: Connection, wanted: Filter, also: filters.Query, limit: int, otherwise: str
) -> list[str]:
    chosen, parameters = filters.problems(wanted, also[0], **also[1])
    order = filters.order(wanted.sort, otherwise)
    query = f"SELECT problem_id FROM ({chosen}) chosen ORDER BY {order} LIMIT {limit:d}"
    return [row["problem_id"] for row in rows(connection, query, parameters)]
