"""Write the records to a file, whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from unsolved.records import UsageError
from unsolved.store.db.connection import Connection, Row, is_damage, rows, value
from unsolved.store.db.drafts import written
from unsolved.store.query import filters
from unsolved.store.query.filters import Filter
from unsolved.text.encoding import CONTROLS

ROWS = "exported"  # the temporary table that holds what is being exported

_FORMATS = {
    ".parquet": "FORMAT parquet, COMPRESSION zstd",
    ".jsonl": "FORMAT json",
    ".csv": "HEADER",
}


def check_target(path: Path, is_folder: bool, other_suffixes: tuple[str, ...] = ()) -> None:
    suffixes = (*_FORMATS, *other_suffixes)
    if not is_folder and path.suffix.lower() not in suffixes:
        raise UsageError(
            f"cannot export to {path}: its name must end in {', '.join(suffixes)}, or in / for a"
            " dataset folder"
        )
    if not path.absolute().parent.is_dir():
        raise UsageError(f"cannot export to {path}: the folder {path.parent} does not exist")
    if path.exists() and path.is_dir() != is_folder:
        raise UsageError(f"cannot export to {path}: it is a {'file' if is_folder else 'folder'}")


def query(wanted: Filter, everything: bool) -> filters.Query:
    """Return the records, and with them the gate's measures, which only a later import needs."""
    # An edited statement has no confidence, and is not the one that was measured.
    measures = "if(confidence IS NULL, NULL, measures) AS measures"
    return filters.records(wanted, filters.exported(wanted, everything), measures)


def select(connection: Connection, wanted: Filter, everything: bool) -> int:
    """Put the rows into the temporary table, in order, and return their number."""
    records, parameters = query(wanted, everything)
    made = connection.execute(f"CREATE TEMP TABLE {ROWS} AS {records}", parameters)
    return int(made.fetchall()[0][0])


def write(
    connection: Connection, path: Path, records: str = f"FROM {ROWS}", parameters: Row | None = None
) -> int:
    suffix, parameters = path.suffix.lower(), parameters or {}
    if suffix == ".csv":
        records = _for_spreadsheets(connection, records, parameters)
    with written(path) as draft, _as_system_errors():
        copy = f"COPY ({records}) TO $file ({_FORMATS[suffix]})"
        return int(connection.execute(copy, parameters | {"file": str(draft)}).fetchall()[0][0])


def write_side(connection: Connection, path: Path, side: str | None) -> None:
    """Write one side of a split, or every row."""
    write(connection, path, f"FROM {ROWS} WHERE split = '{side}'" if side else f"FROM {ROWS}")


def stored(connection: Connection) -> int:
    return int(value(connection, "SELECT count(*) FROM states"))


def chats_as_parquet(draft: Path) -> None:
    """Rewrite a file of JSON lines in its place."""
    columns = """{messages: 'STRUCT(role VARCHAR, content VARCHAR)[]', id: 'VARCHAR',
        problem_id: 'VARCHAR', model: 'VARCHAR'}"""
    lines = draft.rename(draft.with_name("lines"))
    with _as_system_errors(), duckdb.connect() as memory:
        chats = f"FROM read_json($2, format = 'newline_delimited', columns = {columns})"
        memory.execute(f"COPY ({chats}) TO $1 ({_FORMATS['.parquet']})", [str(draft), str(lines)])


@contextmanager
def _as_system_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.IOException as error:
        if is_damage(error):  # the store's fault, and not the output's
            raise
        raise OSError(str(error)) from error


def _for_spreadsheets(connection: Connection, query: str, parameters: Row) -> str:
    """Write lists as JSON, and keep text from running as a formula or acting on a terminal."""
    cells = []
    for column in rows(connection, f"DESCRIBE {query}", parameters):
        name, kind = column["column_name"], column["column_type"]
        guarded = rf"regexp_replace({name}, '^(''*\s*[=+@\t\r-])', '''\1')"
        cell = f"to_json({name})" if kind.endswith("[]") else guarded if kind == "VARCHAR" else name
        if cell != name:
            cell = f"regexp_replace({cell}, '{CONTROLS}', '\ufffd', 'g')"
        cells.append(f"{cell} AS {name}")
    return f"SELECT {', '.join(cells)} FROM ({query})"
