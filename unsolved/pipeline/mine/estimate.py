"""Say what a run would ask of a model and what that would cost, asking and storing nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial

from unsolved.llm.client import BATCH_DISCOUNT
from unsolved.pipeline.faults import contained
from unsolved.pipeline.graph import mine_paper
from unsolved.pipeline.mine.remote import download
from unsolved.pipeline.mine.stored import stored_input, stored_works
from unsolved.pipeline.model.driver import Driver
from unsolved.pipeline.report import OnStep, Step, Summary
from unsolved.pipeline.run import without_model
from unsolved.pipeline.workers import Workers
from unsolved.records import Failure, Input, OutageError, Posed, UnreadableError, Work
from unsolved.settings import Settings
from unsolved.sources import downloads, resolver
from unsolved.sources.inputs import Target, load, source_of
from unsolved.sources.locators import Locator
from unsolved.sources.net.http import Web
from unsolved.text.words import counted

CAVEAT = (
    "look-ups, repairs, added problems, reasoning tokens and pairs come on top of this estimate"
)


def estimate(
    find: Callable[[Web], Iterable[Target | Work]] | None,
    only_doubtful: bool,
    settings: Settings,
    summary: Summary,
    on_step: OnStep,
) -> Summary:
    """Estimate for what `find` returns, or else for the stored works."""
    driver, limits = Driver(settings, summary, estimate=True), settings.limits
    loads: dict[str, Callable[[], Input | None]]
    with closing(Web(settings)) as web, closing(Workers(settings)) as workers:
        if find:
            loads = {
                source_of(t): partial(_load, web, workers, t, only_doubtful) for t in find(web)
            }
        else:
            stored = stored_works(settings, None, only_doubtful)
            loads = {key: partial(stored_input, settings, key, only_doubtful) for key in stored}
        for source, step in loads.items():
            try:
                found = 0
                with contained(source):
                    if given := step():
                        task = partial(mine_paper, given, driver.engine_for(given), limits)
                        found = len(
                            workers.call(task, limits, partial(driver.answer, source)).problems
                        )
                summary.found += found
                outcome = counted(found, "candidate")
            except (UnreadableError, OutageError) as error:
                summary.failures.append(Failure(source, str(error)))
                outcome = f"failed: {error}"
            summary.documents += 1
            on_step(Step(summary.documents, len(loads), source, outcome))
    if settings.batch or settings.batch_out:
        summary.usage.cost *= BATCH_DISCOUNT
    summary.notices.append(CAVEAT)
    driver.note_prices()
    return summary


def _load(web: Web, workers: Workers, target: Target | Work, only_doubtful: bool) -> Input | None:
    given = _fetched(web, workers, target)
    if not only_doubtful:
        return given
    doubted = (p for p in without_model(workers, given, web.settings).problems if p.doubts)
    only = tuple(Posed(str(n), p.label, p.original_question) for n, p in enumerate(doubted))
    return replace(given, only=only) if only else None


def _fetched(web: Web, workers: Workers, target: Target | Work) -> Input:
    if not isinstance(target, Locator | Work):
        return load(target, web.settings.limits)
    if not isinstance(target, Work):
        found = downloads.from_address(web, target.value) if target.scheme == "url" else target
        if isinstance(found, Input):
            return found
        target = resolver.identify(web, found)
    return download(web, workers, resolver.locate(web, target), source_is_optional=True)[0]
