"""Months and days, in words and in figures."""

from datetime import date

from subdoc.timex.context import Context
from subdoc.timex.english import lookalikes
from subdoc.timex.english.digits import YEARS, full_year
from subdoc.timex.english.lookalikes import PREPOSITIONS, listed
from subdoc.timex.english.words import alias, phrases, rule
from subdoc.timex.holidays import first_weekday
from subdoc.timex.periods import DAY, MONTH, YEAR, Period, span

_BEFORE_DAYS = PREPOSITIONS | listed("on date: date updated updated: posted modified: released due")

# The part stays in the extent, but TIMEX3 gives "early March" the value of March.
phrases(
    "Part",
    {
        "the? (early|late|mid) -? (to -? (mid|late) -?)?": True,
        "(earlier|later|early|late|sometime) in?": True,
        "the? (beginning|start|middle|end|close|rest|remainder) of": True,
        "the (early|latter|later|first|last) part of": True,
    },
)
alias(
    "Expression",
    "(early|late|earlier|later)? it:Day",
    "Part? it:(Stretch|NamedYear)",
    "Part it:(Year|LoneMonth|LoneSeason)",
)
alias("Day", "it:CalendarDay")

alias("Month", "it:MONTH", "it:SHORT_MONTH .?")
alias("Weekday", "it:WEEKDAY", "it:SHORT_WEEKDAY .?")
alias("DayNumber", "it:(DAY|Ordinal)")


@rule(
    "Stretch", "month:Month year:OfYear", "month:Month (-|/) year:Year", "which:WHICH month:MONTH"
)
@rule("Stretch", "the month of month:MONTH year:OfYear?", "this month:MONTH year:Year")
@rule("LoneMonth", "month:(MONTH|SHORT_MONTH)")
def month_of_year(
    context: Context, month: int, year: Period | None = None, which: int | None = None
) -> Period | None:
    is_sure = (year and not year.relative) or (
        which and which < 0 and not context.after().isalpha()
    )
    if month in (3, 5) and not is_sure and lookalikes.has_verb(context):
        return None
    return context.calendar(month, 0, year, which)


@rule("Expression", "month:(MONTH|SHORT_MONTH)")
def lone_month(context: Context, month: int) -> Period | None:
    return context.calendar(month) if lookalikes.is_month(context) else None


@rule("Expression", "year:Year month:Month")
def year_then_month(context: Context, year: Period, month: int) -> Period | None:
    """As in the lists of archives. In prose, a day may follow the month."""
    ends = not context.after()[:1].isalnum()
    return context.calendar(month, 0, year) if ends and not lookalikes.has_verb(context) else None


@rule(
    "CalendarDay",
    "(weekday:Weekday ,? the?)? day:DAY (.|-|of)? month:Month (year:OfYear|(-|.) year:Year)?",
    "(weekday:Weekday ,?)? the? day:Ordinal (day? of)? month:Month year:OfYear?",
    "((WHICH coming?)? weekday:Weekday ,?)? month:Month (day:DAY|the? day:Ordinal) year:OfYear?",
    "which:WHICH month:MONTH day:DayNumber",
    "month:Month (-|/) day:DAY (-|/) year:Year",
    "day:DAY / month:Month / year:Year",
    "year:Year (-|/)? month:Month (-|/)? day:DAY",
)
def day_of_month(
    context: Context,
    month: int,
    day: int,
    year: Period | None = None,
    which: int | None = None,
    weekday: int | None = None,
) -> Period | None:
    if not year:
        if month in (3, 5) and lookalikes.has_verb(context) and not _is_cued_day(context):
            return None
        if context.text[context.end - 1].isdigit() and lookalikes.counts_something(context):
            return None
        if context.text[context.start].isdigit() and lookalikes.is_labelled(context):
            return None
    period = context.calendar(month, day, year, which)
    if weekday is not None and not year and period.relative and period.known & YEAR:
        # The weekday tells the year, even on a page that has stood for some years.
        others = (period.shifted(years, "year").day for years in (0, -1, 1, -2, -3, -4, -5))
        fitting = (other for other in others if other.weekday() == weekday and other.day == day)
        return period.on("day", next(fitting, period.day))
    return period


def _is_cued_day(context: Context) -> bool:
    phrase = context.phrase
    with_suffix = any(suffix in phrase for suffix in ("1st", "2nd", "3rd", "th ", "day"))
    return context.before() == "on" or with_suffix or phrase.endswith("th")


@rule(
    "CalendarDay",
    "(Weekday ,?)? day:DAY (- month:Month -|/ month:Month /) year:TWO_DIGITS",
    "Weekday ,? day:DAY month:SHORT_MONTH year:TWO_DIGITS",
)
def day_with_short_year(context: Context, day: int, month: int, year: int) -> Period:
    return context.calendar(month, day, Period.of_year(full_year(year)))


@rule("Expression", "day:DAY month:SHORT_MONTH year:TWO_DIGITS")
def terse_day(context: Context, day: int, month: int, year: int) -> Period | None:
    if context.after().islower() and context.after() not in ("at", "by", "and", "to"):
        return None  # "On 3 Mar 12 people came."
    return day_with_short_year(context, day, month, year)


@rule("CalendarDay", "(Weekday ,?)? numbers:YEAR_FIRST")
def year_first(context: Context, numbers: tuple[int, int, int]) -> Period | None:
    if ("-" not in context.phrase and numbers[0] not in YEARS) or _is_code(context):
        return None
    is_unpadded = "." in context.phrase and len(context.phrase) < len("2009.03.01")
    if is_unpadded and context.before() in listed("release upgrade update"):
        return None  # A version that is numbered by its year.
    return Period("day", date(*numbers))


@rule("CalendarDay", "year:YEAR . month:DAY . day:DAY .")
def spaced_year_first(context: Context, year: int, month: int, day: int) -> Period | None:
    """As Korean and Hungarian have it: 2009. 3. 1."""
    return year_first(context, (year, month, day))


@rule("CalendarDay", "first:DAY / second:DAY / year:YEAR")
def spaced_year_last(context: Context, first: int, second: int, year: int) -> Period | None:
    return year_last(context, (str(first), str(second), str(year), "/"))


@rule("CalendarDay", "numbers:YYYYMMDD")
def compact_date(context: Context, numbers: tuple[int, int, int]) -> Period | None:
    cued = len(context.phrase) > 8 or context.before() in _BEFORE_DAYS
    return Period("day", date(*numbers)) if cued else None


@rule("CalendarDay", "(Weekday ,?)? numbers:YEAR_LAST")
def year_last(context: Context, numbers: tuple[str, str, str, str]) -> Period | None:
    first, second, year = map(int, numbers[:3])
    mark = numbers[3]
    if len(numbers[2]) == 2:
        padded = len(numbers[0]) == len(numbers[1]) == 2
        cued = context.before() in ("on", "date:", "dated", "updated", "updated:")
        if mark != "/" and not (cued or (padded and (mark == "-" or " " in context.phrase))):
            return None  # 1.2.10 is a version, and 3-2-10 a score.
        year = full_year(year)
    if year not in YEARS or _is_code(context):
        return None
    if first > 12 or (second <= 12 and (mark == "." or context.day_first)):
        first, second = second, first
    return Period("day", date(year, first, second))


def _is_code(context: Context) -> bool:
    return context.before().rstrip(".:") in listed("version ver v build tel phone fax isbn no id")


@rule("CalendarDay", "Weekday ,? numbers:MONTH_SLASH_DAY")
def month_slash_day(context: Context, numbers: tuple[int, int]) -> Period | None:
    month, day = numbers[::-1] if numbers[0] > 12 or context.day_first else numbers
    return context.calendar(month, day) if day else None


@rule("Expression", "numbers:MONTH_SLASH_DAY")
def lone_month_slash_day(context: Context, numbers: tuple[int, int]) -> Period | None:
    fraction = context.after() == "of" or numbers == (24, 7) or numbers[0] < numbers[1] <= 4
    fraction |= numbers[0] <= numbers[1] and lookalikes.is_plural(context.after())
    return month_slash_day(context, numbers) if context.before() == "on" and not fraction else None


@rule("Expression", "numbers:MONTH_SLASH_YEAR")
def month_slash_year(context: Context, numbers: tuple[int, int]) -> Period | None:
    if lookalikes.is_labelled(context):
        return None
    return context.calendar(numbers[1], 0, Period.of_year(numbers[0]))


@rule("Expression", "year:YEAR (-|/) month:TWO_DIGITS")
def year_dash_month(context: Context, year: int, month: int) -> Period | None:
    """2009-03 is a month, but 2009-10 is more often a school year."""
    if month == (year + 1) % 100 or "–" in context.phrase or not 1900 <= year < 2100:
        return None
    return month_slash_year(context, (year, month))


@rule("CalendarDay", "the? nth:(Ordinal|last) weekday:WEEKDAY (of|in) month:Month year:OfYear?")
def nth_weekday(
    context: Context, nth: int | str, weekday: int, month: int, year: Period | None = None
) -> Period:
    def when(number: int) -> date:
        if isinstance(nth, int):
            return first_weekday(weekday, month, 7 * nth - 6)(number)
        return first_weekday(weekday, month, span("month", date(number, month, 1))[1].day - 6)(
            number
        )

    period = context.yearly("day", when, MONTH | DAY, year)
    return period if period.known & YEAR else period._replace(known=MONTH)


@rule("CalendarDay", "year:Year , month:Month day:DAY")
def cited_day(context: Context, year: Period, month: int, day: int) -> Period | None:
    """As a reference list has it: (2009, March 3)."""
    return context.calendar(month, day, year) if context.after()[:1] == ")" else None


@rule("Day", "the end:(first|last|final) day of whole:(MonthAndYear|LoneMonth|NearMonth|AnyYear)")
def day_at_end(_: Context, end: str, whole: Period) -> Period:
    return whole.on(
        "day", span(whole.unit, whole.day)[end != "first"], MONTH | DAY if whole.known else 0
    )


@rule("Day", "the day:ORDINAL of month:NearMonth", "Weekday ,? the? day:ORDINAL")
def day_of_near_month(context: Context, day: int, month: Period | None = None) -> Period:
    month = month or context.story() or context.today
    return month.on("day", month.day.replace(day=day), DAY)


@rule("Expression", "the day:ORDINAL")
def lone_day_number(context: Context, day: int) -> Period | None:
    after = context.after()
    ends = not after[:1].isalnum() or after in listed("the at and he she it they we i to when")
    if not ends or after[:1] == "-" or context.before() not in listed("on by until till since"):
        return None
    return day_of_near_month(context, day, context.in_sentence())
