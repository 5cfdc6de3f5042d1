"""Keep what papers claim to settle, and the changes of status that follow from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from unsolved.records import Citing, Claim, Metadata, Posed, Work
from unsolved.store.db.connection import Connection, Row, insert, now, rows
from unsolved.store.works.catalog import as_metadata, find
from unsolved.store.works.forgotten import WORKS as _FORGOTTEN

_CLAIM = TypeAdapter(Claim)
_LETTERS = r"regexp_replace(lower(strip_accents({})), '\\[a-z]+|[^\pL\pN]', '', 'g')"
# A sieve only: either end of a title will do, since references have slips.
_NAMES = """contains(cited, left(letters, 16)) OR contains(cited, right(letters, 16))
    OR contains(cites, w.arxiv_id) OR contains(lower(cites), w.doi)"""
_MAY_CITE = f"""
    SELECT c.work_id AS later, c.position, c.url, c.claim, c.target = w.id AS is_target, w.*
    FROM (SELECT *, {_LETTERS.format("cites")} AS cited FROM claims
          WHERE work_id NOT IN ({_FORGOTTEN}) AND {{claims}}) c
    JOIN (SELECT *, nullif({_LETTERS.format("title")}, '') AS letters FROM works
          WHERE id IN (SELECT work_id FROM problems) AND {{works}}) w
    ON c.work_id <> w.id AND (c.target = w.id OR {_NAMES})
    ORDER BY later, position, w.id
"""


@dataclass(frozen=True)
class Lead:
    """A claim, and a stored work that it may be about."""

    later: str
    position: int
    url: str
    claim: Claim
    work_id: str
    metadata: Metadata
    is_target: bool  # a service says that it cites this work


@dataclass(frozen=True)
class Check:
    """A look through the papers that cite a work."""

    services: tuple[str, ...]
    listed: int
    read: int  # now or before
    newly_read: int


def replace(
    connection: Connection,
    work_id: str,
    url: str,
    claims: Sequence[Claim],
    target: str | None = None,
) -> None:
    query = "DELETE FROM claims WHERE work_id = $1 AND ($2::VARCHAR IS NULL OR target = $2)"
    connection.execute(query, [work_id, target])
    insert(connection, "claims", as_rows(work_id, url, claims, target))
    if not target:
        connection.execute("UPDATE works SET searched = true WHERE id = ?", [work_id])


def as_rows(
    work_id: str, url: str, claims: Sequence[Claim], target: str | None = None
) -> list[Row]:
    return [
        {
            "work_id": work_id,
            "position": position,
            "url": url + (f"#page={claim.page}" if claim.page else ""),
            "cites": "\n".join(claim.references),
            "target": target,
            "claim": _CLAIM.dump_json(claim).decode(),
        }
        for position, claim in enumerate(claims)
    ]


def searched(connection: Connection, works: Sequence[Work]) -> list[bool]:
    """Tell of each work whether its text has been searched for claims, or it is forgotten."""
    done = f"SELECT id FROM works WHERE searched OR id IN ({_FORGOTTEN})"
    query = f"""SELECT alias, work_id FROM aliases
        WHERE alias IN (SELECT unnest(?::VARCHAR[])) AND work_id IN ({done})"""
    found = rows(connection, query, [alias for work in works for alias in work.aliases])
    aliases, ids = ({row[name] for row in found} for name in ("alias", "work_id"))
    return [
        not aliases.isdisjoint(work.aliases)
        and not ids.isdisjoint(find(connection, work.aliases, work.metadata))
        for work in works
    ]


def may_cite(connection: Connection, work_ids: Collection[str]) -> set[str]:
    query = _MAY_CITE.format(claims="true", works="id IN (SELECT unnest(?::VARCHAR[]))")
    return {row["later"] for row in rows(connection, query, list(work_ids))}


def leads(connection: Connection, later: Collection[str]) -> list[Lead]:
    query = _MAY_CITE.format(claims="work_id IN (SELECT unnest(?::VARCHAR[]))", works="true")
    return [
        Lead(
            row["later"],
            row["position"],
            row["url"],
            _CLAIM.validate_json(row["claim"]),
            row["id"],
            as_metadata(row),
            bool(row["is_target"]),
        )
        for row in rows(connection, query, list(later))
    ]


def posed_in(connection: Connection, work_ids: Collection[str]) -> dict[str, list[Posed]]:
    query = """SELECT work_id, id, label, question, names, status = 'solved' AS solved
        FROM problems JOIN latest ON id = problem_id
        WHERE work_id IN (SELECT unnest(?::VARCHAR[])) AND NOT superseded ORDER BY position"""
    posed = defaultdict(list)
    for row in rows(connection, query, list(work_ids)) if work_ids else []:
        row["names"] = tuple(row["names"])
        posed[row.pop("work_id")].append(Posed(**row))
    return posed


def replace_changes(connection: Connection, later: Collection[str], changes: Sequence[Row]) -> int:
    """Return how many problems have a change from a work that they had none from."""
    query = """DELETE FROM status_changes WHERE work_id IN (SELECT unnest(?::VARCHAR[]))
        RETURNING problem_id, work_id"""
    old = rows(connection, query, list(later))
    insert(connection, "status_changes", changes)
    before, after = ({(r["problem_id"], r["work_id"]) for r in part} for part in (old, changes))
    return len(after - before)


def longest_unchecked(connection: Connection, problems: int) -> list[Row]:
    """Return the works of some unsolved problems, each with its aliases and its count of them."""
    return rows(
        connection,
        """WITH open AS (
            SELECT w.id, w.check_tried_at, w.published FROM states s
            JOIN revisions r ON r.problem_id = s.problem_id AND r.number = s.revision
            JOIN problems p ON p.id = s.problem_id JOIN works w ON w.id = p.work_id
            WHERE state IN ('accepted', 'needs_review') AND status <> 'solved'
            AND w.id IN (SELECT work_id FROM aliases
                WHERE regexp_matches(alias, '^(arxiv|doi|zbmath):'))
        )
        SELECT id, count(*) AS problems,
            (SELECT list(alias) FROM aliases WHERE work_id = id) AS aliases
        FROM open
        WHERE id IN (SELECT id FROM open ORDER BY check_tried_at NULLS FIRST, published, id LIMIT ?)
        GROUP BY id, check_tried_at, published
        ORDER BY check_tried_at NULLS FIRST, published, id""",
        problems,
    )


def to_check(connection: Connection, work_ids: Collection[str]) -> list[Row]:
    """Return some works, each with its aliases that a service may know."""
    query = """SELECT *, coalesce((SELECT list(alias) FROM aliases WHERE work_id = id
            AND regexp_matches(alias, '^(arxiv|doi|zbmath):')), []) AS aliases
        FROM works WHERE id IN (SELECT unnest(?::VARCHAR[])) ORDER BY published, id"""
    return rows(connection, query, list(work_ids))


def mark_checked(connection: Connection, work_id: str, check: Check | None) -> None:
    """A check that failed gets no date, but lets the next work have its turn."""
    connection.execute("UPDATE works SET check_tried_at = ? WHERE id = ?", [now(), work_id])
    if check:
        query = """UPDATE works SET checked_at = check_tried_at, checked_with = ?,
            citing_listed = ?, citing_read = ? WHERE id = ?"""
        connection.execute(query, [list(check.services), check.listed, check.read, work_id])


def citing(connection: Connection, work: Metadata) -> list[tuple[Claim, Citing]]:
    """Return the claims that may cite a work, which need not be in the store."""
    query = f"""SELECT claim, title, url
        FROM (SELECT *, {_LETTERS.format("cites")} AS cited FROM claims) JOIN works ON id = work_id,
        (SELECT nullif({_LETTERS.format("$1::VARCHAR")}, '') AS letters, $2::VARCHAR AS arxiv_id,
            lower($3::VARCHAR) AS doi) w
        WHERE id NOT IN (SELECT work_id FROM review_items WHERE reason = 'withdrawn')
        AND id NOT IN ({_FORGOTTEN}) AND ({_NAMES})
        ORDER BY ALL"""
    sieved = rows(connection, query, work.title, work.arxiv_id, work.doi)
    found = [(_CLAIM.validate_json(row["claim"]), row) for row in sieved]
    return [(claim, Citing(row["title"], row["url"], claim.quote)) for claim, row in found]
