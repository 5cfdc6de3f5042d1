"""Read the Creative Commons notice that a work prints about itself.

A wrong licence would publish text without leave, so what is unclear gives none, and of several
notices every restriction counts.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

_SITE = "https://creativecommons.org"
_MENTION = re.compile(r"[Cc]reative ?[Cc]ommons|CREATIVE COMMONS|\bCC[ -]?(?:BY\b|0\b)")
_LINE_BREAK = re.compile(r"(?<=[a-z])(?<!Attribution)- (?=[a-z])")  # "Attribu- tion"
_SENTENCE_END = re.compile(r"(?<=[a-z\d)/]{2}\.)\s+(?=[A-Z©])|\s(?=©)")
_THIS_WORK = re.compile(
    r"^©|\b(?:this (?:is an |open.access |published )*(?:article|paper|work|chapter|book|thesis"
    r"|document|manuscript|preprint|page|site)|these notes)\b.{0,60}\b(?:under|licen[sc]ed)\b",
    re.I,
)
_GRANT = re.compile(r"\b(?:licen[sc]ed|released|published|distributed) under|\.org/|©", re.I)
# Of a picture, of the data or the code, of another version; or no grant at all.
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:fig(?:ure)?s?|photo\w*|images?|pictures?|illustrations?|logos?|icons?|wiki\w+|data\w*"
    r"|code|software|accepted manuscript|adapted|reproduced|taken from|not|will be)\b",
    re.I,
)
# A name that goes on in another column, where its restrictions cannot be seen.
_CUT_SHORT = re.compile(r"(?:Attribution|\bBY)(?:-\w+)*-(?: (?!N[oCD]|Share|SA|\d)|$)")
# These are matched in a sentence that has only its letters, digits and stops.
_BY = re.compile(
    r"(?:cc|licen[sc]es?|commons)by((?:nc|nd|sa)*)|commons(?:licen[sc]e)?attribution()"
)
_ZERO = re.compile(r"cc0|publicdomainzero|commonszero")
_TERMS = {
    "nc": "non?commercial|notforcommercial|pasdutilisation",
    "nd": "non?deriv|pasdemodification",
    "sa": "sharealike|partagedanslesm",
}
_VERSION = re.compile(r"(?<![\d.])(?:[1-4]\.0|2\.5)(?!\d)")
_NEAR = 250  # characters round a mention, since a page's small print may have no full stops


def printed_license(front: str, paragraphs: Iterable[str] = ()) -> str | None:
    """Return a licence's address. Past the first page, a notice must say that it is this work's."""
    notices = [
        *(s for s in _sentences(front) if _THIS_WORK.search(s) or _GRANT.search(s)),
        *(s for text in paragraphs for s in _sentences(text) if _THIS_WORK.search(s)),
    ]
    if any(map(_CUT_SHORT.search, notices)):
        return None
    text = " ".join(re.sub(r"[^a-z\d.]", "", notice.lower()) for notice in notices)
    if not (named := _BY.search(text)):
        kind = "mark" if "publicdomainmark" in text else "zero" if _ZERO.search(text) else None
        return kind and f"{_SITE}/publicdomain/{kind}/1.0/"
    codes = {code for match in _BY.finditer(text) for code in re.findall("..", match[1] or "")}
    terms = [code for code, words in _TERMS.items() if code in codes or re.search(words, text)]
    name = "-".join(["by", *terms]).replace("nd-sa", "nd")
    version = _VERSION.search(text, named.start())
    return f"{_SITE}/licenses/{name}/" + (f"{version[0]}/" if version else "")


def _sentences(text: str) -> Iterator[str]:
    """Yield the sentences that name a licence, but for those about something else."""
    if "ommon" not in text and "CC" not in text and "COMMON" not in text:
        return
    for sentence in _SENTENCE_END.split(_LINE_BREAK.sub("", " ".join(text.split()))):
        if mention := _MENTION.search(sentence):
            start = max(mention.start() - _NEAR, 0)
            if not _OF_SOMETHING_ELSE.search(sentence, start, mention.start()):
                yield sentence[start : mention.end() + _NEAR]
