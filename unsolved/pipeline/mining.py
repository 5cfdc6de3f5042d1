"""Mine files into the store, one whole document at a time."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from unsolved.pipeline.dedup import Dedup
from unsolved.pipeline.report import OnStep, Step, Summary, counted
from unsolved.records import Failure, Input, Mined, StoppedError, UnreadableError, UsageError
from unsolved.settings import Settings
from unsolved.sources import files
from unsolved.store import works
from unsolved.store.connection import transaction

log = logging.getLogger(__name__)

DEDUP_REDONE = "the dedup settings changed, so the whole store was compared again"


def mine(paths: Iterable[str | Path], settings: Settings, on_step: OnStep) -> Summary:
    located = files.locate(paths)
    if not located:
        raise UsageError("there is no PDF, TeX, HTML, Markdown or text file among the inputs")
    run = _Run(settings)
    try:
        for done, work in enumerate(located, start=1):
            on_step(Step(done, len(located), work.source, run.take(work)))
    except StoppedError as error:
        run.summary.stopped = str(error)
    except KeyboardInterrupt:
        run.summary.stopped = "it was interrupted"
    if run.ids:
        run.summary.count(settings, run.ids)
    return run.summary


class _Run:
    def __init__(self, settings: Settings) -> None:
        self.summary = Summary()
        self.ids: set[str] = set()
        self._settings = settings
        self._dedup = Dedup(settings)
        self.summary.notices += [DEDUP_REDONE] * self._dedup.follow_settings()

    def take(self, work: files.Located) -> str:
        """Mine and store one work, and say how it went."""
        try:
            outcome = self._mine(files.load(work))
        except UnreadableError as error:
            failure = Failure(work.source, str(error))
            with transaction(self._settings) as connection:
                works.record_failure(connection, failure)
            self.summary.failures.append(failure)
            outcome = f"failed: {error}"
        self.summary.documents += 1
        return outcome

    def _mine(self, given: Input) -> str:
        contents = {
            hashlib.sha256(d).hexdigest(): d for d in (given.data, given.tex) if d is not None
        }
        key = hashlib.sha256(" ".join([code_version(), *contents]).encode()).hexdigest()
        with transaction(self._settings) as connection:
            if works.is_mined(connection, key, given.source):
                self.summary.unchanged += 1
                return "already mined"
        mined = _through_graph(given, key, tuple(contents))
        vectors = self._dedup.embed(mined.problems)
        for file_hash, data in contents.items() if mined.problems else ():
            works.keep_file(self._settings.files, file_hash, data)
        with transaction(self._settings) as connection:
            saved = works.save_mined(connection, mined)
            self._dedup.update(connection, saved.changed, saved.gone, vectors)
        self.ids.update(saved.ids)
        self.summary.superseded += len(saved.gone)
        notices = filter(None, (*mined.notices, saved.notice))
        self.summary.notices += [f"{given.source}: {notice}" for notice in notices]
        return counted(len(saved.ids), "problem")


def _through_graph(given: Input, key: str, file_hashes: tuple[str, ...]) -> Mined:
    from unsolved.pipeline import graph

    try:
        document, problems = graph.run(given)
    except UnreadableError:
        raise
    except Exception as error:  # one strange file must not end a night's run
        log.debug("mining %s failed", given.source, exc_info=True)
        raise UnreadableError(
            f"it hit a fault in unsolved ({type(error).__name__}: {error})"
        ) from error
    return Mined(
        given.source,
        key,
        file_hashes,
        document.format,
        document.metadata,
        tuple(problems),
        document.notices,
    )


@cache
def code_version() -> str:
    """Return a hash of the code that decides what a file's problems are."""
    package = Path(__file__).parents[1]
    paths = sorted(p for name in ("reading", "agents") for p in (package / name).rglob("*.*"))
    sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".txt")]
    return hashlib.sha256(b"".join(sources)).hexdigest()
