import multiprocessing
import subprocess
import sys

import duckdb
import pytest

from unsolved.records import UsageError
from unsolved.store.db.connection import transaction, value


def is_free():
    opening = "import duckdb; duckdb.connect('unsolved.duckdb')"
    return not subprocess.run([sys.executable, "-c", opening], capture_output=True).returncode


def count(settings):
    with transaction(settings, create=True) as connection:
        return value(connection, "SELECT count(*) FROM works")


def test_the_lock_ends_with_the_transaction_though_its_results_live_on(settings):
    with transaction(settings, create=True) as connection:
        unread = connection.execute("FROM range(100000), schema_version")
        assert unread.fetchone() and not is_free()
    assert is_free()
    with pytest.raises(KeyError), transaction(settings) as connection:
        connection.execute("DELETE FROM schema_version")
        raise KeyError
    assert is_free() and count(settings) == 0


def test_a_store_that_this_process_has_open_is_not_opened_twice(settings):
    count(settings)
    with duckdb.connect(settings.db), pytest.raises(UsageError, match="already attached"):
        count(settings)


def test_a_forked_process_can_use_the_store(settings):
    count(settings)
    child = multiprocessing.get_context("fork").Process(target=count, args=[settings], daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_no_progress_bar_is_drawn_in_a_query_or_in_the_closing_checkpoint(settings):
    count(settings)
    script = """if True:  # DuckDB takes -c for a terminal session, and turns the bar on
        from pathlib import Path
        from unsolved.store.db import attachment
        with attachment.attached(Path("unsolved.duckdb"), False) as connection:
            for each in (connection, *attachment._attached.values()):
                print(each.execute("SELECT current_setting('enable_progress_bar')").fetchone()[0])
    """
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False"] * 2
