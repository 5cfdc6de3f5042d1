"""Tell which symbols a sentence introduces, as against those that it only uses."""

from __future__ import annotations

import re
from functools import lru_cache

from unsolved.agents.builtin.refiner.formula_symbols import GROUP, Symbol, formulas_in, symbols
from unsolved.agents.paper import Sentence

# "\subseteq"
_RELATION = re.compile(
    r":?=|[<>:]|\\(?:in|subset(?:eq|neq)?|[lg]eq?(?:slant)?|to|colon|neq?|sim|mid|equiv|triangleq)\b"
)
# "\sum_{i=1}"
_BINDER = re.compile(
    rf"\\(?:sum|prod|big\w+|max|min|sup|inf|lim\w*|int)\s*_\s*({GROUP}|.)|\\(?:forall|exists|\{{)(.{{1,24}})|\\mapsto"
)
# "We denote by "
_NAMED_BEFORE = re.compile(
    r"(denoted?( it| this)?( by| as)?|write|written|define|defined|call(ed)?|set|put|let|note"
    r"|notation|use)( the [\w -]{1,40})?,? $",
    re.I,
)
# " will denote"
_NAMED_AFTER = re.compile(
    r",? (?:\(resp[^)]*\) )?(?:will |to |shall )?(denotes?|stands? for|refers? to|means|counts"
    r"|represents?|(is|are) defined|be\b|for short|is (the|an?)\b|are the|to be|as the|for the)",
)
# "for some positive constant "
_QUANTIFIED_KIND = re.compile(
    r"\b(all|every|each|any|some|exists?|given|for|an?)( \w+){0,2}"
    r"( constants?| functions?| terms?| maps?| polynomials?| operations?| sequences?|(?<=all)"
    r"|(?<=every)) $",
    re.I,
)
# "f(x,y) = x + y"
_NAMES_A_FUNCTION = re.compile(
    r"(?P<head>[^=()]+\([a-z,]+\)) = .+|[a-z] = (?P<value>[a-z]\([a-z,]+\))"
)
# After one of these words a symbol is being used; after any other, such as "graph", introduced.
_USING = frozenset(
    "of in on to that is are does do then whether with than have has and or by from at into over"  # noqa: SIM905
    " under the if when as be can must for implies imply hold holds but not contain contains"
    " satisfies satisfy between about what which determine compute find estimate"
    " bound is it".split()
)
_TEX_TOKEN = re.compile(r"\\begin\{\w+\}|\\[a-zA-Z]+|\\.|.")  # "\begin{cases}"
_FORMULAS_JUST_BEFORE = re.compile(r"(¤,? (and |or )?)+$")  # "¤, ¤ and "
_FORMULAS_JUST_AFTER = re.compile(r"^(,? (and |or )?¤)+")  # ", ¤ and ¤"
_OPERATION = re.compile(r"[+\-/|]|\\(frac|sum|cdot|times|cup|cap)")  # "\cdot"
_GROUP_OR_ARGUMENTS = re.compile(rf"{GROUP}|\(.*\)")  # "(n + 1)"
_LAST_WORD = re.compile(r"([^\W\d]+),? $")  # "graph, "
# "for all integers ¤ and "
_QUANTIFIER_BEFORE = re.compile(
    r"\b(all|every|each|any|some|exists?|given|let|for|there|which|fixed"
    r"|an?)\b[^.¤]{0,30}(¤,? (and )?)*$",
    re.I,
)


def _heads(formula: str) -> list[Symbol]:
    """Return the symbols that a formula may introduce: `f` in "f(x) = ...", both in "a, b"."""
    found, depth, expecting = [], 0, True
    starts = dict(symbols(formula))
    for match in _TEX_TOKEN.finditer(formula):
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
    for before, formula, after in formulas_in(sentence):
        before = _FORMULAS_JUST_BEFORE.sub("", before)
        after = _FORMULAS_JUST_AFTER.sub("", after)
        relation = _RELATION.search(re.sub(GROUP, "", formula))
        equation = bool(relation and relation[0] in ("=", ":=", "\\triangleq"))
        left = formula[: formula.find(relation[0])] if relation else formula
        simple = not _OPERATION.search(_GROUP_OR_ARGUMENTS.sub("", left))
        named_before, named_after = _NAMED_BEFORE.search(before), _NAMED_AFTER.match(after)
        previous = _LAST_WORD.search(before)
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


def bound_in(sentences: tuple[Sentence, ...]) -> set[Symbol]:
    """Return the symbols that some sentences introduce for themselves."""
    return set().union(*map(_bound_by, sentences))


@lru_cache(maxsize=8192)
def _bound_by(sentence: Sentence) -> set[Symbol]:
    bound = set()
    for symbol, score in introductions(sentence).items():
        # "A graph G" introduces G, but "the group Aut(X)" does not say what Aut is.
        if score >= (2 if symbol.is_word or symbol.called else 1):
            bound.add(symbol)
    for before, formula, after in formulas_in(sentence):
        inner = [
            s for match in _BINDER.finditer(formula) for _, s in symbols(match[1] or match[2] or "")
        ]
        quantified = _QUANTIFIER_BEFORE.search(before)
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
