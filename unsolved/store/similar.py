"""Keep problems' embeddings, and the pairs that dedup finds among them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict

from unsolved.records import Pair, Status, Wording
from unsolved.store.connection import Connection, Row, insert, rows, value


def dedup_settings(connection: Connection) -> str | None:
    """Return the settings that the stored embeddings and pairs were made with."""
    settings: str | None = value(connection, "SELECT settings FROM dedup_settings")
    return settings


def start_over(connection: Connection, settings: str) -> None:
    for table in ("dedup_settings", "embeddings", "pairs"):
        connection.execute(f"DELETE FROM {table}")
    connection.execute("INSERT INTO dedup_settings VALUES (?)", [settings])


def wordings(connection: Connection, ids: Collection[str] | None = None) -> dict[str, Wording]:
    """Return the wording of some problems, or of all; one that is superseded has none."""
    query = (
        "SELECT problem_id, question, statement, context, status FROM latest WHERE NOT superseded"
    )
    if ids is None:
        found = rows(connection, f"{query} ORDER BY problem_id")
    else:
        found = rows(
            connection, f"{query} AND problem_id IN (SELECT unnest(?::VARCHAR[]))", list(ids)
        )
    return {
        row["problem_id"]: Wording(
            row["problem_id"],
            row["question"],
            row["statement"],
            tuple((passage["term"], passage["quote"]) for passage in row["context"]),
            row["status"] == Status.SOLVED,
        )
        for row in found
    }


def embeddings_after(connection: Connection, number: int) -> list[Row]:
    return rows(connection, "SELECT * FROM embeddings WHERE number > ? ORDER BY number", number)


def add_embeddings(connection: Connection, new: Sequence[tuple[str, bytes, bytes]]) -> None:
    """Append the vectors of each problem's question and statement; its latest ones count."""
    last = value(connection, "SELECT coalesce(max(number), 0) FROM embeddings")
    names = ("number", "problem_id", "question", "statement")
    numbered = [(last + position, *row) for position, row in enumerate(new, start=1)]
    insert(connection, "embeddings", [dict(zip(names, row, strict=True)) for row in numbered])


def replace_pairs(
    connection: Connection, ids: Collection[str], pairs: Collection[Pair]
) -> set[str]:
    """Give some problems new pairs, and return the problems that they were paired with before."""
    old = rows(
        connection,
        """DELETE FROM pairs WHERE first IN (SELECT unnest($1::VARCHAR[]))
        OR second IN (SELECT unnest($1::VARCHAR[])) RETURNING first, second""",
        list(ids),
    )
    insert(connection, "pairs", [asdict(pair) for pair in pairs])
    return {key for row in old for key in row.values()}
