"""Build the queries for the problems, and the records, that a filter selects."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from unsolved.records import Reason, State, Status, UsageError
from unsolved.store.query import names, subject_codes, word_scores
from unsolved.text.search_terms import terms_in

# "cc-by" for Creative Commons' address and for OpenAlex's "cc-by" alike.
LICENSE = r"""regexp_replace(regexp_replace(regexp_replace(regexp_replace(regexp_replace(
    replace(lower(coalesce({}, 'unknown')), ' ', '-'),
    '.*creativecommons\.org/licenses/([a-z-]+).*', 'cc-\1'), '.*publicdomain/zero.*', 'cc0'),
    '.*publicdomain.*', 'public-domain'), '.*arxiv\.org/licenses/.*', 'arxiv'),
    '-\d\.\d(-(international|universal|unported|generic))?$', '')"""
IS_PENDING = "problem_id IN (SELECT problem_id FROM pending_changes)"
# DuckDB uses a table's index only for a condition that stands alone; the offset keeps others out.
AMONG = "IN (SELECT unnest($among::VARCHAR[])) OFFSET 0"
_LOOKED_UP = f"""WITH states AS (FROM main.states WHERE problem_id {AMONG}),
    revisions AS (FROM main.revisions WHERE problem_id {AMONG}),
    problems AS (FROM main.problems WHERE id {AMONG})
"""
_CONDITIONS = {
    "statuses": "list_contains($statuses, status)",
    "states": f"""(list_contains($states, state) OR list_contains($states, 'needs_review')
        AND state = 'accepted' AND (reasons <> [] OR {IS_PENDING}))""",
    "since": "published >= $since",
    "until": "published <= $until",
    "licenses": f"""{LICENSE.format("license")}
        IN (SELECT {LICENSE.format("name")} FROM unnest($licenses) t(name))""",
    "reviewed": "$reviewed AND problem_id IN (SELECT problem_id FROM reviews)",
    "paper": f"work_id IN ({names.NAMED_WORKS})",
    "reason": f"(list_contains(reasons, $reason) OR $reason = 'status_change' AND {IS_PENDING})",
    "min_confidence": "confidence >= $min_confidence",
    "min_problem_confidence": "problem_confidence >= $min_problem_confidence",
    "found_on": """problem_id IN
        (SELECT problem_id FROM revisions WHERE number = 1 AND created_at::DATE = $found_on)""",
    "added_since": """problem_id IN
        (SELECT problem_id FROM revisions WHERE number = 1 AND created_at >= $added_since)""",
}
_LISTS = ("subjects", "statuses", "states", "licenses", "ids", "authors")
# The works that state a problem or a duplicate of it, and those that claim to settle one of them.
PAPER_COUNTS = """WITH members AS (
        SELECT duplicate_of AS kept, problem_id FROM states WHERE state = 'duplicate'
        UNION SELECT duplicate_of, duplicate_of FROM states WHERE state = 'duplicate'
        UNION SELECT problem_id, problem_id FROM later_evidence
        WHERE problem_id NOT IN (SELECT problem_id FROM states WHERE state = 'duplicate')),
    cited AS (SELECT id AS problem_id, work_id FROM problems
        UNION ALL SELECT problem_id, work_id FROM later_evidence)
    SELECT problem_id, paper_count FROM members JOIN (
        SELECT kept, count(DISTINCT work_id)::INTEGER AS paper_count
        FROM members JOIN cited USING (problem_id) GROUP BY kept) USING (kept)"""
_IN_PAPERS = "work_id, position, problem_id"
_SORTS = {
    "papers": f"""coalesce((SELECT paper_count FROM ({PAPER_COUNTS}) c
        WHERE c.problem_id = chosen.problem_id), 1) DESC""",
    "added": """(SELECT min(created_at) FROM revisions r
        WHERE r.problem_id = chosen.problem_id AND r.number = 1) DESC""",
    "date": "published DESC NULLS LAST",
    "confidence": "confidence DESC NULLS LAST",
}
_CHANCES = ("min_confidence", "min_problem_confidence")

Query = tuple[str, dict[str, Any]]
Sort = Literal["papers", "added", "date", "confidence"]


@dataclass(frozen=True)
class Filter:
    """Which problems are wanted. A problem must meet every part, and any one item of a part."""

    subjects: Collection[str] = ()  # part of an area, field or tag; a category; an MSC code
    statuses: Collection[Status] = ()
    states: Collection[State] = ()  # `needs_review` includes the accepted with a pending reason
    since: date | None = None  # of the paper
    until: date | None = None
    licenses: Collection[str] = ()
    reviewed: bool = False
    paper: str | None = None  # its id, address or file's name, or part of its title
    reason: Reason | None = None
    # A problem whose confidence is null meets no minimum, not even 0.
    min_confidence: float | None = None
    min_problem_confidence: float | None = None
    found_on: date | None = None  # the day, in UTC, on which it was first stored
    ids: Collection[str] = ()  # of problems, whole or their starts; or an import's own
    authors: Collection[str] = ()  # of the paper
    added_since: date | None = None  # first stored on that day, in UTC, or later
    search: str | None = None  # words and "phrases" that it must have, or an id
    sort: Sort | None = None  # the most or the latest first. It leaves no problem out

    def __post_init__(self) -> None:
        if self.sort and self.sort not in _SORTS:
            raise UsageError(f"sort is {self.sort!r}: it must be one of {', '.join(_SORTS)}")
        if self.since and self.until and self.since > self.until:
            raise UsageError(f"since, {self.since}, is after until, {self.until}")
        for name in _CHANCES:
            least = getattr(self, name)
            if least is not None and not (isinstance(least, int | float) and 0 <= least <= 1):
                raise UsageError(f"{name} is {least!r}: it must be a number from 0 to 1")


ANY = Filter()


def parts(wanted: Filter) -> dict[str, Any]:
    """Return the parts of a filter that are set, with plain values."""
    return {
        name: _plain(part)
        for name, part in asdict(wanted).items()
        if part or (name in _CHANCES and part is not None)
    }


def exported(wanted: Filter, everything: bool) -> str:
    """Return the condition that an export adds where a filter is silent."""
    state = ["state = 'accepted'"] if not wanted.states and not everything else []
    status = ["status <> 'solved'"] if not wanted.statuses and not everything else []
    return " AND ".join(["true", *state, *status])


def problems(wanted: Filter, also: str = "true", **parameters: Any) -> Query:
    """`also` is a further condition, with its parameters.

    The parameter `among`, a list of whole ids, looks those up and reads no other problem.
    """
    source = (_LOOKED_UP if "among" in parameters else "") + _script("problems")
    conditions = [f"({also})"]
    for name, part in parts(wanted).items():
        if name != "sort":
            items = [part] if name in _LISTS and isinstance(part, str) else part
            condition, given = _condition(name, items)
            conditions.append(f"({condition})")
            parameters |= given
    return f"SELECT * FROM ({source}) WHERE {' AND '.join(conditions)}", parameters


def order(sort: Sort | None, otherwise: str = _IN_PAPERS) -> str:
    """Return what follows ORDER BY, for a query of `problems` that is named `chosen`."""
    return f"{_SORTS[sort]}, {otherwise}" if sort else otherwise


def records(wanted: Filter, also: str = "true", more: str = "", **parameters: Any) -> Query:
    """Return the exported columns and any `more`, in the filter's order or else the papers'."""
    chosen, parameters = problems(wanted, also, **parameters)
    columns = _script("records").replace("{more}", f", {more}" if more else "")
    query = f"""WITH chosen AS ({chosen}), counts AS ({PAPER_COUNTS}),
        own_names AS ({_names("(FROM chosen WHERE state <> 'superseded')")}),
        all_names AS NOT MATERIALIZED ({_names("revisions")}),
        {columns} ORDER BY {order(wanted.sort)}"""
    return query, parameters


def links() -> str:
    """Return pairs that connect all related problems, where a record shows only twenty."""
    return f"""WITH live AS (
            SELECT problem_id, revision AS number FROM states WHERE state <> 'superseded')
        SELECT first AS problem_id, second AS id FROM pairs SEMI JOIN live ON first = problem_id
        UNION ALL SELECT second, first FROM pairs SEMI JOIN live ON second = problem_id
        UNION ALL FROM (SELECT problem_id, min(problem_id) OVER (PARTITION BY reason, key) AS id
            FROM ({_names("revisions")}) SEMI JOIN live USING (problem_id, number))
        WHERE problem_id <> id"""


def _names(table: str) -> str:
    return _script("names").replace("{table}", table)


def with_id(query: str) -> Query:
    """Return the problems that a search names: by their own ids, or by any of their paper's."""
    found = f"""SELECT id AS problem_id FROM problems
        WHERE starts_with(id, lower($named)) AND len($named) >= 6 OR source_id = $named
        OR work_id IN ({names.works_with_id("named")})"""
    return found, {"named": query.strip()}


def _condition(name: str, part: Any) -> Query:
    if name == "search":
        return _having(part)
    if name == "ids":
        given = [key.strip() for key in part]
        lengths = sorted({len(key) for key in given if key})
        keys = ["source_id", *(f"left(problem_id, {length})" for length in lengths)]
        among = "IN (SELECT unnest($ids::VARCHAR[]))"
        spelled = [*given, *(key.lower() for key in given)]
        return " OR ".join(f"{key} {among}" for key in keys), {name: spelled}
    of_one = {"subjects": subject_codes.condition, "authors": names.by_author}.get(name)
    if not of_one:
        return _CONDITIONS[name], {name: part}
    each = [of_one(item, f"{name}{at}") for at, item in enumerate(part)]
    parameters = {key: given for _, own in each for key, given in own.items()}
    return " OR ".join(f"({condition})" for condition, _ in each), parameters


def _having(search: str) -> Query:
    scores, parameters = word_scores.scores(terms_in(search), "word")
    found = f"SELECT problem_id FROM indexed SEMI JOIN ({scores}) USING (number)"
    if names.may_be_an_id(search):
        named, own = with_id(search)
        found, parameters = f"{found} UNION ALL {named}", parameters | own
    return f"problem_id IN ({found})", parameters


@cache
def _script(name: str) -> str:
    return files(__package__).joinpath(f"{name}.sql").read_text(encoding="utf-8")


def _plain(part: object) -> object:
    if isinstance(part, str):
        return str(part).encode(errors="replace").decode()  # DuckDB refuses a lone surrogate
    return [_plain(str(item)) for item in part] if isinstance(part, Collection) else part
