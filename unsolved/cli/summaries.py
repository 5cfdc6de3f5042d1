"""Print how a run went, and exit with its status."""

from __future__ import annotations

from dataclasses import asdict
from typing import NoReturn

import typer

from unsolved import Digest, Summary
from unsolved.cli.output import SOME_FAILED, STOPPED, say, say_json


def close(summary: Summary, as_json: bool) -> NoReturn:
    if as_json:
        say_json(asdict(summary))
    elif isinstance(summary, Digest):
        _describe_crawl(summary)
    else:
        _describe(summary)
    # A crawl expects a few bad papers, and tries them again.
    alarms = summary.alarms if isinstance(summary, Digest) else []
    failed = alarms if isinstance(summary, Digest) else summary.failures
    for alarm in alarms:
        say(f"Alarm: {alarm}.", error=True)
    if summary.stopped:
        say(f"Stopped early: {summary.stopped}. What was finished is stored.", error=True)
    # A nightly crawl always has a batch under way.
    unfinished = summary.stopped or (summary.usage.pending and not isinstance(summary, Digest))
    raise typer.Exit(STOPPED if unfinished else SOME_FAILED if failed else 0)


def _describe_crawl(digest: Digest) -> None:
    say(f"Crawl {digest.number}" if digest.number else "Dry run; nothing is stored")
    _line("Listed", digest.listed, f" ({digest.queued} new or changed)")
    if not digest.number:
        _line("Would take", len(digest.planned))
        for paper in digest.planned:
            say(f"  {paper}")
        for notice in digest.notices:
            say(f"Note: {notice}")
        return
    _describe(digest)
    if digest.given_up:
        _line("Given up", len(digest.given_up), f": {', '.join(digest.given_up)}")
    if digest.rechecked:
        _line("Rechecked", digest.rechecked)
    _line("Still waiting", digest.waiting)


def _describe(summary: Summary) -> None:
    unchanged = f" ({summary.unchanged} already mined)" * bool(summary.unchanged)
    _line("Documents", summary.documents, unchanged)
    _line("Candidates" if summary.is_estimate else "Problems found", summary.found)
    if not summary.is_estimate:
        _line("  accepted", summary.accepted)
        _line("  to review", summary.needs_review)
        _line("  duplicates", summary.duplicates)
    usage = summary.usage
    spent = f", {usage.input_tokens} tokens in, {usage.output_tokens} out, ${usage.cost:.4f}"
    for name, count, hint in (
        ("  rejected", summary.rejected, ""),
        ("Estimate" if summary.is_estimate else "Model", usage.requests, f" requests{spent}"),
        ("From the cache", usage.cached, " replies"),
        ("Pending", usage.pending, " requests; run again when their replies have come"),
        ("Superseded", summary.superseded, ""),
        ("Status changes", summary.status_changes, " (to review)"),
        ("Withdrawn", summary.withdrawn, ""),
        ("Paywalled", summary.paywalled, " (skipped)"),
        ("No full text", summary.without_text, " (`unsolved stats` lists them)"),
    ):
        if count:
            _line(name, count, hint)
    _line("Failures", len(summary.failures))
    for failure in summary.failures:
        say(f"  {failure.source}: {failure.cause}")
    for notice in summary.notices:
        say(f"Note: {notice}")


def _line(name: str, count: int, rest: str = "") -> None:
    say(f"{name:<16}{count}{rest}")
