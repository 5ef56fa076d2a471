"""Links the blocks that changed between two versions: edits, splits and merges."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from subdoc.timestamping.alignment import Gap
from subdoc.timestamping.lookalikes import is_same_entry
from subdoc.timestamping.passages import trace
from subdoc.timestamping.wording import Wordings, Words, comparable, numbers, without_figures

# The largest word distance at which a block counts as edited. The more its place on the page
# vouches for it, the less its words have to.
_MOVED, _IN_GAP, _IN_SLOT = 0.4, 0.5, 0.65
# The similarity by characters that settles a lone change at once, and one in a run of changes.
_RETOUCHED, _BARELY_TOUCHED = 80, 94
_MIN_WORDS = 4  # Fewer words match by chance, so only their place can link them.
_SEARCH_RADIUS = 150  # Changed blocks compared on either side, which keeps time linear.
_PASSAGE = 20  # An edit of more characters may have moved a passage.
_MAX_CANDIDATES = 4
_MIN_ENTRY_CHARS = 20
_NEAR, _FAR = 4, 30  # Entries on either side among which look-alikes are sought.
_MOVING_COST = 0.1  # Added to the distance of a pair that is not in one gap, when pairs compete.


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
        wordings: Wordings,
        *,
        adjacent: bool,
    ) -> None:
        self.edited: dict[int, int] = {}  # New block: the old one that it continues, one to one.
        self.reshaped: dict[int, int] = {}  # Those edits that may have lost or gained a passage.
        self.split: dict[int, int] = {}  # New block: the old one that it was cut from.
        self.merged: set[int] = set()  # Old blocks whose text lives on inside another.
        self.gone, self.fresh = gone, fresh
        self._old, self._new, self._words, self._adjacent = old, new, words, adjacent
        self._wordings, self._key = wordings, wordings.key
        self._lookalikes: set[int] = set()

        if adjacent:
            self._link_retouched()
        if gone and fresh:
            self._link_similar()
        self._follow_passages()
        if gone and fresh:
            self._link_by_slot()

    def is_same_entry(
        self, old: str, j: int, i: int | None = None, parts: Iterable[int] = ()
    ) -> bool:
        """Whether fresh block `j` is an edit of `old`, at `i` if it is in the old version.

        The other `parts` that it was pieced from are no rivals.
        """
        gap, new = self.fresh[j], self._new[j]
        in_place = i is not None and i in gap.old
        # New figures are the mark of a new entry, and the entries of a list may be long.
        suspect = len(gap.old) != len(gap.new) or not in_place
        reach = _FAR if suspect and numbers(old) != numbers(new) else _NEAR
        others = self._around(gap.old.start + min(j - gap.new.start, len(gap.old)), reach)
        if i is not None:
            others |= self._around(i, reach)
        for own in (old, *map(self._old.__getitem__, parts)):
            others.pop(self._wordings[own], None)
        return is_same_entry(
            old, new, list(others.values()), self._words, in_place=in_place, adjacent=self._adjacent
        )

    def _around(self, i: int, reach: int) -> dict[int, str]:
        """The old entries near `i`, by wording."""
        at = bisect_left(self._entries, i)
        texts = list(map(self._old.__getitem__, self._entries[max(0, at - reach) : at + reach + 1]))
        return dict(zip(map(self._wordings.__getitem__, texts), texts, strict=True))

    @cached_property
    def _entries(self) -> list[int]:
        """The old blocks that are long enough to be entries, unlike headings and cells."""
        return [i for i, size in enumerate(map(len, self._old)) if size >= _MIN_ENTRY_CHARS]

    def _link(self, i: int, j: int) -> None:
        self.edited[j] = i
        del self.gone[i], self.fresh[j]
        old, new = self._key(self._old[i]), self._key(self._new[j])
        if (
            abs(len(old) - len(new)) > _PASSAGE
            or Indel.distance(comparable(old), comparable(new), score_cutoff=_PASSAGE) > _PASSAGE
        ):
            self.reshaped[j] = i

    def _is_spelled_alike(self, old: str, new: str, similarity: int) -> bool:
        a, b = comparable(self._key(old)), comparable(self._key(new))
        return fuzz.ratio(a, b, score_cutoff=similarity) > 0

    def _link_retouched(self) -> None:
        """Most changes are blocks slightly altered in place, which need no search."""
        for j, gap in list(self.fresh.items()):
            if len(gap.old) != len(gap.new):
                continue
            if (i := gap.old.start + j - gap.new.start) in self.gone:
                old, new = self._old[i], self._new[j]
                if len(gap.new) == 1:
                    alike = self._is_spelled_alike(old, new, _RETOUCHED)
                else:  # A whole list may have given way to look-alikes.
                    close = self._is_spelled_alike(old, new, _BARELY_TOUCHED)
                    alike = close and numbers(old) == numbers(new)
                if alike:
                    self._link(i, j)

    def _link_similar(self) -> None:
        """Link the closest pairs first; among equals, those that moved least."""
        for cost, shift, i, j in sorted(self._similar_pairs()):
            if i in self.gone and j in self.fresh and not (shift and j in self._lookalikes):
                if cost == 0 or self.is_same_entry(self._old[i], j, i):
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
                limit=_MAX_CANDIDATES,
            )
            candidates = {indexes[start + rank]: distance for _, distance, rank in matches}
            # In a crowd of equals, the one in its place may have been left out.
            if len(matches) == _MAX_CANDIDATES and place in self.gone:
                candidates[place] = Indel.normalized_distance(words[self._old[place]], spelled)
            crowded = len(matches) > 1 and matches[1][1] - matches[0][1] < _MOVING_COST
            for i, distance in candidates.items():
                if distance <= (_IN_GAP if i in gap.old else _MOVED):
                    cost = distance
                    if crowded:  # Figures coincide by chance, so let words count for more.
                        cost = (cost + words.shape_distance(self._old[i], self._new[j])) / 2
                    if cost and i not in gap.old:
                        cost += _MOVING_COST
                    yield cost, abs(i - place), i, j

    def _follow_passages(self) -> None:
        """Follow the phrases that left one block and turned up in another.

        Only text that left counts, so a block that imitates one still on the page is new.
        """
        if not (self.gone and self.fresh) and not (self.reshaped and (self.gone or self.fresh)):
            return
        phrases = self._words.phrases
        lost = {i: phrases(self._old[i]) for i in self.gone}
        gained = {j: phrases(self._new[j]) for j in self.fresh}
        for j, i in self.reshaped.items():
            before, after = phrases(self._old[i]), phrases(self._new[j])
            lost[i], gained[j] = before - after, after - before
        for origin in trace(lost, gained):
            j, i = origin.block, origin.main
            if gap := self.fresh.get(j):
                if not origin.is_enough(in_place=i in gap.old):
                    continue
                if not (origin.is_excerpt or self.is_same_entry(self._old[i], j, i, origin.parts)):
                    continue
                if i in self.gone:
                    self._link(i, j)
                else:
                    self.split[j] = i
                    del self.fresh[j]
            self._absorb(j, [part for part in origin.parts if part in self.gone])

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
        old, new = self._old[i], self._new[j]
        if min(len(self._words[old]), len(self._words[new])) < _MIN_WORDS:
            alike = self._is_spelled_alike(without_figures(old), without_figures(new), _RETOUCHED)
        else:
            alike = (
                self._words.distance(old, new) <= _IN_SLOT
                or self._words[new].startswith(self._words[old])
                or self._words[old].startswith(self._words[new])
                or self._is_spelled_alike(old, new, _RETOUCHED)
            )
        return alike and self.is_same_entry(self._old[i], j, i)
