"""A small store for the tests of the site and the digest."""

from pathlib import Path

from helpers import QUESTIONS, pdf, write_rows

import unsolved
from unsolved.pipeline.desk import Desk
from unsolved.store.db.connection import transaction
from unsolved.store.problems import decisions
from unsolved.store.problems.decisions import Decision


def add(*texts, **columns):
    """Import some problems, and return their ids in order."""
    rows = [{"text": text, "status": "open"} | columns for text in texts]
    unsolved.import_file(write_rows("rows.jsonl", rows))
    ids = {record["original_question"]: record["id"] for record in unsolved.problems()}
    return [ids[text] for text in texts]


def decide(verdict, key, other=None, **detail):
    settings = unsolved.Settings()
    with transaction(settings) as connection:
        stamp = decisions.stamp(connection, [key])
    Desk(settings, "someone").decide([Decision(verdict, key, other, detail)], [key], stamp)


TITLE = "The frames of cubic graphs and their lengths"


def pose():
    """Mine a paper with one problem, and return its id."""
    Path("early.pdf").write_bytes(pdf(TITLE, "Ann Writer", f"Question 1. {QUESTIONS[5]}"))
    unsolved.mine("early.pdf")
    (record,) = unsolved.problems(where=unsolved.Filter(paper="early.pdf"))
    decide("accept", record["id"])
    return record["id"]


def answer():
    """Mine a paper that claims to settle the problem of `pose`."""
    said = "We answer Question 1 of [1] by a trefoil.", "References", f"[1] A. Writer, {TITLE}."
    Path("later.pdf").write_bytes(pdf("A later answer to it", "Bob Later", *said))
    unsolved.mine("later.pdf")
