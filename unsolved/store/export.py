"""Write the records to a file, whole or not at all."""

from __future__ import annotations

import tempfile
from pathlib import Path

import duckdb

from unsolved.records import StoppedError, UsageError
from unsolved.store.connection import Connection, rows, value
from unsolved.store.queries import records_query

_FORMATS = {
    ".parquet": "FORMAT parquet, COMPRESSION zstd",
    ".jsonl": "FORMAT json",
    ".csv": "HEADER",
}


def export(connection: Connection, path: Path, everything: bool) -> int:
    """Return the number of rows written."""
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        raise UsageError(f"cannot export to {path}: its name must end in {', '.join(_FORMATS)}")
    if path.is_dir() or not path.absolute().parent.is_dir():
        fault = "it is a folder" if path.is_dir() else f"the folder {path.parent} does not exist"
        raise UsageError(f"cannot export to {path}: {fault}")
    chosen = "true" if everything else "state = 'accepted' AND open_status <> 'solved'"
    query = records_query(chosen)
    if suffix == ".csv":
        query = _for_spreadsheets(connection, query)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
            draft = Path(folder, "records").absolute()
            count: int = value(connection, f"COPY ({query}) TO ? ({_FORMATS[suffix]})", str(draft))
            draft.replace(path)
    except (OSError, duckdb.IOException) as error:
        raise StoppedError(f"{path} cannot be written: {error}") from error
    return count


def _for_spreadsheets(connection: Connection, query: str) -> str:
    """Write lists as JSON, and put an apostrophe before text that would be run as a formula."""
    cells = []
    for column in rows(connection, f"DESCRIBE {query}"):
        name, kind = column["column_name"], column["column_type"]
        guarded = rf"regexp_replace({name}, '^(''*[=+@\t\r-])', '''\1')"
        cell = f"to_json({name})" if kind.endswith("[]") else guarded if kind == "VARCHAR" else name
        cells.append(f"{cell} AS {name}")
    return f"SELECT {', '.join(cells)} FROM ({query})"
