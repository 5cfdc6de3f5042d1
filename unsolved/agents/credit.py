"""Find whose problem it is, what it is called, and where it is quoted from."""

from __future__ import annotations

import re
from dataclasses import dataclass

from unsolved.agents.bibliography import Bibliography
from unsolved.agents.candidates import Candidate
from unsolved.agents.paper import Paper
from unsolved.records import Form
from unsolved.text.words import STOP_WORDS

_NOT_A_NAME = (
    r"(?!(?:The|This|That|These|A|An|In|It|We|He|She|They|Our|His|Her|Their|One|Main|Open|See|Is|Does"
    r"|If|For|As|And|But|Then|Thus|Some|Such|Both|Each|Here|Later|Recently|However|Moreover|Finally"
    r"|Conjecture|Question|Problem|Theorem|Section|Folklore|Strong|Weak|Generali[sz]ed|Assuming|By|Under)\b)"
)
# "van der Meer"
_SURNAME = rf"(?:(?:[Vv]an|von|de|der|den) )*{_NOT_A_NAME}[A-ZÀ-ÞĀ-Ž][^\W\dA-Z]+(?:[A-Z][a-z]+)?"
_PERSON = rf"(?:[A-Z][a-z]?\. ?)*{_SURNAME}(?: (?:[A-Z]\. )?{_SURNAME})?"  # "A. B. Miller"
PEOPLE = rf"{_PERSON}(?:(?:,? and |, | & |[–-]){_PERSON})*"  # "A. Miller, Novak and Sato"
# "Miller and Sato [3] conjectured"
_PROPOSED = [
    re.compile(pattern)
    for pattern in (
        rf"({PEOPLE})(?: in \d{{4}})?(?: \[[^\]]*\]| \(\d{{4}}\))*,? (?:has |have |had |also "
        r"|further |\w+ly )*"
        r"(?:conjectured|conjectures(?= that)|asked|asks|posed|raised|proposed"
        r"|made the following conj)",
        r"(?i:conjectured|asked|posed|raised|proposed|submitted|suggested|formulated) "
        rf"(?:in \S+ )?by ({PEOPLE})",
        rf"Proposer: ({PEOPLE})",
        r"(?:[Cc]onjecture|question|problem),? (?:is |was )?(?:of|due to|attributed to) "
        rf"({PEOPLE})",
    )
]
# A list names each proposer before or after the problem: "(by A. Miller) Is it finite?".
SIGNED = re.compile(
    rf"^\((?:by )?({PEOPLE})\)\.? |(?<=[.?)$]) \(?((?:[A-Z][a-z]?\. ?)+{_SURNAME}"
    rf"(?:, {_PERSON})*)\)?\.?$"
)
_FUNCTION_WORD = rf"(?:{'|'.join(sorted(STOP_WORDS))}|our|their|his|her) "
# Words that open a sentence. Some are surnames too, so only a conjecture's name bars them.
_NO_OPENER = (
    r"(?!(?:Although|Though|While|Since|Because|When|Despite|Unlike|Like|Another|Other|Any|Every|No"
    r"|Two|With|From|On|To|Of|Also|Hence|Therefore|Indeed|Note|Now|Next|So|Yet|What|Which|There)\b)"
)
# "Miller–Sato conjecture"
_NAME = re.compile(
    rf"((?:{_NOT_A_NAME}{_NO_OPENER}[A-ZÀ-Þ][\w’']*[ –-]){{1,4}}?"
    rf"(?:(?!{_FUNCTION_WORD})[a-z-]+ ){{0,2}}?(?:[Cc]onjecture|[Hh]ypothesis))(?! \d)(?![a-z])"
)
# Words that place or praise any conjecture; and those who "conjecture" something.
_NAMES_NONE = (
    "following|above|next|previous|same|main|latter|first|second|more|general|original|weaker"
    "|stronger|natural|obvious|corresponding|analogous|related|resulting|last|author"
)
# "the odd cycle conjecture"
_DESCRIPTIVE_NAME = re.compile(
    r"\b[Tt]he (?:(?:original|stronger|famous|celebrated|so-called|well-known) )?"
    rf"((?:(?!{_NAMES_NONE}|{_FUNCTION_WORD})[a-z-]+ ){{1,3}}conjecture)\b"
)
# "the odd cycle conjecture, 1987"
_NOTE_AS_NAME = re.compile(r"(?i)(?:the )?([\w’' –-]+ conjecture)\b.*")
# all but the name in "Miller's conjecture, 1987 [3]"
_BESIDE_THE_PEOPLE = re.compile(
    r"\[[^\]]*\]|,? ?\(?\b\d{4}\)?|(?:[’']s)? (?:[Cc]onjecture|[Pp]roblem|[Qq]uestion)\b"
)


@dataclass(frozen=True)
class Credit:
    proposer: str | None
    names: tuple[str, ...]
    origins: tuple[str, ...]


def credit(paper: Paper, candidate: Candidate, bibliography: Bibliography) -> Credit:
    note = candidate.note or ""
    told = [candidate.first.words]
    if candidate.form is Form.HEADED:
        lead = paper.before(candidate.first, 1)[:1]
        told = [s.words for s in lead if re.search(r"following|:$|as follows|states\W*$", s.words)]
    if paper.is_collection:
        lead = paper.before(candidate.first, 6)
        told += [
            s.words for s in lead if re.match(r"(Proposed|Posed|Submitted) by|Proposer:", s.words)
        ][:1]
    proposed = (match for text in told for cue in _PROPOSED if (match := cue.search(text)))
    sentence = next(proposed, None)
    origins = bibliography.cited(note) or bibliography.cited(sentence.string if sentence else "")
    signed = SIGNED.search(candidate.words)
    proposer = _people_in(paper, note) or (sentence and sentence[1])
    proposer = proposer or (signed and (signed[1] or signed[2]))
    if not proposer and origins:
        proposer = re.sub(r" \d{4}$", "", origins[0])
    titled = re.sub(r" \S*\d\S*$", "", candidate.label or "")
    names = [name for text in (note, titled, *told) for name in names_in(text)]
    names += [name for text in told for name in _DESCRIPTIVE_NAME.findall(text) if not names]
    if note and (whole := _NOTE_AS_NAME.fullmatch(note)):
        names = [whole[1]]
    return Credit(proposer or None, tuple(dict.fromkeys(names)), tuple(origins))


def names_in(text: str) -> tuple[str, ...]:
    """Return the conjectures that a text mentions by name."""
    return tuple(dict.fromkeys(_NAME.findall(text)))


def _people_in(paper: Paper, note: str) -> str | None:
    """Return the names in a heading's note, which may as well be a title such as "Twin primes"."""
    text = _BESIDE_THE_PEOPLE.sub("", note)
    text = re.sub(r"^(?:[Tt]he|due to|by|after|see) ", "", text.strip(" ,;."))
    if not re.fullmatch(PEOPLE, text):
        return None
    last = re.findall(r"\w+", text)[-1].lower()
    return None if last in paper.index.words else text
