"""Store what came of documents, each under its work."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rapidfuzz import fuzz

from unsolved.records import BUILTIN, Format, Metadata, Mined, Origin
from unsolved.records.problem import REVIEWER
from unsolved.store.db.connection import Connection, Row, insert, now, rows, value
from unsolved.store.problems import drift, edits, revisions
from unsolved.store.problems.identity import assign_ids, recognise
from unsolved.store.works import catalog, claims, forgotten
from unsolved.store.works.readings import History, last_reading

_SAME_TITLE = 90


@dataclass
class Saved:
    ids: list[str] = field(default_factory=list)  # of the problems given, in their order
    changed: list[str] = field(default_factory=list)  # new or revised
    gone: list[str] = field(default_factory=list)
    notice: str | None = None
    work_id: str | None = None
    known: str | None = None  # the work, if a copy or another process got there first
    is_forgotten: bool = False  # so nothing was stored


def save_all(connection: Connection, batch: Sequence[Mined]) -> list[Saved]:
    """Store documents as if one by one. Most are strangers to the store, and go in together."""
    strangers = _strangers(connection, batch)
    saved = dict(zip(strangers, _save_new(connection, [batch[i] for i in strangers]), strict=True))
    return [saved.get(index) or save_mined(connection, mined) for index, mined in enumerate(batch)]


def _strangers(connection: Connection, batch: Sequence[Mined]) -> list[int]:
    """Return the places of the documents that share no key with a work, or with one another."""
    keys = [{_first_key(mined), *_aliases(mined)} for mined in batch]
    counts = Counter(key for own in keys for key in own)
    query = """SELECT key FROM (SELECT alias AS key FROM aliases UNION ALL SELECT id FROM works)
        WHERE key IN (SELECT unnest(?::VARCHAR[]))"""
    counts.update(row["key"] for row in rows(connection, query, list(counts)))
    unnamed = (index for index, mined in enumerate(batch) if not mined.work_id)
    return [index for index in unnamed if all(counts[key] == 1 for key in keys[index])]


def _save_new(connection: Connection, batch: Sequence[Mined]) -> list[Saved]:
    works = {_first_key(mined): mined for mined in batch}
    ids = {key: assign_ids(_seed(key, mined), mined.problems, []) for key, mined in works.items()}
    tables: dict[str, list[Row]] = defaultdict(list)
    for key, mined in works.items():
        tables["readings"].append(_reading_row(key, mined))
        tables["works"].append(_work_row(key, mined) | {"paywalled": False, "searched": True})
        tables["aliases"] += [{"alias": a, "work_id": key} for a in dict.fromkeys(_aliases(mined))]
        tables["claims"] += claims.as_rows(key, link_to(mined.source, mined.metadata), mined.claims)
    for table, new in tables.items():
        insert(connection, table, new)
    revisions.append(connection, [r for k, m in works.items() for r in _revisions(k, m, ids[k])])
    return [Saved(ids[key], ids[key], work_id=key) for key in works]


def save_mined(connection: Connection, mined: Mined) -> Saved:
    metadata = mined.metadata
    if mined.replaces is not None:
        return _save_part(connection, mined, mined.replaces)
    history = History(connection, mined.file_hashes, [mined.work_id])
    if known := history.mined_as([mined.key], mined.source, mined.work_id, metadata.version):
        return Saved(known=known)
    work_id = _work_of(connection, mined)
    if forgotten.among(connection, [work_id]):
        return Saved(known=work_id, is_forgotten=True)
    stored_version = value(connection, "SELECT version FROM works WHERE id = ?", work_id)
    previous = last_reading(connection, work_id)
    insert(connection, "readings", [_reading_row(work_id, mined)])
    if stored_version and metadata.version and metadata.version < stored_version:
        return Saved(
            notice=f"the store already has the later version {stored_version}, and keeps it"
        )
    is_reread = previous and previous.file_hashes == mined.file_hashes
    is_same_version = metadata.version == stored_version if metadata.version else is_reread
    if not is_same_version:
        catalog.drop_license(connection, work_id)
    catalog.update(connection, _work_row(work_id, mined), _aliases(mined))
    catalog.set_paywalled(connection, work_id, False)
    old = _problems_of(connection, work_id)
    ids = assign_ids(_seed(work_id, mined), mined.problems, old)
    claims.replace(connection, work_id, link_to(mined.source, metadata), mined.claims)
    # What a person has accepted stays as they saw it, for as long as the paper does.
    approved = _approved(connection, work_id) if is_reread else set()
    is_same_text = is_reread or (mined.work_id and is_same_version)  # as when it is fetched again
    if is_same_text and mined.engine == BUILTIN:  # nor is a model's work undone
        approved |= {row["problem_id"] for row in old if row["engine"] != BUILTIN}
    new = [r for r in _revisions(work_id, mined, ids) if r.problem_id not in approved]
    # A problem whose quote a person pointed at is there whether or not an engine finds it.
    added = (row["problem_id"] for row in old if row["engine"] == REVIEWER)
    staying = {*ids, *approved, *added, *edits.in_works(connection, [work_id], "quote")}
    gone = sorted({row["problem_id"] for row in old if not row["superseded"]} - staying)
    revisions.supersede(connection, gone)
    changed = revisions.append(connection, new)
    if not is_reread:  # what a person's wording rests on may have changed
        worded = sorted(edits.in_works(connection, [work_id], *drift.WORDING).keys() - {*changed})
        edits.apply(connection, worded)
        changed += worded
    return Saved(ids, changed, gone, work_id=work_id)


def _reading_row(work_id: str, mined: Mined) -> Row:
    names = "key", "source", "file_hashes", "format", "notices", "engine"
    own = {"work_id": work_id, "version": mined.metadata.version, "read_at": now()}
    return {name: getattr(mined, name) for name in names} | own


def _work_row(work_id: str, mined: Mined) -> Row:
    row = catalog.as_row(work_id, mined.metadata, mined.origin)
    return row | {"is_paper": mined.format in (Format.PDF, Format.TEX), "locator": mined.locator}


def _revisions(work_id: str, mined: Mined, ids: Sequence[str]) -> list[revisions.Revision]:
    url, title = link_to(mined.source, mined.metadata), mined.metadata.title
    return [
        revisions.Revision(key, work_id, p, revisions.columns(p, mined.source, url, title), at)
        for at, (key, p) in enumerate(zip(ids, mined.problems, strict=True))
    ]


def _approved(connection: Connection, work_id: str) -> set[str]:
    query = """SELECT id FROM problems JOIN standing_decisions ON id = problem_id
        WHERE work_id = ? AND verdict = 'accept'"""
    return {row["id"] for row in rows(connection, query, work_id)}


def _save_part(connection: Connection, mined: Mined, ids: Sequence[str]) -> Saved:
    work_id = str(mined.work_id)
    positions = {row["problem_id"]: row["position"] for row in _problems_of(connection, work_id)}
    new = [replace(r, position=positions[r.problem_id]) for r in _revisions(work_id, mined, ids)]
    return Saved(list(ids), revisions.append(connection, new), work_id=work_id)


def _aliases(mined: Mined) -> list[str]:
    return [*_sure_aliases(mined), *_likely_aliases(mined)]


def _sure_aliases(mined: Mined) -> list[str]:
    arxiv = [f"arxiv:{mined.metadata.arxiv_id}"] if mined.metadata.arxiv_id else []
    return arxiv + [f"sha256:{file_hash}" for file_hash in mined.file_hashes]


def _likely_aliases(mined: Mined) -> list[str]:
    """Return keys that another work may share: a printed DOI may be a whole volume's."""
    return ([f"doi:{mined.metadata.doi}"] if mined.metadata.doi else []) + [f"path:{mined.source}"]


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
    if metadata.doi and not doi_is_free and not metadata.arxiv_id:
        _give_up_doi(connection, f"doi:{metadata.doi}")
    return _first_key(mined, bool(doi_is_free))


def _give_up_doi(connection: Connection, work_id: str) -> None:
    """A DOI that two papers print names neither, whichever came first; unless a service says so."""
    query = """SELECT arg_min(file_hashes[1], read_at) FROM readings JOIN works ON id = work_id
        WHERE id = $1 AND coalesce(title_origin, $2) = $2"""
    if first := value(connection, query, work_id, Origin.DOCUMENT.value):
        catalog.rename(connection, work_id, _file_key(first))


def _seed(work_id: str, mined: Mined) -> str:
    """Return what problems' ids are minted from: never a DOI that another paper may print too."""
    is_printed = work_id.startswith("doi:") and not mined.work_id
    return _file_key(mined.file_hashes[0]) if is_printed else work_id


def _file_key(file_hash: str) -> str:
    return f"sha256:{file_hash[:16]}"


def _first_key(mined: Mined, doi_is_free: bool = True) -> str:
    doi = doi_is_free and mined.metadata.doi and f"doi:{mined.metadata.doi}"
    return mined.metadata.arxiv_id or doi or _file_key(mined.file_hashes[0])


def _problems_of(connection: Connection, work_id: str) -> list[Row]:
    """Return them with the quotes that they were found with, which people may have moved since."""
    return rows(
        connection,
        """SELECT l.problem_id, l.label, r.page, r.question, l.superseded, l.position, l.engine
        FROM latest l JOIN revisions r ON r.problem_id = l.problem_id AND NOT r.edited
        WHERE l.problem_id IN (SELECT id FROM problems WHERE work_id = ?) AND l.form <> 'imported'
        QUALIFY r.number = max(r.number) OVER (PARTITION BY r.problem_id)""",
        work_id,
    )


def link_to(source: str, metadata: Metadata) -> str:
    """Return the address that readers of the corpus are sent to."""
    is_address = re.match("https?://", source)
    if metadata.arxiv_id and (metadata.version or metadata.arxiv_id in source or not is_address):
        version = f"v{metadata.version}" if metadata.version else ""
        return f"https://arxiv.org/pdf/{metadata.arxiv_id}{version}"
    return source if is_address else Path(source).absolute().as_uri()
