import pytest
from helpers import problems_in, reasons, statements

from unsolved.reading import read
from unsolved.records import Reason

TEXT = "Open problems\n\nProblem 1. Is Poincaré’s $n$ bounded\nby 2?\nProblem 2. Is it “odd”?\n"


def paragraph(html):
    return read(f"<html><body><p>{html}</p></body></html>".encode(), "a.html").blocks[0].text


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (r"Is \(a &lt; b\) or \[c\] true?", "Is $a < b$ or $$c$$ true?"),
        (r'Is <script type="math/tex">x^2</script> odd?', "Is $x^2$ odd?"),
        (r"$\newcommand{\G}{\Gamma}$Is $\G$ free?", r"Is $\Gamma$ free?"),
        ("(n+1)<sup>2</sup> 10<sup>3</sup>n<sup>2</sup>", "$(n+1)^{2}$ $10^{3} n^{2}$"),
        ("It pays $5 or $10.", r"It pays \$5 or \$10."),
        ("Is 396<sup>4</sup> &gt; <i>x</i><sub>1</sub>?", "Is $396^{4}$ > $x_{1}$?"),
        ('<math alttext="\\sqrt{2}"><mi>ignored</mi></math>', r"$\sqrt{2}$"),
        (
            "<math><mfrac><msup><mi>α</mi><mn>2</mn></msup><msqrt><mi>ℝ</mi></msqrt></mfrac></math>",
            r"$\frac{\alpha^{2}}{\sqrt{\mathbb{R}}}$",
        ),
    ],
)
def test_maths_in_a_page(html, expected):
    assert paragraph(html) == expected


def test_macros_of_the_mathjax_configuration():
    script = r'<script>MathJax = {tex: {macros: {bold: ["\\mathbf{#1}", 1]}}};</script>'
    assert paragraph(script + r"Is $\bold{x}$ zero?") == r"Is $\mathbf{x}$ zero?"


def test_arxiv_html():
    page = """<html><nav>Question 9. Where next?</nav><h1 class="ltx_title">The Title</h1>
    <div class="ltx_theorem ltx_theorem_cj">
    <h6 class="ltx_title"><span>Conjecture 1.2</span> (Someone).</h6>
    <div class="ltx_para"><p>We have</p><table class="ltx_equation"><tr class="ltx_eqn_row">
    <td><math alttext="x=1." display="block"></math></td>
    <td><span class="ltx_tag_equation">(3)</span></td>
    </tr></table></div></div><p>Afterwards.</p></html>"""
    doc = read(page.encode(), "a.html")
    assert doc.metadata.title == "The Title"
    assert statements(doc) == {"Conjecture 1.2": r"We have $$x=1. \tag{3}$$"}


def test_markdown_leaves_formulas_alone_and_reads_markup():
    text = '---\ntitle: "Sums"\n---\n**Conjecture 1.** $a_i * b_j * c_k < \\{x\\}$ *always*.\n\n'
    doc = read(f'{text}<div class="problem">Is it so?</div>'.encode(), "a.md")
    assert doc.metadata.title == "Sums"
    assert statements(doc) == {
        "Conjecture 1": r"$a_i * b_j * c_k < \{x\}$ always.",
        "Problem": "Is it so?",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_plain_text_in_its_usual_forms(encoding, line_end):
    doc = read(TEXT.replace("\n", line_end).encode(encoding), "a.txt")
    assert statements(doc) == {
        "Problem 1": "Is Poincaré’s $n$ bounded by 2?",
        "Problem 2": "Is it “odd”?",
    }


@pytest.mark.parametrize(
    "maths",
    [r"$\frac{1}{2$", r"$\unheardof{x}$", "<!-- formula-not-decoded -->", "<math><mglyph/></math>"],
)
def test_maths_that_would_not_typeset_goes_to_review(maths):
    (problem,) = problems_in(f"**Question 1.** Is the number {maths} an integer?", "a.md")
    assert Reason.GARBLED_MATH in reasons(problem)


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        (r"A stray \( and then \(x\).", r"A stray \( and then $x$."),
        (r"\(\{x : \text{\(x\) is odd}\}\)", r"$\{x : x\text{ is odd}\}$"),
        (r"\[a \\[2pt] b\]", r"$$\begin{gathered} a \\ b \end{gathered}$$"),
    ],
)
def test_a_formula_ends_at_its_own_closing_delimiter(written, read_as):
    (block,) = read(f"<html><body><p>{written}</p></body></html>".encode(), "a.html").blocks
    assert block.text == read_as
