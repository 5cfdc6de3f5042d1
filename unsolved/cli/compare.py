"""`unsolved compare`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unsolved import Filter
from unsolved.cli.filtering import filtered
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
from unsolved.cli.output import line, progress, say
from unsolved.cli.summaries import close
from unsolved.settings import load_settings
from unsolved.text.latex import opening

if TYPE_CHECKING:
    from unsolved.comparison import Compared, Comparison

_SHOWN = 200  # characters of a statement


@filtered()
def compare(
    file: Annotated[Path, typer.Argument(help="A collection, in any format that import reads.")],
    where: Filter,
    most: Annotated[int, typer.Option(min=1, max=20, help="Matches for each problem.")] = 3,
    model: ModelName = None,
    dry_run: DryRun = False,
    budget: Budget = None,
    batch: Batch = False,
    batch_out: BatchOut = None,
    batch_in: BatchIn = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """List each problem's likely matches in another collection, without importing it."""
    from unsolved import comparison

    settings = load_settings(db=db, model=model, **spending(budget, batch, batch_out, batch_in))
    with progress() as on_step:
        done = comparison.compare(
            file, settings, where=where, most=most, dry_run=dry_run, on_step=on_step
        )
    close(done, as_json, _describe)


def _describe(done: Comparison) -> None:
    from unsolved.comparison import Verdict

    for problem in () if done.is_estimate else done.problems:
        _list(problem)
    line("Compared", len(done.problems), f" of our problems, with {done.rows} rows")
    best = Counter(p.matches[0].verdict if p.matches else None for p in done.problems)
    for verdict in (Verdict.SAME, Verdict.LIKELY, Verdict.POSSIBLE, None):
        line(f"  {verdict or 'no match'}", best[verdict])
    disputed = [
        (problem, match)
        for problem in done.problems
        for match in problem.matches
        if match.statuses_disagree and match.verdict is not Verdict.POSSIBLE
    ]
    line("Statuses differ", len(disputed), " (of the same and the likely)")
    for problem, match in disputed:
        say(f"  {problem.id} is {problem.status}; {match.id} ({match.verdict}) is {match.status}")


def _list(problem: Compared) -> None:
    question = problem.statement.split("\n\n")[-1]  # its context comes first
    say(f"{problem.id}  {problem.status}  {_short(question)}")
    for match in problem.matches:
        status = match.status + " (the statuses disagree)" * match.statuses_disagree
        facts = match.verdict, f"{match.score:.2f}", match.id, status, match.link
        say("  " + "  ".join(filter(None, facts)))
        say(f"    {_short(match.statement)}")
        if match.reason:
            say(f"    The judge: {_short(match.reason)}")
    if not problem.matches:
        ruled_out = f" (the judge ruled out {len(problem.ruled_out)})" if problem.ruled_out else ""
        say(f"  no match found{ruled_out}")
    say()


def _short(text: str) -> str:
    return opening(" ".join(text.split()), _SHOWN)
