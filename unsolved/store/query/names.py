"""The conditions that find a work by its id or title, and a person by name."""

from __future__ import annotations

import re
from functools import reduce

from unsolved.text.search_terms import UNACCENTED, folded

_UNACCENTED = reduce(
    lambda text, pair: f"replace({text}, '{pair[0]}', '{pair[1]}')",
    UNACCENTED.items(),
    "lower(strip_accents({}))",
)
_FOLDED = f"translate({_UNACCENTED}, '‐‑‒–—−’', '------''')"
_TITLE = rf"regexp_replace(regexp_replace({_FOLDED}, '-+', '-', 'g'), '\s+', ' ', 'g')"
# What stands round "1312.1278" in "arXiv:1312.1278v1 [math.CO]" or an address; and other ids alike.
_BEFORE_AN_ID = (
    r"^((https?://)?[a-z.]*(arxiv|doi|zbmath)\.org/((abs|pdf)/|\?q=an(:|%3a))?"
    r"|(arxiv|doi|zbl|zbmath)(: ?| ))?(10\.48550/arxiv\.)?"
)
_AFTER_AN_ID = r"(v\d+)?(\.pdf)?/?( ?\[.*\])?$"
_INITIALS_LAST = re.compile(r"([^,]*[a-z]),? ((?:[A-Z][.\s-]*){1,3})")  # "Serre JP", "Guth L."


def works_with_id(parameter: str) -> str:
    whole = f"regexp_replace(lower(trim(${parameter})), '{_BEFORE_AN_ID}', '')"
    # An old arXiv id may have a subject class: math.CO/0601001
    bare = rf"regexp_replace(regexp_replace({whole}, '{_AFTER_AN_ID}', ''), '^(\D+)\.\w\w/', '\1/')"
    schemes = ", ".join(f"'{scheme}:' || {bare}" for scheme in ("arxiv", "zbl", "zbmath", "sha256"))
    return f"""SELECT id FROM works
        WHERE ${parameter} IN (id, locator) OR lower(doi) IN ({whole}, {bare})
        OR {bare} IN (id, lower(arxiv_id))
        UNION SELECT work_id FROM aliases
        WHERE lower(alias) IN ({whole}, 'doi:' || {whole}, {schemes})"""


NAMED_WORKS = rf"""SELECT id FROM works
    WHERE id IN ({works_with_id("paper")})
    OR contains({_TITLE.format("title")}, {_TITLE.format("$paper")})
    OR id IN (SELECT work_id FROM readings
        WHERE ends_with('/' || lower(source), '/' || regexp_replace(lower($paper), '^\./', ''))
        OR source = $paper
        OR regexp_replace(parse_filename(lower(source)), '(\.[a-z]+)+$', '') = lower($paper))"""


def may_be_an_id(query: str) -> bool:
    return bool(re.fullmatch(r"(?i)([a-z]+:? )?(?=\S*\d)\S{4,}( ?\[.*\])?", query.strip()))


def by_author(author: str, parameter: str) -> tuple[str, dict[str, object]]:
    """Match the surname as a whole word, and each given name in full or as an initial."""
    if turned := _INITIALS_LAST.fullmatch(author.strip()):
        author = f"{turned[1]}, {turned[2][0]}"
    family, comma, given = folded(author).partition(",")
    *firsts, surname = re.findall(r"\w+", f"{given} {family}" if comma else family) or ["$^"]
    patterns = [
        rf"\b{name}" if len(name) == 1 else rf"\b({name}|{name[0]})\b" for name in firsts[:1]
    ]
    name = _UNACCENTED.format("author")
    tests = [rf"(^|\PL){surname}(\PL|$)", *patterns]
    # The given name is sought beside the surname, or "W. Wang" would find every Wang.
    texts = name, f"regexp_replace({name}, ${parameter}_0, ' ')"
    matches = " AND ".join(
        f"regexp_matches({texts[n]}, ${parameter}_{n})" for n in range(len(tests))
    )
    found = f"len(list_filter(authors, lambda author: {matches})) > 0"
    return found, {f"{parameter}_{n}": test for n, test in enumerate(tests)}
