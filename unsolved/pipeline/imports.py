"""Take an existing collection through the checks, tagging and dedup into the store."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from unsolved.agents.checks import check
from unsolved.agents.credit import names_in
from unsolved.agents.draft import Signals
from unsolved.agents.gate import gate_wording
from unsolved.agents.subjects import AREAS, tag
from unsolved.pipeline import licenses
from unsolved.pipeline.dedup.embedder import texts_of
from unsolved.pipeline.report import OnStep, Step, Summary
from unsolved.pipeline.run import FORGOTTEN, NO_MODEL, Run
from unsolved.records import Failure, Imported, Problem, State, UnreadableError
from unsolved.settings import Settings
from unsolved.store.db.connection import transaction
from unsolved.store.imports import imported_rows, verdicts
from unsolved.store.imports.collection import read_collection
from unsolved.store.works import forgotten
from unsolved.text.words import counted

_BATCH = 256  # rows to a transaction


def _prepared(row: Imported) -> Problem:
    """Check a row, and drop a subject that is not one of ours so that it is tagged afresh."""
    problem = row.problem
    subject = problem.subject if problem.subject and problem.subject.area in AREAS else None
    if row.own_id and row.state is not State.ACCEPTED:
        return replace(problem, subject=subject)
    names = problem.names if row.own_id else problem.names or names_in(problem.original_question)
    return gate_wording(replace(problem, subject=subject, names=names), check(problem, Signals()))


def import_collection(
    path: Path, settings: Settings, on_step: OnStep, license: str | None = None
) -> Summary:
    licenses.check(license, settings)
    summary, file = Summary(documents=1), path.absolute()
    try:
        total, collection = read_collection(file, summary.failures)
        run = Run(settings.model_copy(update=NO_MODEL), summary)
        with summary.noting_a_stop(), run.going():
            for done in _import(run, collection, str(file)):
                on_step(Step(done, total, str(path), counted(done, "row")))
            licenses.declare_for_import(license, str(file), settings, summary)
    except UnreadableError as error:
        summary.failures.append(Failure(str(path), str(error)))
    return summary


def _import(run: Run, collection: Iterator[Imported], file: str) -> Iterator[int]:
    """Yield how many rows are done. Each batch is stored with its verdicts, or not at all."""
    taken: set[str] = set()
    ours: dict[str, Imported] = {}  # also those that an earlier run stored before it was stopped
    done = barred = 0
    while rows := list(islice(collection, _BATCH)):
        with transaction(run.settings) as connection:
            minted = imported_rows.minted(connection, rows, taken)
            out = forgotten.among(connection, [i for key, r in minted for i in (key, r.paper_id)])
        wanted = [(key, row) for key, row in minted if out.isdisjoint((key, row.paper_id))]
        reworded = {row.own_id for key, row in minted if key != row.own_id}
        ours |= {
            r.own_id: verdicts.in_brief(r) for r in rows if r.own_id and r.own_id not in reworded
        }
        if wanted:
            _store(run, wanted, ours, file)
        barred += len(minted) - len(wanted)
        yield (done := done + len(rows))
    for count, what in (
        (done - barred - len(run.problem_ids), "already in the store"),
        (barred, FORGOTTEN),
    ):
        if count:
            run.summary.notices.append(f"{counted(count, 'row')} {what}")


def _store(
    run: Run, rows: Sequence[tuple[str, Imported]], ours: dict[str, Imported], file: str
) -> None:
    problems = tag([_prepared(row) for _, row in rows])
    batch = [(key, replace(row, problem=p)) for (key, row), p in zip(rows, problems, strict=True)]
    vectors = run.embedder.embed(texts_of(problems))
    run.dedup.index.load()
    with transaction(run.settings) as connection:
        changed, gone = imported_rows.save(connection, batch)
        forgotten.note_import(connection, file, changed)
        run.dedup.update(connection, changed, gone, vectors)
        own = {key: row for key, row in rows if row.own_id and key in changed}
        verdicts.restore(connection, ChainMap(own, ours), set(own))
    ours |= {key: verdicts.in_brief(row) for key, row in own.items()}
    run.problem_ids.update(changed)
