"""Seeded property tests. FUZZ=50 runs fifty times as many examples, on fresh ones."""

import os
import re
from contextlib import suppress
from itertools import combinations
from urllib.parse import quote

from helpers import EXAMPLES, PAPERS, ROOT, only_problem, problems_in, tar, tex
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from unsolved.agents.checks import latex_faults
from unsolved.llm import latex_json
from unsolved.publishing.typeset import typeset
from unsolved.reading import read
from unsolved.reading.pdf.atoms import RULE, Atom
from unsolved.reading.pdf.fonts import Font
from unsolved.reading.pdf.formula import latex, units
from unsolved.reading.pdf.stacks import fold
from unsolved.records import Likeness, Pair, State, UnreadableError
from unsolved.sources.locators import parse
from unsolved.store.problems.states import Facts, derive

FUZZ = int(os.environ.get("FUZZ", 0))
MATHS = Font("CMMI10", math=True, italic=True)


def examples(count):
    return settings(
        max_examples=count * (FUZZ or 1),
        derandomize=not FUZZ,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def soup(*pieces, most=60):
    """Join telling pieces at random: plain noise would never get past a parser's first test."""
    piece = st.sampled_from([*" ".join(pieces).split(), " ", " ", "\n", "\n\n"])
    return st.lists(piece | piece | piece | st.text(max_size=2), max_size=most).map("".join)


def encoded(text):
    return text.encode(errors="replace")


def is_mined_or_refused(data, name):
    """Any error but a refusal fails the test, as does a block that cannot be stored."""
    with suppress(UnreadableError):
        for block in read(data, name).blocks:
            assert "\0" not in block.text.encode().decode()
        for problem in problems_in(data, name):
            assert problem.doubts or not list(latex_faults(problem.self_contained_problem))


TEX = soup(
    r"{ } { } [ ] $ $ $$ \[ \] \( \) ^ _ & \\ % # #1 #2 ~ \ x 1 = , \a \b \a{ Is~it~true? \par",
    r"\def\a \def\b#1 \edef \let \newcommand{\a} \newcommand{\b}[2][ \newenvironment{e}",
    r"\csname \endcsname \expandafter \if \ifx \ifnum \iffalse \else \fi \newif\ifa \input{",
    r"\begin{question} \end{question} \begin{e} \end{e} \begin{enumerate} \item \end{enumerate}",
    r"\begin{align} \end{align} \begin{verbatim} \verb| \begin{ \end{ \label{ \ref{ \eqref{",
    r"\cite{ \bibitem{ \begin{thebibliography} \section{ \footnote{ \emph{ \it \text{ \frac \tag{",
    r"\newtheorem{ \newtheorem{t}[ \setcounter{ \numberwithin{ \title{ \author{ \and \' \char",
    r"\proclaim \endproclaim \ref\key \endref \appendix \DeclareMathOperator \left( \right \over",
)
WEB = soup(
    r"<p> </p> <h2> </h2> <ol> <ol\ start=x> <li> </li> </ol> <div\ class=problem> </div> <b> </b>",
    r"<math> </math> <mi> </mi> <mfrac> <msub> <msubsup> <mroot> <mtable> <mtr> <mover> <mfenced>",
    r"<table> <td> <sup> <br> <s> <script> <!-- &amp; &#0; &#xd800; $ $$ \( \) \[ \] \newcommand{",
    r"# ## - 1. 2. > ** * ` ``` ~~ | --- [ ] [x] ]( ) Problem Question 1 . ? Is~it~true x",
)


@examples(150)
@given(TEX, st.booleans())
def test_any_tex_is_mined_or_refused(body, is_asked):
    body = rf"\begin{{question}}Is {body}?\end{{question}}" if is_asked else body
    is_mined_or_refused(tex("")[: -len(r"\end{document}")] + encoded(body), "a.tex")


@examples(150)
@given(WEB, st.sampled_from(["a.html", "a.md", "a.txt"]))
def test_any_page_is_mined_or_refused(text, name):
    is_mined_or_refused(encoded(text), name)


SOURCE = (ROOT / "examples/source/sets-and-graphs.tex").read_bytes()
FILES = {
    "a.tex": SOURCE,
    "a.tar.gz": tar({"main.tex": SOURCE}),
    "a.pdf": (EXAMPLES / "sums-and-gaps.pdf").read_bytes(),
    "b.pdf": (PAPERS / "formulas.pdf").read_bytes(),
}


@examples(30)
@given(st.sampled_from(list(FILES)), st.randoms(use_true_random=False))
def test_any_damaged_file_is_mined_or_refused(name, chance):
    data = bytearray(FILES[name])
    for _ in range(chance.randint(1, 8)):
        start = chance.randrange(len(data))
        data[start : start + chance.choice([0, 1, 1, 40])] = chance.randbytes(chance.randint(0, 2))
    is_mined_or_refused(bytes(data), name)


FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "2", "10", r"\alpha "]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}+{}", r"\frac{{{}}}{{{}}}", "z^{{{}}}_{{{}}}"]),
        inner,
        inner,
    ),
    max_leaves=5,
)


@examples(40)
@given(FORMULAS, FORMULAS, st.text("abc {}$\\", max_size=10))
def test_macros_and_comments_do_not_change_a_question(first, second, comment):
    asked = r"\begin{{question}}Is it true that ${}$ for all $x$?\end{{question}}".format
    plain = only_problem(asked(rf"{first}\leq {second}"))
    macro = r"\newcommand{\below}[2]{#1\leq #2}"
    hidden = only_problem(asked(f"\\below{{{first}}}%{comment}\n{{{second}}}"), macro)
    assert hidden.original_question == plain.original_question
    assert not list(latex_faults(plain.original_question))


def glyph(text, x, y, size, font=MATHS, width=0.5):
    return Atom(text, font, size, x, x + width * size, y, y - 0.7 * size, y + 0.2 * size)


def rows(depth):
    """A row is a list of letters, each with a row above and one below it."""
    script = st.just([]) | rows(depth - 1) if depth else st.just([])
    return st.lists(st.tuples(st.sampled_from("abxyn"), script, script), min_size=1, max_size=3)


def set_as_tex_does(row, x=0.0, y=100.0, size=10.0):
    atoms, written = [], ""
    for letter, upper, lower in row:
        atoms.append(glyph(letter, x, y, size))
        x = atoms[-1].x1
        above, over = set_as_tex_does(upper, x, y - 0.41 * size, 0.7 * size)
        below, under = set_as_tex_does(lower, x, y + 0.25 * size, 0.7 * size)
        atoms += above + below
        x = max(atom.x1 for atom in atoms) + 0.05 * size
        written += letter + (f"_{{{under}}}" if under else "") + (f"^{{{over}}}" if over else "")
    return atoms, written


def braced(formula):
    return re.sub(r"([_^])(\w)", r"\1{\2}", formula.replace(" ", ""))


@examples(200)
@given(rows(2))
def test_nested_scripts_are_rebuilt_exactly(row):
    atoms, written = set_as_tex_does(row)
    assert braced(latex(units(fold(atoms)))) == written


@examples(200)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*"abcxy12()[]{|=+,.∑∫√′^¯˜\u0338", "lim", "", ""]),
            st.integers(-8, 8),
            st.sampled_from([100, 100, 100, 96, 93, 102, 107, 112]),
            st.sampled_from([10, 10, 7, 5]),
        ),
        min_size=1,
        max_size=14,
    )
)
def test_any_glyphs_give_balanced_latex_with_all_their_letters(placed):
    atoms, x = [], 50
    for text, step, y, size in placed:
        atoms.append(glyph(text, x + step, y, size, MATHS if text else RULE, 0.5 if text else 1.5))
        x = atoms[-1].x1
    bare = re.sub(r"\\(begin|end)\{\w+\}|\\[a-zA-Z]+|\\.", " ", latex(units(fold(atoms))))
    assert bare.count("{") == bare.count("}")
    for letter in "abcxy12":
        assert bare.count(letter) == sum(text == letter for text, *_ in placed)


ARXIV_IDS = st.one_of(
    st.builds(
        "{}{:02}.{:05}".format, st.integers(15, 99), st.integers(1, 12), st.integers(1, 99999)
    ),
    st.builds("{:02}06.{:04}".format, st.integers(7, 14), st.integers(1, 9999)),
    st.builds("{}/{:07}".format, st.sampled_from(["math", "alg-geom"]), st.integers(1, 9912999)),
)
ARXIV_FORMS = "{}", " arXiv:{} ", "https://arxiv.org/abs/{}", "www.arxiv.org/pdf/{}.pdf#page=2"


@examples(100)
@given(ARXIV_IDS, st.none() | st.integers(1, 99), st.sampled_from(ARXIV_FORMS))
def test_every_spelling_of_an_arxiv_id_is_that_id(arxiv_id, version, form):
    found = parse(form.format(arxiv_id + (f"v{version}" if version else "")))
    assert (found.scheme, found.value, found.version) == ("arxiv", arxiv_id, version)


@examples(100)
@given(st.text("abZ019.-_;()/<>#?%", min_size=1, max_size=20))
def test_every_spelling_of_a_doi_is_that_doi(suffix):
    doi = f"10.1234/{suffix}"
    spellings = doi, f"DOI: {doi}", f"https://doi.org/{quote(doi)}"
    assert {parse(spelling).key for spelling in spellings} == {f"doi:{doi.lower()}"}


@examples(200)
@given(
    soup(
        "arXiv: doi: Zbl 10.1234/ 10.48550/arXiv. 2401 .00001 v 2 math/ 0211159 % https://", most=6
    )
)
def test_any_locator_is_found_again_by_its_key(text):
    if (found := parse(text)) and found.scheme != "url":
        assert parse(found.key).key == found.key


@examples(200)
@given(soup(r'{ } " "s": , \ \n \u \ud800 \frac $ [ ] 1', most=20))
def test_any_reply_is_json_or_refused(text):
    with suppress(ValueError):
        repr(latex_json.loads(text)).encode()


@examples(150)
@given(soup(r"$ $ $$ { } \text{ \href{ \color{ \style{ <script> <img onerror= \" ' &lt; \frac ^ x"))
def test_any_text_is_typeset_without_active_markup(text):
    assert not re.search(r"<(script|img|a)\b|<[^>]*\b(href|onerror|style)=", typeset(text))


@st.composite
def groups(draw):
    facts = [
        Facts(
            key,
            superseded=draw(st.integers(0, 9)) == 9,
            is_paper=draw(st.booleans()),
            verdict=draw(st.sampled_from([None, None, "accept", "reject"])),
            reasons=draw(st.sampled_from([(), ("garbled_math",)])),
        )
        for key in "abcdefg"
    ]
    likenesses = st.sampled_from([Likeness.SAME, Likeness.DOUBTFUL])
    ends = draw(st.lists(st.sampled_from(list(combinations("abcdefg", 2))), unique=True))
    return facts, [Pair(*two, draw(st.sampled_from([0.91, 1])), draw(likenesses)) for two in ends]


@examples(150)
@given(groups(), st.randoms(use_true_random=False))
def test_no_two_close_problems_are_accepted_and_every_drop_has_its_keeper(group, chance):
    facts, pairs = group
    settled = derive(facts, pairs)
    states = {standing.problem_id: standing.state for standing in settled}
    assert len(states) == len(facts)
    assert not any(states[p.first] is states[p.second] is State.ACCEPTED for p in pairs)
    same = [{p.first, p.second} for p in pairs if p.likeness is Likeness.SAME]
    for standing in settled:
        if standing.state is State.DUPLICATE:
            assert {standing.problem_id, standing.duplicate_of} in same
            assert states[standing.duplicate_of] in (State.ACCEPTED, State.NEEDS_REVIEW)
    assert derive(chance.sample(facts, len(facts)), chance.sample(pairs, len(pairs))) == settled
