"""What a run tells its caller, as it goes and at its end."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from unsolved.records import (
    Failure,
    OutageError,
    State,
    StoppedError,
    Usage,
)
from unsolved.records.errors import SOME_FAILED, STOPPED
from unsolved.settings import Settings
from unsolved.store.db.connection import transaction
from unsolved.store.query.queries import count_states


@dataclass(frozen=True)
class Step:
    done: int
    total: int
    source: str
    outcome: str  # "3 problems", "already mined", or why it failed


OnStep = Callable[[Step], None]
Report = Callable[[str, str], None]  # takes a source and its outcome


def steps(on_step: OnStep, total: int) -> Report:
    done = itertools.count(1)
    return lambda source, outcome: on_step(Step(next(done), total, source, outcome))


@dataclass
class Outcome:
    """What any job reports."""

    failures: list[Failure] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    is_estimate: bool = False
    outages: list[str] = field(default_factory=list)
    stopped: str | None = None  # why it ended early, or left work undone

    def alarm(self, sign: str) -> None:
        """Only a crawl needs one: any other job exits with an error for each failure."""

    def exit_status(self) -> int:
        if self.stopped or self.usage.pending:
            return STOPPED
        return SOME_FAILED if self.failures else 0

    def note_outage(self, error: OutageError) -> None:
        if str(error) not in self.outages:
            self.outages.append(str(error))

    @contextmanager
    def noting_a_stop(self) -> Iterator[None]:
        try:
            yield
        except StoppedError as error:
            self.stopped = str(error)
        except KeyboardInterrupt:
            self.stopped = "it was interrupted"
        self.stopped = self.stopped or "; ".join(self.outages) or None


@dataclass
class Summary(Outcome):
    documents: int = 0  # all that were given, of which some are `unchanged` or `failures`
    unchanged: int = 0
    found: int = 0
    accepted: int = 0
    needs_review: int = 0
    duplicates: int = 0
    rejected: int = 0  # by a model or a person
    superseded: int = 0
    status_changes: int = 0  # that later papers propose
    withdrawn: int = 0  # works, as are the next two
    paywalled: int = 0
    without_text: int = 0
    waiting_for_batch: int = 0  # documents

    def count(self, settings: Settings, ids: Collection[str]) -> None:
        """Count the states that the run's problems have now, after all of its dedup."""
        with transaction(settings) as connection:
            counts = count_states(connection, ids)
        self.found = sum(counts.values())
        self.accepted = counts.get(State.ACCEPTED, 0)
        self.needs_review = counts.get(State.NEEDS_REVIEW, 0)
        self.duplicates = counts.get(State.DUPLICATE, 0)
        self.rejected = counts.get(State.REJECTED, 0)


@dataclass
class Renewal(Summary):
    """The summary of `mine --again`. It counts works."""

    stale: int = 0  # last read by other code
    up_to_date: int = 0
    by_models: int = 0  # and so left alone
    out_of_reach: list[str] = field(default_factory=list)  # of the stale ones


@dataclass
class Digest(Summary):
    """A crawl's summary."""

    number: int | None = None  # None for a dry run
    listed: int = 0
    queued: int = 0  # of those listed, the new or changed
    waiting: int = 0  # for the next run
    rechecked: int = 0
    given_up: list[str] = field(default_factory=list)
    alarms: list[str] = field(default_factory=list)  # signs that something needs a person
    planned: list[str] = field(default_factory=list)  # what a dry run would take
    is_stalled: bool = False  # one of the alarms says why

    def alarm(self, sign: str) -> None:
        self.alarms.append(sign)

    def exit_status(self) -> int:
        """A crawl expects a few bad papers, and always has a batch under way."""
        if self.stopped and not self.is_stalled:
            return STOPPED
        return SOME_FAILED if self.alarms else 0
