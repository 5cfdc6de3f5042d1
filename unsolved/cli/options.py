"""The options that several commands have."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from unsolved import Filter, Status

Db = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The store. [default: unsolved.duckdb]")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

Everything = Annotated[
    bool, typer.Option("--all", help="Every problem, whatever its state and status.")
]
Subjects = Annotated[
    list[str] | None,
    typer.Option("--subject", help="Part of an area, field or tag; math.CO; 05C. Repeatable."),
]
Statuses = Annotated[list[Status] | None, typer.Option("--status", help="Repeatable.")]
Day = Annotated[
    datetime | None,
    typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="By the paper's date."),
]
Licenses = Annotated[
    list[str] | None, typer.Option("--license", "--licence", help="Such as cc-by; repeatable.")
]
Reviewed = Annotated[
    bool, typer.Option("--reviewed", "--reviewed-only", help="Only what a person decided on.")
]

ModelName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Use this model, at OPENAI_BASE_URL with OPENAI_API_KEY."),
]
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
Samples = Annotated[
    int, typer.Option("--samples", "-n", min=1, metavar="N", help="Replies to each problem.")
]
Temperature = Annotated[float | None, typer.Option(help="[default: the server's]")]
MaxTokens = Annotated[int | None, typer.Option(metavar="N", help="Of a reply. [default: 16000]")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Estimate the model's cost; ask and store nothing.")
]
Budget = Annotated[
    float | None, typer.Option(metavar="DOLLARS", help="Stop before this run spends more.")
]
Batch = Annotated[bool, typer.Option("--batch", help="Use the Batch API; a later run collects.")]
BatchOut = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the pending requests as JSONL.")
]
BatchIn = Annotated[Path | None, typer.Option(metavar="FILE", help="Take in a batch's replies.")]


def selection(
    subjects: Subjects,
    statuses: Statuses,
    since: Day,
    until: Day,
    licenses: Licenses,
    reviewed: bool,
) -> Filter:
    first, last = (day.date() if day else None for day in (since, until))
    return Filter(subjects or (), statuses or (), (), first, last, licenses or (), reviewed)


def spending(budget: Budget, batch: bool, batch_out: BatchOut, batch_in: BatchIn) -> dict[str, Any]:
    return {"budget": budget, "batch": batch or None, "batch_out": batch_out, "batch_in": batch_in}
