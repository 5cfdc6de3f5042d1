import json
from pathlib import Path

import pyarrow.parquet
import pymupdf
import pytest
from helpers import QUESTIONS, ROOT, pdf, write_rows
from services import LICENCE

import unsolved
from unsolved.publishing import card
from unsolved.store.db.connection import transaction
from unsolved.store.works.licenses import short_names

pytestmark = pytest.mark.usefixtures("in_process")


def write(name, number, *more, stamp=None):
    paper = pymupdf.open(stream=pdf(name, "Ann Writer", f"Question 1. {QUESTIONS[number]}", *more))
    if stamp:
        paper[0].insert_text((30, 600), f"arXiv:{stamp} [math.CO] 2 Mar 2026", rotate=90)
    Path(name).write_bytes(paper.tobytes(no_new_id=True))


def licences():
    return [
        next(r["license"] for r in records if question in r["original_question"])
        for records in [unsolved.problems()]
        for question in QUESTIONS[: len(records)]
    ]


def test_declared_for_a_run_and_for_a_work(command, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    write("a.pdf", 0)
    write("b.pdf", 1, "This paper is licensed under CC BY-NC 4.0.")
    status, printed = command("mine", "a.pdf", "--license", "ccby")
    assert (status, "cc-by-sa" in printed, Path("unsolved.duckdb").exists()) == (2, True, False)
    status, printed = command("mine", "a.pdf", "b.pdf", "--license", "CC BY 4.0")
    assert (status, "cc-by-nc stays the licence of 1 work" in printed) == (0, True)
    own = "https://creativecommons.org/licenses/by-nc/4.0/"
    assert licences() == ["CC BY 4.0", own]

    printed = command("export", "set/", "--all")[1]
    assert "1  its licence, cc-by-nc, is not in open_licenses" in printed
    rows = datasets.load_dataset("set", cache_dir=tmp_path / "cache")["train"]
    assert set(rows["original_question"]) == {QUESTIONS[0], None}
    assert "declared the licence of 1 row." in Path("set/README.md").read_text()

    assert "cc0 (declared; it had cc-by-nc)" in command("license", "b.pdf", "--set", "cc0")[1]
    monkeypatch.setattr("unsolved.pipeline.run.code_version", lambda *_: "newer")
    assert unsolved.mine(["a.pdf", "b.pdf"]).unchanged == 0
    write("a.pdf", 0, "A licence belongs to the text that it was given for.")
    unsolved.mine("a.pdf")
    assert licences() == [None, "cc0"]
    command("license", "b.pdf", "--undo")
    assert licences() == [None, own]
    for wrong in (["--set", "cc0"], ["c.pdf", "--set", "cc0"], ["a.pdf", "--undo", "--look-up"]):
        assert command("license", *wrong)[0] == 2


def test_a_version_that_does_not_exist_is_refused(command):
    write("a.pdf", 0)
    status, printed = command("mine", "a.pdf", "--license", "cc-by-9.0")
    assert status == 2 and "no version 9.0" in printed


def test_an_import_cannot_license_a_mined_paper(command):
    write("a.pdf", 0, stamp="2603.00001v1")
    unsolved.mine("a.pdf")
    rows = [{"text": QUESTIONS[1], "paper_id": "2603.00001"}, {"text": QUESTIONS[2]}]
    assert command("import", write_rows("rows.jsonl", rows), "--license", "cc0")[0] == 0
    assert licences() == [None, None, "cc0"]


def test_look_up_only_on_request_and_only_for_the_version(command, services):
    for number in (1, 2, 2):
        services.publish(f"2603.0000{number}", f"Paper {number}", QUESTIONS[number])
    for number in range(3):
        write(f"{number}.pdf", number, stamp=f"2603.0000{number + 1}v1")
    unsolved.mine(".")
    assert (licences(), services.requests) == ([None] * 3, [])
    status, printed = command("mine", ".", "--look-up-licenses")
    assert (status, licences()) == (1, [LICENCE, None, None])
    assert "no licence for version 1" in printed and "no record of 2603.00003v1" in printed
    services.fail("oai", *[(503, "")] * 20)
    status, printed = command("license", "--look-up")
    assert (status, len(services.asked("2603.00001"))) == (3, 1)
    works = json.loads(command("license", "--json")[1])["works"]
    assert [work["license"] for work in works] == ["cc-by", "unknown", "unknown"]


def test_card_has_the_documented_error_rate():
    usable, judged = card.AUDIT
    assert f"| accepted | {judged} | {usable} (" in (ROOT / "docs/quality.md").read_text()
    write("a.pdf", 0)
    unsolved.mine("a.pdf")
    unsolved.export("set/")
    assert f"{1 - usable / judged:.0%} were not usable" in Path("set/README.md").read_text()


def test_an_imported_claim_is_withheld_with_its_row():
    claims = ["The bound was improved to seven by a sieve.", "partially solved"]
    evidence = [{"url": "https://example.org/a", "claim": claim} for claim in claims]
    rows = [
        {"text": QUESTIONS[n], "paper_id": name, "license": name, "status_evidence": evidence}
        for n, name in enumerate(["cc-by", "cc-by-nc"])
    ]
    unsolved.import_file(write_rows("rows.jsonl", rows))
    unsolved.export("set/")
    cells = pyarrow.parquet.read_table("set/data/train.parquet")["status_evidence"].to_pylist()
    kept = [[item["claim"] for item in json.loads(cell)] for cell in cells]
    assert kept == [claims, [None, "partially solved"]]


def test_a_named_work_with_no_problems_is_accounted_for(command, settings):
    unsolved.import_file(write_rows("one.jsonl", [{"text": "Is every knot slice?"}]))
    with transaction(settings) as store:
        store.execute("INSERT INTO works (id, is_paper) VALUES ('bare', true)")
    status, printed = command("license", "bare", "--set", "cc0")
    assert (status, "bare has no problems" in printed) == (0, True)


def test_a_licence_may_be_named_as_its_deed_does():
    typed = ["CC BY-SA 4.0 International", "CC0 1.0 Universal", "CC BY 3.0 Unported"]
    assert short_names(typed) == ["cc-by-sa", "cc0", "cc-by"]
