"""`unsolved recheck`, and a dossier as `show` prints it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

import typer

import unsolved
from unsolved.cli.options import AsJson, Db
from unsolved.cli.output import progress, say
from unsolved.cli.summaries import close
from unsolved.records import Quote
from unsolved.settings import load_settings
from unsolved.store.query.dossier import Dossier


def recheck(
    problem_id: Annotated[str, typer.Argument(metavar="ID", help="An id, or its start.")],
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Search now for later papers that settle a problem."""
    settings = load_settings(db=db)
    with progress() as on_step:
        summary = unsolved.recheck(problem_id, settings, on_step=on_step)
    dossier = unsolved.dossier(problem_id, settings)
    close(summary, as_json, lambda _: say("\n".join(_later_work(dossier))))


def described(dossier: Dossier) -> str:
    lines = [dossier.posed]
    lines += [_quoted(dossier.credit)] if dossier.credit else []
    lines += [f"  Reference: {reference}" for reference in dossier.references]
    if dossier.known:
        lines += ["Known results, as the paper gives them:", *map(_quoted, dossier.known)]
    if dossier.also_stated:
        lines.append("Also stated in:")
    for place in dossier.also_stated:
        name = ", ".join(filter(None, [place.title or place.paper_id, place.label]))
        lines.append(f"  {place.date or 'undated'!s:<10}  {name} ({place.problem_id})")
    return "\n".join([*lines, *_later_work(dossier)])


def _later_work(dossier: Dossier) -> Iterator[str]:
    yield dossier.searched
    for claim in dossier.later:
        standing = "confirmed" if claim.is_confirmed else "to review"
        paper = ", ".join(map(str, filter(None, [claim.title or claim.paper_id, claim.date])))
        yield f"  {paper} says that it is {claim.status.replace('_', ' ')} ({standing}):"
        yield f"    “{claim.quote}” {claim.link}"
    if dossier.searches and not dossier.later:
        yield "  None that was read says that it settles the problem."


def _quoted(quote: Quote) -> str:
    return f"  “{' '.join(quote.text.split())}”" + (f" (page {quote.page})" if quote.page else "")
