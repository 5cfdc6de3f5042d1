"""What an agent has of a model. The client behind it may be in another process."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from unsolved.agents.llm.replies import Shape
from unsolved.agents.llm.requests import Message
from unsolved.records import PendingError
from unsolved.settings import Settings

T = TypeVar("T")
U = TypeVar("U")
Way = Literal["live", "later", "estimate"]


@dataclass(frozen=True)
class Asker:
    settings: Settings
    way: Way
    relay: Callable[..., Any]
    closing: threading.Event = field(default_factory=threading.Event)

    def ask(
        self,
        role: str,
        instructions: str,
        messages: Sequence[Message],
        likely: Shape,
        images: Sequence[bytes] = (),
    ) -> Shape:
        """Return an answer shaped like `likely`, which itself stands in for it in an estimate.

        A bad answer is asked for once more; then BadReplyError is raised.
        """
        answer: Shape = self.relay(role, instructions, messages, likely, images)
        return answer

    def each(self, step: Callable[[T], U], items: Sequence[T]) -> list[U]:
        """Run a step on all items side by side. All are asked before any waits for a batch."""
        pool = ThreadPoolExecutor(self.settings.concurrency)
        try:
            futures = [pool.submit(step, item) for item in items]
            for future in futures:
                if (error := future.exception()) and not isinstance(error, PendingError):
                    raise error
            return [future.result() for future in futures]
        except KeyboardInterrupt:
            self.closing.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)  # replies in flight are paid for, so wait for them
