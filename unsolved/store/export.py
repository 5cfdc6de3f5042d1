"""Write the records to a file, whole or not at all."""

from __future__ import annotations

from pathlib import Path

import duckdb

from unsolved.records import StoppedError, UsageError
from unsolved.store import selecting
from unsolved.store.connection import Connection, rows, value
from unsolved.store.drafts import draft_of
from unsolved.store.selecting import Filter

ROWS = "exported"  # the temporary table that holds what is being exported

_FORMATS = {
    ".parquet": "FORMAT parquet, COMPRESSION zstd",
    ".jsonl": "FORMAT json",
    ".csv": "HEADER",
}


def check_target(path: Path, is_folder: bool) -> None:
    if not is_folder and path.suffix.lower() not in _FORMATS:
        raise UsageError(
            f"cannot export to {path}: its name must end in {', '.join(_FORMATS)}, or in / for a"
            " dataset folder"
        )
    if not path.absolute().parent.is_dir():
        raise UsageError(f"cannot export to {path}: the folder {path.parent} does not exist")
    if path.exists() and path.is_dir() != is_folder:
        raise UsageError(f"cannot export to {path}: it is a {'file' if is_folder else 'folder'}")


def select(connection: Connection, wanted: Filter, everything: bool) -> int:
    """Put the rows into the temporary table, in order, and return their number."""
    conditions = ["state = 'accepted'"] * (not wanted.states) + ["status <> 'solved'"] * (
        not wanted.statuses
    )
    query, parameters = selecting.records(
        wanted, " AND ".join(["true", *conditions * (not everything)])
    )
    return int(
        connection.execute(f"CREATE TEMP TABLE {ROWS} AS {query}", parameters).fetchall()[0][0]
    )


def write(connection: Connection, path: Path, query: str = f"FROM {ROWS}") -> None:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        query = _for_spreadsheets(connection, query)
    try:
        with draft_of(path) as draft:
            value(connection, f"COPY ({query}) TO ? ({_FORMATS[suffix]})", str(draft))
    except (OSError, duckdb.IOException) as error:
        raise StoppedError(f"{path} cannot be written: {error}") from error


def _for_spreadsheets(connection: Connection, query: str) -> str:
    """Write lists as JSON, and put an apostrophe before text that would be run as a formula."""
    cells = []
    for column in rows(connection, f"DESCRIBE {query}"):
        name, kind = column["column_name"], column["column_type"]
        guarded = rf"regexp_replace({name}, '^(''*\s*[=+@\t\r-])', '''\1')"
        cell = f"to_json({name})" if kind.endswith("[]") else guarded if kind == "VARCHAR" else name
        cells.append(f"{cell} AS {name}")
    return f"SELECT {', '.join(cells)} FROM ({query})"
