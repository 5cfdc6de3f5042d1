import hashlib

import pytest

from unsolved.pipeline import originals
from unsolved.records import Format, UnreadableError
from unsolved.store.works.readings import Reading

TEXT = b"Question 1. Is every graph planar?"


def reading_of(path):
    return Reading("key", str(path), (hashlib.sha256(TEXT).hexdigest(),), Format.TEXT, None)


def test_a_file_that_is_not_kept_is_taken_from_its_path_while_it_is_the_same(settings, tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(TEXT)
    assert originals.on_disk(settings, reading_of(path)).data == TEXT
    path.write_bytes(TEXT + b" No.")
    with pytest.raises(UnreadableError, match="has changed"):
        originals.on_disk(settings, reading_of(path))


def test_a_path_that_the_system_refuses_is_only_out_of_reach(settings, tmp_path):
    with pytest.raises(UnreadableError, match="nor at hand"):
        originals.on_disk(settings, reading_of(tmp_path / ("a" * 300)))
