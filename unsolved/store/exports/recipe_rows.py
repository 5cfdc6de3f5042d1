"""Give each exported row whose text is withheld a recipe for rebuilding it."""

from __future__ import annotations

from collections.abc import Callable

from unsolved.store.db.connection import Connection, Row, insert, rows, value
from unsolved.store.exports.table import ROWS

_BATCH = 5000  # rows
# An imported row has no spans, and so no file.
_WITHHELD = f"""WITH files AS (
        SELECT file_hash, arg_max(file_hashes, read_at) AS file_hashes
        FROM (SELECT *, unnest(file_hashes) AS file_hash FROM readings) GROUP BY ALL)
    SELECT e.id, r.question, r.statement, r.context, r.spans, r.evidence, r.status_summary,
        r.supplied_definitions, r.link, r.engine, r.edited, file_hashes
    FROM {ROWS} e JOIN states s ON s.problem_id = e.id
    JOIN revisions r ON r.problem_id = e.id AND r.number = s.revision
    LEFT JOIN files ON file_hash = (r.spans ->> '$.question.file_hash')
    WHERE NOT text_included AND form <> 'imported' AND e.rowid >= $1 AND e.rowid < $1 + {_BATCH}"""


def add_recipes(connection: Connection, recipe_for: Callable[[Row], str]) -> None:
    """Add the column `recipe`, from the stored revisions of the rows that were emptied."""
    connection.execute("CREATE TEMP TABLE recipes (id VARCHAR, recipe VARCHAR)")
    first, last = (value(connection, f"SELECT {end}(rowid) FROM {ROWS}") for end in ("min", "max"))
    for start in range(first, last + 1, _BATCH):
        revisions = rows(connection, _WITHHELD, start)
        insert(connection, "recipes", [{"id": r["id"], "recipe": recipe_for(r)} for r in revisions])
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE {ROWS} AS
        SELECT r.*, recipe FROM {ROWS} r LEFT JOIN recipes USING (id) ORDER BY r.rowid"""
    )
