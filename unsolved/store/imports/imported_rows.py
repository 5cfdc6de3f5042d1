"""Store the rows of an imported collection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from unsolved.records import Imported, State
from unsolved.store.db.connection import Connection, Row, insert, rows
from unsolved.store.problems import revisions
from unsolved.store.problems.identity import digest
from unsolved.store.works import catalog


def minted(
    connection: Connection, collection: Sequence[Imported], taken: set[str]
) -> list[tuple[str, Imported]]:
    """Give ids to the rows, leaving out those of our own that the store has.

    Ids come from content, since two collections may both number theirs from 1. Ours are kept.
    `taken` gathers the ids of the file's earlier rows.
    """
    query = (
        "SELECT problem_id, statement FROM latest WHERE problem_id IN (SELECT unnest(?::TEXT[]))"
    )
    stored = dict(connection.execute(query, [[row.own_id for row in collection]]).fetchall())
    ids: dict[str, Imported] = {}
    for row in collection:
        statement = row.problem.self_contained_problem
        if stored.get(row.own_id, "").strip() == statement:
            taken.add(str(row.own_id))
            continue
        own = row.own_id if row.own_id not in stored else None
        if not own:  # a row of ours that someone has reworded is not the one that was scored
            row = replace(row, problem=replace(row.problem, confidence=None, measures=()))
        key = own or digest(row.paper_id, row.source_id, statement)
        while key in taken:
            key = digest(key)
        taken.add(key)
        ids[key] = row
    return list(ids.items())


def save(
    connection: Connection, batch: Sequence[tuple[str, Imported]]
) -> tuple[list[str], list[str]]:
    """Return the ids that are new or changed, and those of them that come superseded."""
    new = []
    works: dict[str, Row] = {}
    # A work's facts come from its first row, and a superseded one may lack the licence.
    for key, row in sorted(batch, key=lambda item: item[1].state is State.SUPERSEDED):
        paper = (row.link or "").split("#")[0] or row.metadata.title
        work_id = row.paper_id or f"import:{digest(paper or Path(row.source).name, row.metadata)}"
        facts = {"is_paper": False, "locator": row.locator, "checked_at": row.checked_at}
        works.setdefault(work_id, catalog.as_row(work_id, row.metadata, row.title_origin) | facts)
        columns = revisions.columns(row.problem, row.source, row.link, None)
        given = {
            "page": row.page,
            "evidence": row.evidence_json,
            "evidence_urls": row.evidence_urls,
        }
        columns |= {name: content for name, content in given.items() if content}
        for passage, page in zip(columns["context"], row.context_pages, strict=False):
            passage["page"] = page
        new.append(
            revisions.Revision(key, work_id, row.problem, columns, row.position, row.source_id)
        )
    known = rows(connection, "SELECT id FROM works WHERE id IN (SELECT unnest(?))", list(works))
    fresh = works.keys() - {row["id"] for row in known}
    insert(connection, "works", [works[work_id] for work_id in sorted(fresh)])
    changed = revisions.append(connection, new)
    gone = [key for key, row in batch if row.state is State.SUPERSEDED and key in changed]
    revisions.supersede(connection, gone)
    return changed, gone
