"""Find the problems that are new or have changed status, and remember what a digest has told."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from unsolved.records import Status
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
        LEFT JOIN (SELECT work_id, min(read_at) AS read_at FROM readings GROUP BY ALL) USING (work_id)
        GROUP BY ALL),
    dated AS (SELECT problem_id, state, status, proposed_status, added_at, changed_at, status_before,
            if(proposed_status NOTNULL, greatest(coalesce(read_at, checked_at), added_at), NULL)
                AS claimed_at
        FROM chosen JOIN history USING (problem_id) LEFT JOIN claimed USING (problem_id))"""
_NEWS = """SELECT problem_id, status, proposed_status, is_new, earlier,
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
    """Where the filter is silent, a problem is news only if it is accepted and came unsolved.

    A change of status counts in one that waits for review too, if the reader was told of it.
    """
    also = "true" if wanted.states else "state IN ('accepted', 'needs_review')"
    chosen, parameters = filters.problems(wanted, also)
    if isinstance(start, Mark):
        compared, kept = _SINCE_TOLD, "state = 'accepted' OR NOT is_new"
        parameters |= {"reader": start.reader, "up_to": start.number}
    else:
        compared, kept = _SINCE_DAY, "state = 'accepted'"
        parameters |= {"day": start}
    conditions = [
        "true" if wanted.states else f"({kept})",
        "true" if wanted.statuses else "NOT (is_new AND status = 'solved')",
    ]
    compared = f"FROM ({compared}) WHERE {' AND '.join(conditions)}"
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


def waiting(connection: Connection, wanted: Filter, start: date | None) -> int:
    """Count the problems stored since then that are not accepted until someone reviews them."""
    is_recent = """state = 'needs_review' AND problem_id IN (SELECT problem_id FROM revisions
        WHERE number = 1 AND created_at >= $start)"""
    chosen, parameters = filters.problems(wanted, is_recent, start=start or date.min)
    return int(rows(connection, f"SELECT count(*) AS n FROM ({chosen})", parameters)[0]["n"])


def record(connection: Connection, reader: str, told: Collection[News]) -> None:
    number = value(connection, "SELECT coalesce(max(number), 0) + 1 FROM digests")
    insert(connection, "digests", [{"number": number, "reader": reader, "made_at": now()}])
    insert(connection, "told", [{"digest": number, **vars(news)} for news in told])


def _news(connection: Connection, chosen: str, compared: str, parameters: Row) -> list[News]:
    query = f"{_DATED.format(chosen=chosen)} {_NEWS.format(compared=compared)}"
    return [
        News(key, Status(status), proposed and Status(proposed), is_new, Status(earlier), at)
        for key, status, proposed, is_new, earlier, at in connection.execute(
            query, parameters
        ).fetchall()
    ]
