"""What the Refiner's scorers are shown: of a lean, of a passage for it, and of a neighbour."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from rapidfuzz import fuzz

from unsolved.agents.builtin import cues
from unsolved.agents.builtin.learned.grams import edges, grams, tokens
from unsolved.agents.builtin.learned.scorer import Case
from unsolved.agents.builtin.refiner.introductions import bound_in, introductions
from unsolved.agents.builtin.refiner.leans import (
    Concordance,
    Lean,
    is_definition,
    is_explained,
    is_named,
    leans_in,
)
from unsolved.agents.index import grouped
from unsolved.agents.paper import Paper, Sentence, keyword
from unsolved.records import Kind
from unsolved.text.words import stems

Sentences = tuple[Sentence, ...]

_STANDING = re.compile(r"throughout|always (denote|be|stand|mean)|from now on|henceforth", re.I)
# "this bound", "the above", "similar results"
POINTER = re.compile(
    r"\b(this|these|those|such(?! that| as)|our|above|previous|preceding|aforementioned|former"
    r"|latter|the same|similar(ly)?|analog\w+|converse|also|still|other|instead|the (result"
    r"|bound|constant|exponent|case|assumption|condition|answer|gap)s?|it(?! (is|would|seems"
    r"|true|possible|remains|follows)))\b",
    re.I,
)
_RELATION = re.compile(r"[=<>]|\\[lg]eq|\\sim")
_SENTENCE = attrgetter("sentence")
_FIRST, _NEAREST, _DEFINING = 4, 5, 8  # uses of each sort that are ranked


def need_case(words: Concordance, lean: Lean, within: Sentences, question: Sentences) -> Case:
    """`within` is the question, or the passage in which the lean stands."""
    paper, here = words.paper, question[0]
    uses = words.uses(lean)
    alike = _fitting(_around(words.defining(lean), here, 12), lean)
    outside = [use for use in alike if use.sentence not in within]
    own = _by_family(within).get(lean.family, [])
    earlier = [use for use in outside if use.sentence < here]
    values: dict[str, float] = {
        "in_question": within == question,
        "is_collection": paper.is_collection,
        "uses": math.log1p(len(uses)),
        "uses_per_block": len(uses) / len(paper.blocks),
        "uses_before": math.log1p(_position(uses, within[0])),
        "uses_within": len(own),
        "definitions": math.log1p(len(words.defining(lean))),
        "best_sign": max(map(words.sign, outside), default=0),
        "best_earlier_sign": max(map(words.sign, earlier), default=0),
        "first_sign": words.sign(uses[0]) if uses else 0,
        "own_sign": max(map(words.sign, own), default=0),
        "to_definition": math.log1p(here.block - earlier[-1].sentence.block) if earlier else 9,
        "is_formally_defined": any(words.is_formal(use.sentence.block) for use in outside),
        "sentences": len(within),
        "is_asked": lean.sentence.words.endswith("?"),
        "in_brackets": lean.before.count("(") > lean.before.count(")"),
    }
    values |= _of_symbol(lean, within) if lean.symbol else _of_term(words, lean, outside)
    said = {
        f"key {lean.key}",
        *(f"part {part}" for part in re.split("[ :]", lean.key)),
        *_context(lean),
    }
    # How the likeliest definition is worded, here and elsewhere, tells whether it is one.
    fitting = _fitting(own, lean)
    for where, found in (("own", fitting), ("best", outside)):
        if best := max(found, key=words.sign, default=None):
            said |= {f"{where} {part}" for part in _context(best)}
            values[f"{where}_fitting_sign"] = words.sign(best)
            values[f"{where}_is_same"] = best.symbol == lean.symbol
            values[f"{where}_uses_before"] = math.log1p(_position(uses, best.sentence))
    return Case(values, frozenset(said))


def gap_case(words: Concordance, lean: Lean, statement: Sentences, question: Sentences) -> Case:
    case = need_case(words, lean, statement, question)
    asked = lean.key in _keys(question)
    defining = _fitting(words.defining(lean)[:12], lean)
    uses = words.uses(lean)
    values = {
        **case.values,
        "in_question": asked,
        "first_use_is_quoted": bool(uses) and uses[0].sentence in statement,
        "first_definition_is_quoted": bool(defining) and defining[0].sentence in statement,
        "sign_where_first_used": words.sign(lean),
        "is_bound_in_question": lean.symbol in bound_in(question),
    }
    return Case(values, case.words)


def _of_symbol(lean: Lean, within: Sentences) -> dict[str, float]:
    assert lean.symbol
    symbol, bound = lean.symbol, bound_in(within)
    return {
        "is_symbol": True,
        "is_bound": symbol in bound,
        "is_name_bound": any(other.name == symbol.name for other in bound),
        "is_distinctive": symbol.distinctive,
        "is_called": symbol.called,
        "is_word": symbol.is_word,
        "is_sign": not symbol.name[0].isalpha(),
        "index": len(symbol.index),
        "has_font": symbol.name.startswith("math"),
        "is_capital": symbol.name.split()[-1][0].isupper(),
        "is_script": lean.sentence.text[: lean.start].rstrip("{")[-1:] in "_^",
        "stands_alone": lean.sentence.text[lean.start - 1 : lean.end + 1] == lean.shown,
    }


def _of_term(words: Concordance, lean: Lean, defining: list[Lean]) -> dict[str, float]:
    text, key = lean.shown, lean.key.split()
    others = [other for other in _overlapping(lean) if other != lean]
    wider = [other for other in others if other.start <= lean.start and lean.end <= other.end]
    narrower = [other for other in others if lean.start <= other.start and other.end <= lean.end]
    count = len(words.uses(lean)) or 1
    return {
        "term_words": len(key),
        "letters": len(text),
        "is_capital": lean.start > 0 and text[0].isupper(),
        "is_acronym": sum(map(str.isupper, text)) > 1 and len(key) == 1,
        "has_parameter": lean.before.endswith("¤-"),
        "has_hyphen": "-" in text or lean.before.endswith("-") or lean.after.startswith("-"),
        "emphasis": max(map(words.emphasis, defining), default=0),
        "is_named": any(map(is_named, defining)),
        "is_explained": any(map(is_explained, defining)),
        "in_title": set(key) <= _stems(words.paper.title),
        "wider_share": max((len(words.uses(other)) / count for other in wider), default=0),
        "wider_sign": max(map(words.early_sign, wider), default=0),
        "narrower_sign": max(map(words.early_sign, narrower), default=0),
    }


def options(words: Concordance, lean: Lean, question: Sentences) -> list[Lean]:
    """Return the uses that may explain a lean, one for each sentence."""
    uses, here = words.uses(lean), question[0]
    defining = words.defining(lean)
    chosen = [*uses[:_FIRST], *_around(uses, here, _NEAREST), *defining[:_DEFINING]]
    chosen += [*_around(defining, here, _FIRST), *_around(uses, lean.sentence, 2)]
    best: dict[Sentence, Lean] = {}
    for use in sorted(chosen, key=lambda use: (_fits(use, lean), words.sign(use), -use.start)):
        if use.sentence not in question:
            best[use.sentence] = use
    return [best[sentence] for sentence in sorted(best)]


def passage_cases(
    words: Concordance, lean: Lean, uses: Sequence[Lean], question: Sentences
) -> list[Case]:
    paper, here = words.paper, question[0]
    signs = [words.sign(use) if _fits(use, lean) else 0 for use in uses]
    asked = _keys(question)
    beside = {other.key for other in _overlapping(lean)}
    every, defining = words.uses(lean), words.defining(lean)
    now, defined_now = _position(every, here), _position(defining, here)
    cases = []
    for at, (use, sign) in enumerate(zip(uses, signs, strict=True)):
        sentence, block = use.sentence, paper.blocks[use.sentence.block]
        keys, uses_before, kind = _keys((sentence,)), _position(every, sentence), keyword(block)
        stronger = [other >= sign for other in signs]
        values: dict[str, float] = {
            "sign": sign,
            "behind_best": max(signs) - sign,
            "stronger_before": stronger[:at].count(True),
            "stronger_after": stronger[at + 1 :].count(True),
            "options": len(uses),
            "uses_before": math.log1p(uses_before),
            "uses_between": _signed_log(now - uses_before),
            "definitions_between": defined_now - _position(defining, sentence),
            "blocks_before_question": _signed_log(here.block - sentence.block),
            "blocks_before_lean": _signed_log(lean.sentence.block - sentence.block),
            "is_own_sentence": sentence == lean.sentence,
            "in_question": lean.sentence in question,
            "same_section": paper.headings[sentence.block] == paper.headings[here.block],
            "same_chapter": paper.headings[sentence.block][:1] == paper.headings[here.block][:1],
            "carries_over": paper.carries_over(sentence.block, here.block),
            "is_collection": paper.is_collection,
            "place": sentence.block / len(paper.blocks),
            "is_abstract": block.kind is Kind.ABSTRACT,
            "is_item": block.kind is Kind.ITEM,
            "is_definition": words.is_formal(sentence.block),
            "is_result": kind in cues.RESULT_KEYWORDS,
            "is_problem": kind in cues.PROBLEM_KEYWORDS or "?" in sentence.words,
            "is_example": kind in ("example", "remark"),
            "is_standing": _is_standing(sentence),
            "opens_block": sentence.start == 0,
            "length": math.log1p(len(sentence.text)),
            "offset": len(use.before.split()),
            "has_display": "$$" in sentence.text,
            "shared": len(keys & asked) / (len(asked) + 1),
            "shared_beside": len(keys & beside) / (len(beside) + 1),
            "is_symbol": bool(lean.symbol),
        }
        if lean.symbol and use.symbol:
            rest = sentence.text[use.end :]
            values |= {
                "is_same": use.symbol == lean.symbol,
                "is_same_text": use.shown == lean.shown,
                "likeness": fuzz.ratio(_with_arguments(use), _with_arguments(lean)),
                "same_call": use.symbol.called == lean.symbol.called,
                "same_commas": _with_arguments(use).count(",") == _with_arguments(lean).count(","),
                "is_script": sentence.text[: use.start].rstrip("{")[-1:] in "_^",
                "fits": use.symbol.fits(lean.symbol),
                "is_distinctive": lean.symbol.distinctive,
                "opens_formula": sentence.text[: use.start].endswith("$"),
                "is_equated": bool(re.match(r"(\([^()]*\))?\s*&?:?=", rest)),
            }
        else:
            values |= {
                "emphasis": words.emphasis(use),
                "is_named": is_named(use),
                "is_explained": is_explained(use),
                "term_words": len(lean.key.split()),
                "same_parameter": lean.before.endswith("¤-") == use.before.endswith("¤-"),
            }
        cases.append(Case(values, _wording(sentence).union(_context(use))))
    return cases


def join_case(paper: Paper, role: str, taken: Sentences, other: Sentence, steps: int) -> Case:
    """Describe a neighbour of a `question`, a question and its `lead`, or a `passage`.

    `steps` of the sentences that are taken were joined before, on the same side.
    """
    is_before = other < taken[0]
    edge = taken[0] if is_before else taken[-1]
    core = taken[steps:] if is_before else taken[: len(taken) - steps]
    first, second = (other, edge) if is_before else (edge, other)
    words = " ".join(sentence.words for sentence in core)
    keys, others = _keys(taken), _keys((other,))
    user, giver = (taken, (other,)) if is_before else ((other,), taken)
    bound = {symbol.name for symbol in bound_in(user)}
    free = {lean.symbol.name for s in user for lean in leans_in(s) if lean.symbol} - bound
    given = {symbol.name for s in giver for symbol, sign in introductions(s).items() if sign}
    gap = paper.blocks[first.block].text[first.end : second.start]
    values: dict[str, float] = {
        role: True,
        "is_before": is_before,
        "steps": steps,
        "size": math.log1p(sum(len(sentence.text) for sentence in taken)),
        "core_size": math.log1p(len(words)),
        "other_size": math.log1p(len(other.text)),
        "same_block": other.block == edge.block,
        "same_paragraph": other.block == edge.block and "\n" not in gap,
        "blocks_apart": abs(other.block - core[0].block),
        "shared": len(keys & others) / (len(keys) + 1),
        "shared_of_other": len(keys & others) / (len(others) + 1),
        "free": len(free),
        "free_given": len(free & given),
        "pointers": len(POINTER.findall(words)),
        "second_points": len(POINTER.findall(second.words[:60])),
        "first_is_unfinished": first.words[-1:] not in ".?",
        "other_asks": cues.asks(other.words),
        "edge_asks": cues.asks(edge.words),
        "other_is_question": other.words.endswith("?"),
        "edge_is_question": edge.words.endswith("?"),
        "core_formulas": words.count("¤"),
        "other_formulas": other.words.count("¤"),
        "other_cites": "[" in other.words,
        "is_collection": paper.is_collection,
    }
    for name, sentence in (("other", other), ("edge", edge), ("core", core[0])):
        block = paper.blocks[sentence.block]
        values |= {
            f"{name}_is_item": block.kind is Kind.ITEM,
            f"{name}_is_result": keyword(block) in cues.RESULT_KEYWORDS,
            f"{name}_is_problem": keyword(block) in cues.PROBLEM_KEYWORDS,
            f"{name}_is_definition": is_definition(paper, sentence.block),
        }
    side = f"{role[0]}{'<' if is_before else '>'}"
    said = {*edges(first.words, "1"), *edges(second.words, "2"), *edges(other.words, side)}
    if role == "lead":
        said |= grams(words, "q ") if not steps else {f"e {token}" for token in tokens(edge.words)}
    return Case(values, frozenset(said))


def question_case(paper: Paper, question: Sentences, lead: Sentences) -> Case:
    words = " ".join(sentence.words for sentence in question)
    block = paper.blocks[question[0].block]
    values: dict[str, float] = {
        "length": math.log1p(len(words)),
        "formulas": words.count("¤"),
        "pointers": len(POINTER.findall(words)),
        "cites": words.count("["),
        "asks": "?" in words,
        "is_conjecture": keyword(block) in cues.CONJECTURE_KEYWORDS,
        "is_headed": keyword(block) in cues.PROBLEM_KEYWORDS,
        "is_item": block.kind is Kind.ITEM,
        "lead": len(lead),
        "sentences": len(question),
        "questions": words.count("?"),
        "first_pointers": len(POINTER.findall((lead or question)[0].words)),
        "relations": sum(len(_RELATION.findall(sentence.text)) for sentence in question),
        "is_wish": bool(cues.WISH.search(words)),
        "is_reported": bool(cues.REPORTED.search(words)),
        "is_finished": words[-1:] in ".?",
        "is_collection": paper.is_collection,
    }
    return Case(values, frozenset(grams(words) | edges((lead or question)[0].words, "s")))


@lru_cache(maxsize=64)
def _by_family(sentences: Sentences) -> dict[str, list[Lean]]:
    return grouped((lean.family, lean) for sentence in sentences for lean in leans_in(sentence))


@lru_cache(maxsize=4096)
def _keys(sentences: Sentences) -> frozenset[str]:
    return frozenset(lean.key for sentence in sentences for lean in leans_in(sentence))


@lru_cache(maxsize=8192)
def _overlapping(lean: Lean) -> list[Lean]:
    return [other for other in leans_in(lean.sentence) if other.overlaps(lean)]


@lru_cache(maxsize=8)
def _stems(title: str) -> frozenset[str]:
    return frozenset(stems(title))


@lru_cache(maxsize=8192)
def _wording(sentence: Sentence) -> frozenset[str]:
    return frozenset({*edges(sentence.words, "s"), *tokens(sentence.words)})


@lru_cache(maxsize=8192)
def _is_standing(sentence: Sentence) -> bool:
    return bool(_STANDING.search(sentence.words))


@lru_cache(maxsize=20_000)
def _context(use: Lean) -> tuple[str, ...]:
    before, after = use.before[-60:], use.after[:60]
    if use.symbol:
        before, after = before.rstrip("¤"), after.lstrip("¤")
    left = re.findall(r"\w+|[^\w\s]", re.sub("¤+", "¤", before.lower()))
    right = re.findall(r"\w+|[^\w\s]", re.sub("¤+", "¤", after.lower()))
    kind = "$" if use.symbol else ""
    return (
        *(f"{' '.join(left[-size:])} <{kind}" for size in (1, 2, 3)),
        *(f"{kind}> {' '.join(right[:size])}" for size in (1, 2, 3)),
    )


def _with_arguments(use: Lean) -> str:
    arguments = re.match(r"(\\left)?\([^()]*\)", use.sentence.text[use.end :])
    return use.shown + (arguments[0] if arguments else "")


def _fits(use: Lean, lean: Lean) -> bool:
    return not (use.symbol and lean.symbol) or use.symbol.fits(lean.symbol)


def _fitting(uses: Sequence[Lean], lean: Lean) -> Sequence[Lean]:
    return [use for use in uses if _fits(use, lean)] if lean.symbol else uses


def _position(uses: Sequence[Lean], sentence: Sentence) -> int:
    return bisect_left(uses, (sentence.block, sentence.start), key=_SENTENCE)


def _around(uses: Sequence[Lean], sentence: Sentence, reach: int) -> Sequence[Lean]:
    at = _position(uses, sentence)
    return uses[max(at - reach, 0) : at + reach]


def _signed_log(number: int) -> float:
    return math.copysign(math.log1p(abs(number)), number)
