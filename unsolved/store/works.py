"""Store what came of a document or of an imported collection."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rapidfuzz import fuzz

from unsolved.records import Failure, Format, Input, Metadata, Mined, Origin, StoppedError
from unsolved.store import catalog, claims, revisions
from unsolved.store.connection import Connection, Row, insert, now, rows, value
from unsolved.store.identity import assign_ids, recognise

_SAME_TITLE = 90
_SUFFIXES = {Format.MARKDOWN: "md", Format.TEXT: "txt"}


@dataclass
class Saved:
    ids: list[str] = field(default_factory=list)  # of the problems given, in their order
    changed: list[str] = field(default_factory=list)  # new or revised
    gone: list[str] = field(default_factory=list)
    notice: str | None = None
    work_id: str | None = None


@dataclass(frozen=True)
class Reading:
    key: str
    source: str
    file_hashes: tuple[str, ...]
    format: Format
    version: int | None


def last_reading(connection: Connection, work_id: str) -> Reading | None:
    """Return the reading that a work's problems come from."""
    query = """SELECT key, source, file_hashes, format, version FROM readings WHERE work_id = ?
        ORDER BY version DESC NULLS LAST, read_at DESC LIMIT 1"""
    for row in rows(connection, query, work_id):
        row["file_hashes"] = tuple(row["file_hashes"])
        return Reading(**row)
    return None


def keys_by_models(connection: Connection, file_hashes: Sequence[str]) -> list[str]:
    query = "SELECT key FROM readings WHERE file_hashes = ? AND engine <> 'builtin'"
    return [row["key"] for row in rows(connection, query, list(file_hashes))]


def mined_as(
    connection: Connection,
    keys: Sequence[str],
    source: str,
    work_id: str | None,
    version: int | None,
) -> str | None:
    """Return the work that has one of some readings, unless it was since replaced at this path."""
    if work_id:
        query = """SELECT arg_max(key, read_at) FROM readings
            WHERE work_id = $1 AND ($2::INTEGER IS NULL OR version = $2)"""
        return work_id if value(connection, query, work_id, version) in keys else None
    query = """SELECT min(work_id) FROM readings r WHERE list_contains($1, key) AND key = coalesce((
        SELECT arg_max(key, read_at) FROM readings WHERE source = $2 AND work_id = r.work_id
        ), key)"""
    found: str | None = value(connection, query, list(keys), source)
    return found


def kept_input(folder: Path, reading: Reading) -> Input | None:
    paths = [folder / file_hash for file_hash in reading.file_hashes]
    if not all(path.is_file() for path in paths):
        return None
    data, *source = (path.read_bytes() for path in paths)
    if source:
        return Input(reading.source, data, source[0], "source.tex", name="kept.pdf")
    return Input(reading.source, data, name=f"kept.{_SUFFIXES.get(reading.format, reading.format)}")


def record_failure(connection: Connection, failure: Failure) -> None:
    connection.execute(
        "INSERT INTO failures VALUES (?, ?, ?, NULL)", [failure.source, failure.cause, now()]
    )


def record_success(connection: Connection, source: str) -> None:
    connection.execute("UPDATE failures SET mended = true WHERE source = ?", [source])


def keep_file(folder: Path, file_hash: str, data: bytes) -> None:
    """Keep a file that problems came from, under its hash."""
    path = folder / file_hash
    try:
        if not path.exists():
            folder.mkdir(exist_ok=True)
            draft = path.with_suffix(".part")
            draft.write_bytes(data)
            shutil.move(draft, path)
    except OSError as error:
        raise StoppedError(f"a file cannot be kept in {folder}: {error.strerror}") from error


def save_mined(connection: Connection, mined: Mined) -> Saved:
    metadata = mined.metadata
    if mined.replaces is not None:
        return _save_part(connection, mined, mined.replaces)
    if mined_as(connection, [mined.key], mined.source, mined.work_id, metadata.version):
        return Saved()  # another process got there first
    work_id = _work_of(connection, mined)
    stored_version = value(connection, "SELECT version FROM works WHERE id = ?", work_id)
    previous = last_reading(connection, work_id)
    reading = {"key": mined.key, "work_id": work_id, "source": mined.source, "read_at": now()}
    details = {"file_hashes": mined.file_hashes, "format": mined.format, "notices": mined.notices}
    insert(
        connection,
        "readings",
        [{**reading, **details, "version": metadata.version, "engine": mined.engine}],
    )
    if stored_version and metadata.version and metadata.version < stored_version:
        return Saved(
            notice=f"the store already has the later version {stored_version}, and keeps it"
        )
    row = catalog.as_row(work_id, metadata, Origin.DOCUMENT)
    row |= {"is_paper": mined.format in (Format.PDF, Format.TEX), "locator": mined.locator}
    catalog.update(connection, row, [*_sure_aliases(mined), *_likely_aliases(mined)])
    catalog.set_paywalled(connection, work_id, False)
    old = _problems_of(connection, work_id)
    ids = assign_ids(work_id, mined.problems, old)
    url = link_to(mined.source, metadata)
    claims.replace(connection, work_id, url, mined.claims)
    new = [
        revisions.Revision(
            ids[i], work_id, p, revisions.columns(p, mined.source, url, metadata.title), i
        )
        for i, p in enumerate(mined.problems)
    ]
    # What a person has accepted stays as they saw it, for as long as the paper does.
    is_reread = previous and previous.file_hashes == mined.file_hashes
    approved = _approved(connection, work_id) if is_reread else set()
    new = [revision for revision in new if revision.problem_id not in approved]
    gone = sorted({row["problem_id"] for row in old if not row["superseded"]} - {*ids, *approved})
    revisions.supersede(connection, gone)
    return Saved(ids, revisions.append(connection, new), gone, work_id=work_id)


def _approved(connection: Connection, work_id: str) -> set[str]:
    query = """SELECT id FROM problems JOIN standing_decisions ON id = problem_id
        WHERE work_id = ? AND verdict = 'accept'"""
    return {row["id"] for row in rows(connection, query, work_id)}


def _save_part(connection: Connection, mined: Mined, ids: Sequence[str]) -> Saved:
    work_id, url = str(mined.work_id), link_to(mined.source, mined.metadata)
    positions = {row["problem_id"]: row["position"] for row in _problems_of(connection, work_id)}
    new = [
        revisions.Revision(
            key,
            work_id,
            p,
            revisions.columns(p, mined.source, url, mined.metadata.title),
            positions[key],
        )
        for key, p in zip(ids, mined.problems, strict=True)
    ]
    return Saved(list(ids), revisions.append(connection, new), work_id=work_id)


def _sure_aliases(mined: Mined) -> list[str]:
    arxiv = [f"arxiv:{mined.metadata.arxiv_id}"] * bool(mined.metadata.arxiv_id)
    return arxiv + [f"sha256:{file_hash}" for file_hash in mined.file_hashes]


def _likely_aliases(mined: Mined) -> list[str]:
    """Return keys that another work may share: a printed DOI may be a whole volume's."""
    return [f"doi:{mined.metadata.doi}"] * bool(mined.metadata.doi) + [f"path:{mined.source}"]


def _work_of(connection: Connection, mined: Mined) -> str:
    if mined.work_id:
        same = catalog.find(connection, _sure_aliases(mined), mined.metadata)
        return catalog.unite(connection, [mined.work_id, *same])
    query = "SELECT id, title FROM aliases JOIN works ON id = work_id WHERE alias = ? ORDER BY id"
    for alias in _sure_aliases(mined):
        if found := rows(connection, query, alias):
            return str(found[0]["id"])
    metadata = mined.metadata
    for alias in _likely_aliases(mined) if not metadata.arxiv_id else []:
        for work in rows(connection, query, alias):
            old = _problems_of(connection, work["id"])
            titled = fuzz.ratio((work["title"] or "").lower(), (metadata.title or "").lower())
            if titled >= _SAME_TITLE and (not old or recognise(mined.problems, old)):
                return str(work["id"])
    doi_is_free = metadata.doi and not rows(connection, query, f"doi:{metadata.doi}")
    by_hash = f"sha256:{mined.file_hashes[0][:16]}"
    return metadata.arxiv_id or (f"doi:{metadata.doi}" if doi_is_free else by_hash)


def _problems_of(connection: Connection, work_id: str) -> list[Row]:
    return rows(
        connection,
        """SELECT problem_id, label, page, question, superseded, position FROM latest
        WHERE problem_id IN (SELECT id FROM problems WHERE work_id = ?) AND form <> 'imported'""",
        work_id,
    )


def link_to(source: str, metadata: Metadata) -> str:
    """Return the address that readers of the corpus are sent to."""
    is_address = re.match("https?://", source)
    if metadata.arxiv_id and (metadata.version or metadata.arxiv_id in source or not is_address):
        version = f"v{metadata.version}" * bool(metadata.version)
        return f"https://arxiv.org/pdf/{metadata.arxiv_id}{version}"
    return source if is_address else Path(source).absolute().as_uri()
