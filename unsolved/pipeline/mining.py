"""Mine the files, locators and searches that the user names."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unsolved.pipeline import tasks
from unsolved.pipeline.report import OnStep, Report, Summary, steps
from unsolved.pipeline.run import Run
from unsolved.pipeline.streaming import mine_all
from unsolved.pipeline.upgrading import upgrade
from unsolved.records import Failure, OutageError, UnreadableError, UsageError, Work
from unsolved.settings import Settings
from unsolved.sources import files, locators
from unsolved.sources.bulk import Bulk
from unsolved.sources.inputs import Target, load, source_of, targets
from unsolved.store import catalog
from unsolved.store.connection import transaction
from unsolved.titles import same_title

if TYPE_CHECKING:
    from unsolved.sources.http import Web


@dataclass(frozen=True)
class Searches:
    arxiv: str | None = None
    zbmath: str | None = None
    limit: int = 100  # results of each


@dataclass(frozen=True)
class Order:
    inputs: Sequence[str | Path] = ()
    searches: Searches = field(default_factory=Searches)
    only_doubtful: bool = False
    dry_run: bool = False


def mine(order: Order, settings: Settings, on_step: OnStep) -> Summary:
    """Mine what is named. With a model and nothing named, upgrade what the store has."""
    (named, tars), searches = targets(order.inputs), order.searches
    is_named = bool(named or tars or searches.arxiv or searches.zbmath)
    if (order.only_doubtful or order.dry_run) and not settings.model:
        raise UsageError(f"{'--dry-run' if order.dry_run else '--only'} needs --model")
    if not is_named and (order.inputs or not settings.model or not settings.db.exists()):
        raise UsageError(
            "there is nothing to mine: name a PDF, TeX, HTML, Markdown or text file, a folder that"
            " has one, an arXiv id, DOI, Zbl number or web address, or a search"
        )
    settings = settings.model_copy(update={"mode": settings.mode or "thorough"})
    bulk = _bulk(tars, settings)
    if order.dry_run:
        from unsolved.pipeline.estimating import estimate

        def find(web: Web, summary: Summary) -> list[Target | Work]:
            return [*named, *bulk, *_found(web, summary, searches)]

        return estimate(find if is_named else None, order.only_doubtful, settings, on_step)
    run = Run(settings, Summary())
    run.judges_every_doubt = order.only_doubtful

    def work() -> None:
        searched = searches.arxiv or searches.zbmath
        found = _found(run.web, run.summary, searches) if searched else []
        run.uses_model = run.uses_model and not order.only_doubtful
        total = len(named) + bulk.count + len(found)
        report = steps(on_step, total)
        for is_remote, group in groupby(chain(named, bulk, found), key=_is_remote):
            (_fetch_all if is_remote else _read_all)(run, group, report)
        run.summary.notices += bulk.notices()
        if order.only_doubtful or not is_named:
            run.uses_model = True
            upgrade(run, set(run.work_ids) if is_named else None, order.only_doubtful, on_step)
            run.summary.documents = total or run.summary.documents

    return run.carry_out(work)


def supply(file: str | Path, work: str, settings: Settings) -> Summary:
    """Mine a file as the full text of a work that the store knows."""
    located, locator = files.locate([file]), locators.parse(work)
    if len(located) != 1:
        raise UsageError(f"one file is needed for {work}, but {file} holds {len(located)}")
    with transaction(settings) as connection:
        work_id = catalog.named(connection, work, locator.key if locator else None)
        if not work_id:
            raise UsageError(f"the store has no work {work}; `unsolved stats` lists those wanted")
        metadata = replace(catalog.metadata_of(connection, work_id), version=None)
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
        return run.mine(replace(given, work_id=work_id, metadata=metadata))

    return run.carry_out(lambda: run.attempt(located[0].source, step))


def _bulk(tars: Sequence[Path], settings: Settings) -> Bulk:
    if not (tars and settings.snapshot):
        return Bulk(tars, None, settings.categories)
    from unsolved.sources.snapshot import Snapshot

    return Bulk(tars, Snapshot(settings.snapshot), settings.categories)


def _is_remote(target: Target | Work) -> bool:
    return isinstance(target, locators.Locator | Work)


def _read_all(run: Run, local: Iterable[Any], report: Report) -> None:
    mine_all(run, ((source_of(t), partial(load, t, run.settings.limits)) for t in local), report)


def _fetch_all(run: Run, remote: Iterable[Any], report: Report) -> None:
    """One at a time, as the services' rate limits leave nothing to gain."""
    from unsolved.pipeline.fetching import fetch_named

    def fetch(target: locators.Locator | Work) -> str:
        try:
            return fetch_named(run, target)
        except OutageError as error:
            run.summary.note_outage(error)
            raise UnreadableError(str(error)) from error

    for target in remote:
        source = source_of(target)
        report(source, run.attempt(source, partial(fetch, target)))


def _found(web: Web, summary: Summary, searches: Searches) -> list[Work]:
    from unsolved.sources import arxiv_api, zbmath

    found: list[Work] = []
    for query, search in (
        (searches.arxiv, partial(arxiv_api.search, limit=searches.limit + 1)),
        (searches.zbmath, zbmath.search),
    ):
        if not query:
            continue
        results: list[Work] = []
        try:
            results.extend(islice(search(web, query), searches.limit + 1))
        except OutageError as error:
            summary.note_outage(error)
        except UnreadableError as error:
            summary.failures.append(Failure(query, str(error)))
        else:
            summary.notices += [f"nothing matches {query}"] * (not results)
        if len(results) > searches.limit:
            summary.notices.append(f"more match {query}; raise --limit to mine them")
        found += results[: searches.limit]
    return found
