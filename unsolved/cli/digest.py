"""`unsolved digest`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from unsolved.cli.filtering import filtered
from unsolved.cli.options import Db
from unsolved.cli.output import say
from unsolved.records import UsageError
from unsolved.settings import Interest, Settings, load_settings
from unsolved.store.db.connection import transaction
from unsolved.store.problems import news
from unsolved.store.query.filters import Filter

_LONGEST_INTEREST = 5000


@filtered()
def digest(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Write .md, .html or .xml (Atom) files. [default: print it]"),
    ] = None,
    interests: Annotated[
        list[str] | None,
        typer.Option(
            "--interest",
            metavar="TEXT",
            help="One named in unsolved.toml, or any words; repeatable. [default: all named]",
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="New problems to list in a section.")] = 10,
    again: Annotated[
        bool, typer.Option("--again", help="Start where the last digest started.")
    ] = False,
    peek: Annotated[bool, typer.Option("--peek", help="Leave it all unread.")] = False,
    reader: Annotated[
        str, typer.Option(metavar="NAME", help="Whose last digest, if several share the store.")
    ] = "",
    *,
    where: Filter,
    db: Db = None,
) -> None:
    """List what is new or has changed status since the last digest, or since --added-since."""
    from unsolved.publishing.digest import formats
    from unsolved.publishing.digest.issue import gather

    settings, day = load_settings(db=db), where.added_since
    if again and day:
        raise UsageError("--again and --added-since both say where to start; give one")
    for file in files or ():
        formats.check(file)
    with transaction(settings) as connection:
        start = day or news.mark(connection, reader, back=int(again))
    chosen = {name: _interest(name, settings) for name in interests or settings.interests}
    issue = gather(settings, replace(where, added_since=None), start, chosen, limit)
    for warning in issue.warnings:
        say(f"Warning: {warning}", error=True)
    for file in files or ():
        formats.write(issue, file)
    say(f"{issue.summary} Wrote {', '.join(map(str, files))}." if files else formats.as_text(issue))
    if issue.told and not (day or again or peek):  # last, so that a failure leaves it all unread
        with transaction(settings) as connection:
            news.record(connection, reader, issue.told)
    elif not (issue.told or files or day or again):
        say("--again repeats the last digest, and --added-since starts from a day.")


def _interest(name: str, settings: Settings) -> Interest:
    if name in settings.interests:
        return settings.interests[name]
    if not 0 < len(name.strip()) <= _LONGEST_INTEREST:
        raise UsageError(
            f"--interest takes a name or words, of 1 to {_LONGEST_INTEREST} characters"
        )
    return Interest(text=(name.strip().encode(errors="replace").decode(),))
