"""Find the sentence, in or beside a problem, that says who posed it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unsolved.agents.bibliography import Bibliography
from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import PEOPLE
from unsolved.agents.paper import Paper, Sentence
from unsolved.records import Form
from unsolved.text.words import phrases

_CITED = r"\[[^\]¤]{1,60}\]"
_WHO = rf"(?P<who>{PEOPLE}(?: et al\.?)?)"
_WHEN = rf"(?:,? (?:in )?(?:{_CITED}|\(?\d{{4}}\)?|\([^()]{{1,50}}\)))*"
_POSED = r"(?:conjectured|asked|posed|raised|proposed|formulated|suggested|stated|put forward)"
_PROBLEM = r"(?:[Cc]onjecture|[Qq]uestion|[Pp]roblem)s?"
_ADVERB = r"(?:who|has|have|had|also|further|moreover|first|then|later|\w+ly)"
_POSES = (
    r"(?:conjectured|conjectures?(?= that| the)|asked|asks?(?= whether| if| for| the)|wondered"
    rf"|speculated|(?:posed?|poses|raised?|raises|proposed?|proposes|made|makes?|formulated"
    rf"|suggested|stated|put forward) (?:\S+ ){{0,4}}?{_PROBLEM})"
)
_CREDITS = [
    re.compile(pattern)
    for pattern in (
        rf"{_WHO}{_WHEN},? (?:{_ADVERB} )*{_POSES}\b",
        # "Miller proved that it is finite, and asked whether"
        rf"^{_WHO}{_WHEN} (?:\w+ed|were able)\b[^;:A-Z]*? and (?:further |also )?{_POSES}\b",
        rf"(?:conjectured|asked|posed|raised|{_PROBLEM},? (?:\S+ ){{0,4}}?(?:{_POSED}|made))"
        rf"{_WHEN} (?:\w+ly |to us )?by {_WHO}{_WHEN}",
        rf"{_PROBLEM}(?: \d[\d.]*)?,? (?:(?:which|is|was|usually|often|originally) )*"
        rf"(?:of|by|due to|attributed to|goes back to|dates back to) {_WHO}{_WHEN}",
        # By a citation alone
        rf"(?:conjectured|asked|posed|raised|{_PROBLEM},? (?:\S+ ){{0,3}}?{_POSED})"
        rf" (?:in )?{_CITED}",
        rf"\b[Ii]n {_CITED},? (?:it (?:is|was)|the authors?|they|we) (?:\w+ )?{_POSES}",
        rf"(?:following|[Tt]his) (?:\w+ )?{_PROBLEM} (?:is )?(?:taken )?(?:from|of) {_CITED}",
        rf"^(?:Although |While )?{_WHO}[’']s (?:[\w-]+ )?{_PROBLEM} (?:has )?(?:remain|is still)",
    )
]
_OWN = phrases(
    r"(we|I) (\w+ly |also |now |therefore |thus |further |then |even |would like to )*"
    r"(conjecture|ask|wonder|pose|speculate)",
    r"(we|I|us|me) (\w+ ){0,4}(make|propose|raise|offer|formulate|pose|suggest|put forward)"
    r" (\w+ ){0,3}(conjecture|question|problem)s?",
    r"leads? (us|me) to (conjecture|ask)",
    r"(our|my) (\w+ )?conjecture",
)
_POINTS_AHEAD = re.compile(
    r"\b(following|next|below|as follows)\b|:$|\bis an? (problem|question|conjecture) of [^,]*$"
)
_POINTS_BACK = re.compile(
    rf"^(?:\w+,? ){{0,3}}?(?:[Tt]his|[Tt]he above) (?:\w+ )?(?:{_PROBLEM}|was|is)\b"
    rf"|^The {_PROBLEM} (?:above )?(?:was|is)\b"
)
# The problem is then another than the one that is credited.
_ONLY_AKIN = phrases(
    r"analog\w*|similar\w*|related|variants?|versions?|generali[sz]\w+|strengthen\w*|weaken\w*"
    r"|stronger|weaker|impl(y|ies|ied)|inspired|motivated|reminiscent|special case|extension"
    r"|consequence|refine\w*|spirit|answer(s|ed|ing)?|disprov\w+|equivalent"
)
# What only looks like a name, because it opens its sentence
_OPENER = re.compile(
    r"^(?:(?:To|Nevertheless|Nonetheless|Indeed|Also|Further(?:more)?|Therefore|Hence|Meanwhile|Next"
    r"|Now|Earlier|First|Second|Instead|Although|While|Since|When|After|Yet|So|Let|Another"
    r"|\w+(?:al|ing|ous|ent|ate|lar|ab|ive)ly)\b,? ?)+"
)
# "Miller's odd cycle conjecture"
_OWNED = re.compile(rf"(?:[Tt]he )?({PEOPLE})(?:[’']s|(?<=s)[’']) (?:[\w-]+ ){{0,3}}{_PROBLEM}\b")


@dataclass(frozen=True)
class Proposed:
    proposer: str | None = None
    sentence: Sentence | None = None
    is_own: bool = False
    origins: tuple[str, ...] = ()
    references: tuple[str, ...] = ()


def proposed(
    paper: Paper,
    candidate: Candidate,
    before: Sequence[Sentence],
    after: Sequence[Sentence],
    bibliography: Bibliography,
    known: str | None,
) -> Proposed:
    """`known` is the proposer that the engine found, whom a sentence here must not contradict."""
    known = _OPENER.sub("", known or "")
    note, telling = candidate.note or "", list(_telling(candidate, before, after))
    for sentence in telling:
        for match in filter(None, (cue.search(sentence.words) for cue in _CREDITS)):
            is_akin = _ONLY_AKIN.search(sentence.words[: match.end()])
            if sentence not in candidate.sentences:
                is_akin = _ONLY_AKIN.search(sentence.words)
            cited = note if bibliography.cited(note) else _citation(sentence.words, match)
            origins = tuple(dict.fromkeys(bibliography.cited(cited)))
            named = match.groupdict().get("who")
            who = _OPENER.sub("", named) if named else re.sub(r" \d{4}$", "", "".join(origins[:1]))
            if who and (_shares_a_name(who, known) if known else not is_akin):
                return Proposed(
                    known or who, sentence, False, origins, _entries(cited, bibliography)
                )
    if owned := _OWNED.match(note) or _OWNED.match(candidate.label or ""):
        known = known or owned[1]
    if known:
        return Proposed(known, references=_entries(note, bibliography))
    own = next((sentence for sentence in telling if _OWN.search(sentence.words)), None)
    return Proposed(sentence=own, is_own=own is not None)


def _telling(
    candidate: Candidate, before: Sequence[Sentence], after: Sequence[Sentence]
) -> Iterator[Sentence]:
    """Yield the sentences that speak of this problem and of no other."""
    yield from candidate.sentences[:2] if candidate.form is not Form.PROSE else candidate.sentences
    label = re.compile(rf"{re.escape(candidate.label or '¶')}(?!\.?\d)")
    is_named = (candidate.label or " ")[0].isalpha() and (candidate.label or " ")[-1].isdigit()
    for sentence in before[:1]:
        if _POINTS_AHEAD.search(sentence.words):
            yield sentence
    for sentence in after[:1]:
        if _POINTS_BACK.search(sentence.words):
            yield sentence
    yield from (s for s in (*after, *before) if is_named and label.match(s.words))


def _citation(words: str, credit: re.Match[str]) -> str:
    """Return the citation within a credit, or else one that stands right beside it."""
    found = re.search(_CITED, credit[0]) or re.match(
        rf",? (?:in |\((?:see )?)?{_CITED}", words[credit.end() :]
    )
    found = found or re.search(rf"[Ii]n {_CITED},? $", words[: credit.start()])
    return found[0] if found else ""


def _entries(cited: str, bibliography: Bibliography) -> tuple[str, ...]:
    keys = (key for keys in re.findall(r"\[([^\]]*)\]", cited) for key in keys.split(","))
    return tuple(filter(None, map(bibliography.entry, keys)))


def _shares_a_name(first: str, second: str) -> bool:
    names = (set(re.findall(r"[^\W\da-z]\w+", people)) for people in (first, second))
    return bool(set.intersection(*names))
