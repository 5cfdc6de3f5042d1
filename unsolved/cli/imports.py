"""`unsolved import`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import unsolved
from unsolved.cli.licenses import Declared
from unsolved.cli.options import (
    AsJson,
    Db,
    EmbeddingModel,
    Threshold,
)
from unsolved.cli.output import progress
from unsolved.cli.summaries import close, describe_run
from unsolved.settings import load_settings


def import_file(
    file: Annotated[Path, typer.Argument(help="A .jsonl, .csv or .parquet file.")],
    license: Declared = None,
    db: Db = None,
    duplicate_threshold: Threshold = None,
    embedding_model: EmbeddingModel = None,
    as_json: AsJson = False,
) -> None:
    """Add an existing collection of problems, through tagging and dedup."""
    settings = load_settings(
        db=db, duplicate_threshold=duplicate_threshold, embedding_model=embedding_model
    )
    with progress() as on_step:
        summary = unsolved.import_file(file, settings, license=license, on_step=on_step)
    close(summary, as_json, describe_run)
