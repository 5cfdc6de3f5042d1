import os
import sys

import pytest
from helpers import SHARED

import unsolved
from unsolved import cli


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Keep each test from the developer's settings and store."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("UNSOLVED_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def settings():
    return unsolved.Settings()


@pytest.fixture
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the labelled corpus is not beside the checkout")
    return SHARED


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `unsolved` in this process, and return its exit status and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unsolved", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        return stop.value.code, printed.out + printed.err

    return run
