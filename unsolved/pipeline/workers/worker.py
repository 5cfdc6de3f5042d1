"""A worker's side: it runs one call at a time, and passes the call's questions to the driver."""

from __future__ import annotations

import gc
import itertools
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from unsolved.pipeline.faults import contained
from unsolved.pipeline.workers.messages import Call, Question, Reply
from unsolved.records import Limits, UnsolvedError

_GRACE = 10  # seconds, in which the driver stops a call that is overdue


class Worker:
    current: Worker

    def __init__(self, send: Callable[[Question | Reply], None]) -> None:
        Worker.current = self
        self._send = send
        self._calls: SimpleQueue[Call] = SimpleQueue()
        self._awaited: dict[int | None, Future[Reply]] = {}
        self._numbers = itertools.count()

    def deliver(self, message: Call | Reply) -> None:
        if isinstance(message, Call):
            self._calls.put(message)
        else:
            self._awaited.pop(message.number).set_result(message)

    def work(self) -> None:
        while True:
            self._serve(self._calls.get())

    def _serve(self, call: Call) -> None:
        self._send(_run(call))
        if call.limits:  # a file's bytes are few objects, so its cycles would wait long
            gc.collect(1)  # the oldest generation is mostly caches, and slow to go through

    def ask(self, asked: object) -> Any:
        number = next(self._numbers)
        reply = self._awaited[number] = Future()
        self._send(Question(number, asked))
        return reply.result().result()


def ask_driver(asked: object) -> Any:
    return Worker.current.ask(asked)


def settle_heap() -> None:
    """Spare the collector the libraries, and its passes over a paper's many small objects."""
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()  # it was off for the imports


def _run(call: Call) -> Reply:
    try:
        with contained("a worker's call"), _bounded(call.limits):
            return Reply(None, call.function())
    except UnsolvedError as error:
        return Reply(None, error=error, trace=traceback.format_exc())


@contextmanager
def _bounded(limits: Limits | None) -> Iterator[None]:
    """Have the system bound a call's memory, and its time in case the driver is killed."""
    if not limits or sys.platform != "linux":
        yield
        return
    import resource

    used = resource.getrusage(resource.RUSAGE_SELF)
    held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    wanted = {
        resource.RLIMIT_DATA: held + limits.document_memory * 1e6,
        resource.RLIMIT_CPU: used.ru_utime + used.ru_stime + limits.document_timeout + _GRACE,
        resource.RLIMIT_CORE: 0,
    }
    before = {name: resource.getrlimit(name) for name in wanted}
    for name, (soft, hard) in before.items():
        if soft == resource.RLIM_INFINITY or wanted[name] < soft:
            resource.setrlimit(name, (int(wanted[name]), hard))
    try:
        yield
    finally:
        for name, bounds in before.items():
            resource.setrlimit(name, bounds)
