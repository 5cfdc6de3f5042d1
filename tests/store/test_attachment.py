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
