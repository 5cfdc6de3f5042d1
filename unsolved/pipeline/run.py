"""One run over many inputs: each goes through the graph, and is stored whole or not at all."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from unsolved.agents.builtin.engine import BuiltinEngine
from unsolved.pipeline import graph
from unsolved.pipeline.code_version import code_version
from unsolved.pipeline.dedup.dedup import Dedup
from unsolved.pipeline.dedup.embedder import Embedder, Vector, texts_of
from unsolved.pipeline.faults import contained
from unsolved.pipeline.report import Digest, Summary
from unsolved.pipeline.workers import Workers
from unsolved.records import (
    Calibration,
    Failure,
    Input,
    Mined,
    PendingError,
    Reason,
    UnreadableError,
    UsageError,
)
from unsolved.settings import Settings
from unsolved.store.db.connection import transaction
from unsolved.store.problems import calibrations
from unsolved.store.query import queries
from unsolved.store.works import documents, forgotten, kept, readings
from unsolved.text.words import counted

if TYPE_CHECKING:
    from unsolved.pipeline.model.driver import Driver
    from unsolved.sources.net.http import Web

_log = logging.getLogger(__name__)

DEDUP_REDONE = "the dedup settings changed, so the whole store was compared again"
NO_MODEL = {"model": None, "batch": False, "batch_in": None, "batch_out": None}
FORGOTTEN = "forgotten, so left out (see `unsolved forget --undo`)"


@dataclass(frozen=True)
class Job:
    given: Input
    contents: dict[str, bytes]  # by hash
    key: str
    known: str | None  # the work that it has been mined as


@dataclass(frozen=True)
class Done:
    mined: Mined
    vectors: dict[str, Vector]


class Run:
    def __init__(self, settings: Settings, summary: Summary, only_doubtful: bool = False) -> None:
        self.settings = settings
        self.summary = summary
        self.work_ids: set[str] = set()  # of the inputs
        self.problem_ids: set[str] = set()
        self._forgotten: set[str] = set()  # works that inputs turned out to be
        self._only_doubtful = only_doubtful
        self._driver: Driver | None = None
        if settings.model:
            from unsolved.pipeline.model import driver

            self._driver = driver.Driver(settings, summary)
        elif settings.is_batched:
            raise UsageError("a batch needs --model")
        self.workers = Workers(settings, self._stop_asking)
        self.embedder = Embedder(settings, self.workers.each)
        self.dedup = Dedup(settings)
        self._calibration: Calibration | None = None  # the store's own, if it has been tuned

    @cached_property
    def web(self) -> Web:
        from unsolved.sources.net.http import Web

        return Web(self.settings)

    @contextmanager
    def going(self) -> Iterator[None]:
        """Surround the run's work. It goes inside the summary's `noting_a_stop`."""
        summary, driver = self.summary, self._driver
        try:
            with closing(self.workers):
                if self.dedup.follow_settings(self.embedder.embed):
                    summary.notices.append(DEDUP_REDONE)
                with transaction(self.settings) as connection:
                    self._calibration = calibrations.current(connection)
                with driver.going() if driver else nullcontext():
                    yield
                    if driver:
                        driver.judge_pairs(self._only_doubtful)
                summary.notices += filter(None, [self.dedup.index.save()])
        finally:
            if "web" in vars(self):
                self.web.close()
            if self.settings.is_batched and self.work_ids and not isinstance(summary, Digest):
                # Earlier rounds stored most of them. A crawl's rounds each have a digest.
                with transaction(self.settings) as connection:
                    self.problem_ids |= queries.problems_of(connection, self.work_ids)
            if self.problem_ids:
                summary.count(self.settings, self.problem_ids)

    def _stop_asking(self) -> None:
        if self._driver:
            self._driver.client.server.closing.set()

    def _driver_for(self, is_part: bool) -> Driver | None:
        """With `only_doubtful`, whole papers go to the built-in engine and doubts to the model."""
        return self._driver if is_part or not self._only_doubtful else None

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
            readings.record_failure(connection, failure)
        self.summary.failures.append(failure)
        return f"failed: {failure.cause}"

    def keys(
        self, history: readings.History, file_hashes: Sequence[str], is_part: bool = False
    ) -> list[str]:
        """Return this run's key for some files, and then those of readings that are as good."""
        driver = self._driver_for(is_part)
        if driver:
            return [reading_key(file_hashes, driver.fingerprint)]
        own = reading_key(file_hashes, repr(self._calibration))
        return [own, *history.keys_by_models(file_hashes)]  # a model's work is not undone

    def unchanged(self, work_id: str) -> str:
        if work_id in self._forgotten:
            return self.left_out(work_id)
        self.summary.unchanged += 1
        self.work_ids.add(work_id)
        return "already mined"

    def left_out(self, work_id: str) -> str:
        self.summary.notices.append(f"{work_id} is {FORGOTTEN}")
        return FORGOTTEN

    def take(self, given: Input) -> str:
        """Take one input through the three steps below; `mine/stream.py` overlaps them for many."""
        (job,) = self.plan([given])
        return self.unchanged(job.known) if job.known else self.store([self.work_on(job)])[0]

    def plan(self, inputs: Sequence[Input]) -> list[Job]:
        contents = [
            {hashlib.sha256(d).hexdigest(): d for d in (given.data, given.tex) if d is not None}
            for given in inputs
        ]
        with transaction(self.settings) as connection:
            hashes = [file_hash for files in contents for file_hash in files]
            history = readings.History(connection, hashes, [given.work_id for given in inputs])
            barred = forgotten.by_file(connection, hashes)
        self._forgotten.update(barred.values())
        jobs = []
        for given, files in zip(inputs, contents, strict=True):
            keys = self.keys(history, list(files), bool(given.only))
            known = history.mined_as(keys, given.source, given.work_id, given.metadata.version)
            known = barred.get(next(iter(files))) or (None if given.only else known)
            jobs.append(Job(given, files, keys[0], known))
        self._keep_again([job for job in jobs if job.known and job.known not in self._forgotten])
        return jobs

    def _keep_again(self, mined: Sequence[Job]) -> None:
        """Put back the kept files that have been lost, of inputs that need no new reading."""
        folder = self.settings.files
        lacking = [job for job in mined if not all(kept.is_sound(folder / h) for h in job.contents)]
        if not lacking:
            return
        with transaction(self.settings) as connection:
            needed = kept.needed(connection, [str(job.known) for job in lacking])
        for job in lacking:
            files = [(name, data) for name, data in job.contents.items() if name in needed]
            if sum(kept.keep_file(folder, *file) for file in files):
                self.summary.notices.append(f"{job.given.source}: its kept file is restored")

    def work_on(self, job: Job) -> Done:
        """Do all that needs no store. Several threads may be here at once."""
        given, limits = job.given, self.settings.limits
        driver = self._driver_for(bool(given.only))
        engine = driver.engine_for(given) if driver else BuiltinEngine()
        is_traced, calibration = self.settings.tracing, self._calibration
        task = partial(graph.mine_paper, given, engine, limits, is_traced, calibration)
        with driver.working_on(given.source) if driver else nullcontext():
            answer = partial(driver.answer, given.source) if driver else None
            mined = self.workers.call(task, limits, answer)
        _log.info(
            "%s: %s by %s", given.source, counted(len(mined.problems), "problem"), engine.name
        )
        vectors = {} if self.embedder.device else self.embedder.embed(texts_of(mined.problems))
        for file_hash, data in job.contents.items() if mined.problems else ():
            kept.keep_file(self.settings.files, file_hash, data)
        return Done(replace(mined, key=job.key, file_hashes=tuple(job.contents)), vectors)

    def store(self, batch: Sequence[Done]) -> list[str]:
        """Store documents in one transaction, and say how each went."""
        from unsolved.pipeline import followups, versions

        vectors = {text: vector for done in batch for text, vector in done.vectors.items()}
        texts = texts_of(problem for done in batch for problem in done.mined.problems)
        vectors |= self.embedder.embed(text for text in texts if text not in vectors)
        if vectors:
            self.dedup.index.load()
        with transaction(self.settings) as connection:
            saved = documents.save_all(connection, [done.mined for done in batch])
            changed = {key for part in saved for key in part.changed}
            gone = {key for part in saved for key in part.gone}
            self.dedup.update(connection, changed, gone, vectors)
            work_ids = {part.work_id for part in saved if part.work_id}
            changes = followups.link(connection, work_ids)
            unsought = versions.unsought(connection, work_ids)
            barred = [d.mined for d, part in zip(batch, saved, strict=True) if part.is_forgotten]
            hashes = [name for mined in barred for name in mined.file_hashes]
            strays = kept.unread(connection, hashes) if barred else set()
        kept.discard(self.settings.files / name for name in strays)
        self.summary.status_changes += changes
        self.summary.notices += versions.follow(
            unsought, self.settings, self.workers, self.embedder, self.dedup
        )
        return [self._noted(done.mined, part) for done, part in zip(batch, saved, strict=True)]

    def _noted(self, mined: Mined, saved: documents.Saved) -> str:
        if saved.known:
            self._forgotten.update([saved.known] * saved.is_forgotten)
            return self.unchanged(saved.known)
        self.problem_ids.update(saved.ids)
        self.work_ids.update(filter(None, [saved.work_id]))
        failed = {
            d.detail for p in mined.problems for d in p.doubts if d.reason is Reason.MODEL_FAILED
        }
        again = (f"{cause}; `--only needs_review` tries again" for cause in sorted(failed))
        notices = filter(None, (*again, *mined.notices, saved.notice))
        self.summary.notices += [f"{mined.source}: {notice}" for notice in notices]
        self.summary.superseded += len(saved.gone)
        return counted(len(saved.ids), "problem")


def reading_key(file_hashes: Sequence[str], setting: str) -> str:
    """Name what today's code, with a model's fingerprint or a store's gate, makes of some files."""
    code = code_version(graph.__name__, BuiltinEngine.__module__)
    return hashlib.sha256(" ".join([code, setting, *file_hashes]).encode()).hexdigest()


def without_model(workers: Workers, given: Input, settings: Settings) -> Mined:
    task = partial(graph.mine_paper, given, BuiltinEngine(), settings.limits, settings.tracing)
    return workers.call(task, settings.limits)
