"""`unsolved license`."""

from __future__ import annotations

from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from unsolved.cli.options import AsJson, Db
from unsolved.cli.output import progress, say, table
from unsolved.cli.summaries import close
from unsolved.settings import load_settings
from unsolved.text.words import counted

if TYPE_CHECKING:
    from unsolved.pipeline.licenses import Licensing

Declared = Annotated[
    str | None,
    typer.Option(
        "--license",
        "--licence",
        metavar="NAME",
        help="Declare it, such as cc-by-4.0, for the inputs that have none.",
    ),
]


def license_command(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Works' ids, locators or files, or imports' files. [default: all]"),
    ] = None,
    declare: Annotated[
        str | None, typer.Option("--set", metavar="NAME", help="Declare it, such as cc-by-4.0.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take a declaration back.")] = False,
    look_up: Annotated[
        bool, typer.Option("--look-up", help="Ask arXiv about the PDFs that bear its stamp.")
    ] = False,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """List, declare or look up the licences that decide which text a dataset may have."""
    from unsolved.pipeline.licenses import manage

    with progress() as on_step:
        done = manage(
            load_settings(db=db),
            names or (),
            declare=declare,
            undo=undo,
            look_up=look_up,
            on_step=on_step,
        )
    close(done, as_json, _describe)


def _describe(done: Licensing) -> None:
    cells = [
        (
            work.id,
            str(work.problems),
            work.license
            + (f" (declared; it had {work.found})" if work.found else " (declared)")
            * work.is_declared,
            "shared" if work.license in done.open_licenses else "withheld",
            shorten(work.title or "", 50, placeholder=" …"),
        )
        for work in done.works
    ]
    if cells:
        table([("Work", "Problems", "Licence", "Text", "Title"), *cells])
    shared = sum(work.license in done.open_licenses for work in done.works)
    say(f"The text of {shared} of {counted(len(done.works), 'work')} may be shared.")
