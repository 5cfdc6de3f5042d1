"""The commands that add problems to the store."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import unsolved
from unsolved.cli.output import SOME_FAILED, STOPPED, AsJson, Db, progress, say, say_json
from unsolved.settings import load_settings

Threshold = Annotated[
    float | None,
    typer.Option(help="Problems above this cosine are compared as duplicates. [default: 0.9]"),
]
Model = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sentence-transformers model for dedup.")
]


def mine(
    inputs: Annotated[
        list[Path], typer.Argument(help="PDF, TeX, HTML, Markdown or text files, or folders.")
    ],
    db: Db = None,
    duplicate_threshold: Threshold = None,
    embedding_model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Find the open problems in documents, and store them."""
    settings = load_settings(
        db=db, duplicate_threshold=duplicate_threshold, embedding_model=embedding_model
    )
    with progress() as on_step:
        summary = unsolved.mine(inputs, settings, on_step=on_step)
    _close(summary, as_json)


def import_file(
    file: Annotated[Path, typer.Argument(help="A .jsonl, .csv or .parquet file.")],
    db: Db = None,
    duplicate_threshold: Threshold = None,
    embedding_model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Add an existing collection of problems, through tagging and dedup."""
    settings = load_settings(
        db=db, duplicate_threshold=duplicate_threshold, embedding_model=embedding_model
    )
    with progress() as on_step:
        summary = unsolved.import_file(file, settings, on_step=on_step)
    _close(summary, as_json)


def _close(summary: unsolved.Summary, as_json: bool) -> None:
    if as_json:
        say_json(asdict(summary))
    else:
        _describe(summary)
    if summary.stopped:
        say(f"Stopped early: {summary.stopped}. What was finished is stored.", error=True)
    raise typer.Exit(STOPPED if summary.stopped else SOME_FAILED if summary.failures else 0)


def _describe(summary: unsolved.Summary) -> None:
    say(
        f"Documents       {summary.documents}"
        + f" ({summary.unchanged} already mined)" * bool(summary.unchanged)
    )
    say(f"Problems found  {summary.found}")
    say(f"  accepted      {summary.accepted}")
    say(f"  to review     {summary.needs_review}")
    say(f"  duplicates    {summary.duplicates}")
    if summary.superseded:
        say(f"Superseded      {summary.superseded}")
    say(f"Failures        {len(summary.failures)}")
    for failure in summary.failures:
        say(f"  {failure.source}: {failure.cause}")
    for notice in summary.notices:
        say(f"Note: {notice}")
