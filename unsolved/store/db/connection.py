"""Open the store for one transaction, migrating it if it is older than this release."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

import duckdb

from unsolved.records import DamagedError, StoppedError, UsageError
from unsolved.settings import Settings
from unsolved.store.db.attachment import attached
from unsolved.store.db.copies import copy_database
from unsolved.store.db.drafts import draft_of, written

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

_POLL_SECONDS = 0.05  # steady, because backing off lets a busy writer starve a reader
# Threads take turns too: one that closes the file would release the lock that another holds.
_ONE_THREAD = threading.RLock()
_DAMAGE = re.compile(
    r"corrupt|checksum|could not read (enough|all) bytes|not a valid duckdb|failed to deserialize",
    re.I,
)


def migrations() -> list[str]:
    """Return the scripts that build the schema; its version is their count."""
    folder = files(__package__).joinpath("migrations")
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


@contextmanager
def transaction(settings: Settings, create: bool = False) -> Iterator[Connection]:
    """Hold the store briefly: DuckDB locks it against every other process, even readers."""
    with opened(settings, create) as connection:
        connection.begin()
        yield connection
        connection.commit()


@contextmanager
def opened(settings: Settings, create: bool = False, as_is: bool = False) -> Iterator[Connection]:
    """`as_is` opens it to be looked at: read-only, and in whichever format it has."""
    if not create and not settings.db.exists():
        raise UsageError(f"there is no store at {settings.db}; run `unsolved mine`, or pass --db")
    try:
        with _ONE_THREAD, ExitStack() as held:
            connection = _connect(settings, create, as_is, held)
            if not as_is:
                _migrate(connection, settings)
            yield connection
    except duckdb.SerializationException as error:
        raise _damaged(settings, error) from error
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        if is_damage(error):
            raise _damaged(settings, error) from error
        raise StoppedError(f"the store {settings.db} cannot be written: {error}") from error
    except duckdb.InvalidInputException as error:
        if "read-only" not in str(error):
            raise
        raise _read_only(settings) from error
    except (RuntimeError, duckdb.InterruptException) as error:
        if "interrupted" not in str(error).lower():
            raise
        raise KeyboardInterrupt from error  # which DuckDB had turned into an error of its own


def is_damage(error: Exception) -> bool:
    """Tell a file that DuckDB cannot make sense of from one that it cannot reach or write."""
    return bool(_DAMAGE.search(re.sub(r'"[^"]*"', "", str(error))))  # a path may say anything


def _damaged(settings: Settings, error: Exception) -> DamagedError:
    return DamagedError(
        f"the store {settings.db} is damaged ({str(error).splitlines()[0]});"
        " restore a backup with `unsolved backup --restore BACKUP`"
    )


def _read_only(settings: Settings) -> StoppedError:
    return StoppedError(f"the store {settings.db} cannot be written: it or its folder is read-only")


def _create(settings: Settings) -> None:
    """Make the file whole or not at all: DuckDB cannot open one that a kill left half made."""
    try:
        is_there = settings.db.exists()
        if not (is_there and settings.db.stat().st_size):
            with draft_of(settings.db, replaces=is_there) as draft:
                duckdb.connect(draft).close()
    except OSError as error:
        raise StoppedError(f"the store {settings.db} cannot be made: {error.strerror}") from error


def _connect(settings: Settings, create: bool, as_is: bool, held: ExitStack) -> Connection:
    path, deadline = settings.db, time.monotonic() + settings.lock_wait
    if not path.absolute().parent.is_dir():
        raise UsageError(f"the store's folder {path.parent} does not exist")
    if create:
        _create(settings)
    if not _is_duckdb(settings):
        raise UsageError(
            f"{path} is not a DuckDB file, so it cannot be the store; if it was one, it is damaged:"
            " see `unsolved backup --restore`"
        )
    read_only = not (os.access(path, os.W_OK) and os.access(path.absolute().parent, os.W_OK))
    if create and read_only:
        raise _read_only(settings)
    while True:
        try:
            return held.enter_context(attached(path, read_only or as_is))
        except duckdb.Error as error:
            if is_damage(error) or isinstance(
                error, duckdb.SerializationException | duckdb.InternalException
            ):
                raise _damaged(settings, error) from error
            if "lock" not in str(error).lower().replace("block", ""):
                raise UsageError(f"the store {path} cannot be opened: {error}") from error
            if time.monotonic() > deadline:
                raise StoppedError(
                    f"another process has held the store {path} for over {settings.lock_wait:g} s"
                ) from error
            time.sleep(_POLL_SECONDS)


def _is_duckdb(settings: Settings) -> bool:
    try:
        with settings.db.open("rb") as file:
            start = file.read(12)
    except OSError:
        return False
    return start[8:] == b"DUCK"


def format_of(connection: Connection, settings: Settings) -> int:
    """Return the store's format, or raise UsageError if this release cannot read it."""
    try:  # listing the tables first would take a fifth of a short transaction's time
        version = value(connection, "SELECT max(version) FROM schema_version")
    except duckdb.CatalogException:
        if connection.execute("SHOW TABLES").fetchall():
            raise UsageError(
                f"{settings.db} is some other program's database, not a store"
            ) from None
        version = 0
    scripts = migrations()
    if version > len(scripts):
        raise UsageError(
            f"the store {settings.db} was written by a newer release (its format is {version};"
            f" this release reads up to {len(scripts)}). Upgrade unsolved to open it"
        )
    return int(version)


def _migrate(connection: Connection, settings: Settings) -> None:
    version, scripts = format_of(connection, settings), migrations()
    if version == len(scripts):
        return
    if not os.access(settings.db, os.W_OK):
        raise UsageError(f"the store {settings.db} has an older format, and is read-only")
    if version:
        with written(settings.db.with_name(f"{settings.db.name}.format{version}")) as draft:
            copy_database(connection, draft)
    connection.begin()
    connection.execute(
        "CREATE TABLE IF NOT EXISTS schema_version (version INTEGER, applied_at TIMESTAMP)"
    )
    for number, script in enumerate(scripts[version:], start=version + 1):
        connection.execute(script)
        connection.execute("INSERT INTO schema_version VALUES (?, ?)", [number, now()])
    # SQL cannot stem words. The module is imported here because it imports this one.
    from unsolved.store.query import word_index

    word_index.complete(connection)
    connection.commit()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def value(connection: Connection, query: str, *parameters: object) -> Any:
    found = connection.execute(query, parameters).fetchall()
    return found[0][0] if found else None


def rows(connection: Connection, query: str, *parameters: object) -> list[Row]:
    """Take the parameters in order, or by name as one dict."""
    named = len(parameters) == 1 and isinstance(parameters[0], dict)
    result = connection.execute(query, parameters[0] if named else parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def insert(connection: Connection, table: str, new: Sequence[Mapping[str, Any]]) -> None:
    """Add many rows at once; a column that a row leaves out is null."""
    import pyarrow

    if new:
        schema = pyarrow.table(connection.table(table).limit(0)).schema
        connection.from_arrow(pyarrow.Table.from_pylist(list(new), schema)).insert_into(table)
