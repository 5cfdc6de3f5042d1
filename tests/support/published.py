"""A small store for the tests of the site and the digest."""

from pathlib import Path

from helpers import QUESTIONS, pdf, write_rows

import unsolved
from unsolved.pipeline.desk import Desk
from unsolved.store.db.connection import transaction
from unsolved.store.problems import decisions
from unsolved.store.problems.decisions import Decision


def add(*texts, **columns):
    """Import some problems, each a text or a row, and return their ids in order."""
    own = [{"text": text} if isinstance(text, str) else text for text in texts]
    rows = [{"status": "open"} | columns | row for row in own]
    unsolved.import_file(write_rows("rows.jsonl", rows))
    ids = {record["original_question"]: record["id"] for record in unsolved.problems()}
    return [ids[row["text"]] for row in rows]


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
