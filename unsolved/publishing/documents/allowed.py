"""The commands that a paper's formula may use in a document that TeX will run.

None of them reads, writes, defines or runs anything. All are in LaTeX, amsmath or amssymb.
"""

from __future__ import annotations

import re

from unsolved.text import symbols


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


# These may be followed by \limits.
OPERATORS = frozenset(symbols.LARGE_OPERATORS.values()) | _commands("""
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh varinjlim varprojlim varliminf varlimsup
    injlim projlim
""")
DELIMITERS = frozenset([*"()[]|/.", r"\{", r"\}", r"\|"]) | _commands("""
    langle rangle lfloor rfloor lceil rceil lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert
    rVert backslash uparrow downarrow updownarrow Uparrow Downarrow ulcorner urcorner
""")
SYMBOLS = (
    frozenset(re.findall(r"\\[a-zA-Z]+", " ".join(symbols.LATEX.values())))
    | OPERATORS
    | (DELIMITERS - {*"()[]|/."})
    | _commands("""
    # % & _ $ le ge ne gets iff implies impliedby land lor lnot ast prime colon dots dotsb dotsc
    dotsi dotsm dotso cdotp ldotp varnothing smallsetminus bot Box Diamond bmod rightarrow
    varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega
    digamma daleth eth mho Bbbk hslash lhd rhd unlhd unrhd leadsto bigtriangleup blacktriangle
    blacklozenge triangledown vartriangle blacktriangleleft blacktriangleright bowtie Join
    leftrightarrows rightleftharpoons leftrightharpoons leftleftarrows leftrightsquigarrow
    nleftarrow nLeftarrow nleftrightarrow nLeftrightarrow curvearrowleft circlearrowleft
    circlearrowright looparrowright upharpoonleft downharpoonleft downharpoonright restriction
    multimap approxeq backsim eqsim thicksim thickapprox circeq gtrless lneqq gneqq lnsim gnsim
    nleqslant ngeqslant nsucc nsucceq precneqq succneqq curlyeqprec curlyeqsucc curlyvee curlywedge
    supseteqq supsetneqq varsubsetneq varsupsetneq Supset Cap Cup nparallel shortmid vDash nVdash
    ntriangleleft ntriangleright ntrianglelefteq ntrianglerighteq therefore because intercal
    circledcirc circleddash boxdot centerdot barwedge veebar divideontimes rightthreetimes
    smallsmile smallfrown sphericalangle backprime diagup diagdown owns llcorner lrcorner
    """)
)
# These leave nothing for a script to stand on.
SPACES = frozenset([r"\,", r"\;", r"\:", r"\!", "\\ ", "~"]) | _commands("""
    quad qquad enspace thinspace displaystyle textstyle scriptstyle scriptscriptstyle
""")
FONT_SWITCHES = _commands("rm bf it sf tt cal")
ACCENTS = _commands("hat check tilde acute grave dot ddot breve bar vec mathring widehat widetilde")
ALPHABETS = _commands("""
    mathrm mathbf mathit mathsf mathtt mathcal mathscr mathfrak mathbb mathnormal
""")
# How many formulas each takes.
ARGUMENTS = {
    **dict.fromkeys(ACCENTS | ALPHABETS, 1),
    **dict.fromkeys(
        _commands("""
        mathop mathrel mathbin mathord mathopen mathclose mathpunct mathinner operatorname sqrt
        overline underline overbrace underbrace overrightarrow overleftarrow overleftrightarrow
        xrightarrow xleftarrow boxed phantom vphantom hphantom smash pmod pod mod boldsymbol
        """),
        1,
    ),
    **dict.fromkeys(_commands("frac dfrac tfrac cfrac binom dbinom tbinom"), 2),
    **dict.fromkeys(_commands("overset underset stackrel"), 2),
}
WITH_OPTION = _commands("sqrt xrightarrow xleftarrow")
# TeX sets the argument of each up to eight times, so nesting them takes exponential time.
REPEATING = WITH_OPTION | _commands("""
    boldsymbol overrightarrow overleftarrow overleftrightarrow phantom vphantom hphantom smash
    overset underset
""")
TEXTS = _commands("text textrm textit textbf textsf texttt textup textnormal")
SIZES = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
INFIXES = _commands("over atop choose")
ENVIRONMENTS = frozenset(
    name.removeprefix("\\")
    for name in _commands("""
    matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix smallmatrix cases aligned gathered array
    """)
)

# Other packages' names for what is allowed, and what has no bearing on a formula's meaning.
SYNONYMS = symbols.table(r"""
    \bm \boldsymbol \pmb \boldsymbol \Bbb \mathbb \frak \mathfrak \mathbbm \mathbf \mathds \mathbf
    \mbox \text \hbox \text \textsc \text \textsl \textit \emph \textit \lt < \gt > \cr \\
    \coloneqq := \coloneq := \eqqcolon =: \llbracket [\![ \rrbracket ]\!] \widecheck \check
    \widebar \overline \dag \dagger \ddag \ddagger \mapsfrom \leftarrow\!\shortmid \> \:
    \bigtimes \mathop{\times} \nicefrac \tfrac \mathsection \S \mathellipsis \ldots
""")
SIMILAR_ENVIRONMENTS = symbols.table("""
    split aligned align aligned align* aligned eqnarray aligned eqnarray* aligned gather gathered
    gather* gathered multline gathered multline* gathered multlined gathered dcases cases
    subarray array equation gathered equation* gathered
""")
IGNORED = _commands("""
    nonumber notag allowbreak nobreak displaybreak mathstrut strut relax protect ensuremath hfill
    mathclap mathllap mathrlap small footnotesize scriptsize tiny large Large normalsize / -
""")
IGNORED_WITH_ARGUMENT = _commands("label color textcolor hspace vspace")
