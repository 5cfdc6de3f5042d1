"""The commands that add problems to the store."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

import unsolved
from unsolved.cli.options import (
    AsJson,
    Batch,
    BatchIn,
    BatchOut,
    Budget,
    Db,
    DryRun,
    ModelName,
    spending,
)
from unsolved.cli.output import progress
from unsolved.cli.summaries import close, describe_crawl, describe_run
from unsolved.records import UsageError
from unsolved.settings import load_settings

Threshold = Annotated[
    float | None,
    typer.Option(help="Problems above this cosine are compared as duplicates. [default: 0.9]"),
]
EmbeddingModel = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sentence-transformers model for dedup.")
]
Mode = Annotated[
    Literal["thrifty", "thorough"] | None,
    typer.Option(help="Whether the model reads only around cues (crawl's default) or everything."),
]


def mine(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            help="Files, folders, bulk tars, arXiv ids, DOIs, Zbl numbers, URLs, or a list."
        ),
    ] = None,
    arxiv_query: Annotated[
        str | None, typer.Option(metavar="QUERY", help="Mine the newest matches on arXiv.")
    ] = None,
    zbmath_query: Annotated[
        str | None, typer.Option(metavar="QUERY", help="Mine the matches in zbMATH.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Results to take from each search.")] = 100,
    work: Annotated[
        str | None,
        typer.Option(
            "--for", metavar="WORK", help="Take one file as this stored work's full text."
        ),
    ] = None,
    only: Annotated[
        Literal["needs_review"] | None, typer.Option(help="Use the model only on these problems.")
    ] = None,
    dry_run: DryRun = False,
    snapshot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="arXiv's metadata, for its bulk tars.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes. [default: one for each core]")
    ] = None,
    executor: Annotated[
        Literal["local", "ray"] | None, typer.Option(help="Where the workers run.")
    ] = None,
    model: ModelName = None,
    mode: Mode = None,
    budget: Budget = None,
    batch: Batch = False,
    batch_out: BatchOut = None,
    batch_in: BatchIn = None,
    db: Db = None,
    duplicate_threshold: Threshold = None,
    embedding_model: EmbeddingModel = None,
    as_json: AsJson = False,
) -> None:
    """Find the open problems in documents, and store them."""
    settings = load_settings(
        db=db,
        duplicate_threshold=duplicate_threshold,
        embedding_model=embedding_model,
        snapshot=snapshot,
        workers=workers,
        executor=executor,
        model=model,
        mode=mode,
        **spending(budget, batch, batch_out, batch_in),
    )
    if work:
        if len(inputs or ()) != 1 or arxiv_query or zbmath_query or only or dry_run:
            raise UsageError("--for takes exactly one file, and no search, --only or --dry-run")
        close(unsolved.supply((inputs or [])[0], work, settings), as_json, describe_run)
    with progress() as on_step:
        summary = unsolved.mine(
            inputs or (),
            settings,
            arxiv_query=arxiv_query,
            zbmath_query=zbmath_query,
            limit=limit,
            only=only,
            dry_run=dry_run,
            on_step=on_step,
        )
    close(summary, as_json, describe_run)


def crawl(
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="List from this day on."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, help="Take at most this many papers; the rest wait.")
    ] = None,
    categories: Annotated[
        list[str] | None,
        typer.Option("--category", metavar="NAME", help="Such as math.NT; repeat it for several."),
    ] = None,
    sources: Annotated[
        list[str] | None, typer.Option("--source", metavar="arxiv|zbmath", help="Only this one.")
    ] = None,
    recheck: Annotated[
        int, typer.Option(min=0, metavar="N", help="Check N problems against later papers.")
    ] = 0,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be taken, and store nothing.")
    ] = False,
    model: ModelName = None,
    mode: Mode = None,
    budget: Budget = None,
    batch: Batch = False,
    batch_out: BatchOut = None,
    batch_in: BatchIn = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Mine what is new on arXiv and zbMATH since the last run."""
    settings = load_settings(
        db=db,
        categories=",".join(categories or ()) or None,
        model=model,
        mode=mode,
        **spending(budget, batch, batch_out, batch_in),
    )
    with progress() as on_step:
        digest = unsolved.crawl(
            settings,
            sources=[name.lower() for name in sources or ("arxiv", "zbmath")],
            since=since.date() if since else None,
            limit=limit,
            recheck=recheck,
            dry_run=dry_run,
            on_step=on_step,
        )
    close(digest, as_json, describe_crawl)


def import_file(
    file: Annotated[Path, typer.Argument(help="A .jsonl, .csv or .parquet file.")],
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
        summary = unsolved.import_file(file, settings, on_step=on_step)
    close(summary, as_json, describe_run)
