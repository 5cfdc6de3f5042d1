"""`unsolved rehydrate`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unsolved.cli.options import AsJson
from unsolved.cli.output import line, progress, say
from unsolved.cli.summaries import close
from unsolved.settings import load_settings

if TYPE_CHECKING:
    from unsolved.publishing.rehydrate import Rehydrated

_MOST_LISTED = 10


def rehydrate(
    dataset: Annotated[Path, typer.Argument(help="A dataset folder.")],
    target: Annotated[
        Path | None, typer.Argument(help="The copy to write. [default: DATASET-rehydrated]")
    ] = None,
    papers: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Papers at hand, known by their hashes.")
    ] = None,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A store whose crawls to take turns with.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rebuild a dataset's withheld text from arXiv, checked by hash, in a copy of your own."""
    from unsolved.publishing import rehydrate as rebuilding

    with progress() as on_step:
        done = rebuilding.rehydrate(dataset, target, load_settings(db=db), papers, on_step)
    close(done, as_json, _describe)


def _describe(done: Rehydrated) -> None:
    from unsolved.publishing.rehydrate import GAPS

    line("Rows", done.rows, f", written to {done.folder}")
    line("Withheld", done.withheld)
    line("  rebuilt", done.rebuilt)
    if done.gaps:
        line("  incomplete", len(done.gaps), f" (each is in {Path(done.folder, GAPS)})")
    causes = Counter(gap.cause for gap in done.gaps)
    for cause, count in causes.most_common(_MOST_LISTED):
        say(f"{count:>8}  {cause}")
