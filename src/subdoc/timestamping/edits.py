"""Links the blocks that changed between two versions: edits, splits and merges."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from subdoc.timestamping.alignment import Gap
from subdoc.timestamping.lookalikes import is_same_entry
from subdoc.timestamping.wording import Words, comparable, without_figures

# The largest word distance at which a block counts as edited. The more its place on the page
# vouches for it, the less its words have to.
_MOVED, _IN_GAP, _IN_SLOT = 0.4, 0.5, 0.65
_RETOUCHED = 80  # Similarity by characters that settles a lone change at once.
_MIN_WORDS = 4  # Fewer words match by chance, so only their place can link them.
_MIN_PHRASES = 4
_SEARCH_RADIUS = 150  # Changed blocks compared on either side, which keeps time linear.
_NEIGHBOURS = 4
_COMMON_PHRASE = 8  # A phrase that left more blocks than this points to none of them.


class Edits:
    """What became of the blocks that have no exact match. Blocks go by their index.

    `gone` and `fresh` hold the old and new blocks that are still unexplained, each with its gap.
    """

    def __init__(
        self,
        old: list[str],
        new: list[str],
        gone: dict[int, Gap],
        fresh: dict[int, Gap],
        words: Words,
        *,
        adjacent: bool,
    ) -> None:
        self.edited: dict[int, int] = {}  # New block: the old one that it continues, one to one.
        self.split: dict[int, int] = {}  # New block: the old one that it was cut from.
        self.merged: set[int] = set()  # Old blocks whose text lives on inside another.
        self.gone, self.fresh = gone, fresh
        self._old, self._new, self._words, self._adjacent = old, new, words, adjacent
        self._lookalikes: set[int] = set()
        self._reshaped: dict[int, int] = {}  # The edits that may have lost or gained a passage.

        self._link_retouched()
        if gone and fresh:
            self._link_similar()
        if gone or fresh:
            self._follow_passages()
        if gone and fresh:
            self._link_by_slot()

    def is_same_entry(self, old: str, j: int, i: int | None = None) -> bool:
        """Whether fresh block `j` is an edit of `old`, at `i` if it is in the old version."""
        gap = self.fresh[j]
        place = gap.old.start + min(j - gap.new.start, len(gap.old))
        near = {k for at in (place, i) if at is not None for k in self._around(at)}
        others = [self._old[k] for k in near if k != i]
        in_place = i is not None and i in gap.old
        return is_same_entry(
            old, self._new[j], others, self._words, in_place=in_place, adjacent=self._adjacent
        )

    def _around(self, i: int) -> list[int]:
        """The nearest old blocks that are long enough to be entries, skipping headings and cells."""
        found: list[int] = []
        for side in (range(i - 1, max(-1, i - 25), -1), range(i, min(len(self._old), i + 25))):
            found += [k for k in side if len(self._old[k]) >= 20][:_NEIGHBOURS]
        return found

    def _link(self, i: int, j: int) -> None:
        self.edited[j] = i
        del self.gone[i], self.fresh[j]
        if abs(len(self._old[i]) - len(self._new[j])) >= 20:
            self._reshaped[j] = i

    def _link_retouched(self) -> None:
        """Most changes are one block slightly altered in place, which needs no search."""
        for j, gap in list(self.fresh.items()):
            if len(gap.old) == 1 == len(gap.new) and (i := gap.old.start) in self.gone:
                old, new = comparable(self._old[i]), comparable(self._new[j])
                if self._adjacent and fuzz.ratio(old, new, score_cutoff=_RETOUCHED):
                    self._link(i, j)

    def _link_similar(self) -> None:
        """Link the closest pairs first; among equals, those that moved least."""
        for distance, _, i, j in sorted(self._similar_pairs()):
            if i in self.gone and j in self.fresh:
                if distance == 0 or self.is_same_entry(self._old[i], j, i):
                    self._link(i, j)
                else:
                    self._lookalikes.add(j)

    def _similar_pairs(self) -> Iterator[tuple[float, int, int, int]]:
        words = self._words
        indexes = [i for i in self.gone if len(words[self._old[i]]) >= _MIN_WORDS]
        spellings = [words[self._old[i]] for i in indexes]
        for j, gap in self.fresh.items():
            if len(spelled := words[self._new[j]]) < _MIN_WORDS:
                continue
            place = gap.old.start + (j - gap.new.start) * len(gap.old) // len(gap.new)
            start = max(0, bisect_left(indexes, place) - _SEARCH_RADIUS)
            matches = process.extract(
                spelled,
                spellings[start : start + 2 * _SEARCH_RADIUS],
                scorer=Indel.normalized_distance,
                score_cutoff=_IN_GAP,
                limit=4,
            )
            candidates = {indexes[start + rank]: distance for _, distance, rank in matches}
            if (
                len(matches) == 4 and place in self.gone
            ):  # In a crowd of equals, it may be left out.
                candidates[place] = Indel.normalized_distance(words[self._old[place]], spelled)
            for i, distance in candidates.items():
                if distance <= (_IN_GAP if i in gap.old else _MOVED):
                    yield distance, abs(i - place), i, j

    def _follow_passages(self) -> None:
        """Follow the phrases that left one block and turned up in another.

        Only text that left counts, so a block that imitates one still on the page is new.
        """
        phrases = self._words.phrases
        if not (self.gone or self._reshaped) or not (self.fresh or self._reshaped):
            return
        lost = {i: phrases(self._old[i]) for i in self.gone}
        gained = {j: phrases(self._new[j]) for j in self.fresh if j not in self._lookalikes}
        for j, i in self._reshaped.items():
            before, after = phrases(self._old[i]), phrases(self._new[j])
            lost[i], gained[j] = before - after, after - before
        arrived = set().union(*gained.values())
        losers: defaultdict[str, list[int]] = defaultdict(list)
        for i, left in lost.items():
            for phrase in left & arrived:
                losers[phrase].append(i)
        traceable = {phrase for phrase, where in losers.items() if len(where) <= _COMMON_PHRASE}

        for j, came in gained.items():
            if len(traced := came & traceable) < _MIN_PHRASES:
                continue
            shares = Counter(i for phrase in traced for i in losers[phrase])
            absorbed = [i for i, n in shares.items() if n >= max(2, 0.6 * len(lost[i]))]
            main = max(shares, key=lambda i: (shares[i], -i))
            if j in self.fresh:
                covered = set().union(*(traced & lost[i] for i in [main, *absorbed]))
                grown = main in absorbed and shares[main] >= max(_MIN_PHRASES + 2, 0.2 * len(came))
                if not (grown or len(covered) >= 0.5 * len(came)):
                    continue
                if not self.is_same_entry(self._old[main], j, main):
                    continue
                if main in self.gone:
                    self._link(main, j)
                else:
                    self.split[j] = main
                    del self.fresh[j]
            self._absorb(j, sorted(i for i in absorbed if i in self.gone))

    def _absorb(self, j: int, parts: list[int]) -> None:
        """Merge `parts` into new block `j`, which continues the longest."""
        for i in parts:
            del self.gone[i]
            if j in self.edited and len(self._old[i]) > len(self._old[self.edited[j]]):
                self.edited[j], i = i, self.edited[j]
            self.merged.add(i)

    def _link_by_slot(self) -> None:
        """Link what is left where it stands next to the same neighbour as before."""
        for step, order in ((-1, list(self.fresh)), (1, list(reversed(self.fresh)))):
            for j in order:
                if (gap := self.fresh.get(j)) is None or j in self._lookalikes:
                    continue
                if j + step in gap.new:
                    i = self.edited.get(j + step, -2) - step
                else:
                    i = gap.old.start if step < 0 else gap.old.stop - 1
                if i in self.gone and i in gap.old and self._fits_slot(i, j):
                    self._link(i, j)

    def _fits_slot(self, i: int, j: int) -> bool:
        old, new = comparable(self._old[i]), comparable(self._new[j])
        if min(len(self._words[old]), len(self._words[new])) < _MIN_WORDS:
            alike = fuzz.ratio(without_figures(old), without_figures(new)) >= _RETOUCHED
        else:
            alike = self._words.distance(old, new) <= _IN_SLOT or fuzz.ratio(old, new) >= _RETOUCHED
        return alike and self.is_same_entry(self._old[i], j, i)
