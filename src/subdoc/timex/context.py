"""What a rule may know besides its own words: the text, its date, and the dates named so far."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cached_property

from subdoc.timex.periods import (
    ALL,
    DAY,
    DAY_SECONDS,
    MONTH,
    SECONDS,
    WEEKDAY,
    YEAR,
    YEARS,
    Clock,
    Period,
    days_until,
)
from subdoc.timex.readings import FUTURE, PAST, SOME, Length, Reference
from subdoc.timex.tense import SENTENCE_END, direction_at

LAST, THIS, NEXT = -1, 0, 1

_UNDATED = Period("day", date(2000, 7, 1), 0, relative=True)  # Any day of a leap year would do.
_SETTLED_STORY = 4  # With this many stated dates, a text is a history whatever its verbs say.
_DETERMINERS = frozenset({"the", "a", "an", "its", "his", "her", "their", "our", "©", "copyright"})
_SENTENCE = 300  # Characters. Nothing looks further, which keeps the time linear.
_DAY_FIRST = re.compile(r"\b(?:1[3-9]|2[0-9]|3[01])([-/])[01]?[0-9]\1[0-9]{2}")

# How many days ahead a date with no year may lie, before last year's is taken instead.
_HORIZON = {LAST: 20, THIS: 170, NEXT: 300}
_ASIDE = range(-10, 40)  # A year further than this from a story's is a remark, not its next event.
_STORY_BACK, _STORY_AHEAD = 215, 270  # Days that a story moves within one calendar year.
_REPORTED = range(-290, 45)  # Days from today to the middle of a quarter that is in the news.
_THIS_YEAR = 240  # "This summer" is this year's, unless that is more days off than these.


class Context:
    def __init__(self, text: str, written: date | None) -> None:
        self.text = text
        self.start = self.end = 0  # Of the phrase being read.
        self.today = _UNDATED
        self.moment: int | None = None  # Seconds into `today`.
        if isinstance(written, datetime):
            offset = written.utcoffset()
            east = int(offset.total_seconds()) if offset else 0
            self.today = Period("day", written.date(), ALL, True, False, east)
            self.moment = written.hour * 3600 + written.minute * 60 + written.second
        elif written:
            self.today = Period("day", written, ALL, True)
        self.mention: Period | None = None  # The last date of any kind.
        self.quarter: Period | None = None  # The one that a financial report is about.
        self._mention_end = 0
        self._story: Period | None = None  # The last that does not hang on the document's date.
        self._aside: Period | None = None
        self._stated = self._relative = 0
        self._direction = -1, THIS  # With the start of the phrase that it is for.

    @property
    def phrase(self) -> str:
        return self.text[self.start : self.end]

    def before(self, back: int = 1) -> str:
        """The word before the phrase, in lower case and with its punctuation."""
        words = self.text[max(self.start - 20 * back, 0) : self.start].rsplit(None, back)
        return words[-back].lower().lstrip("([\"'`“") if len(words) >= back else ""

    def after(self) -> str:
        """The word after the phrase as written, or the punctuation that comes first."""
        words = self.text[self.end : self.end + 24].split(None, 1)
        return words[0].rstrip(".,;:!?)\"'”") or words[0] if words else ""

    def direction(self) -> int:
        if self._direction[0] != self.start:
            self._direction = self.start, direction_at(self.text, self.start, self.end)
        return self._direction[1]

    @cached_property
    def day_first(self) -> bool:
        """Whether some date in the text shows that 03/04/2009 is in April."""
        return bool(_DAY_FIRST.search(self.text))

    def note(self, period: Period) -> None:
        """Remember an expression, for those that follow."""
        unit = period.unit
        if unit in YEARS:
            return
        if unit == "year" and self.before() in _DETERMINERS:
            return  # "The 1994 law" names a law, and does not move the story.
        if period.relative:
            self._relative += 1
        elif period.known & YEAR:
            self._stated += 1
            self._follow(period)
        if unit == "quarter" and (not self.quarter or "ended" in self.phrase):
            is_recent = period.relative and (period.day - self.today.day).days in _REPORTED
            self.quarter = period if is_recent else None
        self.mention, self._mention_end = period, self.end

    def _follow(self, period: Period) -> None:
        story, aside = self._story, self._aside
        self._aside = None
        if story and self._stated > _SETTLED_STORY and period.unit == "year":
            years = period.day.year - story.day.year
            if not years:
                return  # "In 1939", in a story that has reached September 1939, leaves it there.
            if years not in _ASIDE and not (aside and period.day.year - aside.day.year in _ASIDE):
                self._aside = period
                return
        self._story = period

    def in_sentence(self) -> Period | None:
        """The last date, if it is in this sentence."""
        near = self.start - self._mention_end < _SENTENCE
        if near and not SENTENCE_END.search(
            self.text, max(self._mention_end - 1, 0), self.start + 1
        ):
            return self.mention
        return None

    def story(self, *, settled: bool = False) -> Period | None:
        """Where a history has got to. News, which keeps returning to its own date, has none."""
        if self._stated <= 2 * self._relative:
            return None
        if self._stated >= _SETTLED_STORY:
            return self._story
        if settled or (direction := self.direction()) == NEXT:
            return None
        near = self.in_sentence()
        goes_on = near is not None and near is self._story and near.known & MONTH
        return self._story if direction == LAST or goes_on else None

    def then(self) -> Period:
        """What "that day" and "a year later" count from."""
        return self.story(settled=True) or self.mention or self.today

    def day_in_view(self) -> Period:
        """The day of a time that names none."""
        near = self.in_sentence()
        if near and near.unit == "day":
            return near
        story = self.story()
        return story if story and (story.known & DAY or self.story(settled=True)) else self.today

    def yearly(
        self,
        unit: str,
        when: Callable[[int], date],
        learnt: int,
        year: Period | None = None,
        which: int | None = None,
    ) -> Period:
        """Choose a year for something that comes once in each, on the day that `when` gives."""
        if year:
            known = year.known & YEAR | learnt
            return Period(unit, when(year.day.year), known, year.relative, year.bc, year.offset)
        story = self.story() if which is None else None
        anchor = story or self.today
        number = anchor.day.year
        if anchor.known & YEAR and anchor.known & MONTH:
            try:
                ahead = days_until(unit, when(number), anchor.day)
            except ValueError:  # 29 February, perhaps of the year before or after.
                ahead = (date(number, 2, 28) - anchor.day).days
            if story:
                number += (ahead < -_STORY_BACK) - (ahead > _STORY_AHEAD)
            elif which == LAST:
                number -= ahead >= 0
            elif which == NEXT:
                number += ahead <= 0
            elif not _HORIZON[NEXT] - 365 < ahead <= _HORIZON[LAST]:
                horizon = _HORIZON[self.direction()]
                if which == THIS and abs(ahead) <= _THIS_YEAR:
                    number += horizon == _HORIZON[NEXT] and ahead < -120
                else:
                    number += (ahead <= horizon - 365) - (ahead > horizon)
        known = anchor.known & YEAR | learnt
        return Period(unit, when(number), known, anchor.relative, anchor.bc, anchor.offset)

    def calendar(
        self, month: int, day: int = 0, year: Period | None = None, which: int | None = None
    ) -> Period:
        """A month, or a day of it."""
        unit, learnt = ("day", MONTH | DAY) if day else ("month", MONTH)
        return self.yearly(unit, lambda number: date(number, month, day or 15), learnt, year, which)

    def weekday(self, weekday: int, which: int | None = None) -> Period:
        """Monday is 0."""
        story = self.story(settled=True)
        if which is not None or not (story and story.known & DAY):
            story = None
        anchor = story or self.today
        ahead = (weekday - anchor.day.weekday()) % 7
        if not (anchor.known & DAY and anchor.known & YEAR):
            return Period("day", anchor.day + timedelta(ahead), WEEKDAY, anchor.relative)
        if which == LAST:
            ahead -= 7
        elif which == NEXT:
            ahead = ahead or 7
        elif story:
            ahead -= 7 * (ahead > 3)
        elif ahead:
            direction = self.direction()
            if which is None and ahead > 4 and self.after() in ("'s", "’s"):
                direction = LAST  # In "will appeal Monday's ruling", the verb is not the day's.
            ahead -= 7 * (direction == LAST if which == THIS else direction != NEXT)
        return anchor.on("day", anchor.day + timedelta(ahead))

    def moved(self, origin: Period, length: Length, sign: int) -> Period | Reference | None:
        """So long after or before a date, as exact as the smallest unit that is named."""
        vague = (PAST if sign < 0 else FUTURE) if origin is self.today else None
        if length.amount == SOME:
            return vague
        period, seconds = origin, 0
        try:
            for amount, unit in length.parts():
                if unit in SECONDS:
                    seconds += sign * round(amount * SECONDS[unit])
                else:
                    period = period.shifted(sign * round(amount), unit)
            if not seconds:
                return period
            moment = self.moment if origin is self.today else None
            if origin.clock and origin.clock.last - origin.clock.first < 60:
                moment = origin.clock.first
            if moment is None:
                return period.shifted(int(seconds / DAY_SECONDS), "day")
            days, moment = divmod(moment + seconds, DAY_SECONDS)
            return period.shifted(days, "day").at(Clock.at(*divmod(moment // 60, 60)))
        except (ValueError, OverflowError):  # "65 million years ago"
            return vague
