"""Finds the temporal expressions of a text."""

import datetime as dt
import re
from calendar import monthrange
from contextlib import suppress

from subdoc.timex.expressions import Timex

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_DATE = re.compile(
    rf"\b(?:(?P<d>\d\d?) )?(?:(?P<m>{'|'.join(_MONTHS)})[a-z]*\.? (?:(?P<e>\d\d?),? )?)?"
    r"(?P<y>19\d\d|20\d\d)(?:-(?P<n>\d\d)-(?P<f>\d\d))?\b"
)


def tag(text: str, date: dt.date | None = None) -> list[Timex]:
    found = []
    for match in _DATE.finditer(text):
        year = int(match["y"])
        month = _MONTHS.index(match["m"]) + 1 if match["m"] else int(match["n"] or 0)
        day = int(match["d"] or match["e"] or match["f"] or 0) if month else 0
        with suppress(ValueError):
            first = dt.datetime(year, month or 1, day or 1, tzinfo=dt.UTC)
            last_day = day or monthrange(year, month or 12)[1]
            last = dt.datetime(year, month or 12, last_day, 23, 59, 59, tzinfo=dt.UTC)
            value = "-".join(f"{part:02}" for part in (year, month, day) if part)
            found.append(Timex(*match.span(), match[0], "DATE", value, first, last, False))
    return found
