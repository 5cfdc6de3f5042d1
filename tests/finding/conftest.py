import shutil

import pytest
from helpers import write_rows

import unsolved

# The key by which tests name it, its question, and its paper's facts.
ROWS = {
    "ring": (
        "Is every Noetherian ring with this property a principal ideal domain?",
        {"title": "Rings of small dimension", "authors": ["Larry Guth", "Tomasz Łuczak"]}
        | {"paper_id": "1312.1278", "categories": ["math.AC"], "msc": ["13A15"]},
    ),
    "colouring": (
        "Is there a colouring of the plane's points with five colours, covering no unit distance?",
        {"title": "On Kohn’s problem", "authors": ["P. Erdős", "A. Guthrie"]}
        | {"paper_id": "doi:10.1000/ABC", "doi": "10.1000/ABC", "categories": ["math.CO"]}
        | {"msc": ["05C15", "52C10"], "paper_date": "2020-01-01"},
    ),
    "union": (
        "Does every union–closed family of sets have an element in half of its members?",
        {"title": "Set families", "paper_id": "math/0601001", "paper_date": "2006-01-01"},
    ),
    "closed": (
        r"Is the union of two closed geodesics on a M\"obius band always non-separating?",
        {"title": "Geodesics", "paper_id": "geodesics", "categories": ["math.DG"]},
    ),
    "graph": (
        "Does each planar graph have a planar subgraph whose vertices all have an odd degree?",
        {"title": "Degrees", "paper_id": "degrees"},
    ),
    "long": (
        r"Let $\zeta$ be the function of a long story about primes, sieves, zeros, characters and"
        " much else, that was drawn once as a planar diagram. Are its nonreal zeros all simple?",
        {"title": "Zeros", "paper_id": "zeros"},
    ),
}


@pytest.fixture(scope="session")
def imported_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finding")
    rows = [
        {"id": key, "text": text, "status": "open"} | more for key, (text, more) in ROWS.items()
    ]
    settings = unsolved.Settings(db=folder / "unsolved.duckdb")
    unsolved.import_file(write_rows(folder / "rows.jsonl", rows), settings)
    return settings.db


@pytest.fixture
def ids(imported_once, own_folder):
    """Give the test a store of those rows, and return their ids by key."""
    shutil.copy(imported_once, "unsolved.duckdb")
    return {record["source_id"]: record["id"] for record in unsolved.problems()}
