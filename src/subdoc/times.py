"""Times as users, archives and servers write them. Inside subdoc they are UTC, to the second."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from subdoc.errors import InputError

_UNAMBIGUOUS_DAYS = ("%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d %Y", "%B %d %Y")
_DAY_END = time(23, 59, 59)
_UNITS = {
    "seconds": ("s", "sec", "secs"),
    "minutes": ("m", "min", "mins"),
    "hours": ("h", "hr", "hrs"),
    "days": ("d",),
    "weeks": ("w", "wk", "wks"),
}
_MAX_AGE = timedelta(days=36_500)  # Older than any capture, yet safe to subtract from today.


def now() -> datetime:
    return to_utc(datetime.now(UTC))


def to_utc(moment: datetime) -> datetime:
    """A time with no zone is taken as UTC, never as the machine's local time."""
    return moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0).astimezone(UTC)


@lru_cache(maxsize=8192)
def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def parse_moment(value: str | date, time_of_day: time = _DAY_END) -> datetime:
    """Read a user's date or time. A bare date means that day's end, unless told otherwise."""
    if isinstance(value, datetime):
        return to_utc(value)
    if isinstance(value, date):
        return datetime.combine(value, time_of_day, UTC)
    text = str(value).strip().upper().replace(" UTC", "Z")
    text = re.sub(r"^([0-9]{8})([0-9]{6})$", r"\1T\2", text)  # As in a Wayback link.
    # Python would take any character for the T, and so read 2009-03-01+09:00 as nine o'clock.
    if written := re.fullmatch(r"(?:\d{4}-\d\d-\d\d|\d{8})([T ].+)?", text):
        with suppress(ValueError, OverflowError):
            return parse_moment((datetime if written[1] else date).fromisoformat(text), time_of_day)
    for layout in _UNAMBIGUOUS_DAYS:
        with suppress(ValueError):
            day = datetime.strptime(text.replace(",", ""), layout).replace(tzinfo=UTC)
            return parse_moment(day.date(), time_of_day)
    raise InputError(f"{value!r} is not a date: write 2009-03-01 or 2009-03-01T12:00:00Z")


def parse_age(value: str | timedelta) -> timedelta:
    """Read a span such as 30m, 12h, 7d or 2w."""
    if isinstance(value, timedelta):
        return value
    if value.strip() == "0":
        return timedelta()
    if age := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([a-z]+)", value.strip().lower()):
        for unit, spellings in _UNITS.items():
            if age[2] in (unit, unit[:-1], *spellings):
                with suppress(OverflowError):
                    return min(timedelta(**{unit: float(age[1])}), _MAX_AGE)
    raise InputError(f"{value!r} is not an age: write 30m, 12h, 7d or 2w")


def parse_timestamp(digits: str) -> datetime:
    """Read an archive's YYYYMMDDhhmmss, mending the odd values that real indexes hold.

    Raises ValueError if it is beyond repair.
    """
    if not re.fullmatch(r"[0-9]{8,14}", digits):
        raise ValueError(f"not a timestamp: {digits!r}")
    if digits.startswith("200000"):
        # 20000008241731 is 24 August 2000: two zeros were inserted, pushing the seconds off.
        digits = digits[:4] + digits[6:]
    year, month, day, hour, minute, second = (
        int(digits[:4]),
        *(int(digits.ljust(14, "0")[at : at + 2]) for at in range(4, 14, 2)),
    )
    start = datetime(year, month or 1, day or 1, tzinfo=UTC)
    try:
        return start + timedelta(hours=hour, minutes=minute, seconds=second)
    except OverflowError:
        raise ValueError(f"not a timestamp: {digits!r}") from None


def timestamp(moment: datetime) -> str:
    return f"{to_utc(moment):%Y%m%d%H%M%S}".zfill(14)


def parse_http_date(value: str | None) -> datetime | None:
    if not value:
        return None
    from email.utils import parsedate_to_datetime

    try:
        return to_utc(parsedate_to_datetime(value))
    except (ValueError, OverflowError):
        return None
