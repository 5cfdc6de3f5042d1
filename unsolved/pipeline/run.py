"""One run over many inputs: each goes through the graph, and is stored whole or not at all."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from unsolved.pipeline.dedup import Dedup
from unsolved.pipeline.report import Summary, counted
from unsolved.records import Failure, Input, StoppedError, UnreadableError, UnsolvedError
from unsolved.settings import Settings
from unsolved.store import works
from unsolved.store.connection import transaction

if TYPE_CHECKING:
    from unsolved.sources.http import Web

log = logging.getLogger(__name__)

DEDUP_REDONE = "the dedup settings changed, so the whole store was compared again"


class Run:
    def __init__(self, settings: Settings, summary: Summary) -> None:
        self.settings = settings
        self.summary = summary
        self._ids: set[str] = set()
        self._dedup = Dedup(settings)

    @cached_property
    def web(self) -> Web:
        from unsolved.sources.http import Web

        return Web(self.settings)

    @contextmanager
    def going(self) -> Iterator[None]:
        """Start the run, and complete its summary however it ends."""
        summary = self.summary
        try:
            summary.notices += [DEDUP_REDONE] * self._dedup.follow_settings()
            yield
        except StoppedError as error:
            summary.stopped = str(error)
        except KeyboardInterrupt:
            summary.stopped = "it was interrupted"
        finally:
            if "web" in vars(self):
                self.web.close()
        summary.stopped = summary.stopped or "; ".join(summary.outages) or None
        if self._ids:
            summary.count(self.settings, self._ids)

    def attempt(self, source: str, step: Callable[[], str]) -> str:
        """Do one input's work and say how it went. If it fails, the others can go on."""
        try:
            with contained(source):
                outcome = step()
        except UnreadableError as error:
            outcome = self.fail(Failure(source, str(error)))
        self.summary.documents += 1
        return outcome

    def fail(self, failure: Failure) -> str:
        with transaction(self.settings) as connection:
            works.record_failure(connection, failure)
        self.summary.failures.append(failure)
        return f"failed: {failure.cause}"

    def key(self, file_hashes: Iterable[str]) -> str:
        return hashlib.sha256(" ".join([code_version(), *file_hashes]).encode()).hexdigest()

    def unchanged(self) -> str:
        self.summary.unchanged += 1
        return "already mined"

    def mine(self, given: Input) -> str:
        contents = {
            hashlib.sha256(d).hexdigest(): d for d in (given.data, given.tex) if d is not None
        }
        key, version = self.key(contents), given.metadata.version
        with transaction(self.settings) as connection:
            if works.is_mined(connection, key, given.source, given.work_id, version):
                return self.unchanged()
        from unsolved.pipeline import followups, graph

        mined = graph.mine(given, key, tuple(contents))
        vectors = self._dedup.embed(mined.problems)
        for file_hash, data in contents.items() if mined.problems else ():
            works.keep_file(self.settings.files, file_hash, data)
        with transaction(self.settings) as connection:
            saved = works.save_mined(connection, mined)
            self._dedup.update(connection, saved.changed, saved.gone, vectors)
            changes = followups.link(connection, saved.work_id) if saved.work_id else 0
        self._ids.update(saved.ids)
        self.summary.superseded += len(saved.gone)
        self.summary.status_changes += changes
        notices = filter(None, (*mined.notices, saved.notice))
        self.summary.notices += [f"{given.source}: {notice}" for notice in notices]
        return counted(len(saved.ids), "problem")


@contextmanager
def contained(source: str) -> Iterator[None]:
    """Keep one strange file or record from ending a night's run."""
    try:
        yield
    except UnsolvedError:
        raise
    except Exception as error:
        log.debug("%s failed", source, exc_info=True)
        raise UnreadableError(
            f"it hit a fault in unsolved ({type(error).__name__}: {error})"
        ) from error


@cache
def code_version() -> str:
    """Return a hash of the code that decides what a file's problems are."""
    package = Path(__file__).parents[1]
    paths = sorted(p for name in ("reading", "agents") for p in (package / name).rglob("*.*"))
    sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".txt")]
    return hashlib.sha256(b"".join(sources)).hexdigest()
