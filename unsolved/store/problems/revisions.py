"""Append the revisions of problems."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from unsolved.records import Doubt, Problem, Span
from unsolved.store.db.connection import Connection, Row, insert, now, rows
from unsolved.store.problems import edits
from unsolved.store.problems.identity import digest


@dataclass(frozen=True)
class Revision:
    problem_id: str
    work_id: str
    problem: Problem
    columns: Row
    position: int
    source_id: str | None = None


def columns(problem: Problem, source: str, url: str | None, title: str | None) -> Row:
    """Return a problem as a row of `revisions`. `url` is its work's."""

    def link(span: Span | None) -> str | None:
        return f"{url}#page={span.page}" if url and span and span.page else url

    evidence = [
        {"title": e.title if e.url else title, "url": e.url or link(e.span)}
        | {"snippet": e.quote, "claim": e.claim}
        for e in problem.evidence
    ]
    spans = {
        "question": problem.span and asdict(problem.span),
        "context": [passage.span and asdict(passage.span) for passage in problem.context],
        "evidence": [item.span and asdict(item.span) for item in problem.evidence],
    }
    subject = problem.subject
    # Left out when they are empty, so that a problem without them keeps its stored digest.
    optional = {
        "supplied_definitions": [asdict(item) for item in problem.supplied_definitions] or None,
        "confidence": problem.confidence,
        "problem_confidence": problem.problem_confidence,
        "measures": json.dumps(dict(problem.measures)) if problem.measures else None,
        "background": problem.background and json.dumps(asdict(problem.background)),
    }
    return {
        "source": source,
        "link": link(problem.span),
        "form": problem.form,
        "label": problem.label,
        "page": problem.span and problem.span.page,
        "question": problem.original_question,
        "statement": problem.self_contained_problem,
        "context": [
            {"term": p.term, "page": p.span and p.span.page, "quote": p.quote}
            for p in problem.context
        ],
        "spans": json.dumps(spans, separators=(",", ":")),
        "area": subject and subject.area,
        "field": subject and subject.field,
        "tag": subject and subject.tag,
        "status": problem.status,
        "status_summary": problem.status_summary,
        "evidence": json.dumps(evidence, ensure_ascii=False),
        "evidence_urls": list(dict.fromkeys(item["url"] for item in evidence if item["url"])),
        "attributed_to": problem.attributed_to,
        "names": list(problem.names),
        "origins": list(problem.origins),
        "engine": problem.engine,
        "prompt_hash": problem.prompt_hash,
        **{name: content for name, content in optional.items() if content is not None},
    }


def append(connection: Connection, revisions: Sequence[Revision]) -> list[str]:
    """Store the revisions that change something, and return their problems' ids."""
    query = "SELECT problem_id, number, digest FROM latest WHERE problem_id IN (SELECT unnest(?))"
    ids = [revision.problem_id for revision in revisions]
    last = {row["problem_id"]: row for row in rows(connection, query, ids)} if ids else {}
    problems, changed, items = [], [], []
    for revision in revisions:
        key, doubts = revision.problem_id, revision.problem.doubts
        content = digest({**revision.columns, "source": None}, _as_digested(doubts))
        if key not in last:
            problems.append(
                {"id": key, "work_id": revision.work_id, "source_id": revision.source_id}
            )
        elif last[key]["digest"] == content:
            continue
        number = last[key]["number"] + 1 if key in last else 1
        stamp = {
            "number": number,
            "digest": content,
            "superseded": False,
            "edited": False,
            "created_at": now(),
        }
        changed.append(
            {"problem_id": key, "position": revision.position, **stamp, **revision.columns}
        )
        items += [{"problem_id": key, "revision": number, **asdict(doubt)} for doubt in doubts]
    insert(connection, "problems", problems)
    insert(connection, "revisions", changed)
    insert(connection, "review_items", items)
    ids = [row["problem_id"] for row in changed]
    edits.apply(connection, [key for key in ids if key in last])
    return ids


def _as_digested(doubts: Sequence[Doubt]) -> str:
    """Spell doubts as stored digests have them. Any change would give each problem a revision."""
    spelled = [
        f"Doubt(reason=<Reason.{d.reason.upper()}: '{d.reason}'>, detail={d.detail!r})"
        for d in doubts
    ]
    return f"({spelled[0]},)" if len(spelled) == 1 else f"({', '.join(spelled)})"


def supersede(connection: Connection, ids: Sequence[str]) -> None:
    if ids:
        connection.execute(
            """INSERT INTO revisions
            SELECT * REPLACE (number + 1 AS number, '' AS digest, true AS superseded,
                ? AS created_at)
            FROM latest WHERE problem_id IN (SELECT unnest(?))""",
            [now(), list(ids)],
        )
