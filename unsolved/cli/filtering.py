"""Give a command every option of a `Filter`."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Annotated, Any, get_type_hints

import typer

from unsolved.cli.options import Day, Licenses, Reviewed, Statuses, Subjects
from unsolved.cli.output import say
from unsolved.records import Reason, State
from unsolved.records.errors import NoMatchWarning
from unsolved.settings import load_settings
from unsolved.store.db.connection import transaction
from unsolved.store.query import misses
from unsolved.store.query.filters import ANY, Filter, Sort

Command = Callable[..., None]


def _option(kind: Any, flag: str, metavar: str | None, text: str, **more: Any) -> Any:
    return Annotated[kind | None, typer.Option(flag, metavar=metavar, help=text, **more)]


# By the names of the filter's parts.
_OPTIONS = {
    "subjects": Subjects,
    "statuses": Statuses,
    "states": _option(list[State], "--state", None, "Repeatable."),
    "search": _option(str, "--search", "WORDS", 'Words and "phrases" that it must have.'),
    "ids": _option(list[str], "--id", "ID", "A problem's id, or its start; repeatable."),
    "paper": _option(str, "--paper", "PAPER", "Any of its ids, its file, or part of its title."),
    "authors": _option(list[str], "--author", "NAME", "Of the paper; repeatable."),
    "since": Day,
    "until": Day,
    "added_since": _option(
        datetime, "--added-since", "YYYY-MM-DD", "By the day first stored.", formats=["%Y-%m-%d"]
    ),
    "min_confidence": _option(
        float, "--min-confidence", "X", "The least chance of being usable, 0 to 1."
    ),
    "min_problem_confidence": _option(
        float, "--min-problem-confidence", "X", "The least chance of being a real problem."
    ),
    "licenses": Licenses,
    "reviewed": Reviewed,
    "reason": _option(Reason, "--reason", "REASON", "A reason for review, such as garbled_math."),
    "sort": _option(Sort, "--sort", None, "The most or the latest first."),
}


def filtered(*without: str) -> Callable[[Command], Command]:
    """Put the options in place of a command's parameter `where`, and hand it their `Filter`.

    `without` names the parts whose flags the command has its own use for. A value that matches
    nothing in the store of the command's `db` gets a warning.
    """
    options = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if name == "reviewed" else None,
            annotation=annotation,
        )
        for name, annotation in _OPTIONS.items()
        if name not in without
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            where = _filter({option.name: given.pop(option.name) for option in options})
            if where != ANY:
                with transaction(load_settings(db=given.get("db"))) as connection:
                    for miss in misses.warnings_for(connection, where):
                        say(f"Warning: {miss}", error=True)
            with warnings.catch_warnings(action="ignore", category=NoMatchWarning):
                command(where=where, **given)

        hints = get_type_hints(command, include_extras=True)
        parameters = []
        for name, own in inspect.signature(command).parameters.items():
            keyword = own.replace(kind=own.KEYWORD_ONLY, annotation=hints[name])
            parameters += options if name == "where" else [keyword]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _filter(given: dict[str, Any]) -> Filter:
    plain: dict[str, Any] = {
        name: part.date() if isinstance(part, datetime) else part
        for name, part in given.items()
        if part not in (None, [])
    }
    return Filter(**plain)
