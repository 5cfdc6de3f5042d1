"""Mine the files, locators and searches that the user names."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from unsolved.pipeline import licenses
from unsolved.pipeline.mine.stored import upgrade
from unsolved.pipeline.mine.stream import stream
from unsolved.pipeline.report import OnStep, Report, Summary, steps
from unsolved.pipeline.run import Run
from unsolved.pipeline.workers import tasks
from unsolved.records import Failure, OutageError, UnreadableError, UsageError, Work
from unsolved.settings import Settings
from unsolved.sources import locators
from unsolved.sources.inputs import OnDisk, Target, load, source_of, targets
from unsolved.sources.local import files
from unsolved.sources.local.bulk import Bulk
from unsolved.sources.local.snapshot import Snapshot
from unsolved.store.db.connection import transaction
from unsolved.store.works import catalog
from unsolved.text.titles import same_title

if TYPE_CHECKING:
    from unsolved.sources.net.http import Web


def mine_inputs(
    inputs: Sequence[str | Path],
    settings: Settings,
    on_step: OnStep,
    *,
    arxiv_query: str | None,
    zbmath_query: str | None,
    limit: int,
    only_doubtful: bool,
    dry_run: bool,
    license: str | None = None,
    look_up_licenses: bool = False,
) -> Summary:
    """Mine what is named. With a model and nothing named, upgrade what the store has."""
    named, tars = targets(inputs)
    is_named = bool(named or tars or arxiv_query or zbmath_query)
    if (only_doubtful or dry_run) and not settings.model:
        raise UsageError(f"{'--dry-run' if dry_run else '--only'} needs --model")
    if not is_named and (inputs or not settings.model or not settings.db.exists()):
        raise UsageError(
            "there is nothing to mine: name a PDF, TeX, HTML, Markdown or text file, a folder that"
            " has one, an arXiv id, DOI, Zbl number or web address, or a search"
        )
    licenses.check(license, settings)
    settings = settings.model_copy(update={"mode": settings.mode or "thorough"})
    snapshot = Snapshot(settings.snapshot) if tars and settings.snapshot else None
    bulk, summary = Bulk(tars, snapshot, settings.categories), Summary(is_estimate=dry_run)
    search = partial(_found, summary, arxiv_query, zbmath_query, limit)
    if dry_run:
        from unsolved.pipeline.mine.estimate import estimate

        find = (lambda web: [*named, *bulk, *search(web)]) if is_named else None
        return estimate(find, only_doubtful, settings, summary, on_step)
    run = Run(settings, summary, only_doubtful)
    with summary.noting_a_stop(), run.going():
        found = search(run.web) if arxiv_query or zbmath_query else []
        total = len(named) + bulk.count + len(found)
        report = steps(on_step, total)
        for is_remote, group in groupby(chain(named, bulk, found), key=_is_remote):
            if is_remote:
                _fetch_all(run, group, report)
            else:
                loads = (
                    (source_of(t), partial(load, t, settings.limits))
                    for t in cast(Iterable[OnDisk], group)
                )
                stream(run, loads, report)
        summary.notices += bulk.notices()
        if look_up_licenses:
            licenses.look_up_works(run.web, run.work_ids, summary)
        licenses.declare_for_run(license, run.work_ids, settings, summary)
        if only_doubtful or not is_named:
            upgrade(run, set(run.work_ids) if is_named else None, only_doubtful, on_step)
            summary.documents = total or summary.documents
    return summary


def supply(file: str | Path, work: str, settings: Settings, license: str | None = None) -> Summary:
    """Mine a file as the full text of a work that the store knows."""
    licenses.check(license, settings)
    located, locator = files.locate([file]), locators.parse(work)
    if len(located) != 1:
        raise UsageError(f"one file is needed for {work}, but {file} holds {len(located)}")
    with transaction(settings) as connection:
        work_id = catalog.named(connection, work, locator.key if locator else None)
        if not work_id:
            raise UsageError(f"the store has no work {work}; `unsolved stats` lists those wanted")
        metadata = replace(catalog.metadata_of(connection, work_id), version=None, license=None)
    run = Run(settings, Summary())

    def step() -> str:
        given = files.load(located[0], settings.limits)
        printed, _ = run.workers.call(partial(tasks.front, given, settings.limits), settings.limits)
        aliases = [f"sha256:{hashlib.sha256(given.data).hexdigest()}", f"arxiv:{printed.arxiv_id}"]
        with transaction(settings) as connection:
            for other in set(catalog.find(connection, aliases, printed)) - {work_id}:
                facts = catalog.metadata_of(connection, other)
                if (facts.arxiv_id or facts.doi) and not same_title(facts.title, metadata.title):
                    raise UnreadableError(f"it is the text of another work in the store, {other}")
        return run.take(replace(given, work_id=work_id, metadata=metadata))

    with run.summary.noting_a_stop(), run.going():
        run.attempt(located[0].source, step)
        licenses.declare_for_run(license, run.work_ids, settings, run.summary)
    return run.summary


def _is_remote(target: Target | Work) -> bool:
    return isinstance(target, locators.Locator | Work)


def _fetch_all(run: Run, remote: Iterable[Any], report: Report) -> None:
    """One at a time, as the services' rate limits leave nothing to gain."""
    from unsolved.pipeline.mine.remote import fetch_named

    def fetch(target: locators.Locator | Work) -> str:
        try:
            return fetch_named(run, target)
        except OutageError as error:
            run.summary.note_outage(error)
            raise UnreadableError(str(error)) from error

    for target in remote:
        source = source_of(target)
        report(source, run.attempt(source, partial(fetch, target)))


def _found(
    summary: Summary, arxiv_query: str | None, zbmath_query: str | None, limit: int, web: Web
) -> list[Work]:
    from unsolved.sources.services import arxiv_api, zbmath

    found: list[Work] = []
    for query, search in (
        (arxiv_query, partial(arxiv_api.search, limit=limit + 1)),
        (zbmath_query, zbmath.search),
    ):
        if not query:
            continue
        results: list[Work] = []
        try:
            results.extend(islice(search(web, query), limit + 1))
        except OutageError as error:
            summary.note_outage(error)
        except UnreadableError as error:
            summary.failures.append(Failure(query, str(error)))
        else:
            if not results:
                summary.notices.append(f"nothing matches {query}")
        if len(results) > limit:
            summary.notices.append(f"more match {query}; raise --limit to mine them")
        found += results[:limit]
    return found
