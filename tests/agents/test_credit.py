import pytest
from helpers import problems_in

from unsolved.agents.credit import names_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Although Miller’s basis conjecture is open", ("Miller’s basis conjecture",)),
        ("Another conjecture is harder", ()),
        ("Sharpening a conjecture of Miller", ()),
        ("The Miller–Sato conjecture", ("Miller–Sato conjecture",)),
    ],
)
def test_names_of_conjectures(text, names):
    assert names_in(text) == names


@pytest.mark.parametrize(
    ("lead", "names"),
    [
        ("We recall the odd cycle conjecture:", ("odd cycle conjecture",)),
        ("This suggests the natural conjecture:", ()),
        ("The authors conjecture the following.", ()),
    ],
)
def test_a_description_is_a_name_only_if_it_tells_of_the_subject(lead, names):
    paper = f"# Cycles\n\n{lead}\n\n**Conjecture 1.** Every cubic graph has an odd cycle."
    assert problems_in(paper, "a.md")[-1].names == names
