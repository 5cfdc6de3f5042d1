"""Where each page lies. The names are safe on any file system and in any address."""

from __future__ import annotations

import hashlib
import re
from functools import lru_cache

from unsolved.text.search_terms import folded

PROBLEMS, PAPERS, SUBJECTS = "problems/", "papers/", "subjects/"
_LONGEST = 60


def problem(problem_id: str) -> str:
    return f"problem/{_of_id(problem_id)}.html"


def paper(paper_id: str) -> str:
    """This and `subject` return a folder, since a listing may have several pages."""
    return f"{PAPERS}{_of_id(paper_id)}/"


def subject(*names: str) -> str:
    """Take a field, or a field and a topic. Names that differ only in case share their page."""
    return SUBJECTS + "".join(f"{_of_name(name)}/" for name in names)


def page(folder: str, number: int = 1) -> str:
    return f"{folder}{'index' if number == 1 else number}.html"


def _of_id(key: str) -> str:
    is_plain = re.fullmatch(r"[0-9a-f]{8,40}|\d{4}\.\d{4,5}", key)
    return key if is_plain else _marked(key, key)


@lru_cache(maxsize=4096)
def _of_name(name: str) -> str:
    plain = folded(name)
    is_plain = re.fullmatch(rf"[a-z ]{{5,{_LONGEST}}}", plain)  # Windows reserves shorter ones
    return "-".join(plain.split()) if is_plain else _marked(name, plain)


def _marked(text: str, identity: str) -> str:
    words = "-".join(re.findall("[a-z0-9]+", folded(text)))[:_LONGEST]
    return f"{words}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}".lstrip("-")
