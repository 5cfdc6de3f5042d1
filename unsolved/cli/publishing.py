"""The commands that put the corpus before people."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

import typer

import unsolved
from unsolved.cli.output import Db, Statuses, Subjects, say
from unsolved.pipeline.report import counted
from unsolved.settings import load_settings

Day = Annotated[
    datetime | None,
    typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="By the paper's date."),
]
_MOST_LISTED = 10


def export(
    file: Annotated[
        str, typer.Argument(help="A .parquet, .jsonl or .csv file, or a folder/ for a dataset.")
    ],
    everything: Annotated[
        bool, typer.Option("--all", help="Every row, whatever its state and status.")
    ] = False,
    subjects: Subjects = None,
    statuses: Statuses = None,
    since: Day = None,
    until: Day = None,
    licenses: Annotated[
        list[str] | None, typer.Option("--license", "--licence", help="Such as cc-by; repeatable.")
    ] = None,
    reviewed: Annotated[
        bool, typer.Option("--reviewed", "--reviewed-only", help="Only what a person decided on.")
    ] = False,
    split: Annotated[
        str | None,
        typer.Option(metavar="SHARES", help="0.1 for a test set, or train=8,dev=1,test=1."),
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="NAME", help="Record it, and compare it with the last.")
    ] = None,
    db: Db = None,
) -> None:
    """Write the accepted problems that are not solved to a file or a dataset folder."""
    where = unsolved.Filter(
        subjects or (),
        statuses or (),
        since=since.date() if since else None,
        until=until.date() if until else None,
        licenses=licenses or (),
        reviewed=reviewed,
    )
    done = unsolved.export(
        file, load_settings(db=db), everything=everything, where=where, split=split, release=release
    )
    others = f" --all adds the other {done.left_out}." * (
        where == unsolved.Filter() and done.left_out > 0
    )
    say(f"Wrote {counted(done.rows, 'problem')} to {file}.{others}")
    if done.is_folder:
        withheld = done.rows - done.with_text
        say(f"{done.with_text} with text; {withheld} without, by their licences (open_licenses).")
    if done.splits:
        say("Split: " + ", ".join(f"{name} {size}" for name, size in done.splits.items()))
    if made := done.release:
        say(f"Release {made.name}" + f", against {made.previous}" * bool(made.previous))
        for name in ("added", "changed", "merged", "removed"):
            ids = list(getattr(made, name))
            more = " ... (the manifest has them all)" * (len(ids) > _MOST_LISTED)
            say(f"  {name:<8}{len(ids):>6}  {' '.join(ids[:_MOST_LISTED])}{more}".rstrip())


def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs the token that is printed.")
    ] = "127.0.0.1",
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose decisions. [default: your login]")
    ] = None,
    db: Db = None,
) -> None:
    """Serve the page for reviewing and browsing, until Ctrl-C."""
    from unsolved.review.server import serve

    serve(load_settings(db=db), host, port, reviewer, lambda url: say(f"Review at {url}"))
