"""Take an existing collection through the checks, tagging and dedup into the store."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from unsolved.agents.checks import check
from unsolved.agents.credit import names_in
from unsolved.agents.subjects import AREAS, tag
from unsolved.pipeline.dedup import Dedup
from unsolved.pipeline.report import OnStep, Step, Summary, counted
from unsolved.pipeline.run import DEDUP_REDONE
from unsolved.records import Failure, Problem, StoppedError, UnreadableError
from unsolved.settings import Settings
from unsolved.store import works
from unsolved.store.collection import read_collection
from unsolved.store.connection import transaction

_BATCH = 256  # rows to a transaction


def _prepared(problem: Problem) -> Problem:
    """Check a row, and drop a subject that is not one of ours so that it is tagged afresh."""
    subject = problem.subject if problem.subject and problem.subject.area in AREAS else None
    return check(replace(problem, subject=subject, names=names_in(problem.original_question)))


def import_collection(path: Path, settings: Settings, on_step: OnStep) -> Summary:
    summary = Summary(documents=1)
    try:
        collection, summary.failures = read_collection(path.absolute())
    except UnreadableError as error:
        summary.failures = [Failure(str(path), str(error))]
        return summary
    dedup = Dedup(settings)
    summary.notices += [DEDUP_REDONE] * dedup.follow_settings()
    ids = works.imported_ids(collection)
    stored: list[str] = []
    try:
        for start in range(0, len(collection), _BATCH):
            rows = collection[start : start + _BATCH]
            problems = tag([_prepared(row.problem) for row in rows])
            batch = [
                (ids[start + i], replace(row, problem=problems[i])) for i, row in enumerate(rows)
            ]
            vectors = dedup.embed(problems)
            with transaction(settings) as connection:
                saved = works.save_imported(connection, batch)
                dedup.update(connection, saved.changed, (), vectors)
            stored += saved.changed
            done = start + len(rows)
            on_step(Step(done, len(collection), str(path), counted(done, "row")))
    except StoppedError as error:
        summary.stopped = str(error)
    except KeyboardInterrupt:
        summary.stopped = "it was interrupted"
    if not summary.stopped and len(stored) < len(collection):
        summary.notices.append(
            f"{counted(len(collection) - len(stored), 'row')} already in the store"
        )
    if stored:
        summary.count(settings, stored)
    return summary
