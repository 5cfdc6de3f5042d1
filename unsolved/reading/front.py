"""Read a work's identifiers and names out of its front matter."""

from __future__ import annotations

import re
from datetime import date, datetime

from unsolved.reading.notice import printed_license
from unsolved.records import Metadata

# "arXiv:2401.01234v2 [math.CO] 5 Jan 2024"
_STAMP = re.compile(
    r"arXiv:\s*(?P<id>\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})v(?P<version>\d+)"
    r"\s*(?:\[(?P<category>[\w.-]+)\])?\s*(?P<date>\d{1,2} ?[A-Z][a-z]{2} ?\d{4})?"
)
# "DOI: 10.1000/abc.12", without any stop after it
_DOI = re.compile(r"(?:doi\.org/|\bDOI:?\s*)(10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)])", re.I)
# "MSC 2020: 05C15, 11B30"
_MSC_LIST = re.compile(r"(?:Subject Classifications?|\bMSC)(.{0,200})", re.I | re.S)
_MSC = re.compile(r"\b\d{2}[A-Z-](?:\d{2}|xx)\b")  # "05C15"
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "dos", "du", "ten"}
_NOT_A_PERSON = re.compile(
    r"univers|institut|depart|school|college|cent(er|re)|laborat|research|mathemat|abstract|science"
    r"|introduction|contents|problem|workshop|dedicated|january|february|march\b|june\b|july|august\b"
    r"|september|october|november|december|academy|google|microsoft|technolog|edited|received",
    re.I,
)
_BETWEEN_NAMES = re.compile(r"[,;&·]|\b(?:and|AND|et|by|BY|By)\b")  # the "and" between two authors


def identifiers(stamp: str, front_matter: str) -> Metadata:
    """Read arXiv's stamp, and the DOI, licence and MSC codes that a first page may print."""
    arxiv, doi = _STAMP.search(stamp), _DOI.search(front_matter)
    classes = _MSC_LIST.search(front_matter)
    return Metadata(
        arxiv_id=arxiv["id"] if arxiv else None,
        version=int(arxiv["version"]) if arxiv else None,
        published=_date(arxiv["date"]) if arxiv and arxiv["date"] else None,
        categories=(arxiv["category"],) if arxiv and arxiv["category"] else (),
        doi=doi[1].lower() if doi else None,
        msc=tuple(_MSC.findall(classes[1])) if classes else (),
        license=printed_license(front_matter),
    )


def _date(text: str) -> date | None:
    try:
        return datetime.strptime(text.replace(" ", ""), "%d%b%Y").date()
    except ValueError:
        return None


def people(line: str) -> list[str]:
    """Return the names in a line of authors; none if it is some other line."""
    parts = _BETWEEN_NAMES.split(re.sub(r"[∗*†‡§¶]", ",", line))
    names = [" ".join(part.split()) for part in parts if part.strip(" .")]
    if not all(_is_name(name) for name in names):
        return []
    return [name.title() if name.isupper() else name for name in names]


def _is_name(text: str) -> bool:
    words = text.split()
    capitalised = all(word[0].isupper() or word in _PARTICLES for word in words)
    plain = not re.search(r"[\d@:$()]", text) and not _NOT_A_PERSON.search(text)
    return 2 <= len(words) <= 5 and capitalised and plain
