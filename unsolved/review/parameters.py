"""What several routes take from a request."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, TypeVar, cast

from fastapi import Depends, Query, Request

from unsolved.pipeline.desk import Desk
from unsolved.records import Reason, State, Status, UsageError
from unsolved.store.query.filters import Filter, Sort

Part = TypeVar("Part")
Several = Annotated[tuple[str, ...], Query()]


def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


def _filter(
    subject: Several = (),
    status: Several = (),
    state: Several = (),
    author: Several = (),
    license: Several = (),
    id: Several = (),
    paper: str = "",
    reason: str = "",
    search: str = "",
    sort: str = "",
    reviewed: str = "",
    found_on: str = "",
    since: str = "",
    until: str = "",
    added_since: str = "",
    min_confidence: str = "",
    min_problem_confidence: str = "",
) -> Filter:
    """All are text, since a form sends its empty fields too."""
    try:
        return Filter(
            subjects=_each(str, subject),
            statuses=_each(Status, status),
            states=_each(State, state),
            authors=_each(str, author),
            licenses=_each(str, license),
            ids=_each(str, id),
            paper=_one(str, paper),
            reason=_one(Reason, reason),
            search=_one(str, search),
            sort=cast("Sort | None", _one(str, sort)),
            reviewed=reviewed.lower() not in ("", "0", "false", "no", "off"),
            found_on=_one(date.fromisoformat, found_on),
            since=_one(date.fromisoformat, since),
            until=_one(date.fromisoformat, until),
            added_since=_one(date.fromisoformat, added_since),
            min_confidence=_one(float, min_confidence),
            min_problem_confidence=_one(float, min_problem_confidence),
        )
    except ValueError as error:
        raise UsageError(str(error)) from None


def _one(read: Callable[[str], Part], text: str) -> Part | None:
    return read(text.strip()) if text.strip() else None


def _each(read: Callable[[str], Part], texts: Sequence[str]) -> tuple[Part, ...]:
    return tuple(read(text.strip()) for text in texts if text.strip())


AtDesk = Annotated[Desk, Depends(_desk)]
Wanted = Annotated[Filter, Depends(_filter)]
