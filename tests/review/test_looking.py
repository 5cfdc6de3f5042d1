"""Finding things, and seeing them on any screen."""

import re
from pathlib import Path

import pytest
from browser import (
    IN_CHROMIUM,
    LAPTOP,
    PHONE,
    at,
    click,
    counts,
    expect,
    idle,
    imported,
    press,
    row,
    write,
)
from helpers import QUESTIONS, pdf

import unsolved

pytestmark = IN_CHROMIUM
FIGURE = "needs_figure"
TITLE = "The Erdős–Gallai frames of cubic graphs"


def test_a_paper_is_found_by_any_of_its_names_and_an_empty_queue_says_why(opened, services):
    asked = "Question 1. Is the drawing in Figure 7 the best one?"
    title = TITLE.replace("ő", "o").replace("–", " ")
    services.publish("1312.1278", TITLE, contents=(pdf(title, "Ann Writer", asked), None))
    Path("my-notes.pdf").write_bytes(pdf("Knots", "Bob", "Question 1. Is Figure 2 a knot?"))
    unsolved.mine(["1312.1278", "my-notes.pdf"])
    page = opened()
    names = ["arXiv:1312.1278", "1312.1278v1", "https://arxiv.org/abs/1312.1278", "erdos-gallai"]
    for name in (*names, "my-notes.pdf", "My-Notes"):
        for given, shown in (("1312", "No paper has"), (name, "2" if "otes" in name else "7")):
            page.get_by_label("Paper", exact=True).fill(given)
            page.keyboard.press("Enter")
            at(page, shown if given == "1312" else f"Figure {shown}")
        counts(page, 0, 1)
    press(page, "s", then="You have skipped the one that is left")
    page.get_by_label("Any reason").select_option("ocr_text")
    at(page, "Nothing waits under this filter")


def test_a_duplicates_card_shows_both_sources_and_every_reason(opened):
    for n in (2, 3):
        asked = f"Question 1. Has the graph in Figure 7 a cycle of length {n} through each vertex?"
        Path(f"{n}.pdf").write_bytes(pdf(f"Paper {'x' * n}", "Ann Writer", asked))
    unsolved.mine(["2.pdf", "3.pdf"])
    page = opened("?reason=doubtful_duplicate")
    at(page, "Needs a figure")
    images = [page.locator(f".{side} .strip image").first for side in ("problem", "source")]
    assert len({image.get_attribute("href") for image in images}) == 2


def test_the_editor_and_the_filters_fit_small_screens(opened):
    reasons = FIGURE, "garbled_math", "ocr_text", "damaged_file", "uncertain_status", "unfaithful"
    imported(row(QUESTIONS[0] * 20, *reasons, paper="A long title " * 12))
    page = opened("", LAPTOP)
    press(page, "e")
    assert page.locator(".problem > .scroll").bounding_box()["height"] >= 150
    expect(page.get_by_role("button", name="Save and accept")).to_be_in_viewport(ratio=1)

    page = opened("?paper=long", PHONE)
    expect(page.get_by_label("Paper", exact=True)).to_be_in_viewport()
    click(page, "Edit")
    form, buttons = (
        page.locator(f"{tag}[data-panel=edit]").bounding_box() for tag in ("form", "div")
    )
    assert 0 <= form["y"] <= form["y"] + form["height"] <= buttons["y"] + 1


def test_an_arrow_key_in_a_filter_reloads_nothing(opened):
    imported(row(QUESTIONS[0], FIGURE), row(QUESTIONS[1], "dangling_reference"))
    page = opened()
    page.evaluate("window.isSamePage = true")
    page.get_by_label("Any reason").focus()
    press(page, "ArrowDown", "ArrowDown", then=QUESTIONS[1])
    press(page, "Escape", "a", then="Nothing waits")
    assert page.evaluate("window.isSamePage") and page.url.endswith("reason=dangling_reference")


def test_a_search_is_paged_to_its_end(opened):
    nouns = "cycles", "colourings", "matchings", "minors", "cliques", "cuts", "flows", "trees"
    kinds = "planar", "cubic", "perfect", "random", "sparse", "signed", "chordal", "dense", "Gráph"
    rows = [row(f"How many {noun} has a {kind} graph?") for noun in nouns for kind in kinds]
    with_word = imported(*rows, *(row(f"Has each network few {n} of vertices?") for n in nouns))
    page, seen, sizes = opened("browse?q=many graph"), [], []
    expect(page.locator("#count")).to_contain_text("72 with these words")
    total = int(page.locator("#count").inner_text().split()[0])
    expect(page.locator(".brief .statement mark").nth(1)).to_have_text(re.compile("^gr.ph$", re.I))
    while True:
        links = [link.get_attribute("href") for link in page.locator(".brief h2 a").all()]
        seen, sizes = seen + [link.split("/")[-1] for link in links], [*sizes, len(links)]
        if not page.get_by_role("link", name="Next").count():
            break
        page.get_by_role("link", name="Next").click()
        page.wait_for_url(f"**start={len(seen)}")
    assert (len(seen), len(set(seen)), sizes[:2]) == (total, total, [30, 30])
    assert set(seen) >= set(with_word[:72])

    page.get_by_role("link", name="Previous").click()
    expect(page.locator(".paging")).to_contain_text(f"31 to 60 of {total}")
    link = page.locator(".brief h2 a").nth(20)
    link.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    link.click()
    write(page, "Is this graph reworded?")
    click(page, "Save only")
    page.go_back()
    page.wait_for_function("y => Math.abs(scrollY - y) < 150", arg=scrolled)
    assert scrolled > 1000
    page = opened("browse?q=reworded&by=words")
    expect(page.locator(".brief .statement")).to_have_text("Is this graph reworded?")
    expect(opened("browse?q=marmalade").locator("#count")).to_have_text("No problem matches.")


def test_a_problems_page(opened, services):
    title = "The frames of cubic graphs and their lengths"
    asked = [f"Question {n}. {QUESTIONS[n]}" for n in (1, 2)]
    cited = "References", f"[1] A. Writer, {title}."
    later = pdf("Later", "Bob Later", "We answer Question 1 of [1].", *cited)
    services.publish("2603.00001", title, contents=(pdf(title, "Ann Writer", *asked), None))
    services.publish("2603.00002", "Later", contents=(later, None))
    unsolved.mine(["2603.00001", "2603.00002"])
    first, second = (r["id"] for r in unsolved.problems(where=unsolved.Filter(paper="2603.00001")))
    page = opened(f"problem/{first[:6]}")
    at(page, "We answer Question 1")
    click(page, "Copy link")
    assert page.evaluate("navigator.clipboard.readText()").endswith(f"/problem/{first}")
    click(page, "Copy citation")
    cited = f"{title} (2026), Question 1, p. 1, https://arxiv.org/pdf/2603.00001v1#page=1"
    assert page.evaluate("navigator.clipboard.readText()").endswith(cited)
    click(page, "Confirm")
    at(page, "solved (confirmed)")

    page.get_by_role("link", name="All its problems").click()
    page.get_by_role("link", name="Question 2").click()
    press(page, "r", "4", then="Rejected")
    assert unsolved.problem(second)["open_status"] == "solved"
    press(page, "u", "m")
    assert unsolved.problem(second)["open_status"] == "solved"
    revised = pdf(title, "Ann Writer", asked[0], asked[1].replace("simple", "smooth"))
    services.publish("2603.00001", title, contents=(revised, None))
    unsolved.mine("2603.00001")
    page.reload()
    told = ["worded by", "open to solved", "reject Already", "undo", "open to solved", "worded by"]
    expect(page.locator("#history li")).to_have_count(6)
    expect(page.locator("#history li")).to_contain_text(told)


@pytest.mark.parametrize("path", ["", "browse", "paper?work=p", "problem/{}", "overview"])
def test_a_long_formula_does_not_widen_a_phones_page(opened, path):
    long = "$" + "+".join(f"x_{{{n}}}" for n in range(60)) + "$"
    gap = {"review_details": [f"garbled_math: in {long}"], "title": f"On {long}"}
    (key,) = imported(row(rf"Is {long} in $A \setminus B$?", "garbled_math") | gap)
    page = opened(path.format(key), PHONE)
    if path in ("", "problem/{}"):
        expect(page.locator("[data-do=undo]")).to_be_in_viewport(ratio=1)
        # A backslash, since text fonts lack the signs that are meant for \setminus.
        expect(page.locator("#statement math").last).to_have_text("A\\B")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]


def test_a_wrong_address_gives_a_page_and_the_overview_leads_on(opened):
    imported(row(QUESTIONS[0], FIGURE), row(QUESTIONS[1]))
    Path("empty.pdf").touch()
    unsolved.mine("empty.pdf")
    for path in ("problem/zz", "nowhere", "browse?start=x", "attempt/zz"):
        expect(opened(path).locator("h2")).to_have_text("This page cannot be shown")
    page = opened("overview")
    expect(page.locator("#failures")).to_contain_text("empty.pdf")
    for link in page.locator(".bars th a").all():
        count = int(link.locator("xpath=../../td[2]").inner_text())
        target = opened(link.get_attribute("href")[1:])
        wanted = f"{count} left" if "reason" in target.url else f"{count} problem"
        expect(target.locator("#count")).to_contain_text(wanted)
    page.get_by_role("link", name="needs figure").click()
    idle(page)
    at(page, QUESTIONS[0])
