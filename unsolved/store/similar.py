"""Keep problems' embeddings, and the pairs that dedup finds among them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict

from unsolved.records import Likeness, Pair, Status, Wording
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


def embeddings_after(connection: Connection, number: int, count: int) -> list[Row]:
    query = "SELECT * FROM embeddings WHERE number > $1 AND number <= $1 + $2 ORDER BY number"
    return rows(connection, query, number, count)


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


def unjudged(connection: Connection, near: float, every_doubtful: bool) -> list[Row]:
    """Return the pairs for a model to settle. One that differs in status is left to a person."""
    query = """WITH live AS (
        SELECT id, work_id, statement, engine, status = 'solved' AS solved FROM states s
        JOIN revisions r ON r.problem_id = s.problem_id AND number = revision
        JOIN problems ON id = s.problem_id WHERE state IN ('accepted', 'needs_review'))
    SELECT first, second, a.statement AS first_text, b.statement AS second_text
    FROM pairs JOIN live a ON a.id = first JOIN live b ON b.id = second
    ANTI JOIN standing_decisions ON first = problem_id AND second = other_id
    WHERE judged_by IS NULL AND a.solved = b.solved AND (
        (likeness = 'doubtful' AND $2) OR (a.engine <> 'builtin' OR b.engine <> 'builtin')
        AND (likeness = 'doubtful'
            OR likeness = 'related' AND similarity >= $1 AND a.work_id <> b.work_id))
    ORDER BY first, second"""
    return rows(connection, query, near, every_doubtful)


def record_judgment(
    connection: Connection, pair: Row, likeness: Likeness | None, why: str, model: str
) -> None:
    """It lasts until either problem changes."""
    connection.execute(
        """UPDATE pairs SET judged_by = $1, likeness = coalesce($2, likeness),
        why = concat_ws('; ', nullif(why, ''), $3) WHERE first = $4 AND second = $5""",
        [model, likeness and likeness.value, why, pair["first"], pair["second"]],
    )


def statement_vectors(connection: Connection) -> dict[str, bytes]:
    query = """SELECT problem_id, arg_max(statement, number)
        FROM embeddings JOIN states USING (problem_id) WHERE state <> 'superseded'
        GROUP BY ALL ORDER BY problem_id"""
    return dict(connection.execute(query).fetchall())


def all_pairs(connection: Connection) -> list[Row]:
    query = "SELECT first, second, similarity, likeness, why FROM pairs ORDER BY 3 DESC, 1, 2"
    return rows(connection, query)
