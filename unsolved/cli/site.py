"""`unsolved site`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from unsolved.cli.filtering import filtered
from unsolved.cli.options import Db
from unsolved.cli.output import say
from unsolved.settings import load_settings
from unsolved.store.query.filters import Filter
from unsolved.text.words import counted


@filtered()
def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its other files are kept.")],
    where: Filter,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The site's name.")] = "Open problems",
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Where it will be, for the feed and a sitemap."),
    ] = None,
    db: Db = None,
) -> None:
    """Write the accepted problems as a static web site."""
    from unsolved.publishing.site.build import build

    built = build(folder, load_settings(db=db), where, title, url)
    contents = f"{counted(built.problems, 'problem')} from {counted(built.papers, 'paper')}"
    say(f"Wrote {contents} to {folder}, in {built.files} files. Open {folder / 'index.html'}.")
    if withheld := sum(built.withheld.values()):
        say(
            f"The text of {withheld} is withheld; `unsolved license` declares or looks up licences."
        )
    for reason, count in built.withheld.items():
        say(f"{count:>7}  {reason}")
