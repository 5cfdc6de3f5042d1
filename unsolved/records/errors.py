"""The faults that a user is told of, and what each means for the rest of a run."""

from __future__ import annotations

from dataclasses import dataclass

SOME_FAILED, WRONG_USAGE, STOPPED = 1, 2, 3  # exit statuses


class UnsolvedError(Exception):
    """A fault whose message names its cause and can be shown to the user as it is."""


class UnreadableError(UnsolvedError):
    """One input cannot be read; the others can go on."""


class OutageError(UnsolvedError):
    """A service is down or refuses us for now. That says nothing of the work that was asked for."""


class UsageError(UnsolvedError):
    """A setting or an argument is wrong, so nothing was done."""


class DamagedError(UsageError):
    """The store's file is cut short or corrupt, so running again will not help."""


class StoppedError(UnsolvedError):
    """The run cannot go on. What it had finished is stored."""


class ModelDownError(StoppedError):
    """The model's server keeps failing, which one request may be the cause of."""


class StaleError(UnsolvedError):
    """A decision was made on something that has changed since."""


class PendingError(UnsolvedError):
    """One input waits for the replies of a batch; the others can go on."""


@dataclass(frozen=True)
class Failure:
    source: str
    cause: str


class NoMatchWarning(UserWarning):
    """A value of a filter matches no problem in the store, and so may be misspelt."""
