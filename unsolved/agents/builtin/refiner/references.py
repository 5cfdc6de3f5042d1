"""Resolve what a statement points at: other statements, equations, figures and earlier text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from unsolved.agents.builtin import cues
from unsolved.agents.builtin.refiner.needs import Need
from unsolved.agents.candidates import Candidate
from unsolved.agents.draft import Lack
from unsolved.agents.paper import TEXT_KINDS, Paper, Sentence, keyword
from unsolved.records import Kind
from unsolved.text.words import phrases

_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*|[A-Z]\b|\?\?"  # "A.2.1"
# "Lemmas 2.1 and 2.2 of [5]"
STATEMENT = re.compile(
    r"\b(?P<name>Theorem|Lemma|Proposition|Corollar(?:y|ie)|Conjecture|Question|Problem|Definition"
    r"|Example|Remark|Assumption|Hypothesis|Algorithm|Construction|Section|Chapter|Appendix|Théorème)s?"
    rf" \(?(?P<numbers>(?:{_NUMBER})(?:(?:,|,? and|,? or) (?:{_NUMBER})(?![\w-]))*)\)?"
    r"(?P<elsewhere>,? (?:of|in|from) (?:\[|[A-Z]))?"
)
# A pointer that the reader may ignore: "(see Section 3)".
ASIDE = re.compile(
    r"\s*\((?:[Ss]ee|[Cc]f\.|[Cc]ompare|e\.g\.,? see|as in|Fig|Theorem|Section|Definition"
    r"|Lemma)(?:[^()]|\([^()]*\))*\)"
    r"|[,;] (?:see|cf\.) (?:also )?(?:Section|Fig|Table|\[)[^.;]*(?:\.\d[^.;]*)*"
)
# "(2.1a)"
_EQUATION = re.compile(
    r"(?<![\w\]¤])(?<!\n)\((?P<tag>(?:[A-Z]\.?)?\d{1,3}(?:\.\d+)*[a-z]?|[*∗]+|\?\?)\)"
)
# "see 2.1"
_BARE_NUMBER = re.compile(r"\b(?:in|of|[Ss]ee|[Cc]f\.|to|from|and) (\d+\.\d+)\b(?!\.\d)")
_STARRED = re.compile(r"\$\((?:\\ast|\*|\\star)\)\$")  # "$(\ast)$"
# "the diagram below"
_FIGURE = re.compile(
    r"\b(?:Fig(?:ure|\.)s?|Tables?) ?\d|\[figure\]|(?:figure|picture|diagram|table) (?:above|below)"
    r"|(?:shown|seen|pictured|depicted|illustrated|drawn) (?:above|below)|following (?:figure"
    r"|picture)",
    re.I,
)
# "the preceding lemma"
_PREVIOUS = re.compile(
    r"\b(?:(?:previous|preceding|preceeding|above|last|same|this|that) (?P<a>problem|question"
    r"|conjecture"
    r"|theorem|lemma|proposition|corollary|result|example|definition)|(?P<b>problem|question|conjecture"
    r"|theorem|lemma) above)s?\b",
    re.I,
)
# "our main result"
_PAPERS_OWN = phrases(
    r"(our|my) (\w+ ){0,2}(results?|methods?|proofs?|approach|techniques?|constructions?"
    r"|algorithms?"
    r"|analysis|arguments?|bounds?|theorems?|framework|setting|work|ideas?|model|examples?)",
    r"the (same )?(method|proof|approach|technique|construction|algorithm|argument)s?"
    r" (that |which )?we",
    r"(this|the present|the current) (paper|work|article|note|section|result|thesis)",
    r"(presented|developed|used|obtained|considered|described|discussed|studied) (here"
    r"|above|below)",
)
# "Is the converse true?"
_OF_A_RESULT = re.compile(r"\bthe (converse|(constant|exponent)(?=.{0,12} be ))", re.I)


def labelled(paper: Paper, sentences: tuple[Sentence, ...]) -> Iterator[Need]:
    """Yield the numbered statements, equations and figures that some sentences mention."""
    text = "\n".join(sentence.text for sentence in sentences)
    words = ASIDE.sub("", "\n".join(sentence.words for sentence in sentences))
    origin = sentences[0]
    for match in STATEMENT.finditer(re.sub(r"\[[^\]]*\]", "[]", words)):
        name = match["name"].replace("Corollarie", "Corollary")
        for number in re.findall(_NUMBER, match["numbers"]):
            index = None if match["elsewhere"] else _statement(paper, name, number, origin)
            if index is None:
                yield Need(f"{name} {number}", lack=Lack.REFERENCE)
            elif index != origin.block:
                yield _quoted(paper, index)
    for number in _BARE_NUMBER.findall(words) if paper.is_collection else []:
        index = _statement(paper, "Problem", number, origin)
        if index not in (None, origin.block):
            yield _quoted(paper, index)
    tags = [match["tag"] for match in _EQUATION.finditer(words)] + (
        ["*"] if _STARRED.search(text) else []
    )
    listing = "1" in tags and ("2" in tags or re.search(r":\s*\(1\)", words))
    for tag in dict.fromkeys(tag.replace("∗", "*") for tag in tags):
        if (
            rf"\tag{{{tag}}}" not in text
            and f"\n({tag})" not in text
            and not (listing and tag.isdigit())
        ):
            yield _equation(paper, tag, origin)
    if figure := _FIGURE.search(words):
        yield Need(figure[0], lack=Lack.FIGURE)


def _quoted(paper: Paper, index: int) -> Need:
    block = paper.blocks[index]
    label = (
        block.label
        if block.kind is Kind.STATEMENT
        else f"Problem {(block.label or '').strip('*().')}"
    )
    return Need(label or "", tuple(paper.sentences(index)), label=label)


def _statement(paper: Paper, name: str, number: str, origin: Sentence) -> int | None:
    def matches(index: int) -> bool:
        block = paper.blocks[index]
        label = block.label or ""
        if block.kind is Kind.ITEM:
            return name in ("Problem", "Question") and label.strip("*().") == number
        numbered_alike = paper.is_collection and name == "Problem" and "." in number
        return block.kind is Kind.STATEMENT and label.endswith(
            f" {number}" if numbered_alike else f"{name} {number}"
        )

    found = filter(matches, paper.index.by_number.get(number, ()))
    return min(
        found,
        key=lambda i: (paper.blocks[i].kind is Kind.ITEM, abs(i - origin.block)),
        default=None,
    )


def _equation(paper: Paper, tag: str, origin: Sentence) -> Need:
    marks = (rf"\tag{{{tag}}}", f"\n({tag}) ")
    blocks = (at for at in paper.index.by_tag.get(tag, ()) if paper.blocks[at].kind in TEXT_KINDS)
    found = [s for at in blocks for s in paper.sentences(at) if marks[0] in s.text]
    if found:
        nearest = min(found, key=lambda s: (s > origin, abs(s.block - origin.block)))
        return Need(f"({tag})", (nearest,))
    for index in range(origin.block - 1, max(origin.block - 12, -1), -1):
        if paper.blocks[index].label == f"({tag})" or marks[1] in paper.blocks[index].plain:
            return Need(f"({tag})", tuple(paper.sentences(index)), label=paper.blocks[index].label)
    return Need(f"({tag})", lack=Lack.REFERENCE)


def pointed_back(paper: Paper, candidate: Candidate, earlier: list[Candidate]) -> Iterator[Need]:
    """Yield what "the previous problem" and "the converse" stand for."""
    words = candidate.words
    if own := _PAPERS_OWN.search(words):
        yield Need(own[0], lack=Lack.REFERENCE)
    for match in _PREVIOUS.finditer(words):
        kind = (match["a"] or match["b"]).lower()
        if match[0].lower().startswith(("this", "that")) and match.start() > len(
            candidate.first.words
        ):
            continue  # by now the problem speaks of itself
        yield _previous(paper, candidate, kind, earlier)
    if _OF_A_RESULT.search(candidate.first.words) and len(words.split()) < 12:
        yield _previous(paper, candidate, "result", earlier)


def _previous(paper: Paper, candidate: Candidate, kind: str, earlier: list[Candidate]) -> Need:
    here, term = candidate.first.block, f"the previous {kind}"
    if kind in cues.PROBLEM_KEYWORDS and earlier and here - earlier[-1].last.block < 6:
        return Need(term, earlier[-1].sentences, label=earlier[-1].label)
    kinds = ("theorem", "proposition", "corollary") if kind == "result" else (kind,)
    for index in range(here - 1, max(here - 8, -1), -1):
        if keyword(paper.blocks[index]) in kinds:
            return _quoted(paper, index)
    return Need(term, lack=Lack.REFERENCE)
