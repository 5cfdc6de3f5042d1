"""The `unsolved` command: thin wrappers over the Python API."""

from __future__ import annotations

import atexit
import gc
import logging
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from unsolved.cli.output import STOPPED, WRONG_USAGE, log_to_terminal, say
from unsolved.records import StoppedError, UnsolvedError

_COMMANDS = {
    "mine": "mine.mine_command",
    "crawl": "crawl.crawl",
    "import": "imports.import_file",
    "review": "review.review",
    "assess": "assess.assess",
    "tune": "tune.tune",
    "export": "export.export",
    "site": "site.site",
    "digest": "digest.digest",
    "search": "query.search",
    "show": "query.show",
    "recheck": "dossier.recheck",
    "mcp": "mcp.mcp",
    "stats": "query.stats",
    "license": "licenses.license_command",
    "rehydrate": "rehydrate.rehydrate",
    "compare": "compare.compare",
    "backup": "backup.backup",
    "forget": "forget.forget",
    "doctor": "doctor.doctor",
    "attempt": "attempts.attempt",
    "audit": "attempts.audit",
    "train": "attempts.train",
    "rate": "attempts.rate",
    "eval": "benchmarks.evaluate",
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
    __: Annotated[
        bool, typer.Option("--verbose", help="Log each step, with tracebacks; for any command.")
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


def _without_verbose(arguments: list[str]) -> list[str]:
    """Take the flag wherever it stands among the options, so that no command need declare it."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = [argument for argument in arguments[:end] if argument != "--verbose"]
    log_to_terminal(len(options) < end)
    return options + arguments[end:]


def main() -> None:
    # The libraries leave no garbage, and looking for some takes a fifth of a quick command's time.
    gc.disable()
    arguments = _without_verbose(sys.argv[1:])
    app = _app(arguments)
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    # A service manager's request to stop is then handled as Ctrl-C is.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(arguments)
    except UnsolvedError as error:
        logging.getLogger(__name__).debug("the command failed", exc_info=True)
        say(f"Error: {error}", error=True)
        sys.exit(STOPPED if isinstance(error, StoppedError) else WRONG_USAGE)
    finally:
        signal.signal(signal.SIGTERM, before)
