"""A line by which to cite a problem."""

from __future__ import annotations

from unsolved.store.db.connection import Row


def citation(record: Row) -> str:
    """Name the paper and the place in it. A path on this machine is of no use to a reader."""
    date, link = record["paper_date"], record["question_link"] or ""
    parts = [
        ", ".join(record["authors"] or ()),
        (record["title"] or record["paper_id"]) + (f" ({date.year})" if date else ""),
        record["label"],
        record["page"] and f"p. {record['page']}",
        record["doi"] and f"doi:{record['doi']}",
        link if link.startswith(("http://", "https://")) else None,
    ]
    return ", ".join(filter(None, parts))
