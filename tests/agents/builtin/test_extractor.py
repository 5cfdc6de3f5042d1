import pytest
from helpers import PAPERS, only_problem, problems_in, reasons, tex

from unsolved.records import Form, Reason, Status


def quotes(body):
    return [problem.original_question for problem in problems_in(tex(body))]


@pytest.mark.parametrize(
    "heading",
    [
        "Conjecture A.",
        "Main Conjecture.",
        "Open problem:",
        "Question 3.1",
        "2.4. Problem.",
        "PROBLEM 5.",
    ],
)
def test_irregular_headings(heading):
    problem = only_problem(
        rf"\noindent\textbf{{{heading}}} Is every even number a sum of two primes?"
    )
    assert problem.original_question == "Is every even number a sum of two primes?"
    assert problem.form is Form.HEADED


@pytest.mark.parametrize(
    "sentence",
    [
        "It is not known whether there are infinitely many twin primes.",
        "We conjecture that every such sequence is eventually periodic.",
        "It would be interesting to know if the constant can be made explicit.",
        "I believe that the bound is sharp, but I don't know how to prove it.",
        "Whether every planar graph has this property remains an open question.",
        "We expect that every large sparse graph has a short proof of its colouring.",
        "Miller asked whether every group of odd order has such a presentation.",
        "The distance conjecture says that every set of large dimension has many distances.",
        "We surmise that every such sequence is eventually periodic.",
        "On peut naturellement chercher à caractériser les groupes de ce type.",
    ],
)
def test_problem_in_prose_is_cut_from_its_paragraph(sentence):
    assert quotes(f"Primes are old. {sentence} Graphs are newer.") == [sentence.replace("'", "’")]


def test_prose_problem_takes_its_set_up_and_follow_up():
    problem = "Let $G$ be a group. Is it true that $G$ is sofic? If so, is $G$ hyperlinear?"
    assert quotes(f"Groups abound. {problem} Rings do too.") == [problem]


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{proof}[Proof of Conjecture 2] Is it even? Yes, clearly.\end{proof}",
        r"\noindent\textbf{Problem (P):} minimise $f(x)$ subject to $x \geq 0$.",
        r"\textbf{Instance:} A graph $G$. \par \textbf{Question:} Is $G$ planar?",
        r"\section*{Exercises}\begin{enumerate}\item Is 7 prime? \item Is 9 prime?\end{enumerate}",
        r"\section{Problems}\begin{enumerate}\item Show that 7 is prime. \item Compute"
        r" $7!$.\end{enumerate}",
        r"\begin{thebibliography}{9}\bibitem{a} A. Writer, Is it true that P is NP?"
        r" 2001.\end{thebibliography}",
        "The set $U$ is open if and only if its complement is closed. Conjecture 1 is"
        " discussed later.",
        "We end with some open problems. Why does this work? The answer is simple.",
        "It is open if each $D_n$ is open.",
        "The algorithm does not know which cup is fullest.",
    ],
)  # fmt: skip
def test_what_is_not_a_problem(body):
    assert quotes(f"An opening sentence.\n\n{body}") == []


def test_list_of_problems_keeps_sub_questions_together():
    page = """# Open problems

1. Is every perfect number even?
2. Let $G$ be a finite graph.
   - Does $G$ have a cycle double cover?
   - Does $G$ have a nowhere-zero 5-flow?
3. Classify the finite simple loops.
"""
    found = problems_in(page, "a.md")
    assert [(p.label, p.form) for p in found] == [(label, Form.NUMBERED) for label in "123"]
    assert found[1].original_question.count("?") == 2


def test_list_of_conjectures_need_not_ask():
    items = "<li>Every even number above two is the sum of two prime numbers.</li>"
    items += "<li>There are infinitely many primes that are one more than a square.</li>"
    found = problems_in(f"<html><h1>Some conjectures</h1><ul>{items}</ul></html>", "a.html")
    assert [reasons(problem) - {Reason.LOW_CONFIDENCE} for problem in found] == [set(), set()]


def test_question_that_is_only_a_page_title():
    (problem,) = problems_in("---\ntitle: Is every group sofic?\n---\nNobody has said.", "a.md")
    assert problem.original_question == "Is every group sofic?"
    assert Reason.MAYBE_NOT_A_PROBLEM in reasons(problem)


def test_numbered_notebook():
    found = {p.label: p for p in problems_in((PAPERS / "notebook.pdf").read_bytes(), "a.pdf")}
    assert [label.split(".")[1] for label in found] == [str(n) for n in range(1, 11)]
    assert "b) The same question" in found["3.2"].original_question
    assert found["3.3"].status is Status.SOLVED
    assert found["3.6"].status is Status.PARTIALLY_SOLVED
    assert "every proper subgroup" in found["3.6"].self_contained_problem
    assert found["3.1"].attributed_to == "A. Proposer"
    assert found["3.1"].self_contained_problem.endswith("soluble?")


def test_section_of_a_problem_sheet_is_one_problem():
    (problem,) = problems_in(
        tex(
            r"""\title{Open problems}\section{Packing} Proposed by Ann Other.

            How hard is the following problem?

            \textbf{Instance:} A graph. \par \textbf{Question:} Has it two even cycles?"""
        )
    )
    assert problem.original_question.startswith("How hard")
    assert problem.original_question.endswith("two even cycles?")
    assert problem.attributed_to == "Ann Other"


def test_question_in_lecture_notes_is_not_accepted():
    problem = only_problem(r"\title{Lecture 5}\begin{question}Is every set compact?\end{question}")
    assert reasons(problem) == {Reason.MAYBE_NOT_A_PROBLEM}
