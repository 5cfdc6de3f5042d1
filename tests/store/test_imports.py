import csv
import json
from pathlib import Path

import pandas
import pyarrow.parquet
import pytest
from helpers import EXAMPLES, rows_of, write_rows

import unsolved
from unsolved.records import StoppedError

COLUMNS = """paper_id question_link original_question self_contained_problem taxonomy_level_1
taxonomy_level_2 taxonomy_level_3 open_status status_search_result status_evidence
status_evidence_urls id source_id source locator title title_origin authors license doi categories
msc paper_date paper_version attributed_to status_as_of status_checked_at proposed_status
reviewed_at label page context state review_reasons review_details
duplicate_of similarity related names origins engine prompt_hash""" + "".join(
    f" difficulty_{axis}{end}"
    for axis in ("knowledge", "novelty", "procedure")
    for end in ("", "_low", "_high")
)
COLUMNS += " supplied_definitions confidence problem_confidence distinct_from paper_count measures"
TEXT = "Is π + e irrational, or not?"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    settings = unsolved.Settings(db=tmp_path_factory.mktemp("example") / "store.duckdb")
    unsolved.mine(EXAMPLES, settings)
    return settings


def test_parquet_has_the_columns_and_real_lists(example):
    assert unsolved.export("it's all.parquet", example, everything=True).rows == 9
    table = pyarrow.parquet.read_table("it's all.parquet")
    assert table.column_names == COLUMNS.split()
    assert [field.name for field in table.schema.field("context").type.value_type] == [
        "term",
        "page",
        "quote",
    ]
    frame = pandas.read_parquet("it's all.parquet")
    assert list(frame[frame.state == "needs_review"].review_reasons.iloc[0]) == ["needs_figure"]
    (evidence,) = json.loads(frame[frame.open_status == "solved"].status_evidence.iloc[0])
    assert evidence["snippet"] == "This conjecture was disproved by Shitov in 2019."


def test_default_export_holds_accepted_unsolved_problems(example):
    unsolved.export("some.jsonl", example)
    rows = rows_of("some.jsonl")
    assert [(row["state"], row["open_status"]) for row in rows] == [("accepted", "open")] * 6


def test_failed_export_leaves_the_old_file(example, monkeypatch):
    def full(draft, target):
        assert draft.stat().st_size
        raise OSError("No space left on device")

    Path("old.jsonl").write_text("old")
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(StoppedError, match="No space left"):
        unsolved.export("old.jsonl", example)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"old.jsonl": "old"}


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
def test_export_can_be_imported(example, settings, suffix):
    def content(record):
        names = "paper_id question_link self_contained_problem original_question taxonomy_level_3"
        return [
            record[n] for n in f"{names} open_status status_evidence authors label page".split()
        ]

    unsolved.export(f"a.{suffix}", example, everything=True)
    assert not unsolved.import_file(f"a.{suffix}", settings).failures
    again = {record["source_id"]: content(record) for record in unsolved.problems(settings)}
    assert again == {record["id"]: content(record) for record in unsolved.problems(example)}


def test_csv_cell_is_never_a_formula(settings):
    unsolved.import_file(write_rows("a.jsonl", [{"text": "=1+1, is it two?"}]), settings)
    unsolved.export("a.csv", settings)
    with Path("a.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["original_question"] == "'=1+1, is it two?"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f'id,text\n7,"{TEXT}"\n', "utf-8"),
        (f"ID;Text\r\n\r\n7;{TEXT}\r\n;\r\n", "utf-8-sig"),
        (f"My problems;\n;\n Id ;Original Question\n7;{TEXT}", "utf-8"),
        (f"id\ttext\r\n7\t{TEXT}\r\n", "utf-16"),
    ],
)
def test_csv_as_spreadsheets_save_it(settings, text, encoding):
    Path("a.csv").write_bytes(text.encode(encoding))
    assert not unsolved.import_file("a.csv", settings).failures
    assert [(r["source_id"], r["original_question"]) for r in unsolved.problems(settings)] == [
        ("7", TEXT)
    ]


def test_bad_rows_are_named_and_the_rest_imported(settings):
    Path("a.jsonl").write_text(
        '{"text": "Is 7 prime \\ud800?"}\n{oops\n{"id": 3, "text": ""}\n[1]\n'
    )
    summary = unsolved.import_file("a.jsonl", settings)
    assert [failure.source[-6:] for failure in summary.failures] == ["line 2", "line 3", "line 4"]
    assert (summary.found, summary.needs_review) == (1, 1)


def test_file_without_a_text_column_says_which_are_read(settings):
    (failure,) = unsolved.import_file(write_rows("a.jsonl", [{"body": "Why?"}]), settings).failures
    assert "self_contained_problem, original_question or text" in failure.cause


def test_importing_again_adds_nothing_and_equal_ids_do_not_collide(settings):
    for text in (TEXT, TEXT, "Does every bridgeless graph have a cycle double cover?"):
        unsolved.import_file(write_rows("a.jsonl", [{"id": 1, "text": text}]), settings)
    assert unsolved.stats(settings).states == {"accepted": 2}


def test_rows_keep_their_own_licence_and_a_stray_comma_is_reported(settings):
    Path("a.csv").write_text(
        "text,license\nIs 7 prime?,CC0\nAre trees graceful?,\nIs it, or not?,\n"
    )
    (failure,) = unsolved.import_file("a.csv", settings).failures
    assert "more cells" in failure.cause
    licences = {r["original_question"]: r["license"] for r in unsolved.problems(settings)}
    assert licences == {"Is 7 prime?": "CC0", "Are trees graceful?": None}


def test_dates_are_read_in_the_order_that_their_column_shows():
    dates = "15.03.2024", "March 15, 2024", "2024/03/15", "04/03/2024", "45366"
    rows = [{"text": TEXT, "id": text, "paper_date": text} for text in dates]
    summary = unsolved.import_file(write_rows("a.jsonl", rows))
    read = {record["source_id"]: str(record["paper_date"]) for record in unsolved.problems()}
    assert [read[text] for text in dates] == ["2024-03-15"] * 3 + ["2024-03-04", "None"]
    assert ["YYYY-MM-DD" in failure.cause for failure in summary.failures] == [True]
