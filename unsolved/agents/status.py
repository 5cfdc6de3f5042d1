"""Read a problem's status off the document, with the quote that shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from unsolved.agents import cues
from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import Credit
from unsolved.agents.paper import Paper, Sentence, keyword
from unsolved.agents.words import stems
from unsolved.records import Doubt, Evidence, Form, Kind, Reason, Status

_SETTLE = (
    r"(?:prove[sdn]?|proving|disprove[sdn]?|disproving|refut(?:e[sd]?|ing)|settl(?:e[sd]?|ing)|(?:re)?solv(?:e[sd]?|ing)"
    r"|confirm(?:s|ed|ing)?|answer(?:s|ed|ing)?|establish(?:es|ed)?|verif(?:y|ies|ied))"
)
_SETTLED = r"(?:proved|proven|disproved|refuted|settled|(?:re)?solved|confirmed|answered|established|verified|shown to be (?:false|true))"
_GIVES = r"(?:(?:give|provide|present|construct|find|yield|obtain|complete)\w*|gave|found|is|are) (?:an? |the )?(?:\w+ ){0,2}?"
_IT = r"(?:this|that|the|the above|the latter|his|her|their|these|both)(?: [\w’'-]+){0,2}? (?:conjecture|question|problem)s?"
_NOTE_KINDS = ("solution", "answer", "update", "status", "comment", "comments", "note", "remark")
_HEDGED = cues.pattern(
    r"if|would|could|might|may|assum\w+|suppose|for which|^\w+ing|hope|try|trying|attempts?|order to|suffices?|enough to"
    r"|believe|thought|think|neither|(?<!managed )(?<!able )to (prove|disprove|answer|settle|solve|resolve|refute|confirm|verify|establish)"
    r"|implies|imply|equivalent|cannot|unable|not (yet )?(been )?(\w+ )?(able|proved?|proven|solved?|settled?|know\w*|answer\w*|resolved?)"
    r"|no counter-?examples?|towards?|approach|way|difficult|hard|easier|^to|need|want|one can|whether|unless|(a|any) (positive|negative|affirmative)? ?(answer|solution|proof|counterexample)"
    r" to .{0,40} (gives|yields|must|will)"
)
_PARTLY = cues.pattern(
    r"partial(ly)?|partly|special cases?|(in )?(the|some|many|several|certain) (\w+ )?cases?|weak(er|ened)?|for (all )?(sufficiently )?(large|small)"
    r"|asymptotic(ally)?|up to|under|consistent(ly)?|(still|remains?) open|variant|analog(ue)?|version|except|progress"
    r"|(^\W*(yes|no),?|\d|conjecture|question|problem|true|false|holds) (for|when|if|in|on|provided)(?! (all|every|any|arbitrary|general|full|the (affirm|neg|pos)\w+|this|Section|\[|\d{4}))"
    r"|in the (\w+ )?(regime|range|setting)|(for|when) \w ?[<=>]|(for|when|with) (¤|\w+ (\w+ ){0,2}(graphs?|groups?|algebras?|varieties|spaces?|fields?|rings?|curves?|manifolds?))|in dimensions?"
)
_VERDICT = cues.pattern(
    r"^\W*(yes|no)(?=[,.:;!])|^\W*(now )?(solved|settled|answered|disproved|refuted|proved|false)\b",
    r"the answer (to (this|the) (question|problem) )?(is|was|turns out to be) [“\"]?(yes|no|negative|positive|affirmative)",
    rf"(this|it|(?<=, )which|{_IT}) (has|have|was|were|is) (\w+ ){{0,3}}({_SETTLED}|false|a theorem)",
    rf"(?<!can ){_SETTLE} {_IT}|{_GIVES}counter-?examples?(?=\W*$| in \[| \[|,| to (this|it|{_IT}))|counter-?examples? (to (this|it|{_IT}) )?((was|were|has been|is) (\w+ )?(found|given|constructed))",
    r"(we|I) ~ (prove|answer|show|confirm) (this|it|that this is (indeed )?(true|the case|false))(?=[.,]| in| here| affirm| neg| pos)",
)
_UPDATE_VERDICT = cues.pattern(
    rf"{_SETTLED}|managed to (prove|show|solve)|counter-?examples?|false|(negative|positive|affirmative) (answer|solution)"
)
_PROGRESS = cues.pattern(r"show(s|ed|n)|prove[sd]|construct(s|ed)|found|g[ai]ves?|obtained")
_STILL_OPEN = cues.pattern(
    r"(still|remains?|is|are) (\w+ )?(open|unsolved|unknown)(?=[.,;)]| for| in| if| when)"
)
_STATUS_LINE = re.compile(
    r"\W*(?:status\W+)?(?:(?:this|the) (?:problem|question|conjecture) |it )?(?:(?:is|was|has been|remains) )?(?:now |completely |fully )?"
    r"(?:(?P<open>(?:still |wide )?(?:open|unsolved|not solved|no progress))|(?P<partly>partial|partly|mostly)"
    r"|(?P<yes>yes|no)(?=[,.:;!])|(?:re)?solved|settled|answered|closed|disproved|refuted)",
    re.I,
)
_UPDATE = re.compile(
    r"\W*(update|added in proof|note added|edit|status|solution|answer|solved)\b", re.I
)
_SOLVED_TITLE = re.compile(
    r"(?<!un)(?<!not )(?<!partially )\b(solved|settled|answered|resolved|(dis)?proved|refuted|closed problems)\b",
    re.I,
)
_LEGEND = re.compile(r"\b(asterisk|star(red)?)s?\b|[*∗]\W* (indicates|marks|means|denotes)", re.I)
_OWN_WORK = cues.pattern(
    rf"(we|I|this (paper|note|article|work)) ~ ({_SETTLE}|(give|provide|present|find|construct) an? (\w+ ){{0,2}}(proof|counter-?example|answer|solution))",
    r"^(an? |the )?(\w+ )?(proof|disproof|resolution|solution|counter-?examples?) (of|to)|(thereby|thus|this|which|,) (\w+ )?"
    + _SETTLE,
)
_REACH = 5  # blocks after a problem that may comment on it


@dataclass(frozen=True)
class Verdict:
    status: Status
    summary: str
    evidence: tuple[Evidence, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def status_of(
    paper: Paper, candidate: Candidate, others: list[Candidate], credit: Credit
) -> Verdict:
    findings = [
        *_from_marks(paper, candidate),
        *_from_comments(paper, candidate, others),
        *_from_mentions(paper, candidate, credit),
        *_from_abstract(paper, candidate, others, credit),
    ]
    for status, summary in (
        (Status.SOLVED, "The document reports it as settled"),
        (Status.PARTIALLY_SOLVED, "The document reports progress on it"),
        (Status.UNKNOWN, "The document may settle it"),
    ):
        evidence = tuple(dict.fromkeys(e for found, e in findings if found is status))[:3]
        if evidence:
            doubts = (Doubt(Reason.UNCERTAIN_STATUS, evidence[0].quote[:120]),) * (
                status is Status.UNKNOWN
            )
            return Verdict(status, f"{summary}: “{evidence[0].quote}”", evidence, doubts)
    return Verdict(
        Status.OPEN, "The document poses it and reports no solution. No other work was searched."
    )


def _finding(
    paper: Paper, sentence: Sentence, status: Status | None = None
) -> tuple[Status, Evidence]:
    status = status or (
        Status.PARTIALLY_SOLVED if _PARTLY.search(sentence.words) else Status.SOLVED
    )
    return status, Evidence(status.value.replace("_", " "), sentence.text, paper.span([sentence]))


def _from_marks(paper: Paper, candidate: Candidate) -> Iterator[tuple[Status, Evidence]]:
    """Yield what the problem's heading, its list's heading or a star says."""
    for heading in paper.headings[candidate.first.block][-2:]:
        title = paper.blocks[heading].plain
        if candidate.form is not Form.PROSE and _announces_solved(title):
            yield _finding(paper, paper.sentences(heading)[0], Status.SOLVED)
    if candidate.form is Form.NUMBERED:
        above = (
            i for i in range(candidate.first.block, -1, -1) if paper.blocks[i].kind is not Kind.ITEM
        )
        for lead in paper.sentences(next(above, 0))[-1:]:
            if re.search(r"following|:$", lead.words) and _announces_solved(lead.words):
                yield _finding(paper, lead, Status.SOLVED)
    note = candidate.note or ""
    if re.search(rf"(?<!un){_SETTLED}|\bfalse\b|now a theorem", note, re.I):
        status = Status.PARTIALLY_SOLVED if _PARTLY.search(note) else Status.SOLVED
        yield status, Evidence(status.value, note, paper.span(candidate.sentences[:1]))
    if "*" in (candidate.label or ""):
        legends = (s for s in paper.search(_LEGEND) if _LEGEND.search(s.text))
        if legend := next(
            (s for s in legends if re.search(r"(?<!un)solved|answered|solution", s.words)), None
        ):
            yield _finding(paper, legend, Status.SOLVED)


def _announces_solved(title: str) -> bool:
    mixed = re.search(r"open|unsolved|\b(not|some|if|we|partial\w*)\b|\?", title, re.I)
    return len(title.split()) < 16 and bool(_SOLVED_TITLE.search(title)) and not mixed


def _comments(
    paper: Paper, candidate: Candidate, others: list[Candidate]
) -> Iterator[tuple[Sentence, bool]]:
    """Yield the sentences that may speak of a problem, and whether each is in an update note."""
    later = next((other.first for other in others if other.first > candidate.last), None)
    prose = candidate.form is Form.PROSE
    yield from ((sentence, False) for sentence in candidate.sentences[0 if prose else 1 :])
    noted, plain = False, 0
    for index in range(
        candidate.last.block,
        min(candidate.last.block + (2 if prose else _REACH), len(paper.blocks)),
    ):
        block = paper.blocks[index]
        own = index == candidate.last.block
        opens_note = keyword(block) in _NOTE_KINDS[:4] or bool(_UPDATE.match(block.plain))
        remark = block.kind in (Kind.PARAGRAPH, Kind.ITEM) or keyword(block) in _NOTE_KINDS
        if not (own or remark or (opens_note and block.kind is Kind.HEADING)):
            return
        noted = (opens_note and not own) or (noted and paper.blocks[index - 1].kind is Kind.HEADING)
        for sentence in paper.sentences(index) if block.kind is not Kind.HEADING else []:
            if later and sentence >= later:
                return
            if sentence > candidate.last:
                noted = noted or bool(_UPDATE.match(sentence.words))
                plain += not noted
                if noted or plain <= 5:
                    yield sentence, noted


def _from_comments(
    paper: Paper, candidate: Candidate, others: list[Candidate]
) -> Iterator[tuple[Status, Evidence]]:
    """Yield what the text right after a problem says of it."""
    comments = [
        (s, noted) for s, noted in _comments(paper, candidate, others) if not s.words.endswith("?")
    ]
    after = [sentence for sentence, _ in comments if sentence > candidate.last]
    for sentence, noted in comments:
        if noted and (line := _STATUS_LINE.match(sentence.words)):
            if not line["open"]:
                yield _finding(
                    paper,
                    sentence,
                    Status.PARTIALLY_SOLVED
                    if line["partly"]
                    else None
                    if line["yes"]
                    else Status.SOLVED,
                )
            return
    several = bool(re.search(r"\n\(?(b|ii)\)", paper.quote(candidate.sentences)))
    still_open = any(_STILL_OPEN.search(sentence.words) for sentence in after)
    for sentence, noted in comments:
        own = sentence in candidate.sentences
        if not own and not noted and cues.REPORTED.search(sentence.words):
            return  # from here on, "this conjecture" is another one
        verdict = _VERDICT.search(sentence.words) or (
            noted and _UPDATE_VERDICT.search(sentence.words)
        )
        if verdict and not _HEDGED.search(sentence.words[: verdict.end() + 12]):
            one_part = several and not re.search(r"\b(both|all|each)\b", sentence.words, re.I)
            yield _finding(
                paper, sentence, Status.PARTIALLY_SOLVED if one_part or still_open else None
            )
        elif not own and _proves_the_same(sentence, candidate):
            reported = cues.REPORTED.search(candidate.words)
            yield _finding(paper, sentence, None if reported else Status.UNKNOWN)
        elif noted and (
            _PROGRESS.search(sentence.words)
            or keyword(paper.blocks[sentence.block]) in ("solution", "answer")
        ):
            yield _finding(
                paper,
                sentence,
                Status.PARTIALLY_SOLVED
                if still_open or _PARTLY.search(sentence.words)
                else Status.UNKNOWN,
            )


def _proves_the_same(sentence: Sentence, candidate: Candidate) -> bool:
    """Recognise "We prove that ..." followed by the problem's own words."""
    claim = re.search(
        r"\b(?:we|I) (?:\w+ )?(?:prove|show) that ([^,]*?)(?: in Theorem| by |,|$)",
        sentence.words,
        re.I,
    )
    if not claim or _HEDGED.search(sentence.words[: claim.start()]):
        return False
    shared = set(stems(claim[1])[:8]) & set(stems(candidate.words))
    return len(shared) >= max(3, 0.5 * len(set(stems(claim[1])[:8])))


def _from_mentions(
    paper: Paper, candidate: Candidate, credit: Credit
) -> Iterator[tuple[Status, Evidence]]:
    """Yield what the document says of the problem by its label or name, anywhere."""
    label = (candidate.label or "").strip("*")
    label = f"Problem {label}" if candidate.form is Form.NUMBERED and label[:1].isdigit() else label
    names = credit.names if len(credit.names) == 1 else ()  # of two, one is some other problem's
    handles = [
        *names,
        *([label.removeprefix("Open ")] if " " in label.removeprefix("Open ") else []),
    ]
    if not handles:
        return
    it = rf"(?:the )?(?:open )?(?:{'|'.join(map(re.escape, handles))})(?!\.?\d|\w)(?![^\[]*\]| (?:of|in|from) \[)"
    proof = re.compile(
        rf"\W*(?:an? |the )?(?:proof|disproof|solution|resolution|counter-?examples?) (?:of|to) {it}(?P<rest>.*)",
        re.I,
    )
    said = re.compile(
        rf"{_SETTLE} (?:\w+ ){{0,2}}?{it}|{_GIVES}(?:proof of|counter-?examples? to|(?:answer|solution) to) {it}"
        rf"|{it},? (?:is|was|has been|have been|are|turns out to be) (?:\w+ ){{0,2}}?(?:true|false|{_SETTLED})|{it} (?:holds|fails|follows)",
        re.I,
    )
    if (match := proof.match(paper.title)) and not match["rest"].strip(". "):
        yield Status.SOLVED, Evidence("solved", paper.title)
    for index, block in enumerate(paper.blocks):
        title = block.plain if block.kind is Kind.HEADING else block.note or ""
        if match := proof.match(title):
            status = Status.PARTIALLY_SOLVED if match["rest"].strip(". ") else Status.SOLVED
            yield status, Evidence(status.value, title, paper.span(paper.sentences(index)[:1]))
    for sentence in paper.search(re.compile(it, re.I)):
        if (match := said.search(sentence.words)) and not sentence.words.endswith("?"):
            stated = keyword(paper.blocks[sentence.block]) in (
                "theorem",
                "corollary",
                "proposition",
            )
            if not _HEDGED.search(sentence.words):
                yield _finding(paper, sentence)
            elif stated and not re.search(
                r"impl|equivalent|[Aa]ssum|[Ss]uppose|^If", sentence.words
            ):
                yield _finding(paper, sentence, Status.PARTIALLY_SOLVED)


def _from_abstract(
    paper: Paper, candidate: Candidate, others: list[Candidate], credit: Credit
) -> Iterator[tuple[Status, Evidence]]:
    """Yield a claim in the title or abstract to settle a problem that is this one."""
    if candidate.form is Form.PROSE and not cues.REPORTED.search(candidate.words):
        return  # the paper itself says that it is open
    abstract = [i for i, block in enumerate(paper.blocks) if block.kind is Kind.ABSTRACT][:1]
    claims = [s for index in abstract for s in paper.sentences(index) if _OWN_WORK.search(s.words)]
    surnames = set(stems(re.sub(r"\b(and|et al)\b", "", credit.proposer or "")))
    opening = candidate.first.block < len(paper.blocks) / 3
    rivals = [o for o in others if o.form is Form.HEADED and o.first.block < len(paper.blocks) / 3]
    for claim in claims:
        if not re.search(r"conjecture|question|problem", claim.words, re.I) or re.search(
            r"\b(if|assuming|impl\w+)\b", claim.words
        ):
            continue
        before = " ".join(s.words for s in paper.before(claim, 0)[:2])
        pointed = re.search(
            r"\b(this|that|their|his|her|the) conjecture|this (question|problem)", claim.words
        )
        named = surnames & set(stems(f"{claim.words} {before if pointed else ''}"))
        if named and opening:
            shared = sum(bool(surnames & set(stems(other.note or ""))) for other in others) > 1
            yield _finding(paper, claim, Status.UNKNOWN if shared else None)
        elif (
            rivals[:1] == [candidate]
            and not credit.proposer
            and re.search(rf"{_SETTLE} .{{0,40}}(conjecture|question)", claim.words)
        ):
            yield _finding(paper, claim, Status.UNKNOWN)
    title = paper.title
    if _OWN_WORK.search(title) and opening and surnames & set(stems(title)):
        status = Status.PARTIALLY_SOLVED if _PARTLY.search(title) else Status.SOLVED
        yield status, Evidence(status.value, title)
