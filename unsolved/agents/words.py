"""Compare words regardless of their endings."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

STOP_WORDS = frozenset(
    "a an the of for in on to and or is are be by with that this it its as at from if not"  # noqa: SIM905
    " no all any we has have than then there which de des du la le les un une et est que".split()
)
WORD = re.compile(r"[^\W\d_]{2,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ers|ings?|ed|ly|ies|y|es|(?<![su])s|e|er)$")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    plain = unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()
    root = _ENDING.sub("", plain.replace("our", "or") or word.lower()).removesuffix("e")
    return re.sub(r"(\w)\1$", r"\1", root)[:7]


def stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in WORD.findall(text) if word.lower() not in STOP_WORDS)


def contains(haystack: tuple[str, ...], needle: tuple[str, ...]) -> bool:
    return any(haystack[i : i + len(needle)] == needle for i in range(len(haystack)))


@cache
def word_list(name: str) -> dict[str, list[str]]:
    """Read one of the package's lists: comma-separated entries under `[section]` lines."""
    text = files("unsolved.agents").joinpath("data", name).read_text(encoding="utf-8")
    parts = re.split(r"(?m)^\[(.+)\]$", re.sub(r"(?m)^#.*", "", text))
    return {
        section: [" ".join(entry.split()) for entry in re.split(r"[,\n]", body) if entry.strip()]
        for section, body in zip(parts[1::2], parts[2::2], strict=True)
    }
