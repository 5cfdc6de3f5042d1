"""Keep problems' embeddings: numbered rows, of which a problem's latest counts."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from unsolved.store.db.connection import Connection, Row, insert, rows, value
from unsolved.store.query import filters

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_AMONG = "problem_id IN (SELECT unnest(?::VARCHAR[]))"


def count(connection: Connection) -> int:
    return int(value(connection, "SELECT count(*) FROM embeddings"))


def after(connection: Connection, number: int, most: int) -> NDArray[np.float32]:
    """Return the next rows, each the vector of a question and that of its statement."""
    query = f"""SELECT question || statement FROM embeddings
        WHERE number > {number:d} AND number <= {number + most:d} ORDER BY number"""
    return _unpacked([packed for (packed,) in connection.execute(query).fetchall()])


def of(connection: Connection, ids: Collection[str]) -> dict[str, NDArray[np.float32]]:
    query = f"""SELECT problem_id, arg_max(question || statement, number) FROM embeddings
        WHERE {_AMONG} GROUP BY ALL"""
    found = dict(connection.execute(query, [list(ids)]).fetchall()) if ids else {}
    return dict(zip(found, _unpacked(list(found.values())), strict=True))


def add(connection: Connection, new: Mapping[str, NDArray[np.float32]]) -> None:
    numbered = enumerate(new.items(), start=count(connection) + 1)
    added = [
        {"number": number, "problem_id": key, "question": q.tobytes(), "statement": s.tobytes()}
        for number, (key, (q, s)) in numbered
    ]
    insert(connection, "embeddings", added)


def numbers_of(connection: Connection, ids: Collection[str]) -> dict[int, str]:
    query = f"SELECT max(number), problem_id FROM embeddings WHERE {_AMONG} GROUP BY problem_id"
    return dict(connection.execute(query, [list(ids)]).fetchall())


def numbers_among(connection: Connection, wanted: filters.Filter) -> NDArray[np.int64]:
    import numpy as np

    chosen, parameters = filters.problems(wanted)
    query = f"""SELECT max(number) AS number FROM embeddings
        WHERE problem_id IN (SELECT problem_id FROM ({chosen})) GROUP BY problem_id"""
    return np.asarray(connection.execute(query, parameters).fetchnumpy()["number"], np.int64)


def problems_among(connection: Connection, wanted: filters.Filter) -> list[Row]:
    """Return the texts that the vectors are of, with each problem's id and status."""
    chosen, parameters = filters.problems(wanted)
    query = f"""SELECT problem_id AS id, question, statement, status FROM ({chosen}) chosen
        ORDER BY {filters.order(wanted.sort)}"""
    return rows(connection, query, parameters)


def owners(connection: Connection, numbers: Collection[int]) -> dict[int, str]:
    """Return the problems whose latest rows these are."""
    query = """SELECT max(number), problem_id FROM embeddings WHERE problem_id IN (
        SELECT problem_id FROM embeddings WHERE number IN (SELECT unnest(?::BIGINT[])))
        GROUP BY problem_id"""
    return dict(connection.execute(query, [list(numbers)]).fetchall()) if numbers else {}


def owners_hash(connection: Connection, up_to: int) -> str:
    query = "SELECT bit_xor(hash(number, problem_id)) FROM embeddings WHERE number <= ?"
    return str(value(connection, query, up_to))


def of_statements(connection: Connection) -> dict[str, bytes]:
    query = """SELECT problem_id, arg_max(statement, number)
        FROM embeddings JOIN states USING (problem_id) WHERE state <> 'superseded'
        GROUP BY ALL ORDER BY problem_id"""
    return dict(connection.execute(query).fetchall())


def _unpacked(packed: list[bytes]) -> NDArray[np.float32]:
    import numpy as np

    flat = np.frombuffer(b"".join(packed), np.float32)
    return flat.reshape(len(packed), 2, -1 if packed else 0)
