"""What the review page reads of papers."""

from __future__ import annotations

import json

from unsolved.store.db.connection import Connection, Row, rows
from unsolved.store.query import filters
from unsolved.store.query.filters import Filter
from unsolved.store.query.names import NAMED_WORKS

_REMEMBERED = "id NOT IN (SELECT work_id FROM forgotten WHERE work_id NOTNULL)"


def named(connection: Connection, paper: str, start: int, most: int) -> tuple[list[Row], int]:
    """Return some of the works that have a text or a problem, the last read first; and a count."""
    query = f"""SELECT id, title, authors, source, coalesce(problems, 0) AS problems,
            count(*) OVER () AS total
        FROM works
        LEFT JOIN (SELECT work_id AS id, max(read_at) AS read_at, arg_max(source, read_at) AS source
            FROM readings GROUP BY ALL) USING (id)
        LEFT JOIN (SELECT work_id AS id, count(*) AS problems FROM problems
            JOIN states ON id = problem_id WHERE state <> 'superseded' GROUP BY ALL) USING (id)
        WHERE (source NOTNULL OR problems > 0) AND ($paper = '' OR id IN ({NAMED_WORKS}))
        AND {_REMEMBERED}
        ORDER BY read_at DESC NULLS LAST, id LIMIT {most:d} OFFSET {start:d}"""
    found = rows(connection, query, {"paper": paper})
    return found, found[0]["total"] if found else 0


def any_named(connection: Connection, paper: str) -> bool:
    return bool(rows(connection, f"{NAMED_WORKS} LIMIT 1", {"paper": paper}))


def work(connection: Connection, work_id: str) -> Row | None:
    found = rows(connection, f"FROM works WHERE id = ? AND {_REMEMBERED}", work_id)
    return next(iter(found), None)


def problems(connection: Connection, work_id: str) -> list[Row]:
    live = "work_id = $work AND state <> 'superseded'"
    chosen, parameters = filters.problems(Filter(), live, work=work_id)
    found = rows(connection, f"{chosen} ORDER BY position, engine = 'reviewer', page", parameters)
    return [row | {"spans": json.loads(row["spans"])} for row in found]


def is_free_id(connection: Connection, wanted: str) -> bool:
    return not rows(connection, "FROM problems WHERE id = ?", wanted)
