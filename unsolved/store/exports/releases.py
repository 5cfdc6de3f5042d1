"""Record what a release holds, and how that differs from the release before."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass

from unsolved.records import UsageError
from unsolved.store.db.connection import Connection, Row, now, rows, value
from unsolved.store.exports.table import ROWS

# What a reader would call a change, and not a new link or a later check.
_DIGEST = """md5(json_array(*COLUMNS(
    '^(original_question|self_contained_problem|open_status|state|proposed_status|license|split)$'
    || '|^taxonomy')))"""
_DIGESTS = f"SELECT id, {_DIGEST} AS digest FROM {ROWS}"


@dataclass(frozen=True)
class Release:
    name: str
    previous: str | None
    added: list[str]
    changed: list[str]
    merged: dict[str, str]  # each id that became a duplicate, and the one that is kept
    removed: list[str]


def record(connection: Connection, name: str, settings: Row) -> tuple[Release, Row]:
    """Return the release and its manifest. A name can be used again only for the same rows."""
    new = dict(connection.execute(_DIGESTS).fetchall())
    for earlier in rows(connection, "SELECT * FROM releases WHERE name = ?", name):
        manifest = json.loads(earlier["manifest"])
        if _released(connection, earlier["number"]) != new:
            raise UsageError(f"the release {name} already exists, with other rows")
        if manifest["settings"].get("split") != settings.get("split"):
            raise UsageError(f"the release {name} already exists, with another --split")
        return Release(**manifest["release"]), manifest
    last = value(connection, "SELECT coalesce(max(number), 0) FROM releases")
    old = _released(connection, last)
    query = "SELECT problem_id, duplicate_of FROM states WHERE state = 'duplicate'"
    kept_as = dict(connection.execute(query).fetchall())
    gone = sorted(old.keys() - new.keys())
    release = Release(
        name,
        value(connection, "SELECT name FROM releases WHERE number = ?", last),
        added=sorted(new.keys() - old.keys()),
        changed=sorted(key for key in new if old.get(key, new[key]) != new[key]),
        merged={key: kept_as[key] for key in gone if key in kept_as},
        removed=[key for key in gone if key not in kept_as],
    )
    made = f"{now():%Y-%m-%dT%H:%M:%SZ}"
    manifest = {"release": asdict(release), "made_at": made, "settings": settings, "rows": new}
    connection.execute(
        "INSERT INTO releases VALUES (?, ?, ?)", [name, last + 1, json.dumps(manifest)]
    )
    side = "split" if settings.get("split") else "NULL"
    query = f"INSERT INTO released SELECT ?, id, {_DIGEST}, {side} FROM {ROWS}"
    connection.execute(query, [last + 1])
    return release, manifest


def sides(connection: Connection, number: int, names: list[str]) -> dict[str, str | None]:
    """Return the sides of a release's rows, before the exported rows have been split.

    An older store did not note them, but a row's digest shows its side unless the row has changed.
    """
    query = f"""SELECT problem_id, coalesce(r.split, tried.split) FROM released r
        LEFT JOIN (SELECT id, split, {_DIGEST} AS digest FROM {ROWS}, unnest($2) t(split)
            WHERE id IN (SELECT problem_id FROM released WHERE number = $1 AND split IS NULL)
        ) tried ON id = problem_id AND tried.digest = r.digest
        WHERE number = $1"""
    return dict(connection.execute(query, [number, names]).fetchall())


def _released(connection: Connection, number: int) -> dict[str, str]:
    query = "SELECT problem_id, digest FROM released WHERE number = ?"
    return dict(connection.execute(query, [number]).fetchall())
