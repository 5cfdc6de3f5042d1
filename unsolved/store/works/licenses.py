"""Keep the licences that people declare for works, beside those that were found."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import duckdb

from unsolved.store.db.connection import Connection, rows
from unsolved.store.query.filters import LICENSE

_AMONG = "IN (SELECT unnest($ids::VARCHAR[]))"


@dataclass(frozen=True)
class Licensed:
    """A work that has problems, and its licence."""

    id: str
    title: str | None
    problems: int
    license: str  # its short name, which may be "unknown"
    is_declared: bool
    found: str | None  # what the paper or a service says, where a declaration overrides that
    arxiv_id: str | None
    version: int | None


def short_names(licenses: Sequence[str]) -> list[str]:
    """Return "cc-by" for "CC BY 4.0", and for that licence's address."""
    query = f"SELECT list_transform(?::VARCHAR[], lambda name: {LICENSE.format('name')})"
    with duckdb.connect() as memory:
        return list(memory.execute(query, [list(licenses)]).fetchall()[0][0])


def listed(connection: Connection, work_ids: Collection[str] | None = None) -> list[Licensed]:
    query = f"""SELECT w.id, title, count(*) AS problems, {LICENSE.format("w.license")} AS license,
            coalesce(is_license_declared, false) AS is_declared,
            nullif({LICENSE.format("found_license")}, 'unknown') AS found, arxiv_id, version
        FROM works w JOIN problems p ON work_id = w.id JOIN states ON problem_id = p.id
        WHERE state <> 'superseded' AND ($ids::VARCHAR[] IS NULL OR w.id {_AMONG})
        GROUP BY ALL ORDER BY w.id"""
    ids = None if work_ids is None else list(work_ids)
    return [Licensed(**row) for row in rows(connection, query, {"ids": ids})]


def declare(connection: Connection, work_ids: Collection[str], license: str) -> None:
    connection.execute(
        f"""UPDATE works SET license = $license, is_license_declared = true,
        found_license = if(is_license_declared, found_license, license) WHERE id {_AMONG}""",
        {"license": license, "ids": list(work_ids)},
    )


def undeclare(connection: Connection, work_ids: Collection[str]) -> None:
    connection.execute(
        f"""UPDATE works SET license = found_license, is_license_declared = NULL,
        found_license = NULL WHERE is_license_declared AND id {_AMONG}""",
        {"ids": list(work_ids)},
    )


def only_imported(connection: Connection, problem_ids: Collection[str]) -> list[str]:
    """Return some rows' works, without any that was mined: a collection cannot license a paper."""
    query = f"""SELECT DISTINCT work_id FROM problems ANTI JOIN readings USING (work_id)
        WHERE id {_AMONG}"""
    return [row["work_id"] for row in rows(connection, query, {"ids": list(problem_ids)})]
