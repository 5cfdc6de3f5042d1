"""Deal groups of rows to the sides of a split. `held` counts the rows that are there already."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from unsolved.store.problems.identity import digest

NEAR = 0.02  # to its share, for each side of a balanced split

Parts = Mapping[str, float]


def drawn(group: str, parts: Parts) -> str:
    """Return a side by a hash, so that a group stays put as the corpus grows."""
    bounds = list(zip(parts, accumulate(parts.values()), strict=True))
    number = int(digest("split", group), 16) / 16**16
    return next((name for name, bound in bounds if number < bound), bounds[-1][0])


def miss(sizes: Counter[str], parts: Parts) -> float:
    """Return the most by which a side is off its share."""
    return max(abs(sizes[name] / sizes.total() - share) for name, share in parts.items())


def by_hash(sizes: Counter[str], parts: Parts, held: Counter[str]) -> dict[str, str]:
    return _without_empty_sides({group: drawn(group, parts) for group in sizes}, sizes, parts, held)


def balanced(sizes: Counter[str], parts: Parts, held: Counter[str]) -> dict[str, str]:
    """The largest first, each to the side of its hash if that has room, else to the emptiest."""
    total = sizes.total() + held.total()
    room = {name: share * total - held[name] for name, share in parts.items()}
    sides = {}
    for group in sorted(sizes, key=lambda group: (-sizes[group], group)):
        side = drawn(group, parts)
        sides[group] = side if sizes[group] <= room[side] else max(room, key=room.__getitem__)
        room[sides[group]] -= sizes[group]
    while max(map(abs, room.values())) > NEAR * total and _exchange(sides, sizes, room):
        pass
    return _without_empty_sides(sides, sizes, parts, held)


def _exchange(sides: dict[str, str], sizes: Counter[str], room: dict[str, float]) -> bool:
    """Make the move or swap that most lessens the squared misses; tell whether there is one."""
    # One group stands for all of its size on a side, and "" for none.
    kinds = {(side, sizes[group]): group for group, side in sides.items()}
    kinds |= {(side, 0): "" for side in room}
    gain, here, there = max(
        ((a[1] - b[1]) * (room[b[0]] - room[a[0]] - (a[1] - b[1])), a, b)
        for a in kinds
        for b in kinds
        if a[0] != b[0]
    )
    if gain < 1e-6:
        return False
    for source, (target, _) in ((here, there), (there, here)):
        if group := kinds[source]:
            sides[group] = target
            room[source[0]] += sizes[group]
            room[target] -= sizes[group]
    return True


def _without_empty_sides(
    sides: dict[str, str], sizes: Counter[str], parts: Parts, held: Counter[str]
) -> dict[str, str]:
    """A small corpus may leave a side empty, which no loader likes."""
    for name in parts:
        counts = Counter(sides.values()) + held
        spare = [group for group in sides if counts[sides[group]] > 1]
        if not counts[name] and spare:
            sides[min(spare, key=lambda group: (sizes[group], group))] = name
    return sides
