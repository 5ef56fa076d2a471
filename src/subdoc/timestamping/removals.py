"""Remembers text that left the page, so as to know it when it comes back in another form."""

from collections import defaultdict
from typing import Generic, NamedTuple, TypeVar

from subdoc.timestamping.wording import Words, figures

Owner = TypeVar("Owner")

_MIN_CHARS = 35
_END_CHARS = 16
_MAX_DISTANCE = 0.25
_MAX_CANDIDATES = 8  # Of the many blocks that may open alike, the last to be removed.


class Removal(NamedTuple, Generic[Owner]):
    text: str
    key: str  # Its wording.
    owner: Owner

    def begins_or_ends_with(self, key: str) -> bool:
        """Whether a wording is a passage cut from either end of this one."""
        cut = len(self.key) - len(key) >= _END_CHARS
        return cut and (self.key.startswith(key) or self.key.endswith(key))


class Removals(Generic[Owner]):
    """An edit or a cut leaves a block's start or its end alone, so blocks are filed under both."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._filed: defaultdict[str, list[Removal[Owner]]] = defaultdict(list)

    def add(self, text: str, key: str, owner: Owner) -> None:
        if len(key) >= _MIN_CHARS:
            removal = Removal(text, key, owner)
            self._filed[key[:_END_CHARS]].append(removal)
            self._filed[key[-_END_CHARS:]].append(removal)

    def candidates(self, key: str) -> list[Removal[Owner]]:
        """What was removed that starts or ends like this wording, newest first."""
        if len(key) < _MIN_CHARS:
            return []
        ends = (key[:_END_CHARS], key[-_END_CHARS:])
        return [r for end in ends for r in self._filed.get(end, [])[: -_MAX_CANDIDATES - 1 : -1]]

    def is_back(self, old: Removal[Owner], text: str, key: str) -> bool:
        """Whether `text` is mostly `old`, or differs from it in a few words and no figure."""
        if 2 * len(old.key) >= len(key) and (key.startswith(old.key) or key.endswith(old.key)):
            return True
        close = self._words.distance(old.text, text) <= _MAX_DISTANCE
        return close and figures(old.text) == figures(text)
