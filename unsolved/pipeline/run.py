"""One run over many inputs: each goes through the graph, and is stored whole or not at all."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from unsolved.pipeline.dedup import Dedup
from unsolved.pipeline.report import Summary, counted
from unsolved.records import (
    Failure,
    Input,
    PendingError,
    Reason,
    StoppedError,
    UnreadableError,
    UnsolvedError,
    UsageError,
)
from unsolved.settings import Settings
from unsolved.store import works
from unsolved.store.connection import Connection, transaction

if TYPE_CHECKING:
    from unsolved.pipeline.modelling import Modelling
    from unsolved.sources.http import Web

log = logging.getLogger(__name__)

DEDUP_REDONE = "the dedup settings changed, so the whole store was compared again"


class Run:
    def __init__(self, settings: Settings, summary: Summary) -> None:
        self.settings = settings
        self.summary = summary
        self.work_ids: set[str] = set()  # of the inputs
        self.uses_model = bool(settings.model)
        self.judges_every_doubt = False
        self._ids: set[str] = set()
        self._modelling: Modelling | None = None
        if settings.model:
            from unsolved.pipeline import modelling

            self._modelling = modelling.Modelling(settings, summary)
        elif settings.batch or settings.batch_in or settings.batch_out:
            raise UsageError("a batch needs --model")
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
            with self._modelling.going(self) if self._modelling else nullcontext():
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
        except PendingError as error:
            self.summary.waiting_for_batch += 1
            outcome = str(error)
        except UnreadableError as error:
            outcome = self.fail(Failure(source, str(error)))
        self.summary.documents += 1
        return outcome

    def fail(self, failure: Failure) -> str:
        with transaction(self.settings) as connection:
            works.record_failure(connection, failure)
        self.summary.failures.append(failure)
        return f"failed: {failure.cause}"

    def keys(self, connection: Connection, file_hashes: Sequence[str]) -> list[str]:
        """Return this run's key for some files, and then those of readings that are as good."""
        engine = [self._modelling.fingerprint] if self._modelling and self.uses_model else []
        key = hashlib.sha256(" ".join([code_version(), *engine, *file_hashes]).encode()).hexdigest()
        if engine:
            return [key]
        return [key, *works.keys_by_models(connection, file_hashes)]  # a model's work is not undone

    def unchanged(self, work_id: str) -> str:
        self.summary.unchanged += 1
        self.work_ids.add(work_id)
        return "already mined"

    def mine(self, given: Input) -> str:
        contents = {
            hashlib.sha256(d).hexdigest(): d for d in (given.data, given.tex) if d is not None
        }
        with transaction(self.settings) as connection:
            keys, version = self.keys(connection, list(contents)), given.metadata.version
            known = works.mined_as(connection, keys, given.source, given.work_id, version)
        if known and not given.only:
            return self.unchanged(known)
        from unsolved.pipeline import followups, graph

        engine = self._modelling.engine(given) if self._modelling and self.uses_model else None
        mined = graph.mine(given, keys[0], tuple(contents), engine)
        vectors = self._dedup.embed(mined.problems)
        for file_hash, data in contents.items() if mined.problems else ():
            works.keep_file(self.settings.files, file_hash, data)
        with transaction(self.settings) as connection:
            saved = works.save_mined(connection, mined)
            self._dedup.update(connection, saved.changed, saved.gone, vectors)
            changes = followups.link(connection, saved.work_id) if saved.work_id else 0
        self._ids.update(saved.ids)
        self.work_ids.update(filter(None, [saved.work_id]))
        failed = [
            d.detail for p in mined.problems for d in p.doubts if d.reason is Reason.MODEL_FAILED
        ]
        self.summary.notices += [
            f"{given.source}: {cause}; `--only needs_review` tries again" for cause in set(failed)
        ]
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
