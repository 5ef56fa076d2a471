"""Tells a counter or clock that ticks from a figure that someone changed."""

import re

from subdoc.timestamping.lineages import Change, Lineage
from subdoc.timestamping.wording import without_figures

# The word must go with the figure: "we review complaints within 30 days" counts nothing.
_COUNTS_OR_TIMES = re.compile(
    r"\d(?:st|nd|rd|th)? (?:\w+ )?(?:visitors?|visits|views|hits|online|ago)\b"
    r"|\b(?:visit(?:ors?|s|ed)|view(?:s|ed)|accessed|hits|online)(?: (?:number|no|count))?\W+\d"
    r"|\b(?:generated|rendered|served) (?:in|on|at)\b|\d:\d\d:\d\d|\btoday is\b"
    r"|\b(?:last|page) (?:was )?(?:updated?|modified|changed)|\$(?:id|date)\b"
)
_MAX_CHARS = 300
_MIN_TICKS = 3


def is_ticking(lineage: Lineage, number: int) -> bool:
    """Whether a stay only moved the figures of a block that reads like a counter, or acts like one.

    To act like one is to have changed in every version since it came, and three times at least.
    """
    first, old, new = lineage.stays[0], lineage.stays[number - 1], lineage.stays[number]
    if new.change is not Change.EDITED or len(new.text) > _MAX_CHARS:
        return False
    if abs(len(new.text) - len(old.text)) > 15:
        return False
    restless = number >= _MIN_TICKS and new.first - first.first == number
    if not restless and not _COUNTS_OR_TIMES.search(new.text.lower()):
        return False
    return without_figures(old.text).split() == without_figures(new.text).split()
