import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import EXAMPLES, write_rows

from unsolved.settings import load_settings


def test_mine_show_stats_export(command):
    Path("bad.pdf").write_text("not one")
    status, printed = command("mine", EXAMPLES, "bad.pdf")
    assert status == 1
    assert "[1/3]" in printed
    assert "Problems found  9" in printed
    assert "bad.pdf: the file is not a PDF" in printed
    (record,) = json.loads(command("show", "--state", "duplicate", "--json")[1])
    assert f"Matches {record['duplicate_of']}" in command("show", record["id"][:8])[1]
    assert json.loads(command("stats", "--json")[1])["states"]["accepted"] == 7
    assert command("export", "a.parquet") == (
        0,
        "Wrote 6 problems to a.parquet. --all adds the other 3.\n",
    )
    assert command("export", "a.xlsx")[0] == 2
    assert command("show", "nothing")[0] == 2


@pytest.mark.parametrize(
    ("arguments", "toml", "cause"),
    [
        (["stats"], "", "there is no store"),
        (["mine", "."], "", "nothing to mine"),
        (["mine", EXAMPLES, "--duplicate-threshold", "90"], "", "duplicate_threshold is 90"),
        (["mine", EXAMPLES, "--db", "absent/a.duckdb"], "", "does not exist"),
        (["stats"], "treshold = 0.8", "no setting treshold"),
        (["stats"], "db = ", "not valid TOML"),
    ],
)
def test_wrong_usage_exits_2_with_its_cause(command, arguments, toml, cause):
    Path("unsolved.toml").write_text(toml)
    status, printed = command(*arguments)
    assert status == 2
    assert cause in printed
    assert not Path("unsolved.duckdb").exists()


@pytest.mark.slow
def test_missing_model_stops_the_run_and_loses_nothing(command):
    Path("model").mkdir()
    status, printed = command("mine", EXAMPLES, "--embedding-model", "./model")
    assert status == 3
    assert "embedding model ./model cannot be loaded" in printed
    assert "Problems found  9" in command("mine", EXAMPLES)[1]


def test_flag_beats_variable_beats_file(monkeypatch):
    Path("unsolved.toml").write_text('db = "file"\nlock_wait = 1\nrelated_threshold = 0.5')
    monkeypatch.setenv("UNSOLVED_DB", "variable")
    monkeypatch.setenv("UNSOLVED_LOCK_WAIT", "2")
    settings = load_settings(db="flag")
    assert (settings.db, settings.lock_wait, settings.related_threshold) == (Path("flag"), 2, 0.5)


def test_text_cannot_act_on_the_terminal(command):
    command("import", write_rows("a.jsonl", [{"text": "Is [red]7[/red] prime?\x1b[2J"}]))
    assert "Is [red]7[/red] prime?\ufffd[2J" in command("show")[1]


def test_terminal_gets_a_bar_instead_of_log_lines():
    Path("bad.pdf").touch()
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "unsolved", "mine", "bad.pdf"]
    drawn = ""
    with subprocess.Popen(arguments, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        # Read as it draws: a terminal's buffer is small, and a full one blocks the writer.
        with os.fdopen(ours, errors="replace") as terminal, suppress(OSError):
            while character := terminal.read(1):
                drawn += character
    assert "━" in drawn
    assert "[1/1]" not in drawn
