"""Places on the calendar: their arithmetic, their TIMEX3 values and their bounds."""

from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

# What is known of a period. The rest is written as X.
YEAR, MONTH, DAY, WEEKDAY = 1, 2, 4, 8
ALL = YEAR | MONTH | DAY | WEEKDAY

SECONDS = {"second": 1, "minute": 60, "hour": 3600}
DAYS = {"day": 1, "weekend": 7, "week": 7}
MONTHS = {"month": 1, "quarter": 3, "season": 3, "half": 6, "year": 12}
YEARS = {"decade": 10, "century": 100, "millennium": 1000}
DAY_SECONDS = 86_400

# `date` has no years BC, so they are kept this much later. The calendar repeats every 400 years.
_BC_SHIFT = 8000
_SEASONS = ("WI", "SP", "SU", "FA")

Bounds = tuple[datetime | None, datetime | None]


class Clock(NamedTuple):
    """A time of day, or a part of the day."""

    value: str
    first: int  # Seconds after midnight. The night ends on the next day.
    last: int

    @classmethod
    def at(cls, hour: int, minute: int = 0, second: int | None = None) -> "Clock":
        first = hour * 3600 + minute * 60
        if second is None:
            return cls(f"T{hour:02}:{minute:02}", first, first + 59)
        return cls(f"T{hour:02}:{minute:02}:{second:02}", first + second, first + second)

    @classmethod
    def between(cls, code: str, first_hour: int, end_hour: int) -> "Clock":
        return cls(f"T{code}", first_hour * 3600, end_hour * 3600 - 1)


MORNING, AFTERNOON = Clock.between("MO", 0, 12), Clock.between("AF", 12, 18)
EVENING, NIGHT = Clock.between("EV", 17, 24), Clock.between("NI", 18, 30)
DAYTIME = Clock.between("DT", 6, 18)


class Period(NamedTuple):
    """The `unit` of the calendar that holds `day`."""

    unit: str
    day: date
    known: int = ALL
    relative: bool = False
    bc: bool = False
    offset: int = 0  # Seconds east of UTC.
    clock: Clock | None = None

    @classmethod
    def of_year(cls, year: int, *, bc: bool = False, unit: str = "year") -> "Period":
        return cls(unit, date(_BC_SHIFT + 1 - year if bc else year, 7, 1), YEAR, False, bc)

    def on(self, unit: str, day: date, learnt: int = 0) -> "Period":
        """Another period that is reckoned from this one, and is no better known but by `learnt`."""
        return Period(unit, day, self.known | learnt, self.relative, self.bc, self.offset)

    def at(self, clock: Clock, offset: int | None = None) -> "Period":
        _, day, known, relative, bc, own_offset, _ = self
        offset = own_offset if offset is None else offset
        return Period("day", day, known, relative, bc, offset, clock)

    def shifted(self, count: int, unit: str) -> "Period":
        """The period of this unit that lies `count` of them later."""
        if unit in DAYS:
            return self.on(unit, self.day + timedelta(count * DAYS[unit]))
        months = count * (MONTHS.get(unit) or 12 * YEARS[unit])
        return self.on(unit, add_months(self.day, months))

    @property
    def value(self) -> str:
        unit, day, known, _, bc, _, clock = self
        if not known & YEAR:
            year = "XXXX"
        elif bc and day.year <= _BC_SHIFT:
            year = f"BC{_BC_SHIFT + 1 - day.year:04}"
        else:
            year = str(day.year - bc * _BC_SHIFT).zfill(4)
        if unit == "year":
            return year
        if unit == "day":
            if known == WEEKDAY:
                return f"XXXX-WXX-{day.isoweekday()}{clock.value if clock else ''}"
            written = day.isoformat()
            month = written[4:7] if known & MONTH else "-XX"
            return year + month + (written[7:] if known & DAY else "-XX") + (clock or ("",))[0]
        if unit in YEARS:
            return year[: 1 - len(str(YEARS[unit]))]
        if unit in DAYS:
            week = f"{year}-WXX"
            if known & DAY and known & YEAR and not bc:
                week = "{:04}-W{:02}".format(*day.isocalendar())
            return week if unit == "week" else f"{week}-WE"
        if unit == "month":
            return f"{year}-{day.month:02}" if known & MONTH else f"{year}-XX"
        if unit == "season":
            return f"{year}-{_SEASONS[day.month % 12 // 3]}"
        number = (day.month - 1) // MONTHS[unit] + 1 if known & MONTH else "X"
        return f"{year}-{unit[0].upper()}{number}"

    @property
    def bounds(self) -> Bounds:
        unit, day, known, _, bc, offset, clock = self
        if bc or not known & YEAR:
            return None, None
        if not known & MONTH and unit not in YEARS and unit != "season":
            unit, clock = "year", None
        elif not known & DAY and unit in DAYS:
            unit, clock = "month", None
        try:
            first, last = span(unit, day)
            start = datetime(first.year, first.month, first.day, 0, 0, 0, 0, UTC)
            if clock:
                return (
                    start + timedelta(0, clock.first - offset),
                    start + timedelta(0, clock.last - offset),
                )
            end = datetime(last.year, last.month, last.day, 23, 59, 59, 0, UTC)
            if offset:
                return start - timedelta(0, offset), end - timedelta(0, offset)
        except (ValueError, OverflowError):  # It reaches past the year 1 or 9999.
            return None, None
        return start, end


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if day.day > 28:
        return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
    return date(year, month + 1, day.day)


def span(unit: str, day: date) -> tuple[date, date]:
    """The first and last days of the unit that holds a day."""
    if unit == "day":
        return day, day
    if unit == "year":
        return date(day.year, 1, 1), date(day.year, 12, 31)
    if unit in DAYS:
        sunday = day + timedelta(6 - day.weekday())
        return sunday - timedelta(6 if unit == "week" else 1), sunday
    if unit in YEARS:
        year = day.year - day.year % YEARS[unit]
        return date(year or 1, 1, 1), date(year + YEARS[unit] - 1, 12, 31)
    into = day.month % 3 if unit == "season" else (day.month - 1) % MONTHS[unit]
    first = add_months(date(day.year, day.month, 1), -into)
    last = add_months(first, MONTHS[unit] - 1)
    return first, last.replace(day=monthrange(last.year, last.month)[1])


def days_until(unit: str, day: date, start: date) -> int:
    """From `start` to the unit that holds `day`: negative if it is over, 0 while it lasts."""
    first, last = span(unit, day)
    return (first - start).days if first > start else min((last - start).days, 0)
