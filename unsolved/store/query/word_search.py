"""Rank the problems that have the words of a search."""

from __future__ import annotations

from unsolved.store.db.connection import Connection, rows
from unsolved.store.query import filters, names, word_scores
from unsolved.store.query.filters import Filter, Sort
from unsolved.text.search_terms import terms_in

_NEWEST = "created_at::DATE DESC, work_id, position, problem_id"
_SPARE = 4  # times as many as are wanted, since a filter drops some
_MOST_LOOKED_UP = 500


def ranked(connection: Connection, wanted: Filter, query: str, limit: int) -> list[str]:
    """Return ids, the best first: those that the query names, then those with all its words."""
    if not query:
        return _in_order(connection, wanted, ("true", {}), limit, _NEWEST)
    scores = word_scores.scores(terms_in(query), "stem")
    found = None if wanted.sort else _among_the_best(connection, wanted, scores, limit)
    if found is None:
        found = _among_all(connection, wanted, scores, limit)
    return list(dict.fromkeys([*by_id(connection, wanted, query, limit), *found]))[:limit]


def by_id(connection: Connection, wanted: Filter, query: str, limit: int) -> list[str]:
    if not names.may_be_an_id(query):
        return []
    named = [row["problem_id"] for row in rows(connection, *filters.with_id(query))]
    among = "true", {"among": named}
    return _in_order(connection, wanted, among, limit, filters.order(None)) if named else []


def sorted_by(connection: Connection, sort: Sort, ids: list[str]) -> list[str]:
    """Those that tie stay in their order."""
    chosen, parameters = filters.problems(Filter(), among=ids)
    query = f"""SELECT problem_id FROM ({chosen}) chosen JOIN (SELECT unnest($ids::VARCHAR[]) AS
            problem_id, generate_subscripts($ids::VARCHAR[], 1) AS place) USING (problem_id)
        ORDER BY {filters.order(sort, "place")}"""
    return [row["problem_id"] for row in rows(connection, query, parameters | {"ids": ids})]


def _among_the_best(
    connection: Connection, wanted: Filter, scores: filters.Query, limit: int
) -> list[str] | None:
    """Try the filter on the best few only. Return None if that leaves too few."""
    most = limit * _SPARE
    if most > _MOST_LOOKED_UP:
        return None
    query = f"""SELECT problem_id
        FROM (FROM ({scores[0]}) ORDER BY score DESC, number LIMIT {most:d})
        JOIN indexed USING (number) ORDER BY score DESC, number"""
    best = [row["problem_id"] for row in rows(connection, query, scores[1])]
    chosen, parameters = filters.problems(wanted, among=best)
    met = rows(connection, f"SELECT problem_id FROM ({chosen})", parameters) if best else []
    found = sorted((row["problem_id"] for row in met), key=best.index)
    return found if len(found) >= limit or len(best) < most else None


def _among_all(
    connection: Connection, wanted: Filter, scores: filters.Query, limit: int
) -> list[str]:
    chosen, parameters = filters.problems(wanted)
    order = filters.order(wanted.sort, "score DESC, s.number")
    query = f"""SELECT problem_id FROM ({scores[0]}) s JOIN indexed USING (number)
        JOIN ({chosen}) chosen USING (problem_id) ORDER BY {order} LIMIT {limit:d}"""
    return [row["problem_id"] for row in rows(connection, query, scores[1] | parameters)]


def _in_order(
    connection: Connection, wanted: Filter, also: filters.Query, limit: int, otherwise: str
) -> list[str]:
    chosen, parameters = filters.problems(wanted, also[0], **also[1])
    order = filters.order(wanted.sort, otherwise)
    query = f"SELECT problem_id FROM ({chosen}) chosen ORDER BY {order} LIMIT {limit:d}"
    return [row["problem_id"] for row in rows(connection, query, parameters)]
