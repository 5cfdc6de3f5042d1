"""After an upgrade, read the store's papers anew with the built-in engine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from unsolved.pipeline import originals
from unsolved.pipeline.mine.stream import Named, stream
from unsolved.pipeline.report import OnStep, Renewal, Report, steps
from unsolved.pipeline.run import NO_MODEL, Run, reading_key
from unsolved.records import BUILTIN, Input, Metadata, OutageError, UnreadableError
from unsolved.settings import Settings
from unsolved.sources import downloads
from unsolved.store.db.connection import transaction
from unsolved.store.problems import calibrations
from unsolved.store.works import catalog, readings
from unsolved.store.works.readings import Reading


def mine_again(settings: Settings, on_step: OnStep, may_fetch: bool, dry_run: bool) -> Renewal:
    """A paper that has been read is no longer stale, so a second run goes on from the first."""
    settings, summary = settings.model_copy(update=NO_MODEL), Renewal(is_estimate=dry_run)
    with transaction(settings) as connection:
        gate = repr(calibrations.current(connection))
        current = readings.current(connection)
    own = {key: reading for key, (reading, engine) in current.items() if engine == BUILTIN}
    stale = {key: r for key, r in own.items() if r.key != reading_key(r.file_hashes, gate)}
    summary.stale, summary.by_models = len(stale), len(current) - len(own)
    summary.up_to_date = len(own) - len(stale)
    if dry_run:
        for work_id, reading in stale.items():
            if not (may_fetch and _is_remote(reading)) and not _at_hand(settings, reading):
                summary.out_of_reach.append(work_id)
        return summary
    run = Run(settings, summary)
    with summary.noting_a_stop(), run.going():
        report = steps(on_step, len(stale))
        stream(run, _within_reach(run, stale, may_fetch, summary, report), report)
    return summary


def _within_reach(
    run: Run, stale: Mapping[str, Reading], may_fetch: bool, summary: Renewal, report: Report
) -> Iterator[Named]:
    for work_id, reading in stale.items():
        given, cause = _at_hand(run.settings, reading), f"{reading.source} is not at hand"
        if given or (may_fetch and _is_remote(reading)):
            with transaction(run.settings) as connection:
                metadata = catalog.without_printed(connection, work_id)
            try:
                given = given or _fetched(run, reading, metadata)
            except UnreadableError as error:
                cause = str(error)
            except OutageError as error:
                cause = str(error)
                summary.note_outage(error)
        if given:
            yield work_id, partial(replace, given, work_id=work_id, metadata=metadata)
        else:
            summary.out_of_reach.append(work_id)
            report(work_id, f"out of reach: {cause}")


def _at_hand(settings: Settings, reading: Reading) -> Input | None:
    try:
        return originals.on_disk(settings, reading)
    except UnreadableError:
        return None


def _is_remote(reading: Reading) -> bool:
    return bool(reading.version) or originals.is_address(reading)


def _fetched(run: Run, reading: Reading, metadata: Metadata) -> Input:
    if not (metadata.arxiv_id and reading.version):
        return downloads.once_more(run.web, reading.source)
    wanted = replace(metadata, version=reading.version)
    return downloads.from_arxiv(run.web, wanted, source_is_optional=False)[0]
