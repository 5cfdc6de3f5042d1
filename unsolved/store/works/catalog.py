"""Keep one row for each work, by whichever ids and files it is reached."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields

from unsolved.records import Metadata, Origin, Reason, Work
from unsolved.store.db.connection import Connection, Row, insert, rows, value
from unsolved.store.problems import states
from unsolved.store.problems.identity import digest
from unsolved.store.query import word_index
from unsolved.text.encoding import harmless
from unsolved.text.titles import same_title, same_work, share_an_author

_REFER_TO_WORKS = (
    "aliases",
    "readings",
    "problems",
    "review_items",
    "claims",
    "status_changes",
    "forgotten",
)
_LICENSE = ("license", "is_license_declared", "found_license")


def find(connection: Connection, aliases: Sequence[str], metadata: Metadata) -> list[str]:
    """Return the stored works that some aliases show to be one, the surest first."""
    found = rows(
        connection,
        """SELECT id, arxiv_id, doi, title, authors, title_origin, list(alias) AS by,
            (SELECT min(alias) FROM aliases WHERE work_id = id AND alias LIKE 'zbl:%') AS zbl
        FROM works LEFT JOIN aliases ON id = work_id AND alias IN (SELECT unnest($1::VARCHAR[]))
        WHERE alias NOTNULL OR id = $2 GROUP BY ALL""",
        list(aliases),
        metadata.arxiv_id,
    )
    arxiv_id, ids = metadata.arxiv_id, []
    for work in sorted(found, key=lambda w: (not same_title(w["title"], metadata.title), w["id"])):
        schemes = {alias and alias.split(":")[0] for alias in work["by"]}
        if arxiv_id and work["arxiv_id"] not in (None, arxiv_id):
            continue  # two papers may give the same DOI, as a paper and its erratum do
        if schemes == {"sha256"} and metadata.doi and work["doi"] not in (None, metadata.doi):
            continue  # two chapters of one volume
        if schemes == {"doi"} and _share_only_a_volume(work, aliases, metadata):
            continue
        arxiv_id = arxiv_id or work["arxiv_id"]
        ids.append(work["id"])
    return ids


def _share_only_a_volume(work: Row, aliases: Sequence[str], metadata: Metadata) -> bool:
    """Tell whether a DOI is that of a volume, in which these are two chapters."""
    if work["zbl"] and any(alias.startswith("zbl:") for alias in aliases):
        return True
    if not (work["title"] and metadata.title) or same_title(work["title"], metadata.title):
        return False
    # A preprint may have had another title, but hardly other authors.
    return not share_an_author(work["authors"] or (), metadata.authors) and bool(
        work["title_origin"] == Origin.DOCUMENT or (work["authors"] and metadata.authors)
    )


def _awaiting(connection: Connection, metadata: Metadata) -> list[str]:
    """Return the works without a text that a new arXiv paper is, by title and author."""
    query = """SELECT * FROM works WHERE arxiv_id IS NULL
        AND (paywalled OR id IN (SELECT work_id FROM review_items WHERE reason = 'no_full_text'))
        AND jaro_similarity(lower(title), lower(?)) > 0.8"""
    found = rows(connection, query, metadata.title)
    return [row["id"] for row in found if same_work(as_metadata(row), metadata)]


def named(connection: Connection, name: str, alias: str | None) -> str | None:
    """Return the work with an id, or else with an alias."""
    query = """SELECT id FROM works WHERE id = $1 OR id IN (SELECT work_id FROM aliases
        WHERE alias = $2) ORDER BY id <> $1, id"""
    work_id: str | None = value(connection, query, name, alias)
    return work_id


def save(connection: Connection, work: Work) -> str:
    """Store what the services say of a work, and return its id."""
    known = find(connection, work.aliases, work.metadata)
    if work.origin is Origin.ARXIV:
        known += _awaiting(connection, work.metadata)
    work_id = unite(connection, known) if known else _free_id(connection, work)
    before = rows(connection, "FROM works WHERE id = ?", work_id)
    if work.origin is Origin.ARXIV and work.metadata.msc:  # its authors may have corrected them
        query = """UPDATE works SET msc = NULL WHERE id = ?
            AND id NOT IN (SELECT work_id FROM aliases WHERE alias LIKE 'zbmath:%')"""
        connection.execute(query, [work_id])
    row = as_row(work_id, work.metadata, work.origin)
    # The version, its date and its licence are those of the text that was read.
    if not (before and work.metadata.version and before[0]["version"] == work.metadata.version):
        row["license"] = None
    row |= {"version": None, "published": None, "locator": work.locator, "is_paper": True}
    update(connection, row, work.aliases)
    if before and _classes(as_metadata(before[0])) != _classes(metadata_of(connection, work_id)):
        connection.execute("UPDATE works SET reclassified = true WHERE id = ?", [work_id])
    return work_id


def _classes(metadata: Metadata) -> tuple[tuple[str, ...], ...]:
    return metadata.categories, metadata.msc


def update(connection: Connection, new: Row, aliases: Sequence[str]) -> None:
    old = rows(connection, "DELETE FROM works WHERE id = ? RETURNING *", new["id"])
    row = _combined(old[0], new) if old else new
    insert(connection, "works", [row])
    if old and _heading(row) != _heading(old[0]):
        word_index.follow_work(connection, new["id"])
    connection.execute(
        "INSERT INTO aliases SELECT unnest(?::VARCHAR[]), ? EXCEPT SELECT * FROM aliases",
        [list(aliases), new["id"]],
    )


def _heading(row: Row) -> tuple[str | None, ...]:
    return row["title"], *(row["authors"] or ())


def unite(connection: Connection, ids: Sequence[str]) -> str:
    """Make one work of several. One that has problems keeps its id, which is exported."""
    kept, *others = rows(
        connection,
        """SELECT * FROM works WHERE id IN (SELECT unnest(?))
        ORDER BY id NOT IN (SELECT work_id FROM problems), arxiv_id IS NULL, id""",
        list(ids),
    )
    for other in others:
        _move(connection, other["id"], kept["id"])
        own = {name: kept[name] for name in ("id", "version", "published") if kept[name]}
        update(connection, other | own | dict.fromkeys(_LICENSE) | {"reclassified": True}, ())
    if others:
        word_index.follow_work(connection, kept["id"])
    if others and value(connection, "SELECT 1 FROM readings WHERE work_id = ?", kept["id"]):
        set_paywalled(connection, kept["id"], False)
    return str(kept["id"])


def rename(connection: Connection, old: str, new: str) -> None:
    (row,) = rows(connection, "FROM works WHERE id = ?", old)
    _move(connection, old, new)
    insert(connection, "works", [row | {"id": new}])


def _move(connection: Connection, old: str, new: str) -> None:
    others = ("claims", "target"), ("decisions", "other_id")
    for table, column in (*((table, "work_id") for table in _REFER_TO_WORKS), *others):
        connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [new, old])
    connection.execute("DELETE FROM works WHERE id = ?", [old])


def as_row(work_id: str, metadata: Metadata, origin: Origin | None) -> Row:
    facts = {field.name: getattr(metadata, field.name) or None for field in fields(Metadata)}
    facts |= {name: harmless(fact) for name, fact in facts.items() if isinstance(fact, str)}
    facts["authors"] = tuple(map(harmless, metadata.authors)) or None
    return {"id": work_id, "title_origin": origin if metadata.title else None, **facts}


def metadata_of(connection: Connection, work_id: str) -> Metadata:
    (row,) = rows(connection, "SELECT * FROM works WHERE id = ?", work_id)
    return as_metadata(row)


def without_printed(connection: Connection, work_id: str) -> Metadata:
    """Return a work's facts, leaving a title and authors off its page for a new reading to find."""
    (row,) = rows(connection, "SELECT * FROM works WHERE id = ?", work_id)
    printed = {"title": None, "authors": None} if row["title_origin"] == Origin.DOCUMENT else {}
    return as_metadata(row | printed)


def as_metadata(row: Row) -> Metadata:
    known = {field.name: row[field.name] for field in fields(Metadata) if row[field.name]}
    known |= {name: tuple(fact) for name, fact in known.items() if isinstance(fact, list)}
    return Metadata(**known)


def flag(connection: Connection, work_id: str, reason: Reason, detail: str | None) -> bool:
    """Put a work up for review, or with no detail take it down; tell whether that is a change."""
    query = """DELETE FROM review_items WHERE work_id = ? AND reason = ? AND problem_id IS NULL
        RETURNING detail"""
    changed = bool(rows(connection, query, work_id, reason.value)) != bool(detail)
    if detail:
        insert(
            connection, "review_items", [{"work_id": work_id, "reason": reason, "detail": detail}]
        )
    if changed and reason is Reason.WITHDRAWN:
        problems = rows(connection, "SELECT id FROM problems WHERE work_id = ?", work_id)
        states.settle(connection, [row["id"] for row in problems])
    return changed


def set_paywalled(connection: Connection, work_id: str, paywalled: bool) -> None:
    connection.execute("UPDATE works SET paywalled = ? WHERE id = ?", [paywalled, work_id])
    flag(connection, work_id, Reason.NO_FULL_TEXT, None)


def drop_license(connection: Connection, work_id: str) -> None:
    """A licence belongs to the text that it came with, whoever gave it."""
    cleared = ", ".join(f"{name} = NULL" for name in _LICENSE)
    connection.execute(f"UPDATE works SET {cleared} WHERE id = ?", [work_id])


def _combined(old: Row, new: Row) -> Row:
    """Let new facts replace old ones, unless those came from a more trusted origin."""
    order = [*Origin, None]
    trusted = order.index(new["title_origin"]) <= order.index(old["title_origin"])
    given = {name: fact for name, fact in new.items() if fact is not None}
    guarded = ("title", "title_origin", "authors", "categories", "doi") if not trusted else ()
    kept = {name: old[name] for name in ("locator", "arxiv_id", *guarded) if old[name]}
    if old["is_license_declared"] and given.get("license") not in (None, old["license"]):
        kept |= {"license": old["license"], "found_license": given["license"]}
    msc = dict.fromkeys([*(old["msc"] or ()), *(new["msc"] or ())])
    return old | given | kept | {"msc": list(msc) or None}


def _free_id(connection: Connection, work: Work) -> str:
    wanted = [alias.removeprefix("arxiv:") for alias in work.aliases]
    taken = rows(connection, "SELECT id FROM works WHERE id IN (SELECT unnest(?::TEXT[]))", wanted)
    free = (key for key in wanted if {"id": key} not in taken)
    return next(free, f"work:{digest(work.locator, work.metadata.title)}")
