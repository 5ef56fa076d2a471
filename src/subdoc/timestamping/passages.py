"""Follows passages from block to block by their phrases, which are pairs of adjacent words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

_MIN_PHRASES = 4
_MIN_KEPT_PHRASES = 6
_COMMON_PHRASE = 8  # A phrase that left more blocks than this points to none of them.


class Origin(NamedTuple):
    """Where the phrases that new block `block` gained came from."""

    block: int
    main: int  # The old block that gave the most.
    parts: list[int]  # Old blocks that gave most of what they lost, and other phrases than `main`.
    covered: float  # The share of the gain that `main` and `parts` explain.
    shared: int  # Phrases that `main` gave,
    lost: int  # of all that it lost,
    gained: int  # and of all that the block gained.

    @property
    def is_excerpt(self) -> bool:
        """Whether the block is, all but word for word, a small part of what `main` lost."""
        return self.shared >= 0.9 * self.gained and self.lost >= 2 * self.gained

    def is_enough(self, *, in_place: bool) -> bool:
        """Whether the block is cut or pieced from old text, or reworks it."""
        if self.covered >= 0.5:
            return True
        if self.shared < _MIN_KEPT_PHRASES:
            return False
        if in_place:
            less, more = sorted((self.lost, self.gained))
            return self.shared >= max(0.35 * less, 0.15 * more)
        return self.shared >= max(0.6 * self.lost, 0.3 * self.gained)


def trace(lost: dict[int, set[str]], gained: dict[int, set[str]]) -> Iterator[Origin]:
    """Match the phrases that old blocks `lost` with those that new blocks `gained`."""
    arrived = set().union(*gained.values())
    losers: defaultdict[str, list[int]] = defaultdict(list)
    for i, left in lost.items():
        for phrase in left & arrived:
            losers[phrase].append(i)
    traceable = {phrase for phrase, where in losers.items() if len(where) <= _COMMON_PHRASE}

    for j, came in gained.items():
        if len(traced := came & traceable) < _MIN_PHRASES:
            continue
        shares = Counter(chain.from_iterable(map(losers.__getitem__, traced)))
        main = max(shares, key=lambda i: (shares[i], -i))
        rest = traced - lost[main]
        parts = sorted(
            i
            for i, shared in shares.items()
            if shared >= max(2, 0.6 * len(lost[i])) and 2 * len(rest & lost[i]) >= shared
        )
        unexplained = rest.difference(*map(lost.__getitem__, parts))
        covered = (len(traced) - len(unexplained)) / len(came)
        if shares[main] >= 0.6 * len(lost[main]):
            parts.insert(0, main)
        yield Origin(j, main, parts, covered, shares[main], len(lost[main]), len(came))
