"""Read records and counts out of the store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from unsolved.records import Failure, Posed, UsageError
from unsolved.store.db.connection import Connection, Row, rows, value
from unsolved.store.models import ledger
from unsolved.store.query import filters
from unsolved.store.query.filters import Filter
from unsolved.store.works import forgotten, queue

# The problems whose reasons for review a model may lift by doing them again.
_DOUBTED = """SELECT id, work_id, label, question, position FROM states s
    JOIN revisions r ON r.problem_id = s.problem_id AND number = revision
    JOIN problems ON id = s.problem_id
    WHERE state = 'needs_review' AND form <> 'imported' AND NOT list_has_any(reasons, ['withdrawn'])
    AND NOT list_has_all(['doubtful_duplicate', 'damaged_file', 'ocr_text', 'paper_changed'],
        reasons)"""


@dataclass(frozen=True)
class Wanted:
    """A work of which no readable copy was found. A person can supply a file."""

    id: str
    title: str | None
    cause: str


@dataclass(frozen=True)
class Stats:
    works: int
    problems: int
    states: dict[str, int]
    statuses: dict[str, int]  # this and `subjects` count the accepted problems
    subjects: dict[str, int]
    review_reasons: dict[str, int]
    failures: list[Failure]  # of sources that have not been read since
    needs_full_text: list[Wanted]
    paywalled: int
    waiting: int  # papers in the crawl's queue
    last_crawl: Row | None
    model_usage: list[Row]  # requests, tokens and cost, by model and role


def records(connection: Connection, wanted: Filter, limit: int | None) -> list[Row]:
    if limit is None:
        return rows(connection, *filters.records(wanted))
    chosen, parameters = filters.problems(wanted)
    first = f"""SELECT problem_id FROM ({chosen}) chosen
        ORDER BY {filters.order(wanted.sort)} LIMIT $limit"""
    found = rows(connection, first, parameters | {"limit": limit})
    return records_of(connection, [row["problem_id"] for row in found])


def records_of(connection: Connection, ids: Sequence[str]) -> list[Row]:
    found = rows(connection, *filters.records(Filter(), among=list(ids))) if ids else []
    places = {key: place for place, key in enumerate(ids)}
    return sorted(found, key=lambda record: places[record["id"]])


def whole_id(connection: Connection, start: str) -> str:
    """Return the id that is given, or the only one that starts so; else an import's own."""
    query = """SELECT problem_id FROM states WHERE starts_with(lower(problem_id), lower($1))
        ORDER BY problem_id <> $1, problem_id LIMIT 2"""
    found = [str(row["problem_id"]) for row in rows(connection, query, start.strip())]
    imported = "SELECT id FROM problems SEMI JOIN states ON id = problem_id WHERE source_id = ?"
    found = found or [str(row["id"]) for row in rows(connection, imported, start.strip())]
    if len(found) != 1 and start not in found:
        subject = "several problems have" if found else "no problem has"
        raise UsageError(f"{subject} an id that starts {start!r}")
    return found[0]


def how_many(connection: Connection, wanted: Filter) -> int:
    chosen, parameters = filters.problems(wanted)
    return int(rows(connection, f"SELECT count(*) AS n FROM ({chosen})", parameters)[0]["n"])


def count_states(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    query = "SELECT state FROM states WHERE problem_id IN (SELECT unnest(?::VARCHAR[]))"
    return _counts(connection, query, list(ids))


def problems_of(connection: Connection, work_ids: Collection[str]) -> set[str]:
    query = """SELECT id FROM problems JOIN states ON id = problem_id
        WHERE state <> 'superseded' AND work_id IN (SELECT unnest(?::VARCHAR[]))"""
    return {row["id"] for row in rows(connection, query, list(work_ids))}


def stats(connection: Connection) -> Stats:
    accepted = """SELECT status, area, count(*) FROM states s
        JOIN revisions r ON r.problem_id = s.problem_id AND number = revision
        WHERE state = 'accepted' GROUP BY ALL ORDER BY ALL"""
    statuses: Counter[str] = Counter()
    subjects: Counter[str] = Counter()
    for status, area, count in connection.execute(accepted).fetchall():
        statuses[status] += count
        subjects[area] += count
    failures = """SELECT source, arg_max(cause, failed_at) AS cause FROM failures f
        WHERE mended IS NULL
        AND NOT EXISTS (FROM readings r WHERE r.source = f.source AND read_at > failed_at)
        GROUP BY source ORDER BY source"""
    works = "SELECT count(*) FROM (SELECT work_id FROM readings UNION SELECT work_id FROM problems)"
    works += f" WHERE work_id NOT IN ({forgotten.WORKS})"
    reasons = f"""SELECT unnest(reasons) FROM states WHERE state = 'needs_review' UNION ALL
        SELECT 'status_change' FROM states WHERE state IN ('accepted', 'needs_review')
        AND {filters.IS_PENDING}"""
    return Stats(
        works=value(connection, works),
        problems=value(connection, "SELECT count(*) FROM states"),
        states=_counts(connection, "SELECT state FROM states"),
        statuses=dict(statuses.most_common()),
        subjects=dict(subjects.most_common()),
        review_reasons=_counts(connection, reasons),
        failures=[Failure(**row) for row in rows(connection, failures)],
        needs_full_text=wanted(connection),
        paywalled=value(connection, "SELECT count(*) FROM works WHERE paywalled"),
        waiting=len(queue.waiting(connection)),
        last_crawl=queue.last_crawl(connection),
        model_usage=ledger.totals(connection),
    )


def mined_works(connection: Connection, only_doubtful: bool) -> list[str]:
    query = f"""SELECT DISTINCT work_id FROM ({_DOUBTED if only_doubtful else "FROM problems"})
        WHERE work_id IN (SELECT work_id FROM readings) AND work_id NOT IN ({forgotten.WORKS})
        ORDER BY work_id"""
    return [row["work_id"] for row in rows(connection, query)]


def doubted(connection: Connection, work_id: str) -> list[Posed]:
    query = f"SELECT id, label, question FROM ({_DOUBTED}) WHERE work_id = ? ORDER BY position"
    return [Posed(**row) for row in rows(connection, query, work_id)]


def wanted(connection: Connection) -> list[Wanted]:
    query = """SELECT id, title, detail AS cause FROM review_items JOIN works ON id = work_id
        WHERE reason = 'no_full_text' ORDER BY id"""
    return [Wanted(**row) for row in rows(connection, query)]


def _counts(connection: Connection, query: str, *parameters: object) -> dict[str, int]:
    counted = f"SELECT name, count(*) FROM ({query}) t(name) GROUP BY name ORDER BY 2 DESC, name"
    return dict(connection.execute(counted, parameters).fetchall())
