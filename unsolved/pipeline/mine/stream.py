"""Mine many inputs side by side, with only a few in memory, and store them in their order."""

from __future__ import annotations

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial

from unsolved.pipeline.faults import contained
from unsolved.pipeline.report import Report
from unsolved.pipeline.run import Done, Job, Run
from unsolved.records import Input, StoppedError, UnreadableError

Named = tuple[str, Callable[[], Input]]  # a source, and how to load it

_AHEAD_EACH = 6  # documents a worker, so that one long paper holds up no others
_LOOKED_UP = 16, 32e6  # documents, or bytes, that are looked up in the store at once
_WORTH_FREEING = 1e6  # bytes
_LARGEST_BATCH = 500  # documents
# A transaction costs much the same for one document as for many, and more as the store grows.
_WAIT_FOR_MORE = 8  # times as long as the last one took


@dataclass
class _Ticket:
    source: str
    size: int = 0  # bytes
    result: Future[Done | str] = field(default_factory=Future)  # a text is a work that has it


def stream(run: Run, inputs: Iterable[Named], report: Report) -> None:
    threads, writer = ThreadPoolExecutor(run.workers.size), _Writer(run, report)
    try:
        for source, job in _planned(run, inputs):
            ticket = _Ticket(source)
            if isinstance(job, UnreadableError):
                ticket.result.set_exception(job)
            elif job.known:
                ticket.result.set_result(job.known)
            else:
                ticket = _Ticket(source, _size(job.given), threads.submit(run.work_on, job))
            writer.add(ticket)
        writer.wait_for_all()
    except BaseException:
        run.workers.interrupt()
        raise
    finally:
        try:
            writer.store()
        finally:
            threads.shutdown(cancel_futures=True)


def _planned(run: Run, inputs: Iterable[Named]) -> Iterator[tuple[str, Job | UnreadableError]]:
    for group in _loaded(inputs):
        jobs = iter(run.plan([given for _, given in group if isinstance(given, Input)]))
        for source, given in group:
            yield source, given if isinstance(given, UnreadableError) else next(jobs)


def _loaded(inputs: Iterable[Named]) -> Iterator[list[tuple[str, Input | UnreadableError]]]:
    group: list[tuple[str, Input | UnreadableError]] = []
    for source, load in inputs:
        try:
            with contained(source):
                group.append((source, load()))
        except UnreadableError as error:
            group.append((source, error))
        size = sum(_size(given) for _, given in group if isinstance(given, Input))
        if len(group) >= _LOOKED_UP[0] or size > _LOOKED_UP[1]:
            yield group
            group = []
    if group:
        yield group


def _size(given: Input) -> int:
    return len(given.data) + len(given.tex or b"")


class _Writer:
    def __init__(self, run: Run, report: Report) -> None:
        self._run, self._report = run, report
        self._window: deque[_Ticket] = deque()  # under way
        self._batch: list[_Ticket] = []  # done, and not yet stored
        self._due = 0.0

    def add(self, ticket: _Ticket) -> None:
        """Wait for earlier documents only once enough later ones have been started."""
        window, workers = self._window, self._run.workers.size
        window.append(ticket)
        while len(window) > _AHEAD_EACH * workers or (
            len(window) > workers and sum(t.size for t in window) > _LOOKED_UP[1] * workers
        ):
            self._wait_for_oldest()

    def wait_for_all(self) -> None:
        while self._window:
            self._wait_for_oldest()

    def _wait_for_oldest(self) -> None:
        ticket = self._window.popleft()
        while not wait([ticket.result], timeout=0.2).done:
            self._store_if_due()
        if isinstance(error := ticket.result.exception(), StoppedError):
            raise error
        self._batch.append(ticket)
        self._store_if_due()

    def _store_if_due(self) -> None:
        if time.monotonic() > self._due or len(self._batch) >= _LARGEST_BATCH:
            self.store()

    def store(self) -> None:
        batch, self._batch, started = self._batch, [], time.monotonic()
        results = (t.result.result() for t in batch if not t.result.exception())
        mined = [result for result in results if isinstance(result, Done)]
        try:
            with contained("a batch"):
                outcomes = deque(self._run.store(mined) if mined else ())
        except UnreadableError:
            outcomes = deque()  # one of them is at fault, so each is tried alone
        if mined:
            self._due = time.monotonic() + _WAIT_FOR_MORE * (time.monotonic() - started)
        for ticket in batch:
            step = partial(self._outcome, ticket, outcomes)
            self._report(ticket.source, self._run.attempt(ticket.source, step))
        if sum(ticket.size for ticket in batch if ticket.result.exception()) > _WORTH_FREEING:
            gc.collect()  # earlier failures' tracebacks hold their files in cycles

    def _outcome(self, ticket: _Ticket, stored: deque[str]) -> str:
        result = ticket.result.result()
        if isinstance(result, str):
            return self._run.unchanged(result)
        return stored.popleft() if stored else self._run.store([result])[0]
