"""`unsolved review`."""

from __future__ import annotations

from typing import Annotated

import typer

from unsolved.cli.options import (
    Budget,
    Db,
    ModelName,
)
from unsolved.cli.output import say
from unsolved.settings import load_settings


def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs the token that is printed.")
    ] = "127.0.0.1",
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose decisions. [default: your login]")
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Only browse and search; refuse every change.")
    ] = False,
    db: Db = None,
    model: ModelName = None,
    budget: Budget = None,
) -> None:
    """Serve the page for reviewing and browsing, until Ctrl-C."""
    from unsolved.review.server import serve

    settings = load_settings(db=db, model=model, budget=budget)
    verb = "Browse" if read_only else "Review"
    serve(settings, host, port, reviewer, lambda url: say(f"{verb} at {url}"), read_only)
