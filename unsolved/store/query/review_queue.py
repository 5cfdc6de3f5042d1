"""What the review page reads: the ranked queue, one problem's card, and the overview's counts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from unsolved.records import Reason
from unsolved.store.db.connection import Connection, Row, rows
from unsolved.store.query import filters
from unsolved.store.query.filters import IS_PENDING, Filter
from unsolved.store.query.names import NAMED_WORKS

Order = Literal["kind", "chance"]

_TO_REVIEW = f"state = 'needs_review' OR state = 'accepted' AND {IS_PENDING}"
_RANK = f"""CASE WHEN {IS_PENDING} THEN 0 WHEN list_contains(reasons, 'doubtful_duplicate') THEN 2
    WHEN form = 'headed' THEN 1 WHEN form = 'prose' THEN 4 ELSE 3 END"""


def queue(
    connection: Connection, wanted: Filter, limit: int, order: Order = "kind"
) -> tuple[list[str], int]:
    """Return the first problems to review, newest first within a rank, and their count."""
    chosen, parameters = filters.problems(wanted, _TO_REVIEW)
    first = "confidence DESC NULLS LAST, " if order == "chance" else ""
    by = f"{first}{_RANK}, created_at::DATE DESC, work_id, position, problem_id"
    return _first(connection, chosen, parameters, filters.order(wanted.sort, by), limit)


def sample(connection: Connection, wanted: Filter, limit: int) -> tuple[list[str], int]:
    """Return automatically accepted problems, in a fixed order that is as good as random."""
    unseen = "state = 'accepted' AND problem_id NOT IN (SELECT problem_id FROM reviews)"
    chosen, parameters = filters.problems(wanted, unseen)
    return _first(connection, chosen, parameters, "md5(problem_id)", limit)


def in_paper(connection: Connection, work_id: str, wanted: Filter) -> list[Row]:
    """Return the queue's items of one paper. Those that ask more than a verdict are `apart`."""
    chosen, parameters = filters.problems(
        wanted, f"work_id = $work AND ({_TO_REVIEW})", work=work_id
    )
    query = f"""SELECT problem_id, label, statement, question, edited, reasons, {IS_PENDING}
            OR list_has_any(reasons, ['doubtful_duplicate', 'paper_changed']) AS apart
        FROM ({chosen}) ORDER BY position, problem_id"""
    return rows(connection, query, parameters)


def wanted_works(connection: Connection, wanted: Filter) -> list[str]:
    if replace(wanted, reason=None, paper=None, sort=None) != Filter() or wanted.reason not in (
        None,
        Reason.NO_FULL_TEXT,
    ):
        return []
    query = f"""SELECT work_id FROM review_items WHERE reason = 'no_full_text'
        AND ($paper = '' OR work_id IN ({NAMED_WORKS})) ORDER BY work_id"""
    return [row["work_id"] for row in rows(connection, query, {"paper": wanted.paper or ""})]


def wanted_work(connection: Connection, work_id: str) -> Row | None:
    query = """SELECT works.*, detail FROM review_items JOIN works ON id = work_id
        WHERE reason = 'no_full_text' AND id = ?"""
    return next(iter(rows(connection, query, work_id)), None)


def problem(connection: Connection, problem_id: str) -> Row | None:
    """Return a problem with its doubts, spans and pending changes. It is quicker than a record."""
    for row in rows(connection, *filters.problems(Filter(), among=[problem_id])):
        doubts = """SELECT reason, detail FROM review_items
            WHERE list_contains($4::VARCHAR[], reason)
            AND (problem_id = $1 AND (revision = $2 OR other_id NOTNULL)
                OR problem_id IS NULL AND work_id = $3)
            UNION ALL
            SELECT reason, detail FROM objections WHERE list_contains($4::VARCHAR[], reason)
            AND problem_id = $1 AND statement = $5 AND status = $6
            ORDER BY ALL"""
        changes = """SELECT work_id, title, status, quote, url, pending FROM later_evidence
            JOIN works ON id = work_id WHERE problem_id = ? ORDER BY work_id, position"""
        keys = problem_id, row["revision"], row["work_id"], row["reasons"]
        claims = rows(connection, changes, problem_id)
        return row | {
            "doubts": rows(connection, doubts, *keys, row["statement"], row["status"]),
            "claims": claims,
            "changes": [claim for claim in claims if claim["pending"]],
            "spans": json.loads(row["spans"]),
        }
    return None


def in_question(problem: Row) -> list[str]:
    """Return the problems whose stamp a decision on this one must match."""
    return [problem["problem_id"], *filter(None, [problem["duplicate_of"]])]


def briefly(connection: Connection, ids: Sequence[str]) -> list[Row]:
    query, parameters = filters.problems(Filter(), among=list(ids))
    return sorted(rows(connection, query, parameters), key=lambda row: ids.index(row["problem_id"]))


def starting_with(connection: Connection, start: str, most: int) -> list[str]:
    query = "SELECT problem_id FROM states WHERE starts_with(problem_id, ?) ORDER BY 1 LIMIT ?"
    return [row["problem_id"] for row in rows(connection, query, start, most)]


def by_night(connection: Connection, nights: int) -> tuple[dict[str, float], dict[str, float]]:
    """Return the new problems and the models' cost on each of the latest days that had any."""
    queries = (
        "SELECT created_at::DATE::VARCHAR, count(*) FROM revisions WHERE number = 1",
        "SELECT made_at::DATE::VARCHAR, sum(cost) FROM exchanges",
    )
    problems, cost = (
        dict(
            connection.execute(f"{query} GROUP BY 1 ORDER BY 1 DESC LIMIT ?", [nights]).fetchall()[
                ::-1
            ]
        )
        for query in queries
    )
    return problems, cost


def _first(
    connection: Connection, chosen: str, parameters: Row, order: str, limit: int
) -> tuple[list[str], int]:
    query = f"""SELECT problem_id, count(*) OVER () AS total FROM ({chosen}) chosen
        ORDER BY {order} LIMIT {limit:d}"""
    found = rows(connection, query, parameters)
    return [row["problem_id"] for row in found], found[0]["total"] if found else 0
