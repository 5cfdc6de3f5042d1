"""Large stores of made-up problems, with clustered made-up vectors."""

from pathlib import Path

import numpy as np
import pyarrow

import unsolved
from unsolved.store.db.connection import transaction, value
from unsolved.store.query import word_index

ROOT = Path(__file__).parents[1]
DIMENSIONS = 384
_CHUNK = 50_000


def unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def moved(
    vectors: np.ndarray, cosine: np.ndarray | float, chance: np.random.Generator
) -> np.ndarray:
    """Return vectors in random directions, each at a given cosine to one of these."""
    noise = chance.standard_normal(vectors.shape, np.float32)
    aside = unit(noise - (noise * vectors).sum(-1, keepdims=True) * vectors)
    return unit(cosine * vectors + (1 - cosine**2) ** 0.5 * aside)


def clustered(count: int, seed: int) -> np.ndarray:
    """Return each problem's two vectors. Those of one of 5,000 topics have a cosine near 0.5."""
    fixed, chance = np.random.default_rng(0), np.random.default_rng(seed + 1)
    areas = unit(fixed.standard_normal((50, DIMENSIONS)))
    topics = moved(areas.repeat(100, axis=0), 0.7, fixed)
    questions = moved(topics[chance.integers(len(topics), size=count)], 0.7, chance)
    return np.stack([questions, moved(questions, 0.85, chance)], axis=1)


def fill(settings: unsolved.Settings, count: int, embedded: int) -> None:
    """Copy the example's problems under new ids and titles; a third need review."""
    unsolved.mine(ROOT / "examples/papers", settings)
    with transaction(settings) as store:
        store.execute(f"""
            CREATE TEMP TABLE copies AS SELECT md5(i::VARCHAR)[:16] AS new_id, i, p.id AS old_id,
                'copy' || i // 9 || work_id AS new_work, work_id AS old_work
            FROM range({count}) t(i)
            JOIN (SELECT *, row_number() OVER () - 1 AS k FROM problems) p ON i % 9 = k ORDER BY i;
            INSERT INTO works SELECT w.* REPLACE (new_work AS id, md5(new_work) AS title)
            FROM (SELECT DISTINCT new_work, old_work FROM copies) JOIN works w ON id = old_work;
            INSERT INTO readings SELECT r.* REPLACE (new_work AS work_id, md5(new_work) AS key,
                [sha256(new_work)] AS file_hashes)
            FROM (SELECT DISTINCT new_work, old_work FROM copies)
            JOIN readings r ON work_id = old_work;
            INSERT INTO problems SELECT new_id, new_work, NULL FROM copies;
            INSERT INTO revisions SELECT r.* REPLACE (new_id AS problem_id, [] AS names,
                [] AS origins, question || i AS question, statement || i AS statement)
            FROM copies JOIN revisions r ON problem_id = old_id;
            INSERT INTO review_items SELECT new_id, 1, NULL, NULL, 'undefined_term', 'synthetic'
            FROM copies WHERE i % 3 = 0;
            INSERT INTO states SELECT new_id, 1, if(i % 3 = 0, 'needs_review', 'accepted'),
                if(i % 3 = 0, ['undefined_term'], []), NULL, NULL FROM copies""")
        word_index.complete(store)
    for start in range(0, embedded, _CHUNK):
        both = clustered(min(_CHUNK, embedded - start), start)
        columns = {name: [v.tobytes() for v in both[:, at]] for at, name in enumerate("qs")}
        with transaction(settings) as store:
            store.register("packed", pyarrow.table({"i": range(len(both)), **columns}))
            last = value(store, "SELECT max(number) FROM embeddings")
            store.execute(f"""INSERT INTO embeddings
                SELECT {last} + i + 1, md5(({start} + i)::VARCHAR)[:16], q, s FROM packed""")


def share_a_name(settings: unsolved.Settings, count: int) -> None:
    """Give some problems one name, as the papers on a famous conjecture do."""
    with transaction(settings) as store:
        store.execute(f"""UPDATE revisions SET names = ['Synthetic conjecture'] WHERE problem_id IN
            (SELECT problem_id FROM states ORDER BY problem_id LIMIT {count})""")
