"""`unsolved export`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import unsolved
from unsolved.cli.filtering import filtered
from unsolved.cli.options import Db, Everything
from unsolved.cli.output import SOME_FAILED, say
from unsolved.records import UsageError
from unsolved.records.attempt import Fault
from unsolved.settings import Settings, load_settings
from unsolved.text.words import counted

_MOST_LISTED = 10


@filtered()
def export(
    file: Annotated[
        str,
        typer.Argument(
            help="A table (.parquet, .jsonl, .csv), a document (.tex, .md, .html, .bib),"
            " or a folder/ for a dataset."
        ),
    ],
    where: unsolved.Filter,
    everything: Everything = False,
    split: Annotated[
        str | None,
        typer.Option(metavar="SHARES", help="0.1 for a test set, or train=8,dev=1,test=1."),
    ] = None,
    balanced: Annotated[
        bool, typer.Option("--balanced", help="Keep each side within two points of its share.")
    ] = False,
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
    if (sft and (split or balanced or release)) or (allow and not sft):
        raise UsageError("--sft takes no --split or --release, and --allow needs --sft")
    if sft:
        _export_traces(file, load_settings(db=db), where, everything, allow or [])
        return
    done = unsolved.export(
        file,
        load_settings(db=db),
        everything=everything,
        where=where,
        split=split,
        balanced=balanced,
        release=release,
    )
    others = (
        f" --all adds the other {done.left_out}."
        if where == unsolved.Filter() and done.left_out > 0
        else ""
    )
    say(f"Wrote {counted(done.rows, 'problem')} to {file}.{others}")
    if done.as_typed:
        places = counted(done.as_typed, "place")
        say(rf"In {places}, marked \unknown, text is shown as it was typed.")
    if done.is_folder:
        _describe_text(done, Path(file))
    if done.splits:
        say("Split: " + ", ".join(f"{name} {size}" for name, size in done.splits.items()))
    if made := done.release:
        say(f"Release {made.name}" + (f", against {made.previous}" if made.previous else ""))
        for name in ("added", "changed", "merged", "removed"):
            ids = list(getattr(made, name))
            more = " ... (the manifest has them all)" if len(ids) > _MOST_LISTED else ""
            say(f"  {name:<8}{len(ids):>6}  {' '.join(ids[:_MOST_LISTED])}{more}".rstrip())


def _describe_text(done: unsolved.Exported, folder: Path) -> None:
    from unsolved.publishing.dataset import withheld

    reasons = withheld(folder)
    say(
        f"{done.with_text} with text; {done.rows - done.with_text} without{':' if reasons else '.'}"
    )
    for reason, count in reasons.items():
        say(f"{count:>8}  {reason}")
    if reasons:
        say("`unsolved license` lists licences, declares them (--set) and asks arXiv (--look-up).")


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
