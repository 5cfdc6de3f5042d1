"""The `unsolved` command: thin wrappers over the Python API."""

from __future__ import annotations

import atexit
import gc
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from unsolved.cli import adding, evaluating, publishing, reading, training
from unsolved.cli.output import STOPPED, WRONG_USAGE, say
from unsolved.records import StoppedError, UnsolvedError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("mine")(adding.mine)
app.command("crawl")(adding.crawl)
app.command("import")(adding.import_file)
app.command("review")(publishing.review)
app.command("export")(publishing.export)
app.command("search")(reading.search)
app.command("show")(reading.show)
app.command("stats")(reading.stats)
app.command("backup")(reading.backup)
app.command("attempt")(training.attempt)
app.command("audit")(training.audit)
app.command("train")(training.train)
app.command("rate")(training.rate)
app.command("eval")(evaluating.evaluate)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"unsolved {version('unsolved')}")
        raise typer.Exit


@app.callback()
def _unsolved(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Mine open problems from the mathematics literature."""


def main() -> None:
    atexit.register(gc.freeze)  # a last collection would be a tenth of a quick command's time
    # A service manager's request to stop is then handled as Ctrl-C is.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except UnsolvedError as error:
        say(f"Error: {error}", error=True)
        sys.exit(STOPPED if isinstance(error, StoppedError) else WRONG_USAGE)
    finally:
        signal.signal(signal.SIGTERM, before)
