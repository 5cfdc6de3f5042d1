"""`unsolved mine`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

import unsolved
from unsolved.cli.licenses import Declared
from unsolved.cli.options import (
    AsJson,
    Batch,
    BatchIn,
    BatchOut,
    Budget,
    Db,
    DryRun,
    EmbeddingModel,
    Mode,
    ModelName,
    Threshold,
    spending,
)
from unsolved.cli.output import progress
from unsolved.cli.summaries import close, describe_run
from unsolved.records import UsageError
from unsolved.settings import load_settings


def mine_command(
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
    again: Annotated[
        bool,
        typer.Option("--again", help="Read the store's papers anew; --dry-run counts the stale."),
    ] = False,
    fetch: Annotated[
        bool, typer.Option("--fetch", help="With --again, download those that are not at hand.")
    ] = False,
    license: Declared = None,
    look_up_licenses: Annotated[
        bool,
        typer.Option(
            "--look-up-licenses",
            "--look-up-licences",
            help="Ask arXiv for the licences of local PDFs that bear its stamp.",
        ),
    ] = False,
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
    if (again and (model or work)) or (fetch and work):
        raise UsageError("--again uses the built-in engine, and takes no --model or --for")
    if work:
        if len(inputs or ()) != 1 or arxiv_query or zbmath_query or only or dry_run:
            raise UsageError("--for takes exactly one file, and no search, --only or --dry-run")
        if look_up_licenses:
            raise UsageError("--for looks nothing up; run `unsolved license --look-up` after it")
        supplied = unsolved.supply((inputs or [])[0], work, settings, license=license)
        close(supplied, as_json, describe_run)
    with progress() as on_step:
        summary = unsolved.mine(
            inputs or (),
            settings,
            arxiv_query=arxiv_query,
            zbmath_query=zbmath_query,
            limit=limit,
            only=only,
            dry_run=dry_run,
            again=again,
            fetch=fetch,
            license=license,
            look_up_licenses=look_up_licenses,
            on_step=on_step,
        )
    close(summary, as_json, describe_run)
