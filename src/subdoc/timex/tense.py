"""Verb tenses, by rules."""

import re
from typing import NamedTuple


class TenseCounts(NamedTuple):
    past: int
    present: int
    future: int
    present_perfect: int
    past_perfect: int


_VERB = re.compile(
    r"\b(?:(was|were|did|\w{3,}ed)|(is|are|am|does)|(will|shall)|(ha(?:s|ve) (?:been|\w+ed))"
    r"|(had (?:been|\w+ed)))\b"
)


def count_tenses(text: str) -> TenseCounts:
    found = [match.lastindex for match in _VERB.finditer(text)]
    return TenseCounts(*map(found.count, range(1, 6)))
