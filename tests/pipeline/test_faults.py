import json
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import faults
import pytest
from helpers import EXAMPLES, QUESTIONS, ROOT, write_questions

import unsolved
from unsolved.pipeline.dedup.embedder import embed

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.mark.slow
def test_run_killed_at_fifty_points_ends_in_the_same_export(settings):
    shutil.copytree(EXAMPLES, "papers")
    Path("later").mkdir()
    for number in range(4):
        write_questions(f"papers/{number}.tex", *QUESTIONS[number : number + 2])
        write_questions(f"later/{number}.tex", QUESTIONS[number].replace(" every ", " each "))
    faults.night("clean")
    clean = Path("clean.jsonl").read_text()
    records = unsolved.problems(unsolved.Settings(db="clean"))
    texts = [r[name] for r in records for name in ("original_question", "self_contained_problem")]
    Path("vectors.pickle").write_bytes(pickle.dumps(embed(texts, settings.embedding_model, "cpu")))

    script = [sys.executable, ROOT / "tests/support/faults.py"]
    points = json.loads(subprocess.check_output(script))
    assert [end for *_, end in points] == [-signal.SIGKILL] * 50
    for db, turn, delay, _ in points:
        export = Path(f"{db}.jsonl")
        assert not export.exists() or export.read_text() == clean
        faults.night(db)
        assert export.read_text() == clean, (turn, delay)
        assert all(
            Path(f"{db}.files", file.name).exists() for file in Path("clean.files").iterdir()
        )


def test_store_that_was_left_empty_is_made_anew(settings):
    settings.db.touch()
    write_questions("a.tex", QUESTIONS[0])
    assert unsolved.mine("a.tex").accepted == 1


@pytest.mark.slow
def test_full_and_read_only_disks_give_clear_errors_and_lose_nothing():
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"]).returncode:
        pytest.skip("a small disk of the test's own needs Linux's namespaces")
    Path("disk").mkdir()
    write_questions("a.tex", QUESTIONS[0])
    unsolved.mine("a.tex")
    shutil.copy("unsolved.duckdb", "before.duckdb")
    script = f"""
        mount -t tmpfs -o size=60m none disk || exit 77
        cp -r before.duckdb disk/db; export UNSOLVED_DB=disk/db
        run() {{ {sys.executable} -m unsolved "$@" 2>&1; echo "exit $?"; echo ---; }}
        cat /dev/zero > disk/filler 2> /dev/null
        run mine {EXAMPLES}
        truncate -s -400K disk/filler  # room for the papers, but not for the store's pages
        run mine {EXAMPLES}
        cat /dev/zero >> disk/filler 2> /dev/null
        run export disk/a.jsonl
        rm disk/filler; mount -o remount,ro disk
        run mine {EXAMPLES}
        run export disk/a.jsonl
        mount -o remount,rw disk
        run mine {EXAMPLES}
        run export after.jsonl --all
        ls -A disk"""
    done = subprocess.run([*OWN_MOUNTS, "sh", "-c", script], stdout=subprocess.PIPE, text=True)
    if done.returncode == 77:
        pytest.skip("this machine lets no test mount a disk")
    full, tight, full_export, fixed, fixed_export, mended, _, left = done.stdout.split("---")
    assert "Traceback" not in done.stdout
    for printed in (full, full_export):
        assert "No space left on device" in printed
        assert "exit 3" in printed
    assert "exit 0" in tight or "No space left on device" in tight
    for printed in (fixed, fixed_export):
        assert "read-only" in printed.lower()
        assert "exit 3" in printed
    assert "exit 0" in mended
    assert set(left.split()) == {"db", "db.files"}
    unsolved.mine(EXAMPLES)
    unsolved.export("clean.jsonl", everything=True)
    assert Path("after.jsonl").read_text() == Path("clean.jsonl").read_text()
