"""What the site shows, with the text that may not be passed on already taken out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date

from unsolved.publishing.entries import Entry, entry
from unsolved.publishing.markup import tidy
from unsolved.records import Quote, State, Status
from unsolved.settings import Settings
from unsolved.store.db.connection import Row, rows, transaction
from unsolved.store.exports import shared_rows, table
from unsolved.store.problems import news
from unsolved.store.problems.news import News
from unsolved.store.query.dossier import Dossier, dossiers
from unsolved.store.query.filters import Filter


@dataclass(frozen=True)
class Listed:
    entry: Entry
    dossier: Dossier
    news: News
    added: date
    status_note: str
    context: tuple[Quote, ...]
    related: tuple[str, ...]
    reviewed_on: date | None
    confidence: float | None


@dataclass(frozen=True)
class Corpus:
    problems: dict[str, Listed]
    withheld: dict[str, int]  # by reason


def load(settings: Settings, wanted: Filter) -> Corpus:
    """Solved problems are included, so that a link to one does not break on the day it falls."""
    wanted = replace(
        wanted, states=wanted.states or (State.ACCEPTED,), statuses=wanted.statuses or tuple(Status)
    )
    with transaction(settings) as connection:
        table.select(connection, wanted, everything=False)
        shared_rows.withhold(connection, settings.open_licenses)
        withheld = shared_rows.withheld(connection)
        records = rows(connection, f"FROM {table.ROWS}")
        ids = [record["id"] for record in records]
        known = dossiers(connection, ids)
        latest = {item.problem_id: item for item in news.latest(connection, ids)}
        added = news.added_on(connection)
    problems = {
        key: _listed(record, known[key], latest[key], added[key])
        for key, record in zip(ids, records, strict=True)
    }
    return Corpus(problems, withheld)


def _listed(record: Row, dossier: Dossier, latest: News, added: date) -> Listed:
    # As in a dataset, a later paper's sentence is never passed on.
    dossier = replace(dossier, later=tuple(replace(claim, quote="") for claim in dossier.later))
    if not record["text_included"]:
        dossier = replace(dossier, credit=None, references=(), known=())
    return Listed(
        entry=entry(record),
        dossier=dossier,
        news=latest,
        added=added,
        status_note=tidy(record["status_search_result"]),
        context=tuple(Quote(item["quote"], item["page"]) for item in record["context"] or ()),
        related=tuple(link["id"] for link in record["related"]),
        reviewed_on=record["reviewed_at"] and record["reviewed_at"].date(),
        confidence=record["confidence"],
    )
