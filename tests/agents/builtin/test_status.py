import pytest
from helpers import only_problem, problems_in, reasons, tex

from unsolved.agents.builtin.status.marks import from_marks
from unsolved.agents.builtin.status.mentions import Mentions
from unsolved.agents.candidates import Candidate
from unsolved.agents.paper import Paper
from unsolved.reading import read
from unsolved.records import Form, Reason, Status

CONJECTURE = r"\begin{conjecture}[Smith] Every planar graph has a good colouring.\end{conjecture}"
FILLER = r"\section{Later}" + "Some words.\n\n" * 9


@pytest.mark.parametrize(
    ("after", "status"),
    [
        ("This conjecture was disproved by Jones.", Status.SOLVED),
        (r"\textbf{Update.} Solved by Jones for all graphs.", Status.SOLVED),
        (FILLER + "We now prove Conjecture 1.", Status.SOLVED),
        (FILLER + r"\begin{proof}[Proof of Conjecture 1] Easy.\end{proof}", Status.SOLVED),
        (
            FILLER + r"\begin{proof}[Proof of Conjecture 1 for trees] Easy.\end{proof}",
            Status.PARTIALLY_SOLVED,
        ),
        ("This conjecture has been verified for $n<9$.", Status.PARTIALLY_SOLVED),
        ("This was proved by Jones. The general case remains open.", Status.PARTIALLY_SOLVED),
        (r"\textbf{Status:} Open. Jones proved a related result.", Status.OPEN),
        (FILLER + "We assume that Conjecture 1 holds.", Status.OPEN),
        (FILLER + "If Conjecture 1 is true, so is much else.", Status.OPEN),
        (FILLER + "We now prove Conjecture 12 and Conjecture 1 of [4].", Status.OPEN),
        ("We can neither prove nor disprove this conjecture.", Status.OPEN),
        (r"\textbf{Status:} Solved in dimension 3.", Status.PARTIALLY_SOLVED),
        (r"\textbf{Status:} Part (a) was solved by Jones.", Status.PARTIALLY_SOLVED),
        ("This has been proved by Jones over function fields.", Status.PARTIALLY_SOLVED),
        ("This was claimed to be proved by Jones, but the proof has a gap.", Status.OPEN),
        (r"\textbf{Answer:} No (Jones, 2019).", Status.SOLVED),
        ("The purpose of this note is to give a proof.", Status.SOLVED),
        (FILLER + "We prove Conjecture 1 for all cubic graphs.", Status.PARTIALLY_SOLVED),
        ("This has been resolved in a number of cases.", Status.PARTIALLY_SOLVED),
        ("For trees, the conjecture was settled by Jones.", Status.PARTIALLY_SOLVED),
        ("Jones proved this conjecture using partially ordered sets.", Status.SOLVED),
        ("This conjecture has never been proved.", Status.OPEN),
        ("We expect that Conjecture 1 is true.", Status.OPEN),
        ("It would be hard to prove this conjecture.", Status.OPEN),
    ],
)
def test_status_as_the_document_tells_it(after, status):
    problem = only_problem(f"{CONJECTURE}\n\n{after}")
    assert problem.status is status
    assert bool(problem.evidence) == (status is not Status.OPEN)
    assert all(evidence.quote in after for evidence in problem.evidence)


@pytest.mark.parametrize(
    "front",
    [
        r"\begin{abstract}We prove a conjecture of Smith.\end{abstract}",
        r"\title{A proof of Smith's conjecture}",
    ],
)
def test_title_or_abstract_claims_the_proof(front):
    assert only_problem(front + CONJECTURE + FILLER).status is Status.SOLVED


def test_claim_that_may_be_about_it_goes_to_review():
    abstract = r"\begin{abstract}We settle an old conjecture.\end{abstract}"
    problem = only_problem(abstract + CONJECTURE.replace("[Smith]", "") + FILLER)
    assert (problem.status, reasons(problem)) == (Status.UNKNOWN, {Reason.UNCERTAIN_STATUS})


def test_list_headed_as_solved():
    page = "# Problems\n\n## Unsolved\n\n1. Is every graph perfect?\n\n## Solved\n\n1. Is 7 prime?"
    assert [p.status for p in problems_in(page, "a.md")] == [Status.OPEN, Status.SOLVED]


def test_ticked_and_struck_items_are_solved():
    page = "# Open problems\n\n- [ ] Is 5 prime?\n- [x] Is 7 prime?\n- ~~Is 9 prime?~~"
    assert [(p.original_question, p.status) for p in problems_in(page, "a.md")] == [
        ("Is 5 prime?", Status.OPEN),
        ("Is 7 prime?", Status.SOLVED),
        ("Is 9 prime?", Status.SOLVED),
    ]


def test_question_on_a_refuted_conjecture_is_settled_with_it():
    asked = r"\begin{question}Does Conjecture 1 hold?\end{question}"
    found = problems_in(tex(f"{CONJECTURE} Conjecture 1 is false.{FILLER}{asked}"))
    assert [problem.status for problem in found] == [Status.SOLVED] * 2


@pytest.mark.parametrize(
    ("opening", "statuses"),
    [
        ("We have proved Smith's conjecture that", [Status.SOLVED]),
        ("In this note, we refute a conjecture of Smith and Jones that", [Status.SOLVED]),
        ("We prove a weak form of the conjecture that", [Status.PARTIALLY_SOLVED]),
        ("We have not proved the conjecture that", []),
        ("We prove Theorem 2, and conjecture that", []),
        ("We prove Theorem 2 and conjecture that", []),
    ],
)
def test_problem_that_is_stated_as_settled(opening, statuses):
    paper = Paper(read(f"{opening} every graph is perfect.".encode(), "a.md"))
    candidate = Candidate(tuple(paper.sentences(0)), Form.PROSE)
    assert [status for status, _ in from_marks(Mentions(paper), candidate)] == statuses
