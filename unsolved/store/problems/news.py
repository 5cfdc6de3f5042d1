"""Find the problems that are new or have changed status, and remember what a digest has told."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from unsolved.records import State, Status
from unsolved.store.db.connection import Connection, Row, insert, now, rows, value
from unsolved.store.query import filters
from unsolved.store.query.filters import Filter

# Each chosen problem, with when it was stored, took its status, and was last claimed to be settled.
_DATED = """WITH chosen AS ({chosen}),
    steps AS (SELECT problem_id, number, status, created_at,
            lag(status) OVER (PARTITION BY problem_id ORDER BY number) AS before
        FROM revisions SEMI JOIN chosen USING (problem_id)),
    history AS (SELECT problem_id, min(created_at) AS added_at,
            max(created_at) FILTER (status <> before) AS changed_at,
            arg_max(before, number) FILTER (status <> before) AS status_before
        FROM steps GROUP BY ALL),
    claimed AS (SELECT problem_id, max(status) AS proposed_status, max(read_at) AS read_at
        FROM pending_changes
        LEFT JOIN (SELECT work_id, min(read_at) AS read_at FROM readings GROUP BY ALL)
            USING (work_id)
        GROUP BY ALL),
    dated AS (SELECT problem_id, state, status, proposed_status, added_at, changed_at,
            status_before,
            if(proposed_status NOTNULL, greatest(coalesce(read_at, checked_at), added_at), NULL)
                AS claimed_at
        FROM chosen JOIN history USING (problem_id) LEFT JOIN claimed USING (problem_id))"""
_NEWS = """SELECT problem_id, status, proposed_status, is_new, earlier, state,
        greatest(added_at, changed_at, claimed_at) AS happened_at
    FROM ({compared}) WHERE is_new OR earlier <> status OR is_claimed ORDER BY problem_id"""
_SINCE_DAY = """SELECT *, added_at >= $day AS is_new, claimed_at >= $day AS is_claimed,
        coalesce((SELECT arg_max(status, number) FROM steps s
            WHERE s.problem_id = dated.problem_id AND created_at < $day), status) AS earlier
    FROM dated"""
_SINCE_TOLD = """SELECT dated.*, last IS NULL AS is_new, coalesce(last.status, status) AS earlier,
        proposed_status NOTNULL AND proposed_status IS DISTINCT FROM last.proposed AS is_claimed
    FROM dated LEFT JOIN (
        SELECT problem_id, arg_max({'status': status, 'proposed': proposed_status}, digest) AS last
        FROM told JOIN digests ON number = digest WHERE reader = $reader AND number <= $up_to
        GROUP BY ALL) USING (problem_id)"""
_AMONG = "problem_id IN (SELECT unnest($among::VARCHAR[]))"


@dataclass(frozen=True)
class News:
    problem_id: str
    status: Status
    proposed_status: Status | None  # by a later paper, and not confirmed yet
    is_new: bool
    earlier: Status
    state: State
    happened_at: datetime


@dataclass(frozen=True)
class Mark:
    """A reader's place: after one of their digests, or before the first."""

    reader: str
    number: int = 0
    made_at: datetime | None = None


def mark(connection: Connection, reader: str, back: int = 0) -> Mark:
    query = (
        "SELECT number, made_at FROM digests WHERE reader = ? ORDER BY number DESC LIMIT 1 OFFSET ?"
    )
    found = rows(connection, query, reader, back)
    return Mark(reader, **found[0]) if found else Mark(reader)


def since(connection: Connection, wanted: Filter, start: date | Mark) -> list[News]:
    """Unless the filter asks for them, leave out new problems that came solved."""
    also = "true" if wanted.states else "state IN ('accepted', 'needs_review')"
    chosen, parameters = filters.problems(wanted, also)
    if isinstance(start, Mark):
        compared = _SINCE_TOLD
        parameters |= {"reader": start.reader, "up_to": start.number}
    else:
        compared = _SINCE_DAY
        parameters |= {"day": start}
    if not wanted.statuses:
        compared = f"FROM ({compared}) WHERE NOT (is_new AND status = 'solved')"
    return _news(connection, chosen, compared, parameters)


def latest(connection: Connection, ids: Collection[str]) -> list[News]:
    """Return the last thing that happened to each problem."""
    chosen, parameters = filters.problems(filters.ANY, _AMONG, among=list(ids))
    compared = """SELECT *, changed_at IS NULL AND proposed_status IS NULL AS is_new,
        true AS is_claimed, coalesce(status_before, status) AS earlier FROM dated"""
    return _news(connection, chosen, compared, parameters)


def added_on(connection: Connection) -> dict[str, date]:
    query = "SELECT problem_id, created_at::DATE FROM revisions WHERE number = 1"
    return dict(connection.execute(query).fetchall())


def record(connection: Connection, reader: str, told: Collection[News]) -> None:
    number = value(connection, "SELECT coalesce(max(number), 0) + 1 FROM digests")
    insert(connection, "digests", [{"number": number, "reader": reader, "made_at": now()}])
    insert(connection, "told", [{"digest": number, **vars(news)} for news in told])


def _news(connection: Connection, chosen: str, compared: str, parameters: Row) -> list[News]:
    query = f"{_DATED.format(chosen=chosen)} {_NEWS.format(compared=compared)}"
    found = connection.execute(query, parameters).fetchall()
    return [
        News(key, Status(status), claim and Status(claim), is_new, Status(was), State(state), at)
        for key, status, claim, is_new, was, state, at in found
    ]
