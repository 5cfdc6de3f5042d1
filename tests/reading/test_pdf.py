import re
import shutil
import subprocess
from pathlib import Path

import pymupdf
import pytest
from helpers import EXAMPLES, PAPERS, ROOT, document, problems_in, reasons, statements

from unsolved.reading import read, read_with_source
from unsolved.records import Kind, Reason, UnreadableError

FORMULAS = re.findall(r"(?m)^\\case\{(.*)\}$", (ROOT / "tests/source/formulas.tex").read_text())
EXAMPLE = (EXAMPLES / "sums-and-gaps.pdf").read_bytes()


@pytest.fixture(scope="module")
def formulas():
    return statements(document(PAPERS / "formulas.pdf"))


@pytest.fixture(scope="module")
def layout():
    return document(PAPERS / "layout.pdf")


@pytest.mark.parametrize(("number", "source"), list(enumerate(FORMULAS, start=1)))
def test_formula_is_rebuilt_as_it_was_written(formulas, number, source):
    source = source.replace(r"\[", "$$").replace(r"\]", "$$")
    expected = f"We claim that {source} for every admissible choice."
    assert formulas[f"Conjecture {number}"].replace(" ", "") == expected.replace(" ", "")


def test_a_stroke_joins_its_letter(formulas):
    assert formulas["Question 1"] == "Did Wacław or Łucja ask this?"


def test_statement_runs_over_columns_and_pages_without_their_furniture(layout):
    (block,) = [block for block in layout.blocks if block.label == "Conjecture 1.1"]
    filler = (
        "The efficient colouring of a difficult graph is a well-known pastime, and this sentence"
        " only fills the column with characteristically uncontroversial observations. "
    )
    opening = "Every graph is finite in the following long sense. "
    assert block.text == opening + filler * 18 + "These are its last words."
    assert block.note == "Erdős [1]"
    assert {region.page for region in block.regions} == {1, 2}


def test_upright_statement_ends_at_the_space_after_it(layout):
    assert (
        statements(layout)["Question 1.2"] == "Is an upright statement ended by the space after it?"
    )


def test_title_authors_footnote_and_bibliography(layout):
    assert layout.metadata.title == "Layout of a Short Paper"
    assert layout.metadata.authors == ("First Author", "Second Author")
    by_kind = {block.kind: block for block in layout.blocks}
    assert by_kind[Kind.FOOTNOTE].text == "A footnote interrupts the column."
    assert by_kind[Kind.REFERENCE].label == "1"


def test_margin_line_numbers_are_left_out():
    doc = document(PAPERS / "numbered-lines.pdf")
    assert re.findall(r"\d+", statements(doc)["Question 1"]) == ["7"]
    assert doc.metadata.title is None


def test_bitmap_fonts_give_their_words_and_doubt_their_maths():
    verbal, symbolic = problems_in((PAPERS / "bitmap.pdf").read_bytes(), "a.pdf")
    assert verbal.original_question == "Every finite planar graph admits an efficient colouring."
    assert not verbal.doubts
    assert Reason.GARBLED_MATH in reasons(symbolic)


def test_glyph_names_overrule_a_wrong_unicode_map(formulas):
    pdf = pymupdf.open(PAPERS / "formulas.pdf")
    fonts = {font[3].split("+")[-1]: font[0] for font in pdf[0].get_fonts()}
    pdf.xref_set_key(fonts["CMSY10"], "ToUnicode", pdf.xref_get_key(fonts["CMR10"], "ToUnicode")[1])
    assert "≤" not in pymupdf.open(stream=pdf.tobytes())[0].get_text().split("Conjecture 2")[0]
    assert statements(read(pdf.tobytes(), "a.pdf")) == formulas


def test_arxiv_stamp_is_read_and_kept_out_of_the_text():
    pdf = pymupdf.open(stream=EXAMPLE)
    pdf[0].insert_text((30, 600), "arXiv:2101.00001v2  [math.NT]  4 Jan 2021", rotate=90)
    doc = read(pdf.tobytes(), "a.pdf")
    assert (doc.metadata.arxiv_id, doc.metadata.version) == ("2101.00001", 2)
    assert (str(doc.metadata.published), doc.metadata.categories) == ("2021-01-04", ("math.NT",))
    assert not any("arXiv" in block.text for block in doc.blocks)


def test_rectangles_cover_the_quote():
    (problem,) = [p for p in problems_in(EXAMPLE, "a.pdf") if p.label == "Question 3"]
    page = pymupdf.open(stream=EXAMPLE)[problem.span.page - 1]
    covered = " ".join(page.get_textbox(region.rect) for region in problem.span.regions)
    assert "Does the trajectory of every positive integer" in covered


def blank():
    pdf = pymupdf.open()
    pdf.new_page()
    return pdf.tobytes()


def encrypted():
    return pymupdf.open(stream=EXAMPLE).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (bytes, "empty"),
        (lambda: b"<html>Not found</html>", "not a PDF"),
        (lambda: EXAMPLE[:300], "truncated"),
        (lambda: EXAMPLE[: len(EXAMPLE) // 2], "truncated"),
        (blank, "no text"),
        (encrypted, "encrypted"),
    ],
)
def test_unreadable_file_names_its_cause(make, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(make(), "a.pdf")


def test_problems_of_a_repaired_file_go_to_review():
    whole = pymupdf.open(stream=EXAMPLE).tobytes(garbage=4)
    found = problems_in(whole[: whole.rindex(b"\nxref")], "a.pdf")
    assert found
    assert all(Reason.DAMAGED_FILE in reasons(problem) for problem in found)


def scan():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_image(page.rect, pixmap=pymupdf.open(stream=EXAMPLE)[0].get_pixmap(dpi=200))
    return pdf.tobytes()


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_scan_is_recognised_and_goes_to_review():
    found = problems_in(scan(), "a.pdf")
    assert any("trajectory of every positive integer" in p.original_question for p in found)
    assert all(Reason.OCR_TEXT in reasons(problem) for problem in found)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_text_layer_whose_letters_share_one_glyph_is_read():
    image = pymupdf.open(stream=EXAMPLE)[0].get_pixmap(dpi=200).tobytes("png")
    layered = subprocess.check_output(["tesseract", "stdin", "stdout", "pdf"], input=image)
    found = problems_in(layered, "a.pdf")
    assert any("trajectory of every positive integer" in p.original_question for p in found)
    assert all(Reason.OCR_TEXT in reasons(problem) for problem in found)


def test_scan_without_tesseract_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    with pytest.raises(UnreadableError, match="install Tesseract"):
        read(scan(), "a.pdf")


def test_source_gives_the_text_and_the_pdf_the_pages():
    pdf, source = (PAPERS / "formulas.pdf"), ROOT / "tests/source/formulas.tex"
    doc = read_with_source(pdf.read_bytes(), source.read_bytes(), "formulas.tex")
    pages = {block.label: block.regions[0].page for block in document(pdf).blocks}
    placed = {block.label: block.content.regions[0].page for block in doc.blocks if block.label}
    assert placed == {label: pages[label] for label in placed}
    assert set(placed.values()) == {1, 2}
    assert statements(doc) == statements(document(source))


def test_source_of_another_paper_is_not_used():
    doc = read_with_source(EXAMPLE, (ROOT / "tests/source/layout.tex").read_bytes(), "a.tex")
    assert "splittable" in statements(doc)["Conjecture 1"]
    assert "PDF alone" in doc.notices[0]


def test_a_star_for_thanks_is_no_part_of_a_title(shared):
    title = document(shared / "corpus/train/docs/1307.4910.pdf").metadata.title
    assert title.endswith("Cellular Automata")


def test_real_papers_with_wrong_maps_give_their_symbols(shared):
    text = " ".join(b.text for b in document(shared / "corpus/docs/quant-hilbert.pdf").blocks[:12])
    assert all(command in text for command in (r"\subseteq", r"\geq", r"\ll"))
    assert not set("Ďě") & set(text)


def test_font_whose_variables_look_like_its_prose():
    assert statements(document(PAPERS / "times.pdf"))["Conjecture 1"] == (
        r"If $A$ is a set and $A\cap B \neq \emptyset$, then"
        r" $$\sum_{p\leq x}\frac{1}{p} > \log\log x.$$"
    )


def test_title_may_end_in_problem():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((150, 100), "THE LADDER COLOURING PROBLEM", fontname="tibo", fontsize=11)
    for line in range(8):
        page.insert_text((72, 160 + 14 * line), "Ladders have rungs. " * 4, fontname="tiro")
    assert read(pdf.tobytes(), "a.pdf").metadata.title == "THE LADDER COLOURING PROBLEM"
