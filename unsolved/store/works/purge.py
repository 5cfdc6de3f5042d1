"""Erase the text of a forgotten work or import: the one place where a store loses anything."""

from __future__ import annotations

from unsolved.settings import Settings
from unsolved.store.db.connection import Connection, opened, rows
from unsolved.store.db.copies import copy_database
from unsolved.store.db.drafts import written
from unsolved.store.query import word_index
from unsolved.store.works.forgotten import Target

_AMONG = "IN (SELECT unnest($1::VARCHAR[]))"
# These hold no text, and keep it out, number the index's rows, or say what a release had.
_SPARED = ("forgotten", "imported", "embeddings", "released")


def file_hashes(connection: Connection, target: Target) -> list[str]:
    query = "SELECT alias[8:] AS hash FROM aliases WHERE work_id = ? AND alias LIKE 'sha256:%'"
    read = "SELECT unnest(file_hashes) FROM readings WHERE work_id = ?"
    found = rows(connection, f"{query} UNION {read}", target.work_id, target.work_id)
    return [row["hash"] for row in found]


def erase(connection: Connection, target: Target) -> None:
    """A work's row and aliases stay, since they are how it is known when it comes again."""
    ids, work = target.problem_ids, target.work_id
    read = rows(connection, "SELECT source FROM readings WHERE work_id = ?", work)
    attempts = [r["id"] for r in rows(connection, f"FROM attempts WHERE task_id {_AMONG}", ids)]
    sources = [target.name, *ids, *attempts, *(row["source"] for row in read)]
    word_index.drop(connection, ids)
    query = """SELECT table_name, column_name FROM duckdb_columns() SEMI JOIN duckdb_tables()
        USING (table_oid) WHERE column_name IN ('problem_id', 'attempt_id')"""
    for table, column in connection.execute(query).fetchall():
        if table not in _SPARED:
            keys = ids if column == "problem_id" else attempts
            connection.execute(f'DELETE FROM "{table}" WHERE {column} {_AMONG}', [keys])
    for statement, keys in (
        (f"DELETE FROM problems WHERE id {_AMONG}", ids),
        (f"DELETE FROM attempts WHERE id {_AMONG}", attempts),
        (f"DELETE FROM pairs WHERE first {_AMONG} OR second {_AMONG}", ids),
        (f"UPDATE exchanges SET reply = 'null', spoiled = true WHERE source {_AMONG}", sources),
        (
            f"""UPDATE embeddings SET question = repeat('\\x00'::BLOB, octet_length(question)),
            statement = repeat('\\x00'::BLOB, octet_length(statement)) WHERE problem_id {_AMONG}""",
            ids,
        ),
    ):
        connection.execute(statement, [keys])
    for table in ("readings", "claims", "status_changes", "review_items"):
        connection.execute(f"DELETE FROM {table} WHERE work_id = ?", [work])
    connection.execute("UPDATE works SET searched = NULL, version = NULL WHERE id = ?", [work])


def rewrite(settings: Settings) -> None:
    """Replace the store by a copy, since DuckDB leaves deleted rows in the file's free blocks."""
    with opened(settings) as connection, written(settings.db.resolve()) as draft:
        connection.execute("CHECKPOINT")
        copy_database(connection, draft)
        draft.chmod(settings.db.stat().st_mode)
