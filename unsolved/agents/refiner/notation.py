"""Find the symbols that a statement uses without introducing them, and where the paper does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from unsolved.agents.paper import MATH, TEXT_KINDS, Paper, Sentence, keyword
from unsolved.agents.refiner.needs import Need, defining_passage, is_definition, nearness
from unsolved.agents.words import word_list
from unsolved.records import Kind, Reason

_GREEK = (
    "alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|(?:var)?theta|iota|kappa|lambda|mu|nu|xi|pi"
    "|(?:var)?rho|sigma|tau|upsilon|(?:var)?phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma"
    "|Phi|Psi|Omega|ell|aleph|beth"
)
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SYMBOL = re.compile(
    rf"""\\(?P<font>math(?:cal|bb|bf|frak|sf|rm|it|tt)|boldsymbol|operatorname\*?|text(?:sf|tt)?)\s*
        (?:\{{(?P<styled>\\?[A-Za-z-]+)\}}|(?P<single>[A-Za-z]))
    |\\(?P<greek>{_GREEK})(?![a-zA-Z])
    |\\(?:text\w*|begin|end|tag){_GROUP}|\\[a-zA-Z]+
    |(?P<letters>Pr|[A-Z][a-z]{{2,}}|[A-Z]{{2,}}(?![_a-z])|[A-Za-z])""",
    re.X,
)
_SCRIPTS = re.compile(rf"'*(?:\s*(?P<mark>[_^])\s*(?P<script>{_GROUP}|\\[a-zA-Z]+(?:{_GROUP})?|.))")
# Notation that has no letter of its own.
_SHAPES = [
    (name, re.compile(shape))
    for name, shape in (
        ("(;)", r"\([^();]+;[^();]+\)_"),
        ("[[]]", r"\[\\!\[.*?\]\\!\]"),
        *(
            (f"\\{c}", rf"\\{c}(?![a-z])")
            for c in (
                "prec",
                "preceq",
                "preccurlyeq",
                "sqsubseteq",
                "boxtimes",
                "boxplus",
                "rightsquigarrow",
            )
        ),
    )
]
_QUANTIFIED_KIND = re.compile(
    r"\b(all|every|each|any|some|exists?|given|for|an?)( \w+){0,2}"
    r"( constants?| functions?| terms?| maps?| polynomials?| operations?| sequences?|(?<=all)|(?<=every)) $",
    re.I,
)
_NAMES_A_FUNCTION = re.compile(
    r"(?P<head>[^=()]+\([a-z,]+\)) = .+|[a-z] = (?P<value>[a-z]\([a-z,]+\))"
)
_STANDING = re.compile(r"throughout|always (denote|be|stand|mean)|from now on|henceforth", re.I)
_CALL = re.compile(r"\s*(?:\\left|\\big+l?)?\(")
_RELATION = re.compile(
    r":?=|[<>:]|\\(?:in|subset(?:eq|neq)?|[lg]eq?(?:slant)?|to|colon|neq?|sim|mid|equiv|triangleq)\b"
)
_BINDER = re.compile(
    rf"\\(?:sum|prod|big\w+|max|min|sup|inf|lim\w*|int)\s*_\s*({_GROUP}|.)|\\(?:forall|exists|\{{)(.{{1,24}})|\\mapsto"
)
_NAMED_BEFORE = re.compile(
    r"(denoted?( it| this)?( by| as)?|write|written|define|defined|call(ed)?|set|put|let|note|notation|use)( the [\w -]{1,40})?,? $",
    re.I,
)
_NAMED_AFTER = re.compile(
    r",? (?:\(resp[^)]*\) )?(?:will |to |shall )?(denotes?|stands? for|refers? to|means|counts|represents?|(is|are) defined|be\b|for short|is (the|an?)\b|are the|to be|as the|for the)",
)
# After one of these words a symbol is being used; after any other, such as "graph", introduced.
_USING = frozenset(
    "of in on to that is are does do then whether with than have has and or by from at into over"  # noqa: SIM905
    " under the if when as be can must for implies imply hold holds but not contain contains"
    " satisfies satisfy between about what which determine compute find estimate bound is it".split()
)
_ARITHMETIC = re.compile(r"\b(primes|coprime|divisors|squarefree)\b")
_LOCAL_BLOCKS = 3  # a plain letter keeps its meaning only this far
_COMMON_LETTERS = set("ijklmnprstuvwxyzabcdq") | {"epsilon", "varepsilon", "delta", "pi"}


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
        return self.is_word or self.called or indexed or self.name.startswith("math")

    @property
    def is_word(self) -> bool:
        return len(self.name) > 1 and " " not in self.name and not re.fullmatch(_GREEK, self.name)

    def fits(self, used: Symbol) -> bool:
        """Tell whether introducing this symbol explains one that is used."""
        indexed_alike = self.index == used.index or (self.index == "_" and used.index[:1] == "_")
        return (
            used.is_word
            or (indexed_alike and self.called <= used.called)
            or self == Symbol(used.name)
        )


@dataclass(frozen=True, eq=False)
class Mention:
    sentence: Sentence
    symbol: Symbol
    score: float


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
        prose = match["font"] in ("text", "mathrm") and len(name) > 2 and name.islower()
        if prose and not _CALL.match(formula, match.end()):
            continue
        if match["font"] in ("mathcal", "mathbb", "mathfrak", "mathbf"):
            name = f"{match['font']} {name}"
        end, index = match.end(), ""
        while script := _SCRIPTS.match(formula, end):
            end = script.end()
            text = re.sub(r"\\(math\w\w|text\w*|operatorname)|[{}\s]", "", script["script"])
            if re.fullmatch(r"[a-z]{3,}", text) or (
                "\\math" in script[0] and re.fullmatch(r"[a-zA-Z]{2,}", text)
            ):
                index, skip_to = index + script["mark"] + text, end
            elif script["mark"] == "^" and text in ("*", "\\ast", "\\star") and name.islower():
                index += "^**"
            elif script["mark"] == "_":
                index = f"_{text}{index}" if text.isdigit() else f"_{index}"
        # In q(1 - q) and q^k(1 + x) the bracket is a factor, not an argument.
        factor = (
            re.match(r"[^()]*\([^(),;]*[+-]", formula[end:])
            and name in _COMMON_LETTERS
            and not index
        )
        powered = "^" in formula[match.end() : end] and "^" not in index
        called = bool(_CALL.match(formula, end)) and not factor and not (powered and len(name) == 1)
        found.append((match.start(), Symbol(name, index, called, formula[match.start() : end])))
    shapes = [
        (m.start(), Symbol(name, shown=m[0]))
        for name, shape in _SHAPES
        for m in shape.finditer(formula)
    ]
    return (*found, *shapes)


def _formulas(sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    """Yield each formula with the prose before and after it."""
    for match in MATH.finditer(sentence.text):
        before = re.sub("¤+", "¤", sentence.masked[: match.start()])
        yield before, match[0].strip("$"), re.sub("¤+", "¤", sentence.masked[match.end() :])


def _heads(formula: str) -> list[Symbol]:
    """Return the symbols that a formula could be introducing: `f` in "f(x) = ...", both in "a, b"."""
    found, depth, expecting = [], 0, True
    starts = dict(symbols(formula))
    for match in re.finditer(r"\\begin\{\w+\}|\\[a-zA-Z]+|\\.|.", formula):
        token = match[0]
        if expecting and match.start() in starts:
            found.append(starts[match.start()])
            expecting = False
        depth += (token in ("(", "[", "{", "\\{")) - (token in (")", "]", "}", "\\}"))
        if token in ("\\quad", "\\qquad", "\\\\") or (
            token == "," and (depth <= 0 or formula[0] == "(")
        ):
            expecting = True
        elif token in "+|" or token in ("\\frac", "\\sum"):
            expecting = False
    return found


@lru_cache(maxsize=20_000)
def introductions(sentence: Sentence) -> dict[Symbol, float]:
    """Score how surely a sentence introduces each symbol: 3 defines it, 1 only names its kind."""
    scores: dict[Symbol, float] = {}
    for before, formula, after in _formulas(sentence):
        before = re.sub(r"(¤,? (and |or )?)+$", "", before)
        after = re.sub(r"^(,? (and |or )?¤)+", "", after)
        relation = _RELATION.search(re.sub(_GROUP, "", formula))
        equation = bool(relation and relation[0] in ("=", ":=", "\\triangleq"))
        left = formula[: formula.find(relation[0])] if relation else formula
        simple = not re.search(
            r"[+\-/|]|\\(frac|sum|cdot|times|cup|cap)", re.sub(rf"{_GROUP}|\(.*\)", "", left)
        )
        named_before, named_after = _NAMED_BEFORE.search(before), _NAMED_AFTER.match(after)
        previous = re.search(r"([^\W\d]+),? $", before)
        noun = bool(previous and previous[1].lower() not in _USING)
        defining = re.search(
            r"\b(defin|denot|where|let|set|put|given by|called|consider|notation)", before, re.I
        )
        verb = named_after[1] if named_after else ""
        if verb in ("to be", "as the", "for the") and not re.search(
            r"defin|writ|use|tak|set", before
        ):
            verb = ""
        if verb.startswith(("is ", "are ")) and re.search(r"\b(of|in|for|on|to|with) $", before):
            verb = ""  # it is not the subject
        hypothesis = named_before and named_before[1].lower() == "let" and not equation
        if (
            ":=" in formula
            or (named_before and not hypothesis)
            or (verb and not verb.startswith(("is ", "are ", "be")))
        ):
            score = 3.0
        elif verb or hypothesis:
            score = 2.5 if "the" in after[:12] or "defined" in verb else 2.0
        else:
            score = 2.5 if equation and defining else 1.5 if equation else 1.0 * noun
        shapes = [
            s
            for _, s in symbols(formula)
            if not s.name[0].isalpha() and (score > 2 or " if" in after[:8])
        ]
        scores |= dict.fromkeys(shapes, max(score, 2.5))
        for symbol in _heads(formula) if simple else []:
            scores[symbol] = max(scores.get(symbol, 0), score)
    return scores


def _bound(sentences: tuple[Sentence, ...]) -> set[Symbol]:
    """Return the symbols that some sentences introduce for themselves."""
    bound = set()
    for sentence in sentences:
        for symbol, score in introductions(sentence).items():
            # "A graph G" introduces G, but "the group Aut(X)" does not say what Aut is.
            if score >= (2 if symbol.is_word or symbol.called else 1):
                bound.add(symbol)
        for before, formula, after in _formulas(sentence):
            inner = [
                s
                for match in _BINDER.finditer(formula)
                for _, s in symbols(match[1] or match[2] or "")
            ]
            quantified = re.search(
                r"\b(all|every|each|any|some|exists?|given|let|for|there|which|fixed|an?)\b[^.¤]{0,30}(¤,? (and )?)*$",
                before,
                re.I,
            )
            if quantified or after.startswith("-"):
                inner += [s for _, s in symbols(formula)]
            bound |= {symbol for symbol in inner if not symbol.distinctive}
            if (call := _NAMES_A_FUNCTION.fullmatch(formula)) and (
                before.lower() in ("if ", "where ") or call["value"]
            ):
                bound |= {symbol for _, symbol in symbols(call["head"] or call["value"])}
            if _QUANTIFIED_KIND.search(before):
                bound |= {symbol for symbol in _heads(formula) if not symbol.is_word}
    return bound


def _used(sentences: tuple[Sentence, ...]) -> list[Symbol]:
    return [s for sentence in sentences for _, f, _ in _formulas(sentence) for _, s in symbols(f)]


def _is_universal(symbol: Symbol) -> bool:
    return bool(re.fullmatch(r"mathbb [NZQRCFEPHTSAK]+|[Ooe]", symbol.name))


def _is_standard(symbol: Symbol) -> bool:
    lists = word_list("standard.txt")
    name = symbol.name.split()[-1]
    if (
        not name[0].isalpha()
        or _is_universal(symbol)
        or (name in lists["names"] and (len(name) > 1 or name in "Oodei"))
    ):
        return symbol.called or name not in ("Omega", "Theta")
    forms = {
        name,
        name + "(" * symbol.called,
        name + symbol.index[:1],
        name + "^" * ("^" in symbol.shown),
    }
    return not forms.isdisjoint(lists["indexed"]) and not (
        symbol.called and symbol.index and name not in ("H", "pi", "C")
    )


class Notation:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        words = sum(len(_ARITHMETIC.findall(block.plain)) for block in paper.blocks)
        self._arithmetic = word_list("standard.txt")["arithmetic"] if words > 10 else []
        self._index: dict[str, list[Mention]] | None = None

    def needs(self, sentences: tuple[Sentence, ...], asked: bool) -> Iterator[Need]:
        """Yield the definitions of the free symbols; plain letters only if `asked` about."""
        bound = {(symbol.name, symbol.index[:1]) for symbol in _bound(sentences)}
        introduced = {
            symbol
            for sentence in sentences
            for symbol, score in introductions(sentence).items()
            if score
        }
        names = {name for name, index in bound if not index}
        for symbol in dict.fromkeys(_used(sentences)):
            own = (symbol.name, symbol.index[:1]) in bound or (
                symbol.name in names and not (symbol.called and symbol.index)
            )
            # A sum over p_n binds n, and leaves open what the sequence is.
            loose = own and symbol.index == "_" and symbol not in introduced
            if (
                (own and not loose)
                or _is_universal(symbol)
                or not (asked or symbol.distinctive or symbol.index)
            ):
                continue
            arithmetic = symbol.called and not symbol.index and symbol.name in self._arithmetic
            standard = _is_standard(symbol) or loose or arithmetic
            found = self._definitions(symbol, sentences, least=2.5 if standard else 1)
            for position, sentence in enumerate(found):
                passage = defining_passage(self._paper, sentence)
                yield Need(f"${symbol.shown}$", passage, minor=position > 0)
            yield from self._decoration(symbol)
            if (
                not found
                and not standard
                and (symbol.distinctive or symbol.name not in _COMMON_LETTERS)
            ):
                yield Need(f"${symbol.shown}$", doubt=Reason.UNDEFINED_TERM)

    def _decoration(self, symbol: Symbol) -> Iterator[Need]:
        """Yield what a superscript means, where a paper defines it for any base: P^+ for all P."""
        mark = re.search(r"\^(\{\+[^$]*\}|\+)$", symbol.shown)
        for index, _ in enumerate(self._paper.blocks) if mark and symbol.is_word else ():
            for sentence in (
                self._paper.sentences(index) if is_definition(self._paper, index) else ()
            ):
                if mark and mark[0] in sentence.text:
                    yield Need(f"${{}}{mark[0]}$", defining_passage(self._paper, sentence))
                    return

    def _definitions(
        self, symbol: Symbol, within: tuple[Sentence, ...], least: float
    ) -> list[Sentence]:
        """Return the likeliest definition, and a second where the paper gives the symbol two."""
        paper, here = self._paper, within[0]
        found = [
            mention
            for mention in self._mentions(symbol.name)
            if mention.symbol.fits(symbol) and mention.sentence not in within
        ]
        exact = [mention for mention in found if mention.symbol == symbol]
        body = [
            m for m in exact or found if paper.blocks[m.sentence.block].kind is not Kind.ABSTRACT
        ]
        # A symbol that a paper introduces again and again means something else each time.
        steady = sum(m.score >= 1.5 for m in exact or found) <= (6 if symbol.distinctive else 2)
        ranked = []
        for mention in found:
            sentence, score = mention.sentence, mention.score
            distance = here.block - sentence.block
            same_section = paper.headings[sentence.block] == paper.headings[here.block]
            near = same_section and (-1 if symbol.distinctive else 0) <= distance <= _LOCAL_BLOCKS
            near = near and (symbol.distinctive or sentence < here)
            first = bool(body) and mention is body[0] and sentence < here
            local = keyword(paper.blocks[sentence.block]) in ("example", "lemma")
            standing = sentence < here and score > 1 and _STANDING.search(sentence.words)
            sure = score >= 2.5 or (first and symbol.distinctive)
            lasting = (
                sure and not local and (symbol.is_word or (steady and mention in (exact or found)))
            )
            lasting = lasting and (
                paper.carries_over(sentence.block, here.block) or (symbol.is_word and score == 3)
            )
            common = symbol.name in _COMMON_LETTERS and not symbol.index and not symbol.called
            if score >= least and (near or standing or (lasting and not common)):
                closeness = nearness(paper, sentence, here) * (
                    3 if near and not symbol.distinctive else 1
                )
                formal = 0.5 * is_definition(paper, sentence.block)
                rank = score + (mention in exact) + first + closeness + formal
                ranked.append((rank, sentence, score == 3 and symbol.called and mention in exact))
        ranked.sort(reverse=True)
        return [sentence for i, (_, sentence, firm) in enumerate(ranked[:2]) if firm or not i]

    def _mentions(self, name: str) -> list[Mention]:
        if self._index is None:
            self._index = {}
            for index, block in enumerate(self._paper.blocks):
                if block.kind in TEXT_KINDS and keyword(block) != "proof":
                    self._add(self._paper.sentences(index), self._index)
        return self._index.get(name, [])

    @staticmethod
    def _add(sentences: list[Sentence], index: dict[str, list[Mention]]) -> None:
        for sentence in sentences:
            if sentence.words.endswith("?") or re.match(
                r"\W*For (example|instance)", sentence.words
            ):
                continue
            scores = introductions(sentence)
            for symbol in dict.fromkeys(_used((sentence,))):
                index.setdefault(symbol.name, []).append(
                    Mention(sentence, symbol, scores.get(symbol, 0))
                )
