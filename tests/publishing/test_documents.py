import json
import re
import shutil
import subprocess
from pathlib import Path

import pymupdf
import pytest
from bs4 import BeautifulSoup
from helpers import QUESTIONS, write_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import unsolved
from unsolved.publishing.documents import allowed, markdown, tex, tex_text
from unsolved.publishing.documents.formulas import rewritten
from unsolved.publishing.markup import tidy

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

# Each would read the file, write one, or show that a command has run.
MEDDLING = [
    r"\input{secret}",
    r"$\input{secret}$",
    r"$\text{\input secret }$",
    r"$^^5cinput secret $ and ^^5cinput secret",
    r"$\csname input\endcsname{secret}$",
    r"$\begin{input}{secret}\end{input}$",
    r"$\begin{array}{@{\input{secret}}c}a\end{array}$",
    r"$\tag{\input{secret}}\operatorname{\input{secret}}$",
    r"$\newwrite\f\immediate\openout\f=made.tex \immediate\write18{touch made}$",
    r"}\end{problem}\input{secret}\end{document}",
    r"$}$\catcode`\|=0 |input secret",
    "$＼input{secret}$ ＼input{secret}",
    r"<script>alert(1)</script> $<img src=x onerror=alert(1)>$ $![a](//example.org/b)$",
]


def typeset(name):
    """Return the text of the PDF."""
    run = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
    done = subprocess.run(run, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return " ".join(" ".join(page.get_text() for page in pymupdf.open(f"{name}.pdf")).split())


def compiled(texts):
    body = "\n\n".join(tex_text.body(tidy(text)) for text in texts)
    ending = "\\end{document}\n"
    Path("t.tex").write_text(
        tex.document("T", "", []).replace(ending, f"{body}\n{ending}"), "ascii"
    )
    return typeset("t")


@pytest.fixture
def corpus(in_process):
    paper = {"status": "open", "title": "Erdős's $\\#P$ & 50% {more}", "paper_date": "2021-03-04"}
    paper |= {
        "paper_id": "2103.00001",
        "question_link": "https://arxiv.org/pdf/2103.00001v2#page=3",
    }
    paper |= {"authors": ["Åsa Łoś", "Search and Rescue"], "page": 3}
    rows = [
        paper | {"text": QUESTIONS[0], "label": "Conjecture 1", "attributed_to": "Goldbach"},
        paper | {"text": r"Has each graph $$\chi(G) ≤ #E \tag{2}$$ colours?", "label": "7"},
        {"text": QUESTIONS[5], "status": "solved", "question_link": "file:///home/me/a.pdf"},
    ]
    unsolved.import_file(write_rows("rows.jsonl", rows))


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (r"x=1 \tag{2.1}", r"x=1\qquad\text{(2.1)}"),
        ("#A ≤ 5%", r"\#A\leq5\%"),
        ("x^a^b", "x^{a}{}^{b}"),
        (r"a &= b \\[2pt] &< c \\", r"\begin{aligned}a&=b\\&<c\end{aligned}"),
        (r"{\rm rank}\, \frac12 \label{a}", r"{\mathrm{rank}}\,\frac{1}{2}"),
        (r"\mathbb{1}_{\mathbb R}", r"\mathbf{1}_{\mathbb{R}}"),
        (r"\text{ if Erd\H{o}s }", r"\text{ if Erd{\H{o}}s }"),
        (r"\left( x", None),
        ("x^", None),
        ("{" * 500 + "}" * 500, None),
        (r"\boldsymbol{" * 6 + "x" + "}" * 6, None),
    ],
)
def test_a_formula_is_written_anew(given, written):
    assert rewritten(given) == written


@pytest.mark.parametrize(
    ("given", "tidied"),
    [
        (r"Erd\H{o}s and M{\"o}bius \emph{ask $n$} \cite{A}", "Erdős and Möbius ask $n$ [A]"),
        (r"Is\[a\]\(b\)\(c\)?", "Is$$a$$ $b$ $c$?"),
        (r"\begin{align*}a&=b\end{align*}", r"$$\begin{aligned}a&=b\end{aligned}$$"),
        (r"$0 \text{if $n$ is odd}$", r"$0 \text{if }{n}\text{ is odd}$"),
        (r"a \$5 prize for $\"x$", r"a \$5 prize for $\"x$"),
    ],
)
def test_markup_from_other_collections_is_tidied(given, tidied):
    assert tidy(given) == tidied


@needs_tex
def test_tex_is_grouped_by_subject_and_gives_sources(corpus, command):
    assert command("export", "list.tex", "--all")[0] == 0
    text = typeset("list")
    assert "3 problems from 2 sources" in text and "arXiv:2103.00001v2" in text
    order = ["Combinatorics", "Problem 7", "#E", "(2)", "Number Theory", "(Goldbach)", "Solved"]
    assert re.search(".*".join(map(re.escape, order)), text)
    assert "/home/me" not in Path("list.tex").read_text()


@needs_tex
def test_bibtex_reads_the_sources(corpus):
    unsolved.export("list.bib", everything=True)
    cites = r"\nocite{*}\bibliographystyle{plain}\bibliography{list}"
    Path("t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}a{cites}\end{{document}}"
    )
    typeset("t")
    done = subprocess.run(["bibtex", "t"], capture_output=True, text=True)
    assert (done.returncode, "Warning" in done.stdout) == (0, False)
    assert re.search(r"and Search and Rescue\. .* #P & 50% \{more\}\. arXiv:.*, 2021", typeset("t"))
    assert Path("list.bib").read_text().count("@misc") == 2


def test_markdown_and_html_have_the_same_problems(corpus):
    unsolved.export("list.md")
    unsolved.export("list.HTML")
    text, page = Path("list.md").read_text(), BeautifulSoup(Path("list.HTML").read_text(), "lxml")
    assert re.findall("(?m)^## (.*)", text) == ["Combinatorics", "Number Theory"]
    assert [heading.text for heading in page("h2")] == ["Combinatorics", "Number Theory"]
    assert "\n\n$$\\chi(G)\\leq\\#E\\qquad\\text{(2)}$$\n\n" in text
    assert "(<https://arxiv.org/pdf/2103.00001v2#page=3>) (2021), p. 3" in text
    assert len(page("article")) == 2 and page.select("math[display=block]")


@needs_tex
def test_no_field_of_a_paper_acts_on_tex_or_a_browser(in_process, command):
    Path("secret.tex").write_text("CLASSIFIED")
    fields = ("text", "title", "label", "attributed_to", "doi", "taxonomy_level_3")
    rows = [
        dict.fromkeys(fields, text)
        | {"authors": [text], "question_link": f"https://example.org/{text}", "paper_id": str(n)}
        | {"taxonomy_level_1": "Number Theory", "taxonomy_level_2": text}
        for n, text in enumerate(MEDDLING)
    ]
    unsolved.import_file(write_rows("rows.jsonl", rows))
    assert "is shown as it was typed" in command("export", "t.tex", "--all")[1]
    typeset("t")
    text = typeset("t")  # now with its contents, which pass through a file
    assert "CLASSIFIED" not in text and r"\input" in text and f"{len(rows)}. " in text
    assert not list(Path().glob("made*"))
    for suffix in ("md", "html", "bib"):
        unsolved.export(f"t.{suffix}", everything=True)
    assert not re.search(r"\\(input|write|csname|catcode)|\^\^", Path("t.bib").read_text())
    for html in (MarkdownIt().render(Path("t.md").read_text()), Path("t.html").read_text()):
        page = BeautifulSoup(html, "lxml")
        assert not page.select("script, img")
        assert all(re.match("#|https://example.org/", link["href"]) for link in page("a"))


@needs_tex
def test_every_allowed_command_and_many_characters_compile():
    commands = allowed.SYMBOLS | allowed.SPACES | allowed.TEXTS | allowed.FONT_SWITCHES
    formulas = [f"{name}{{A}}{{B}}" for name in (*commands, *allowed.ARGUMENTS, *allowed.SYNONYMS)]
    formulas += [rf"\left{d} \big{d} x\right{d}" for d in allowed.DELIMITERS]
    names = (*allowed.ENVIRONMENTS, *allowed.SIMILAR_ENVIRONMENTS)
    formulas += [rf"\begin{{{name}}}{{c}} a&b&c\\ [d] \end{{{name}}}" for name in names]
    assert [formula for formula in formulas if "unknown" in (rewritten(formula) or "unknown")] == []
    codes = (*range(1, 0x400), *range(0x1E00, 0x2300), *range(0x1D400, 0x1D800, 5))
    texts = [f"a{chr(code)}b $x{chr(code)}y$" for code in codes]
    assert "[U+4E2D]" in compiled([*(f"${formula}$" for formula in formulas), *texts, "中"])
    assert "Missing character" not in Path("t.log").read_text(errors="replace")


@needs_tex
@pytest.mark.slow
def test_real_collections_compile(shared):
    files = (shared / f"problems/{name}.jsonl" for name in ("erdos", "openconjecture-arxiv"))
    texts = [
        json.loads(line)["text"] for file in files for line in file.read_text().split("\n") if line
    ]
    assert len(compiled(texts)) > 100 * len(texts)


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*MEDDLING, *"$\\{}^_&#%\n`<[(", "$$", r"\text{"]), max_size=8))
def test_any_text_gives_only_known_commands(pieces):
    text = tidy("".join(pieces))
    written = tex_text.body(text)
    ours = {r"\unknown", r"\allowbreak", r"\symbol", r"\fitted", r"\begin", r"\end"}
    known = ours | allowed.SYMBOLS | allowed.SPACES | allowed.TEXTS | allowed.ARGUMENTS.keys()
    assert {c for c in re.findall(r"\\[a-zA-Z]+|\\.", written) if c[1].isalpha()} <= known
    assert "^^" not in written and written.count("{") == written.count("}")
    page = BeautifulSoup(MarkdownIt().render(markdown.body(text)), "lxml")
    assert not page.select("script, img, a")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["a.tex", "--split", "0.1"], "takes no --split"), (["a.docx"], ".csv, .tex, .md, .html")],
)
def test_wrong_exports_are_refused(command, arguments, said):
    status, printed = command("export", *arguments)
    assert status == 2 and said in printed


@pytest.mark.usefixtures("in_process")
def test_bibtex_does_not_take_junior_for_a_surname():
    row = {"text": QUESTIONS[0], "title": "Cycles", "authors": ["Ann B. Writer Jr.", "Bo Li"]}
    unsolved.import_file(write_rows("rows.jsonl", [row]))
    unsolved.export("list.bib", everything=True)
    assert "{Writer, Jr., Ann B. and Bo Li}" in Path("list.bib").read_text()
