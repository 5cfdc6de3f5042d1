"""Map an existing collection's rows to problems."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from unsolved.records import (
    IMPORTED,
    Doubt,
    Evidence,
    Failure,
    Form,
    Imported,
    Metadata,
    Origin,
    Passage,
    Problem,
    Reason,
    State,
    Status,
    Subject,
    Supplied,
)
from unsolved.store.db.connection import Row
from unsolved.store.imports import backslashes, cells
from unsolved.store.imports.tables import TEXT_COLUMNS, TOO_DEEP, rows_in, text_in
from unsolved.store.models import ratings
from unsolved.text.encoding import storable

_ADDRESS = re.compile(r"https?://\S+", re.I)


def read_collection(path: Path, failures: list[Failure]) -> tuple[int, Iterator[Imported]]:
    """Return a file's count of rows, and its problems one by one; or raise UnreadableError.

    The file is read twice, so that one that cannot be read to its end stores nothing.
    """
    dates = Counter(
        text_in(row, "paper_date") or ""
        for _, row in rows_in(path)
        if isinstance(row, dict) and _has_text(row)
    )
    return dates.total(), _problems(path, cells.is_day_first(dates), failures)


def _has_text(row: Row) -> bool:
    return any(text_in(row, name) for name in TEXT_COLUMNS)


def _problems(path: Path, day_first: bool | None, failures: list[Failure]) -> Iterator[Imported]:
    position = 0
    for place, row in rows_in(path):
        where = f"{path}, {place}"
        if isinstance(row, str):
            failures.append(Failure(where, row))
        elif _has_text(row):
            try:
                imported = _as_ours(_imported(row, str(path), position, day_first), row)
            except RecursionError:
                failures.append(Failure(where, TOO_DEEP))
                continue
            failures += (Failure(where, cause) for cause in _left_out(row, imported))
            position += 1
            yield imported
        elif any(text_in(row, name) or cells.listed(row, name) for name in row):
            failures.append(Failure(where, "it has no text"))


def _left_out(row: Row, imported: Imported) -> Iterator[str]:
    if (written := text_in(row, "paper_date")) and not imported.metadata.published:
        yield f"it is taken without its paper_date “{written}”; write that as YYYY-MM-DD"
    if (written := _status(row)) and not cells.status(written):
        yield (
            f"it is taken without its status “{written[:60]}”; write open, solved,"
            " partially solved or unknown"
        )


def _status(row: Row) -> str:
    return text_in(row, "open_status") or text_in(row, "status") or ""


def _doubts(row: Row) -> Iterator[Doubt]:
    """Yield the row's own reasons for review, or else those that reading it gives."""
    details = [text.partition(": ") for text in cells.strings(row, "review_details")]
    given = cells.strings(row, "review_reasons")
    for reason in Reason:
        if reason in given and reason not in (Reason.DOUBTFUL_DUPLICATE, Reason.STATUS_CHANGE):
            texts = [text for name, _, text in details if name == reason]
            yield from (Doubt(reason, detail) for detail in texts or ["as imported"])
    if "review_reasons" in row:
        return
    for name in TEXT_COLUMNS:
        if command := backslashes.lost_command(text_in(row, name) or ""):
            yield Doubt(Reason.GARBLED_MATH, f"{command} may have lost its backslash")


def _imported(row: Row, source: str, position: int, day_first: bool | None) -> Imported:
    statement, question, text = (text_in(row, name) for name in TEXT_COLUMNS)
    area = text_in(row, "taxonomy_level_1")
    address = match[0] if (match := _ADDRESS.fullmatch(text_in(row, "source") or "")) else None
    passages = [item for item in cells.listed(row, "context") if isinstance(item, dict)]
    problem = Problem(
        original_question=question or text or statement or "",
        self_contained_problem=statement or text or question or "",
        form=Form.IMPORTED,
        label=text_in(row, "label"),
        context=tuple(
            Passage(text_in(p, "term") or "", text_in(p, "quote") or "") for p in passages
        ),
        status=cells.status(_status(row)) or Status.UNKNOWN,
        status_summary=text_in(row, "status_search_result") or "",
        attributed_to=text_in(row, "attributed_to"),
        subject=Subject(
            area, text_in(row, "taxonomy_level_2") or "", text_in(row, "taxonomy_level_3")
        )
        if area
        else None,
        doubts=tuple(_doubts(row)),
        engine=text_in(row, "engine") or IMPORTED,
        prompt_hash=text_in(row, "prompt_hash"),
        names=cells.strings(row, "names"),
        origins=cells.strings(row, "origins"),
        supplied_definitions=tuple(
            Supplied(text_in(item, "term") or "", definition)
            for item in cells.listed(row, "supplied_definitions")
            if isinstance(item, dict) and (definition := text_in(item, "definition"))
        ),
    )
    evidence = cells.listed(row, "status_evidence", separator="\0")
    return Imported(
        problem,
        address or source,
        position,
        source_id=text_in(row, "id") or text_in(row, "source_id"),
        paper_id=text_in(row, "paper_id"),
        link=text_in(row, "question_link") or address,
        page=cells.number(row, "page"),
        evidence_json=storable(json.dumps(evidence, ensure_ascii=False, default=str)),
        evidence_urls=cells.strings(row, "status_evidence_urls", separator=r"\s+"),
        metadata=Metadata(
            title=text_in(row, "title"),
            authors=cells.strings(row, "authors"),
            license=text_in(row, "license"),
            published=cells.day(row, "paper_date", day_first),
            version=cells.number(row, "paper_version"),
            doi=text_in(row, "doi"),
            categories=cells.strings(row, "categories", separator=r"[\s;,]+")
            + cells.strings(row, "subjects", separator=r"[;,|]"),
            msc=cells.strings(row, "msc", separator=r"[\s;,]+"),
        ),
    )


def _moment(row: Row, name: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text_in(row, name) or "").replace(tzinfo=None)
    except ValueError:
        return None


def _as_ours(imported: Imported, row: Row) -> Imported:
    """Add what only our own export has, so that a round trip loses nothing."""
    key, state, origin = (text_in(row, name) or "" for name in ("id", "state", "title_origin"))
    if not re.fullmatch("[0-9a-f]{16}", key) or state not in set(State):
        return imported
    evidence = json.loads(imported.evidence_json or "[]")
    own = (imported.link or "").split("#")[0]
    pending = [
        item
        for item in (evidence if text_in(row, "proposed_status") else [])
        if isinstance(item, dict) and item.get("claim") in ("solved", "partially solved")
        if item.get("snippet") and str(item.get("url") or own).split("#")[0] != own
    ]
    urls = {item["url"] for item in pending}
    return replace(
        imported,
        problem=replace(
            imported.problem,
            confidence=cells.chance(row, "confidence"),
            problem_confidence=cells.chance(row, "problem_confidence"),
            measures=cells.named_numbers(row, "measures"),
        ),
        source=text_in(row, "source") or imported.source,
        link=text_in(row, "question_link"),
        source_id=text_in(row, "source_id") or key,
        evidence_json=json.dumps([e for e in evidence if e not in pending], ensure_ascii=False),
        evidence_urls=tuple(url for url in imported.evidence_urls if url not in urls),
        own_id=key,
        state=State(state),
        status_as_of=cells.day(row, "status_as_of"),
        reviewed_at=_moment(row, "reviewed_at"),
        duplicate_of=text_in(row, "duplicate_of"),
        distinct_from=cells.strings(row, "distinct_from"),
        later=tuple(
            Evidence(e["claim"], e["snippet"], None, e.get("title"), e["url"]) for e in pending
        ),
        context_pages=tuple(
            cells.number(p, "page") for p in cells.listed(row, "context") if isinstance(p, dict)
        ),
        locator=text_in(row, "locator"),
        title_origin=Origin(origin) if origin in set(Origin) else None,
        checked_at=_moment(row, "status_checked_at"),
        ratings=tuple(
            (name, float(text))
            for name in ratings.COLUMNS
            if re.fullmatch(r"-?\d+(\.\d+)?", text := text_in(row, name) or "")
        ),
    )
