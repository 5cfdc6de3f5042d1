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
from unsolved.records import Failure, Imported, Problem, State, StoppedError, UnreadableError
from unsolved.settings import Settings
from unsolved.store import imports, restoring
from unsolved.store.collection import read_collection
from unsolved.store.connection import transaction

_BATCH = 256  # rows to a transaction


def _prepared(row: Imported) -> Problem:
    """Check a row, and drop a subject that is not one of ours so that it is tagged afresh."""
    problem = row.problem
    subject = problem.subject if problem.subject and problem.subject.area in AREAS else None
    if row.own_id and row.state is not State.ACCEPTED:
        return replace(problem, subject=subject)
    names = problem.names if row.own_id else problem.names or names_in(problem.original_question)
    return check(replace(problem, subject=subject, names=names))


def import_collection(path: Path, settings: Settings, on_step: OnStep) -> Summary:
    summary = Summary(documents=1)
    try:
        collection, summary.failures = read_collection(path.absolute())
    except UnreadableError as error:
        summary.failures = [Failure(str(path), str(error))]
        return summary
    dedup = Dedup(settings)
    summary.notices += [DEDUP_REDONE] * dedup.follow_settings()
    with transaction(settings) as connection:
        minted = imports.minted(connection, collection)
    stored: set[str] = set()
    ours: dict[str, Imported] = {}
    try:
        for start in range(0, len(minted), _BATCH):
            rows = minted[start : start + _BATCH]
            problems = tag([_prepared(row) for _, row in rows])
            batch = [
                (key, replace(row, problem=p)) for (key, row), p in zip(rows, problems, strict=True)
            ]
            vectors = dedup.embed(problems)
            with transaction(settings) as connection:
                changed, gone = imports.save(connection, batch)
                dedup.update(connection, changed, gone, vectors)
                stored.update(changed)
                ours |= {key: row for key, row in rows if row.own_id and key in stored}
                restoring.restore(connection, ours, set(changed))
            done = start + len(rows)
            on_step(Step(done, len(minted), str(path), counted(done, "row")))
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
