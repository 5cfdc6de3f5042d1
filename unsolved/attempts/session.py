"""A job that asks models about many items, with mining's cache, budget and batches."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from typing import TypeVar

from unsolved.llm.asker import Query
from unsolved.llm.client import BATCH_DISCOUNT
from unsolved.llm.fences import fenced
from unsolved.llm.replies import Shape
from unsolved.llm.requests import CHARACTERS_PER_TOKEN, Message, Request, prompt
from unsolved.pipeline.faults import contained
from unsolved.pipeline.model.account import Account
from unsolved.pipeline.report import OnStep, Outcome, Step, steps
from unsolved.records import Failure, PendingError, Role, UnreadableError, UsageError
from unsolved.records.attempt import Completion
from unsolved.settings import Settings
from unsolved.store.db.connection import Connection, transaction

T = TypeVar("T")
U = TypeVar("U")

_AHEAD_EACH = 8  # items a thread, so that one long reply holds up no others
_SAVE_EVERY = 5  # seconds; what a kill loses meanwhile is in the cache of replies


class Session:
    def __init__(
        self, settings: Settings, outcome: Outcome, on_step: OnStep, has_model: bool = True
    ) -> None:
        self.settings, self.outcome, self._on_step = settings, outcome, on_step
        self.has_model = has_model
        self._account = Account(settings, outcome, outcome.is_estimate) if has_model else None
        if not has_model and settings.is_batched:
            raise UsageError("a batch needs --model")

    @property
    def judge(self) -> str:
        return self.settings.model_for(Role.JUDGE)

    @property
    def room(self) -> int:
        """Return how many characters a judge can be shown, with room left for its answer."""
        assert self._account
        tokens = self._account.client.contexts.of(self.judge)
        left = tokens - min(self.settings.output_tokens, tokens // 4) - 700
        return int(left * CHARACTERS_PER_TOKEN / 1.3)

    def carry_out(self, work: Callable[[], object]) -> None:
        account, settings = self._account, self.settings
        if account and self.outcome.is_estimate:
            work()
            self.outcome.usage.cost *= BATCH_DISCOUNT if settings.batch or settings.batch_out else 1
            return account.note_prices()
        with self.outcome.noting_a_stop(), account.going() if account else nullcontext():
            work()
        return None

    def ask(self, source: str, name: str, likely: Shape, sample: int = 0, **parts: str) -> Shape:
        """Ask the judge a prompt's question about some texts, each set apart under its name."""
        assert self._account
        message = "\n".join(fenced(tag, text, parts) for tag, text in parts.items())
        client = self._account.client
        return client.ask(
            source, Query(Role.JUDGE, prompt(name), [("user", message)], likely, sample=sample)
        )

    def write(
        self,
        source: str,
        model: str,
        turns: Iterable[Message],
        sample: int = 0,
        role: str = "solver",
    ) -> Completion:
        assert self._account
        limit, heat = self.settings.attempt_tokens, self.settings.temperature
        request = Request(role, model, "", tuple(turns), None, limit, (), sample, heat, limit)
        return self._account.client.write(source, request)

    def each(
        self, items: Iterable[T], total: int, step: Callable[[T], U], name: Callable[[T], str]
    ) -> Generator[tuple[T, U]]:
        """Yield in order the items whose step succeeds. The others are noted in the outcome."""
        report, threads = steps(self._on_step, total), ThreadPoolExecutor(self.settings.concurrency)
        window: deque[tuple[T, Future[U]]] = deque()

        def oldest() -> Iterator[tuple[T, U]]:
            item, future = window.popleft()
            try:
                with contained(name(item)):
                    result = future.result()
            except PendingError as error:
                report(name(item), str(error))
            except UnreadableError as error:
                self.outcome.failures.append(Failure(name(item), str(error)))
                report(name(item), f"failed: {error}")
            else:
                yield item, result
                report(name(item), "done")

        try:
            for item in items:
                window.append((item, threads.submit(step, item)))
                if len(window) > _AHEAD_EACH * self.settings.concurrency:
                    yield from oldest()
            while window:
                yield from oldest()
        finally:
            if window and self._account:
                self._account.client.server.closing.set()
                if any(future.running() for _, future in window):
                    self._on_step(Step(0, total, "stopping", "waiting for the replies in flight"))
            threads.shutdown(cancel_futures=True)  # replies in flight are paid for, so wait

    @contextmanager
    def saving(
        self, save: Callable[[Connection, list[T]], object]
    ) -> Iterator[Callable[[T], None]]:
        """Yield a function that takes results. They are stored now and then, and at any end."""
        waiting: list[T] = []
        due = time.monotonic() + _SAVE_EVERY

        def flush() -> None:
            nonlocal due
            if waiting and not self.outcome.is_estimate:
                with transaction(self.settings) as connection:
                    save(connection, waiting)
            waiting.clear()
            due = time.monotonic() + _SAVE_EVERY

        def take(result: T) -> None:
            waiting.append(result)
            if time.monotonic() > due:
                flush()

        try:
            yield take
        finally:
            flush()


def together(*asks: Callable[[], T]) -> list[T]:
    """Return some answers. Under a batch, all are asked for before any is waited for."""
    answers = []
    for ask in asks:
        with suppress(PendingError):
            answers.append(ask())
    if len(answers) < len(asks):
        raise PendingError("it waits for a batch")
    return answers


def clipped(text: str, characters: int) -> str:
    """Shorten a text in its middle, since an attempt's plan and its result are at its ends."""
    half = max(characters // 2, 1)
    return text if len(text) <= characters else f"{text[:half]}\n[...]\n{text[-half:]}"
