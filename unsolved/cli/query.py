"""`unsolved search`, `show` and `stats`."""

from __future__ import annotations

import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from textwrap import indent, shorten
from typing import Annotated, Any, Literal

import typer

import unsolved
from unsolved.cli.dossier import described
from unsolved.cli.filtering import filtered
from unsolved.cli.options import AsJson, Db
from unsolved.cli.output import say, say_json
from unsolved.settings import Settings, load_settings
from unsolved.store.db.connection import transaction
from unsolved.store.query import misses
from unsolved.store.query.filters import ANY
from unsolved.text.words import counted

OneLine = Annotated[bool, typer.Option("--oneline", help="List one line for each problem.")]


@filtered()
def search(
    query: Annotated[list[str], typer.Argument(help='Words, "a phrase", an id, or a description.')],
    by: Annotated[Literal["both", "meaning", "words"], typer.Option()] = "both",
    where: unsolved.Filter = ANY,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="List at most this many.")] = 10,
    oneline: OneLine = False,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Find problems by their words and their meaning."""
    settings, text = load_settings(db=db), " ".join(query)
    records = unsolved.search(text, settings, by=by, where=where, limit=limit)
    if not as_json and (by == "both" or (by == "words" and not records)):
        with transaction(settings) as connection:
            for miss in misses.unknown_words(connection, text):
                say(f"Warning: {miss}", error=True)
    say_json(records) if as_json else say(_listing(records, oneline))


def stats(db: Db = None, as_json: AsJson = False) -> None:
    """Count what the store holds."""
    counts = unsolved.stats(load_settings(db=db))
    if as_json:
        say_json(asdict(counts))
        return
    say(f"{counted(counts.problems, 'problem')} from {counted(counts.works, 'work')}")
    for title, table in (
        ("State", counts.states),
        ("Status of the accepted", counts.statuses),
        ("Subject of the accepted", counts.subjects),
        ("Reasons for review", counts.review_reasons),
    ):
        if table:
            say(f"\n{title}\n" + "\n".join(f"{count:>7}  {name}" for name, count in table.items()))
    if counts.failures:
        say("\nFailures\n" + "\n".join(f"  {f.source}: {f.cause}" for f in counts.failures))
    _say_wanted(counts)
    if counts.paywalled:
        say(f"\nPaywalled, so skipped: {counted(counts.paywalled, 'work')}")
    if counts.model_usage:
        say("\nModel usage")
    for row in counts.model_usage:
        cached = f" ({row['cached_input_tokens']} cached)" if row["cached_input_tokens"] else ""
        tokens = f"{row['input_tokens']} tokens in{cached}, {row['output_tokens']} out"
        say(f"{row['requests']:>7}  {row['model']} as {row['role']}: {tokens}, ${row['cost']:.4f}")
    if crawl := counts.last_crawl:
        digest = crawl["digest"] or {"stopped": "it is running, or was killed", "alarms": []}
        ending = "; ".join(filter(None, [digest["stopped"], *digest["alarms"]]))
        say(f"\nCrawl {crawl['number']} started {crawl['started_at']:%Y-%m-%d %H:%M} UTC")
        say(f"  {ending or 'it finished'}; {counted(counts.waiting, 'paper')} waiting")


def _say_wanted(counts: unsolved.Stats) -> None:
    if counts.needs_full_text:
        say("\nTo review (needs_review): no full text. Supply one with `mine FILE --for WORK`")
    for work in counts.needs_full_text:
        say(f"  {work.id}  {work.title or '(no title)'}: {work.cause}")


@filtered()
def show(
    problem_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="An id, or its start.")
    ] = None,
    where: unsolved.Filter = ANY,
    limit: Annotated[int, typer.Option(min=1, help="List at most this many.")] = 20,
    oneline: OneLine = False,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Show one problem with its dossier and provenance, or list problems."""
    settings = load_settings(db=db)
    if problem_id is not None:
        if where != ANY:
            say("Warning: a filter has no effect beside an ID", error=True)
        _show_one(unsolved.problem(problem_id, settings), settings, oneline, as_json)
        return
    records = unsolved.problems(settings, where=where, limit=limit + 1)
    if as_json:
        say_json(records[:limit])
        return
    say(_listing(records[:limit], oneline))
    if len(records) > limit:
        say("\nThere are more; raise --limit to see them.", error=oneline)
    if where == unsolved.Filter(states=[unsolved.State.NEEDS_REVIEW]) and not oneline:
        _say_wanted(unsolved.stats(settings))


def _show_one(record: dict[str, Any], settings: Settings, oneline: bool, as_json: bool) -> None:
    dossier = unsolved.dossier(record["id"], settings)
    if as_json:
        say_json(record | {"dossier": asdict(dossier)})
    elif oneline:
        say(_line(record))
    else:
        say(f"{_brief(record)}\n\n{described(dossier)}\n\n{_provenance(record)}")


def _listing(records: list[dict[str, Any]], oneline: bool) -> str:
    found = "\n".join(map(_line, records)) if oneline else "\n\n".join(map(_brief, records))
    return found or "No problems."


def _line(record: dict[str, Any]) -> str:
    """The question is cut to fit a terminal, and is whole in a pipe."""
    standing = record["open_status"] if record["state"] == "accepted" else record["state"]
    line = f"{record['id']}  {standing:<16}  {' '.join(record['original_question'].split())}"
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else len(line)
    return line if len(line) <= width else f"{line[: width - 1]}…"


def _brief(record: dict[str, Any]) -> str:
    place = [
        record["title"] or Path(record["source"]).name,
        record["label"],
        record["page"] and f"page {record['page']}",
    ]
    lines = [
        f"{record['id']}  {record['state']}, {record['open_status']} "
        f" [{record['taxonomy_level_1']}]",
        ", ".join(filter(None, place)),
        *(f"To review: {detail}" for detail in record["review_details"]),
    ]
    if record["paper_count"] > 1:
        lines.append(f"Stated or cited in {record['paper_count']} papers")
    if record["duplicate_of"]:
        lines.append(f"Matches {record['duplicate_of']} at cosine {record['similarity']:.3f}")
    return "\n".join([*lines, indent(record["self_contained_problem"], "    ")])


def _provenance(record: dict[str, Any]) -> str:
    chances = {"usable": record["confidence"], "a real problem": record["problem_confidence"]}
    facts = {
        "Quote": record["original_question"],
        "Source": record["source"],
        "Link": record["question_link"],
        "Authors": ", ".join(record["authors"] or []),
        "Subject": " > ".join(filter(None, (record[f"taxonomy_level_{n}"] for n in (1, 2, 3)))),
        "Status": record["status_search_result"],
        "Confidence": ", ".join(
            f"{chance:.0%} that it is {what}"
            for what, chance in chances.items()
            if chance is not None
        ),
        "Related": ", ".join(
            f"{link['id']} ({', '.join(link['reasons'])})" for link in record["related"]
        ),
    }
    context = [
        f"Context for {c['term']}"
        + (f" (page {c['page']})" if c["page"] else "")
        + f": {shorten(c['quote'], 160)}"
        for c in record["context"]
    ]
    supplied = [
        f"Supplied by a model for {item['term']}: {item['definition']}"
        for item in record["supplied_definitions"]
    ]
    known = (f"{name}: {text}" for name, text in facts.items() if text)
    return "\n".join([*known, *context, *supplied])
