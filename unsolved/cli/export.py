"""`unsolved export`."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

import typer

import unsolved
from unsolved.cli.options import (
    Day,
    Db,
    Everything,
    Licenses,
    Reviewed,
    Statuses,
    Subjects,
    selection,
)
from unsolved.cli.output import SOME_FAILED, say
from unsolved.records import UsageError
from unsolved.records.attempt import Fault
from unsolved.settings import Settings, load_settings
from unsolved.text.words import counted

_MOST_LISTED = 10


def export(
    file: Annotated[
        str,
        typer.Argument(
            help="A table (.parquet, .jsonl, .csv), a document (.tex, .md, .html, .bib),"
            " or a folder/ for a dataset."
        ),
    ],
    everything: Everything = False,
    subjects: Subjects = None,
    statuses: Statuses = None,
    states: Annotated[
        list[unsolved.State] | None, typer.Option("--state", help="Repeatable. [default: accepted]")
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(metavar="X", help="The least chance of being usable, 0 to 1.")
    ] = None,
    min_problem_confidence: Annotated[
        float | None, typer.Option(metavar="X", help="The least chance of being a real problem.")
    ] = None,
    since: Day = None,
    until: Day = None,
    licenses: Licenses = None,
    reviewed: Reviewed = False,
    split: Annotated[
        str | None,
        typer.Option(metavar="SHARES", help="0.1 for a test set, or train=8,dev=1,test=1."),
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="NAME", help="Record it, and compare it with the last.")
    ] = None,
    sft: Annotated[
        bool, typer.Option("--sft", help="Write instead the attempts that pass their audit.")
    ] = False,
    allow: Annotated[
        list[Fault] | None, typer.Option(metavar="FAULT", help="Keep attempts that have it.")
    ] = None,
    db: Db = None,
) -> None:
    """Write the accepted problems that are not solved to a file or a dataset folder."""
    where = replace(
        selection(subjects, statuses, since, until, licenses, reviewed),
        states=states or (),
        min_confidence=min_confidence,
        min_problem_confidence=min_problem_confidence,
    )
    if (sft and (split or release)) or (allow and not sft):
        raise UsageError("--sft takes no --split or --release, and --allow needs --sft")
    if sft:
        _export_traces(file, load_settings(db=db), where, everything, allow or [])
        return
    done = unsolved.export(
        file, load_settings(db=db), everything=everything, where=where, split=split, release=release
    )
    others = (
        f" --all adds the other {done.left_out}."
        if where == unsolved.Filter() and done.left_out > 0
        else ""
    )
    say(f"Wrote {counted(done.rows, 'problem')} to {file}.{others}")
    if done.as_typed:
        say(rf"In {counted(done.as_typed, 'place')}, marked \unknown, text is shown as it was typed.")
    if done.is_folder:
        withheld = done.rows - done.with_text
        say(f"{done.with_text} with text; {withheld} without, by their licences (open_licenses).")
    if done.splits:
        say("Split: " + ", ".join(f"{name} {size}" for name, size in done.splits.items()))
    if made := done.release:
        say(f"Release {made.name}" + (f", against {made.previous}" if made.previous else ""))
        for name in ("added", "changed", "merged", "removed"):
            ids = list(getattr(made, name))
            more = " ... (the manifest has them all)" if len(ids) > _MOST_LISTED else ""
            say(f"  {name:<8}{len(ids):>6}  {' '.join(ids[:_MOST_LISTED])}{more}".rstrip())


def _export_traces(
    file: str, settings: Settings, where: unsolved.Filter, everything: bool, allow: list[Fault]
) -> None:
    from unsolved import attempts

    done = attempts.export_sft(file, settings, where=where, everything=everything, allow=allow)
    left_out = " Left out, some for several reasons:" if done.excluded else ""
    share = f"{done.rows} of {counted(done.attempts, 'attempt')}"
    outcome = f"Wrote {share} to {file}" if done.rows else f"{share} passed; {file} is not written"
    say(f"{outcome}.{left_out}")
    for reason, count in done.excluded.items():
        say(f"  {reason:<22}{count}")
    if not done.rows:  # so that a script does not go on to train on an earlier file
        raise typer.Exit(SOME_FAILED)
