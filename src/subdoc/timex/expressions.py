"""What the tagger finds."""

from datetime import datetime
from typing import Literal, NamedTuple

Type = Literal["DATE", "TIME", "DURATION", "SET"]


class Timex(NamedTuple):
    """A temporal expression, at `start:end` of the text that was tagged."""

    start: int
    end: int
    text: str
    type: Type
    value: str  # As TIMEX3 writes it: 2009-03-01, 2009-W09, 199, P3D, PRESENT_REF.
    earliest: datetime | None  # UTC and inclusive, like `latest`. None: there is no such bound.
    latest: datetime | None
    relative: bool  # Whether the value depends on the document's date.
