"""Mine the files, locators and searches that the user names."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from unsolved.pipeline.report import OnStep, Step, Summary
from unsolved.pipeline.run import Run
from unsolved.records import Failure, OutageError, UnreadableError, UsageError, Work
from unsolved.settings import Settings
from unsolved.sources import files, locators
from unsolved.sources.inputs import Target, targets
from unsolved.store import catalog
from unsolved.store.connection import transaction


@dataclass(frozen=True)
class Searches:
    arxiv: str | None = None
    zbmath: str | None = None
    limit: int = 100  # results of each


def mine(
    inputs: Iterable[str | Path], searches: Searches, settings: Settings, on_step: OnStep
) -> Summary:
    named = targets(inputs)
    if not (named or searches.arxiv or searches.zbmath):
        raise UsageError(
            "there is nothing to mine: name a PDF, TeX, HTML, Markdown or text file, a folder that"
            " has one, an arXiv id, DOI, Zbl number or web address, or a search"
        )
    run = Run(settings, Summary())
    with run.going():
        chosen = [*named, *_found(run, searches)]
        for done, target in enumerate(chosen, start=1):
            source = _source(target)
            outcome = run.attempt(source, partial(_take, run, target))
            on_step(Step(done, len(chosen), source, outcome))
    return run.summary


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
        return run.mine(replace(files.load(located[0]), work_id=work_id, metadata=metadata))

    with run.going():
        run.attempt(located[0].source, step)
    return run.summary


def _source(target: Target | Work) -> str:
    if isinstance(target, Work):
        return target.locator
    return target.given if isinstance(target, locators.Locator) else target.source


def _take(run: Run, target: Target | Work) -> str:
    if isinstance(target, Failure):
        raise UnreadableError(target.cause)
    if isinstance(target, files.Located):
        return run.mine(replace(files.load(target), locator=target.source))
    from unsolved.pipeline.fetching import fetch_named

    try:
        return fetch_named(run, target)
    except OutageError as error:
        run.summary.note_outage(error)
        raise UnreadableError(str(error)) from error


def _found(run: Run, searches: Searches) -> list[Work]:
    if not (searches.arxiv or searches.zbmath):
        return []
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
            results.extend(islice(search(run.web, query), searches.limit + 1))
        except OutageError as error:
            run.summary.note_outage(error)
        except UnreadableError as error:
            run.fail(Failure(query, str(error)))
        else:
            run.summary.notices += [f"nothing matches {query}"] * (not results)
        if len(results) > searches.limit:
            run.summary.notices.append(f"more match {query}; raise --limit to mine them")
        found += results[: searches.limit]
    return found
