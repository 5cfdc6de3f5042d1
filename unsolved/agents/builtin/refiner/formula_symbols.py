"""Find the symbols in formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from unsolved.agents.paper import Sentence
from unsolved.text.latex import MATH

_GREEK = (
    "alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|(?:var)?theta|iota|kappa|lambda|mu|nu|xi|pi"
    "|(?:var)?rho|sigma|tau|upsilon|(?:var)?phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma"
    "|Phi|Psi|Omega|ell|aleph|beth"
)
_is_greek = re.compile(_GREEK).fullmatch
GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"  # "{a_{i}}"
# "\mathcal{F}"
_SYMBOL = re.compile(
    rf"""\\(?P<font>math(?:cal|bb|bf|frak|sf|rm|it|tt)|boldsymbol|operatorname\*?|text(?:sf|tt)?)\s*
        (?:\{{(?P<styled>\\?[A-Za-z-]+)\}}|(?P<single>[A-Za-z]))
    |\\(?P<greek>{_GREEK})(?![a-zA-Z])
    |\\(?:text\w*|begin|end|tag){GROUP}|\\[a-zA-Z]+
    |(?P<letters>Pr|[A-Z][a-z]{{2,}}|[A-Z]{{2,}}(?![_a-z])|[A-Za-z])""",
    re.X,
)
# "_{n+1}"
_SCRIPTS = re.compile(rf"'*(?:\s*(?P<mark>[_^])\s*(?P<script>{GROUP}|\\[a-zA-Z]+(?:{GROUP})?|.))")
# Notation that has no letter of its own: "(a;q)_n", "\|x\|_p", "A \prec B".
_SHAPES = [
    (name, re.compile(shape))
    for name, shape in (
        ("(;)", r"\([^();]+;[^();]+\)_"),
        ("[[]]", r"\[\\!\[.*?\]\\!\]"),
        ("[]", r"(?<![\w}])\[\w\]"),
        ("||||", r"\\\|[^|]{1,60}\\\|_"),
        ("<>", r"\\langle.{1,60}?\\rangle"),
    )
]
_SIGN = re.compile(
    r"\\(prec\w*|succ\w*|sq(?!rt)\w+|box\w+|square|\w*squigarrow|triangle(left|right)\w*|[ol]?odot"
    r"|star|bullet|diamond|[lg]\w+(?:sim|approx)|sim|simeq|asymp|approx|ll|gg|wr|vee|wedge|uparrow|downarrow"
    r"|dagger|sharp|flat|perp|ominus|uplus|bowtie|models|[vV]dash|upharpoonright)(?![a-zA-Z])"
    r"|(?:[<>]|\\[lg]eq?|\\equiv|\\subseteq)[_^]"
)
_ACCENT = re.compile(r"\\(?:wide)?(tilde|hat|bar|overline|mathring|check)\s*\{?$")
_CALL = re.compile(r"\s*(?:\\left|\\big+l?)?\(")  # "\left("
COMMON_LETTERS = set("ijklmnprstuvwxyzabcdq") | {"epsilon", "varepsilon", "delta", "pi"}
_SCRIPT_MARKUP = re.compile(r"\\(math\w\w|text\w*|operatorname)|[{}\s]")  # "\mathrm"
_BRACKETED_SUM = re.compile(r"[^()]*\([^(),;]*[+-]")  # "(1 - q)"


@dataclass(frozen=True)
class Symbol:
    name: str  # its letters, with the alphabet where that tells symbols apart
    index: str = ""  # "_" for a varying index, else the fixed one, such as "_2" or "^mon"
    called: bool = False
    shown: str = field(default="", compare=False)

    @property
    def distinctive(self) -> bool:
        """Tell whether it keeps one meaning through a paper, as a bare letter does not."""
        indexed = len(self.index) > 2 or (bool(self.index) and not self.name.islower())
        return self.is_word or self.called or indexed or " " in self.name

    @property
    def is_word(self) -> bool:
        return len(self.name) > 1 and " " not in self.name and not _is_greek(self.name)

    def fits(self, used: Symbol) -> bool:
        """Tell whether introducing this symbol explains one that is used."""
        indexed_alike = self.index == used.index or (self.index == "_" and used.index[:1] == "_")
        return (
            used.is_word
            or (indexed_alike and self.called <= used.called)
            or self == Symbol(used.name)
        )


@lru_cache(maxsize=20_000)
def symbols(formula: str) -> tuple[tuple[int, Symbol], ...]:
    """Return a formula's symbols with their offsets."""
    found = []
    skip_to = 0
    for match in _SYMBOL.finditer(formula):
        name = (
            match["styled"] or match["single"] or match["greek"] or match["letters"] or ""
        ).lstrip("\\")
        if not name or match.start() < skip_to:
            continue
        prose = match["font"] == "text" and len(name) > 2 and name.islower()
        if prose and not _CALL.match(formula, match.end()):
            continue
        if match["font"] in ("mathcal", "mathbb", "mathfrak", "mathbf"):
            name = f"{match['font']} {name}"
        start, end, index = match.start(), match.end(), ""
        if accent := _ACCENT.search(formula, max(start - 12, 0), start):
            is_closed = formula.startswith("}", end)
            if is_closed or not accent[0].endswith("{"):
                name = f"{accent[1].replace('overline', 'bar')} {name}"
                start, end = accent.start(), end + (is_closed and accent[0].endswith("{"))
        while script := _SCRIPTS.match(formula, end):
            end = script.end()
            text = _SCRIPT_MARKUP.sub("", script["script"])
            if re.fullmatch(r"[a-z]{3,}", text) or (
                "\\math" in script[0] and re.fullmatch(r"[a-zA-Z]{2,}", text)
            ):
                index, skip_to = index + script["mark"] + text, end
            elif script["mark"] == "^" and text in ("*", "\\ast", "\\star", "+", "\\pm"):
                index += "^++" if text in ("+", "\\pm") else "^**"
            elif script["mark"] == "_":
                index = f"_{text}{index}" if text.isdigit() else f"_{index}"
        # In q(1 - q) and q^k(1 + x) the bracket is a factor, not an argument.
        factor = _BRACKETED_SUM.match(formula[end:]) and name in COMMON_LETTERS and not index
        powered = "^" in formula[match.end() : end] and "^" not in index
        called = bool(_CALL.match(formula, end)) and not factor and not (powered and len(name) == 1)
        found.append((start, Symbol(name, index, called, formula[start:end])))
    shapes = [
        (m.start(), Symbol(name, shown=m[0]))
        for name, shape in _SHAPES
        for m in shape.finditer(formula)
    ]
    signs = [(m.start(), Symbol(m[0], shown=m[0])) for m in _SIGN.finditer(formula)]
    return (*found, *shapes, *signs)


def formulas_in(sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    """Yield each formula with the prose before and after it."""
    for match in MATH.finditer(sentence.text):
        before = re.sub("¤+", "¤", sentence.masked[: match.start()])
        yield before, match[0].strip("$"), re.sub("¤+", "¤", sentence.masked[match.end() :])
