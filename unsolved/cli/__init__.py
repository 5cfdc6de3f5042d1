"""The `unsolved` command: thin wrappers over the Python API."""

from __future__ import annotations

import atexit
import gc
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from unsolved.cli.output import STOPPED, WRONG_USAGE, say
from unsolved.records import StoppedError, UnsolvedError

_COMMANDS = {
    "mine": "adding.mine",
    "crawl": "adding.crawl",
    "import": "adding.import_file",
    "review": "publishing.review",
    "export": "publishing.export",
    "search": "reading.search",
    "show": "reading.show",
    "stats": "reading.stats",
    "backup": "reading.backup",
    "attempt": "training.attempt",
    "audit": "training.audit",
    "train": "training.train",
    "rate": "training.rate",
    "eval": "evaluating.evaluate",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"unsolved {version('unsolved')}")
        raise typer.Exit


def _unsolved(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Mine open problems from the mathematics literature."""


def _app(arguments: list[str]) -> typer.Typer:
    """Load only the command that is named, if one is: most of a quick one's time is its start."""
    app = typer.Typer(
        callback=_unsolved,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in _COMMANDS.keys() & arguments[:1] or _COMMANDS:
        module, function = _COMMANDS[name].split(".")
        app.command(name)(getattr(import_module(f"unsolved.cli.{module}"), function))
    return app


def main() -> None:
    # The libraries leave no garbage, and looking for some takes a fifth of a quick command's time.
    gc.disable()
    app = _app(sys.argv[1:])
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    # A service manager's request to stop is then handled as Ctrl-C is.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except UnsolvedError as error:
        say(f"Error: {error}", error=True)
        sys.exit(STOPPED if isinstance(error, StoppedError) else WRONG_USAGE)
    finally:
        signal.signal(signal.SIGTERM, before)
