"""The driver's side: it lends workers to calls, and replaces those that hang or crash."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from queue import Empty, LifoQueue
from typing import TYPE_CHECKING, Any, TypeVar

from unsolved.pipeline.code_version import installed_version
from unsolved.pipeline.workers import local, tasks
from unsolved.pipeline.workers.messages import Call, Line, LostError, Question, Reply
from unsolved.records import Limits, StoppedError, UnreadableError

if TYPE_CHECKING:  # a worker imports this package, and needs no settings
    from unsolved.settings import Settings

T = TypeVar("T")
Answer = Callable[[Any], Any]

_log = logging.getLogger(__name__)

_TICK = 0.2  # seconds between looks at the clock
_LONGEST_START = 600  # seconds
_CALLS_EACH = 2000  # after which a worker is replaced, so that no library's leak adds up


class Workers:
    """Any thread may call. Workers start as they are needed."""

    def __init__(self, settings: Settings, on_interrupt: Callable[[], None] = lambda: None) -> None:
        self._settings, self._on_interrupt = settings, on_interrupt
        self._start: Callable[[], Line] = local.start
        self._leave: Callable[[], None] = lambda: None
        self._idle: LifoQueue[Line | StoppedError] = LifoQueue()
        self._calls: Counter[Line] = Counter()  # of each worker that is up
        self._starters: list[threading.Thread] = []
        self._places = 0  # taken by workers that are up or starting
        self._waiting = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()

    @cached_property
    def size(self) -> int:
        if self._settings.executor == "local":
            return self._settings.workers or local.count()
        from unsolved.pipeline.workers import cluster

        cores, self._leave = cluster.join(self._settings.ray_address)
        self._start = cluster.Actor
        return self._settings.workers or cores

    def call(
        self, function: Callable[[], T], limits: Limits | None = None, answer: Answer | None = None
    ) -> T:
        """Return what a function does in a worker. `answer` replies to its `ask_driver`."""
        for is_last_try in (False, True):
            line = self._lease()
            try:
                reply = self._converse(line, Call(function, limits), answer)
            except BaseException as error:
                self._drop(line)
                if not isinstance(error, LostError):
                    raise
                _log.info("a worker was lost (%s)", error)
                if is_last_try:  # so it was not chance, or someone's kill
                    raise UnreadableError(f"it crashed its worker twice ({error})") from error
            else:
                self._give_back(line)
                break
        if reply.trace:
            _log.debug("a worker's call failed:\n%s", reply.trace)
        result: T = reply.result()
        return result

    def each(self, functions: Sequence[Callable[[], T]]) -> list[T]:
        if len(functions) < 2:
            return [self.call(function) for function in functions]
        threads = ThreadPoolExecutor(self.size)
        try:
            return list(threads.map(self.call, functions))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def interrupt(self) -> None:
        """Make every call, under way or to come, raise StoppedError."""
        self._closed.set()
        self._on_interrupt()

    def close(self) -> None:
        self._closed.set()
        for starter in self._starters:
            starter.join()
        idle = [self._idle.get() for _ in range(self._idle.qsize())]
        for line in reversed(idle):
            if not isinstance(line, StoppedError):
                line.release()
        self._leave()

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.interrupt()  # before the threads that answer are waited for
            raise

    def _lease(self) -> Line:
        since = time.monotonic()
        with self._lock:
            self._waiting += 1
        try:
            while not self._closed.is_set():
                self._start_if_wanted()
                with suppress(Empty):
                    line = self._idle.get(timeout=_TICK)
                    if isinstance(line, StoppedError):
                        self._idle.put(line)  # for the others who wait
                        raise line
                    return line
                since = time.monotonic() if self._calls else since
                if time.monotonic() - since > _LONGEST_START:
                    raise StoppedError(f"no worker has started in {_LONGEST_START} s")
        finally:
            with self._lock:
                self._waiting -= 1
        raise StoppedError("it was interrupted")

    def _start_if_wanted(self) -> None:
        with self._lock:
            coming = self._places - len(self._calls) + self._idle.qsize()
            if self._places < self.size and coming < self._waiting:
                self._places += 1
                # Apart, so that a call takes whichever is ready first: a cluster may have shrunk.
                starter = threading.Thread(target=self._bring_up, daemon=True)
                self._starters = [*filter(threading.Thread.is_alive, self._starters), starter]
                starter.start()

    def _bring_up(self) -> None:
        line = None
        try:
            for is_last_try in (False, True):
                line = self._start()
                try:
                    version = self._converse(line, Call(tasks.prepare), None).result()
                    break
                except LostError:
                    if is_last_try:
                        raise
            assert line
            if version != installed_version():
                raise StoppedError("it has another version of unsolved")
        except Exception as error:
            if line:
                line.kill()
            self._idle.put(StoppedError(f"a worker cannot be started: {error}"))
        else:
            with self._lock:
                self._calls[line] = 0
                self._idle.put(line)

    def _give_back(self, line: Line) -> None:
        self._calls[line] += 1
        if self._calls[line] < _CALLS_EACH and not self._closed.is_set():
            self._idle.put(line)
        else:
            self._drop(line)

    def _drop(self, line: Line) -> None:
        line.kill()
        with self._lock:
            del self._calls[line]
            self._places -= 1

    def _converse(self, line: Line, call: Call, answer: Answer | None) -> Reply:
        left = call.limits.document_timeout if call.limits else float("inf")
        answering: list[Future[None]] = []
        with ThreadPoolExecutor(self._settings.concurrency) as threads, self._interruptible():
            line.send(call)
            while not self._closed.is_set():
                answering = [future for future in answering if not future.done()]
                started = time.monotonic()
                message = line.receive(_TICK)
                if isinstance(message, Reply):
                    return message
                if not answering:  # time spent waiting for a model does not count
                    left -= time.monotonic() - started
                if message and answer:
                    answering.append(threads.submit(_reply, line, message, answer))
                if call.limits and left < 0:
                    raise UnreadableError(
                        f"it took over {call.limits.document_timeout:g} s (see document_timeout)"
                    )
        raise StoppedError("it was interrupted")


def _reply(line: Line, question: Question, answer: Answer) -> None:
    try:
        line.send(Reply(question.number, answer(question.asked)))
    except Exception as error:
        line.send(Reply(question.number, error=error))
