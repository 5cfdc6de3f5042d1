import pytest
from helpers import problems_in, tex

ASKED = "Every bridgeless graph has a family of cycles that covers each edge twice."
HEADED = rf"\begin{{conjecture}}{ASKED}\end{{conjecture}}"
BIBLIOGRAPHY = r"""\begin{thebibliography}{9}\bibitem{m} A. Miller, Covers, 1987.
\bibitem{s} B. Sato, Planar covers, 1999.\end{thebibliography}"""
FILLER = "Graphs in this paper are finite.\n\n"


def mined(body):
    return problems_in(tex(FILLER + body + "\n\n" + BIBLIOGRAPHY))


@pytest.mark.parametrize(
    ("body", "proposer", "origins"),
    [
        (rf"Miller \cite{{m}} made the following bold conjecture. {HEADED}", "Miller", ["Miller"]),
        (rf"{HEADED} This conjecture was made by Miller \cite{{m}}.", "Miller", ["Miller"]),
        (rf"The following problem was raised in \cite[p.~4]{{m}}. {HEADED}", "Miller", ["Miller"]),
        (f"Nevertheless, Miller conjectured the following. {HEADED}", "Miller", []),
        (
            rf"Miller \cite{{m}} conjectured the following, as did a book \cite{{s}}. {HEADED}",
            "Miller",
            ["Miller"],
        ),
        (HEADED.replace("Every", "[Miller's cover conjecture] Every"), "Miller", []),
        (f"Inspired by what Miller once posed as a problem, here is the next. {HEADED}", None, []),
        (f"{HEADED} This conjecture is weaker than one that was posed by Sato.", None, []),
        (f"To make the question precise, consider the following. {HEADED}", None, []),
    ],
)
def test_who_posed_it(body, proposer, origins):
    problem = next(problem for problem in mined(body) if problem.label)
    assert (problem.attributed_to, [o.split()[0] for o in problem.origins]) == (proposer, origins)
    references = problem.background.references if problem.background else ()
    assert references == ("A. Miller, Covers, 1987.",) * len(origins)


def test_the_authors_own_problem_is_told_from_one_without_a_proposer():
    (own,) = mined(f"We make the following conjecture. {HEADED}")
    assert (own.attributed_to, own.background.is_own) == (None, True)
    assert own.background.credit.text == "We make the following conjecture."
    assert mined(HEADED)[0].background is None


def test_known_results_are_quoted_and_belong_to_their_own_problem():
    bound = "The best known bound covers each edge four times."
    case = "Sato [2] proved the conjecture for planar graphs."
    other = "Conjecture 1 has been verified for cubic graphs."
    theorem = r"\begin{theorem}Small knots are detected.\end{theorem}"
    first, second = (
        problem
        for problem in mined(
            rf"""{bound} {HEADED} Sato \cite{{s}} proved the conjecture for planar graphs.
            If it could be shown for snarks, it would follow. {other}

            \begin{{conjecture}}The Jones polynomial detects the unknot.\end{{conjecture}}
            Miller proved the following special case. {theorem}"""
        )
        if problem.label
    )
    assert [quote.text for quote in first.background.known] == [bound, case, other]
    (quote,) = second.background.known
    assert quote.text.startswith("Miller proved") and quote.text.endswith("knots are detected.")
