"""Attach the store's file to a running DuckDB, which takes a sixth of the time to start one."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection

_BRIEF = 1  # seconds; after longer work a start costs little, and an end frees memory and disk
# Callers take turns at these.
_attached: dict[Path, Connection] = {}
_idle: dict[Path, Connection] = {}

if sys.platform != "win32":
    os.register_at_fork(before=_idle.clear)  # a child would wait for ever for an engine's threads


@contextmanager
def attached(path: Path, read_only: bool) -> Iterator[Connection]:
    """Hold the file and its lock. Inner calls for the same file share the outermost one's hold."""
    path = path.resolve()
    with ExitStack() as held:
        engine = _attached.get(path) or held.enter_context(_holding(path, read_only))
        connection = held.enter_context(_quiet(engine.cursor()))
        connection.execute("USE store")
        yield connection


@contextmanager
def _holding(path: Path, read_only: bool) -> Iterator[Connection]:
    started = time.monotonic()
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "temp_directory": f"{path}.tmp",
    }
    engine = _idle.pop(path, None) or _quiet(duckdb.connect(config=config))
    _idle.clear()
    try:
        quoted, mode = str(path).replace("'", "''"), "READ_ONLY" if read_only else "READ_WRITE"
        engine.execute(f"ATTACH '{quoted}' AS store (TYPE duckdb, {mode})")
        _attached[path] = engine
        yield engine
        if time.monotonic() - started < _BRIEF:
            # As on closing, a checkpoint that fails leaves what was committed in the log.
            with suppress(duckdb.IOException, duckdb.FatalException):
                _idle[path] = engine.execute("DETACH store")
    finally:
        _attached.pop(path, None)
        if path not in _idle:
            engine.close()


def _quiet(connection: Connection) -> Connection:
    # It draws on standard output. In Jupyter without widgets it is off and cannot be set.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    return connection
