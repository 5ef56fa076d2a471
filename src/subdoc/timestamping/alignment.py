"""Which stretches of two versions differ."""

from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

# The longest common subsequence costs the product of the lengths; longer pages are cut in two.
_MAX_PRODUCT = 4_000_000


class Gap(NamedTuple):
    """Blocks `old` gave way to blocks `new`, between two stretches that stayed the same."""

    old: range
    new: range


def find_gaps(old: list[int], new: list[int]) -> list[Gap]:
    """The gaps, in order, between two lists of wordings."""
    gaps = []
    old_at = new_at = 0
    for i, j, size in [*_common_runs(old, new, 0, 0), (len(old), len(new), 0)]:
        if i > old_at or j > new_at:
            gaps.append(Gap(range(old_at, i), range(new_at, j)))
        old_at, new_at = i + size, j + size
    return gaps


def _common_runs(
    old: list[int], new: list[int], old_start: int, new_start: int
) -> list[tuple[int, int, int]]:
    if len(old) * len(new) <= _MAX_PRODUCT:
        runs = LCSseq.editops(old, new).as_matching_blocks()
        return [(old_start + run.a, new_start + run.b, run.size) for run in runs if run.size]
    i, j = _cut(old, new)
    return _common_runs(old[:i], new[:j], old_start, new_start) + _common_runs(
        old[i:], new[j:], old_start + i, new_start + j
    )


def _cut(old: list[int], new: list[int]) -> tuple[int, int]:
    """A place near the middle of both: at a wording that each has once, if there is one."""
    old_counts, new_counts = Counter(old), Counter(new)
    middle = range(len(old) // 4 + 1, len(old) * 3 // 4)
    anchors = [i for i in middle if old_counts[old[i]] == 1 == new_counts[old[i]]]
    if not anchors:
        return len(old) // 2, len(new) // 2
    # The median shift, so that one moved block cannot pull the two sides apart.
    sample = [(i, new.index(old[i])) for i in anchors[:: len(anchors) // 5 + 1]]
    return sorted(sample, key=lambda cut: cut[1] - cut[0])[len(sample) // 2]
