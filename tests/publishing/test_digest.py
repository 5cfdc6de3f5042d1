import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from helpers import QUESTIONS, write_rows
from published import add, answer, decide, pose

import unsolved
from unsolved.store.db.connection import transaction

pytestmark = pytest.mark.usefixtures("in_process")

ATOM = {"": "http://www.w3.org/2005/Atom"}
RANDOM = (
    "Is the chromatic number of a dense random graph concentrated on a short interval?",
    "At what edge probability does the Erdős–Rényi graph $G(n,p)$ almost surely have"
    " a triangle factor?",
)


@pytest.fixture
def digest(command):
    def run(*arguments):
        status, printed = command("digest", *arguments)
        assert status == 0, printed
        return printed

    return run


def listed(printed):
    return re.findall(r"(?m)^([0-9a-f]{16})  ", printed)


def test_an_interest_leads_with_its_problems(digest):
    ids = add(*QUESTIONS, {"text": RANDOM[0], "review_reasons": ["undefined_term"]}, RANDOM[1])
    others, random = ids[:-2], ids[-2:]
    printed = digest("--interest", "random graphs", "--peek")
    assert listed(printed)[:2] == random and printed.count("Not accepted: needs review") == 1
    assert others[0] in printed.partition("Everything else")[2]
    Path("unsolved.toml").write_text(
        f"""[interests.primes]
        subjects = "number theory"
        [interests.knots]
        examples = ["Does the Jones polynomial detect the unknot?"]
        [interests.chance]
        examples = ["{random[1][:8]}"]
        [interests.misspelt]
        subjects = ["topolgy"]"""
    )
    printed = digest("--limit", "1")
    assert listed(printed)[:3] == [others[0], others[5], random[1]]
    assert "misspelt\n========\n\nNothing new." in printed and "more, which a higher" in printed
    assert re.search("Warning: in the interest 'misspelt'.*Topology", printed)


def test_each_piece_of_news_is_told_once(digest):
    first, second, doubted, _ = add(
        *QUESTIONS[:2],
        {"text": QUESTIONS[2], "review_reasons": ["undefined_term"]},
        {"text": QUESTIONS[3], "status": "solved"},
    )
    assert listed(digest("--id", first)) == [first]  # which leaves the other unread
    printed = digest()
    assert listed(printed) == [second] and "1 waits for review" in printed
    assert "Nothing new since the digest of" in digest()
    assert listed(digest("--again")) == [second]
    assert set(listed(digest("--reader", "bob"))) == {first, second}
    decide("accept", doubted)
    decide("edit", first, status="solved")
    printed = digest()
    assert listed(printed) == [first, doubted]
    assert (
        "1 new problem and 1 change of status" in printed and "from “open” to “solved”" in printed
    )
    assert listed(digest()) == []


def test_a_day_takes_in_changes_to_older_problems(digest):
    old, _ = add(*QUESTIONS[:2])
    claimed = pose()
    with transaction(unsolved.Settings()) as connection:
        connection.execute("UPDATE revisions SET created_at = '2020-01-01'")
    digest()
    (new,) = add(QUESTIONS[2])
    decide("edit", old, status="partially_solved")
    answer()
    for printed in (digest("--added-since", "2020-01-02"), digest()):
        assert set(listed(printed)) == {old, claimed, new}
        assert "1 new problem and 2 changes of status" in printed
        assert "A later paper says that it is solved; nobody has confirmed" in printed
    assert "Nothing new since 2999-01-01" in digest("--added-since", "2999-01-01")


def test_files_and_a_feed_that_keeps_earlier_entries(digest):
    (first,) = add(
        "Is <b>every</b> $n<2$ prime \uffff?", title="A & B", source="https://example.org/a"
    )
    digest("d.md", "d.html", "d.xml", "--interest", "primes")
    assert r"Is \<b\>every\</b\> $n\lt 2$ prime" in Path("d.md").read_text()
    page = BeautifulSoup(Path("d.html").read_text(), "lxml")
    assert page.h2.text == "primes" and page.math and not page.b
    decide("edit", first, status="solved")
    digest("d.xml")
    digest("d.xml")
    feed = ElementTree.parse("d.xml")
    titles = [title.text for title in feed.findall("entry/title", ATOM)]
    assert titles == ["Now solved: Problem, in A & B", "Problem, in A & B"]
    assert len({key.text for key in feed.findall(".//id", ATOM)}) == 3
    assert feed.find("entry/link", ATOM).get("href") == "https://example.org/a"
    assert "&lt;b&gt;every" in feed.findtext("entry/content", namespaces=ATOM)


def test_a_digest_that_fails_leaves_the_news_unread(command, digest):
    ids = add(QUESTIONS[0])
    for toml, arguments, said in [
        ("", ["d.pdf"], "must end in .md, .html, .xml"),
        ("", ["no/d.md"], "does not exist"),
        ("", ["--interest", " "], "takes a name or words"),
        ("", ["--again", "--added-since", "2020-01-01"], "give one"),
        ("[interests.a]", [], "needs subjects, text or examples"),
        ("[interests.a]\nsubject = 'x'", [], "no setting interests.a.subject (an interest has"),
        ("[interests.a]\nexamples = ['abcdef01']", [], "abcdef01 names no problem"),
    ]:
        Path("unsolved.toml").write_text(toml)
        status, printed = command("digest", *arguments)
        assert status == 2 and said in printed
    Path("unsolved.toml").unlink()
    assert listed(digest()) == ids


def test_a_reopened_problem_is_a_new_entry_of_the_feed(digest):
    (key,) = add(QUESTIONS[0])
    digest("d.xml")
    for status in ("solved", "open"):
        decide("edit", key, status=status)
        digest("d.xml")
    titles = [title.text for title in ElementTree.parse("d.xml").findall("entry/title", ATOM)]
    assert [title.split(",")[0] for title in titles] == [
        "Now open: Problem",
        "Now solved: Problem",
        "Problem",
    ]


def test_a_doubtful_problem_that_the_limit_left_out_comes_up_when_accepted(digest):
    ids = add(*RANDOM, review_reasons=["undefined_term"])
    printed = digest("--interest", "random graphs", "--limit", "1")
    assert listed(printed) == ids[:1] and "1 waits for review" in printed
    decide("accept", ids[1])
    assert listed(digest()) == ids[1:]


def test_latex_between_double_quotes_and_a_binary_file_are_named(command):
    unsolved.import_file(write_rows("one.jsonl", [{"text": "Is every knot slice?"}]))
    for text, status, said in (
        (r'"$\theta$"', 0, "lost its backslash"),
        (r'"$\frac12$"', 0, "lost its backslash"),
        (r'"$\zeta$"', 2, "single quotes"),
        ("\0\1\0\0\0" * 99, 2, "unsolved.toml"),
    ):
        Path("unsolved.toml").write_text(f"[interests.mine]\ntext = {text}\n")
        found, printed = command("digest", "--added-since", "2999-01-01")
        assert (found, said in printed) == (status, True), text
