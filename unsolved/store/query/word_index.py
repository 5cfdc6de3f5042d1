"""Keep the index of words in step with the problems, in the transaction that changes them."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from unsolved.store.db.connection import Connection, Row, rows, value
from unsolved.text.search_terms import stems_in

# How much a use of a word counts, by where it is.
WEIGHTS = {"question": 3, "names": 3, "title": 2, "authors": 2, "context": 1, "tags": 1}
_RUN = 2_000_000  # rows of words. A longer run makes searches quicker, and takes longer to sort
_AT_ONCE = 20_000  # problems
_GAP = 100  # between two parts of a problem, so that no phrase spans them

_AMONG = "IN (SELECT unnest($1::VARCHAR[]))"
_TEXTS = f"""SELECT s.problem_id, revision, question, title,
        if(question = '', statement, replace(statement, question, ' ')) AS context,
        concat_ws(' ', label, attributed_to, array_to_string(names, ' ')) AS names,
        array_to_string(authors, ' ') AS authors, concat_ws(' ', field, tag) AS tags
    FROM states s JOIN revisions r ON r.problem_id = s.problem_id AND r.number = s.revision
    JOIN problems p ON p.id = s.problem_id JOIN works w ON w.id = p.work_id
    WHERE s.problem_id {_AMONG}"""
_STALE = f"""SELECT problem_id
    FROM (FROM states WHERE problem_id {_AMONG}) s
    FULL JOIN (FROM indexed WHERE problem_id {_AMONG}) i USING (problem_id)
    WHERE s.revision IS DISTINCT FROM i.revision"""
_GATHERED = """INSERT INTO new_words
    SELECT stem, number, sum(weight), length, list_sort(list(position)) FROM (
        SELECT unnest(stems) AS stem, number, unnest(weights) AS weight, length,
            unnest(positions) AS position FROM fresh)
    GROUP BY ALL"""


def follow(connection: Connection, ids: Collection[str]) -> None:
    """Take in those of some problems that are new or revised, and drop those without a state."""
    _renew(connection, [row["problem_id"] for row in rows(connection, _STALE, list(ids))])


def follow_work(connection: Connection, work_id: str) -> None:
    """Take in a work's new title or authors."""
    found = rows(connection, "SELECT id FROM problems WHERE work_id = ?", work_id)
    _renew(connection, [row["id"] for row in found])


def complete(connection: Connection) -> None:
    """Take in every problem that the index lacks, as it does in a store of an older format."""
    query = "SELECT problem_id FROM states ANTI JOIN indexed USING (problem_id) ORDER BY rowid"
    _add(connection, [row["problem_id"] for row in rows(connection, query)])


def drop(connection: Connection, ids: Collection[str]) -> None:
    query = f"DELETE FROM indexed WHERE problem_id {_AMONG} RETURNING number"
    numbers = [row["number"] for row in rows(connection, query, list(ids))]
    for table in ("sorted_words", "new_words") if numbers else ():
        connection.execute(
            f"""DELETE FROM {table}
            WHERE number BETWEEN ? AND ? AND number IN (SELECT unnest(?::INTEGER[]))""",
            [min(numbers), max(numbers), numbers],
        )


def texts(connection: Connection, ids: Collection[str]) -> list[Row]:
    """Return what is indexed of some problems, under the names that `WEIGHTS` has."""
    return rows(connection, _TEXTS, list(ids))


def _renew(connection: Connection, ids: list[str]) -> None:
    if ids:
        drop(connection, ids)
        _add(connection, ids)


def _add(connection: Connection, ids: list[str]) -> None:
    for start in range(0, len(ids), _AT_ONCE):
        found = texts(connection, ids[start : start + _AT_ONCE])
        if found:
            _insert(connection, sorted(found, key=lambda row: row["problem_id"]))
        if value(connection, "SELECT count(*) FROM new_words") >= _RUN:
            connection.execute("""INSERT INTO sorted_words FROM new_words ORDER BY stem, number;
                DELETE FROM new_words""")


def _insert(connection: Connection, found: list[Row]) -> None:
    import pyarrow

    first = value(connection, "SELECT coalesce(max(number), 0) + 1 FROM indexed")
    problems = [
        {"number": number, "problem_id": row["problem_id"], "revision": row["revision"]}
        | _uses(row)
        for number, row in enumerate(found, start=first)
    ]
    connection.register("fresh", pyarrow.Table.from_pylist(problems))
    connection.execute("INSERT INTO indexed SELECT number, problem_id, revision, length FROM fresh")
    connection.execute(_GATHERED)
    connection.unregister("fresh")


def _uses(row: Row) -> Row:
    stems: list[str] = []
    positions: list[int] = []
    weights: list[int] = []
    length = start = 0
    for text, weight in _parts(row):
        apart, joined = stems_in(text)
        stems += [*apart, *(stem for stem, _ in joined)]
        positions += [*range(start, start + len(apart)), *(start + at for _, at in joined)]
        weights += [weight] * (len(apart) + len(joined))
        length += len(apart)
        start += len(apart) + _GAP
    return {"stems": stems, "positions": positions, "weights": weights, "length": length}


def _parts(row: Row) -> Iterator[tuple[str, int]]:
    return ((row[name], weight) for name, weight in WEIGHTS.items() if row[name])
