"""Dates that count from the document's date, or from an earlier mention."""

from datetime import timedelta

from subdoc.timex.context import LAST, NEXT, THIS, Context
from subdoc.timex.english import lookalikes
from subdoc.timex.english.lookalikes import listed
from subdoc.timex.english.words import alias, phrases, rule, words
from subdoc.timex.periods import DAY, WEEKDAY, YEAR, Period

alias("Which", "it:WHICH")
phrases("Which", {"this past": LAST, "(this|the) (coming|upcoming)": NEXT})
# These count from what was last mentioned.
phrases(
    "Then",
    {
        "the (previous|preceding|prior)": LAST,
        "that same?|the same": THIS,
        "the (following|next|subsequent)": NEXT,
    },
)
words("DIRECTION", {"later after afterwards afterward thereafter on": 1})
words("DIRECTION", {"earlier before previously prior": -1})


# Days


@rule("Day", "days:NEAR_DAY")
def near_day(context: Context, days: int) -> Period | None:
    if days == 0 and context.text[context.start] == "T" and lookalikes.follows_name(context):
        return None
    return context.today.shifted(days, "day")


@rule("Day", "the? day (sign:before yesterday|after tomorrow)")
def two_days_off(context: Context, sign: str = "") -> Period:
    return context.today.shifted(-2 if sign else 2, "day")


@rule("Day", "which:Which weekday:Weekday", "weekday:WEEKDAY")
def named_weekday(context: Context, weekday: int, which: int | None = None) -> Period | None:
    if context.after() in ("Times", "Telegraph", "school", "School") or _is_sun(context):
        return None
    if which is None and context.before() in ("to", "through", "until", "till"):
        start = context.in_sentence()
        if start and start.unit == "day" and start.known & DAY and start.known & YEAR:
            # "From 14 April to Monday", written in June, ends on the Monday just past.
            is_distant = start.relative and (context.today.day - start.day).days > 14
            if not is_distant:
                return start.shifted((weekday - start.day.weekday()) % 7, "day")
    return context.weekday(weekday, which)


def _is_sun(context: Context) -> bool:
    return context.phrase.endswith(("sun", "sun."))


@rule("Expression", "weekday:SHORT_WEEKDAY")
def lone_short_weekday(context: Context, weekday: int) -> Period | None:
    phrase = context.phrase
    if phrase.lower() in ("sun", "sat", "wed", "mon"):
        cued = context.before() in ("on", "until", "till") and phrase.lower() != "sun"
        if not cued:
            return None
    return context.weekday(weekday)


@rule("Day", "weekday:Weekday of? weeks:WHICH week", "weeks:WHICH week ,? on? weekday:WEEKDAY")
def weekday_of_week(context: Context, weekday: int, weeks: int) -> Period:
    today = context.today
    day = today.day + timedelta(7 * weeks + weekday - today.day.weekday())
    return today.on("day", day, WEEKDAY)


@rule("Day", "step:Then weekday:WEEKDAY")
def weekday_from_then(context: Context, step: int, weekday: int) -> Period:
    origin = context.then()
    if not (origin.known & DAY and origin.known & YEAR):
        return context.weekday(weekday, step)
    ahead = (weekday - origin.day.weekday()) % 7
    return origin.shifted({LAST: ahead - 7, THIS: ahead, NEXT: ahead or 7}[step], "day")


@rule("Day", "step:Then day", "the day step:(DIRECTION)")
def day_from_then(context: Context, step: int) -> Period | None:
    if context.phrase.endswith(("before", "after")) and context.after()[:1].isalnum():
        return None  # "The day before the vote" counts from an event that we cannot date.
    return None if context.phrase.endswith(" on") else context.then().shifted(step, "day")


# Weeks, months and years


@rule("Stretch", "step:WHICH fiscal? unit:CALENDAR_UNIT")
def near_unit(context: Context, step: int, unit: str) -> Period | None:
    if context.after() == "-long" or (step != THIS and context.after() == "of"):
        return None  # "This month-long tour", "last week of June"
    if unit == "weekend" and step == THIS and context.today.day.weekday() < 2:
        step = LAST if context.direction() == LAST else THIS
    return context.today.shifted(step, unit)


@rule("Stretch", "the (current|present) fiscal? unit:CALENDAR_UNIT")
def current_unit(context: Context, unit: str) -> Period:
    return context.today.shifted(0, unit)


@rule("Stretch", "(the|this) (coming|upcoming) fiscal? unit:(weekend|week|month|quarter|year)")
def coming_unit(context: Context, unit: str) -> Period:
    return context.today.shifted(unit != "weekend", unit)


@rule("Stretch", "(this past|the past|the latest|the last) unit:weekend", "this past unit:week")
@rule("Stretch", "the (latest|most recent|last) fiscal unit:year")
def past_unit(context: Context, unit: str) -> Period:
    return context.today.shifted(-1, unit)


@rule("Stretch", "the unit:CALENDAR_UNIT (before step:last|after next)")
def two_units_off(context: Context, unit: str, step: str = "") -> Period:
    return context.today.shifted(-2 if step else 2, unit)


@rule("Stretch", "step:Then fiscal? unit:CALENDAR_UNIT")
def unit_from_then(context: Context, step: int, unit: str) -> Period | None:
    if "next" in context.phrase and not context.story():
        # With no story to follow, "over the next year" is a length, from now.
        is_length = context.before() in listed("over in within for during")
        return None if is_length else context.today.shifted(step, unit)
    return context.then().shifted(step, unit)


@rule("Stretch", "the unit:(week|month|year) step:DIRECTION")
def unit_after(context: Context, unit: str, step: int) -> Period | None:
    return None if context.after()[:1].isalnum() else context.then().shifted(step, unit)


@rule("Stretch", "step:Then month:MONTH")
@rule("Stretch", "step:Then season:SEASON")
def named_from_then(context: Context, step: int, month: int = 0, season: int = 0) -> Period | None:
    if lookalikes.has_verb(context) or context.phrase.endswith("that fall"):
        return None
    if context.phrase.endswith("that May") and context.before() in listed("said says say"):
        return None
    origin = context.then()
    ahead = (month or season) - origin.day.month
    if step and (origin.unit == "year" or ahead * step <= 0):
        origin = origin.shifted(step, "year")
    period = context.calendar(month or season, 0, origin)
    return period._replace(unit="season") if season else period


rule("NearYear", "step:WHICH unit:year")(near_unit)
rule("NearMonth", "step:WHICH unit:month")(near_unit)
rule("NearYear", "step:Then unit:year")(unit_from_then)
rule("NearMonth", "step:Then unit:month")(unit_from_then)


@rule("TheYear", "the (fiscal|full)? unit:year")
@rule("Expression", "Part the unit:(day|week|month|year|decade|century)", "the full unit:year")
def unit_in_view(context: Context, unit: str) -> Period:
    return (context.story() or context.today).shifted(0, unit)


@rule("Expression", "the? unit:(week|month|year) ('s|-)? end")
def end_of_unit(context: Context, unit: str) -> Period:
    return unit_in_view(context, unit).shifted(-(context.before() == "since"), unit)


_OWN_ANCHORS = listed("of that when after before ended ending")


@rule("Expression", "the unit:(week|year)")
def the_unit(context: Context, unit: str) -> Period | None:
    cued = context.before() in listed("for during in throughout through over")
    if not (cued or context.after() == "'s") or context.after() in _OWN_ANCHORS:
        return None
    return unit_in_view(context, unit)


@rule("Expression", "the? weekend")
def the_weekend(context: Context) -> Period | None:
    if lookalikes.is_in_name(context):
        return None
    origin = context.story(settled=True) or context.today
    is_over = origin.day.weekday() < 5 and context.direction() == LAST
    return origin.shifted(-is_over, "weekend")
