"""Times that recur."""

from subdoc.timex.context import Context
from subdoc.timex.english import lookalikes
from subdoc.timex.english.words import rule, words
from subdoc.timex.periods import Clock
from subdoc.timex.readings import Length, Unplaced, every

_SEASONS = {4: "SP", 7: "SU", 10: "FA", 12: "WI"}

words("EVERY", "every each")
words(
    "FREQUENCY",
    {
        "hourly": Length(1, "hour"),
        "daily everyday nightly": Length(1, "day"),
        "weekly": Length(1, "week"),
        "biweekly fortnightly": Length(2, "week"),
        "monthly": Length(1, "month"),
        "bimonthly": Length(2, "month"),
        "quarterly": Length(3, "month"),
        "semiannual semiannually biannually": Length(6, "month"),
        "yearly annually": Length(1, "year"),
        "biennial biennially": Length(2, "year"),
    },
    cue=True,
)


@rule("Expression", "(once|twice)? length:FREQUENCY")
def frequency(context: Context, length: Length) -> Unplaced | None:
    # Before a noun, these say what kind of thing it is: "everyday life", "a quarterly dividend".
    is_kind = context.phrase.lower() in ("everyday", "quarterly") and context.after().isalpha()
    is_kind |= context.phrase.lower() == "nightly" and context.after() in ("build", "builds")
    if is_kind and context.after() not in lookalikes.PREPOSITIONS | {"and", "to", "for", "at"}:
        return None
    return None if lookalikes.is_in_name(context) else every(length)


@rule("Expression", "EVERY length:Length", "(once|twice|Count times) (every|in|per) length:Length")
def every_so_long(_: Context, length: Length) -> Unplaced:
    return every(length)


@rule(
    "Expression",
    "(EVERY (single|business|working)?|per) unit:(UNIT|SHORT_UNIT)",
    "(once|twice|Count times) (a|an|per|EVERY) unit:UNIT",
    "every amount:(other|Ordinal) unit:UNIT",
)
def every_unit(_: Context, unit: str, amount: int | str = 1) -> Unplaced:
    if unit == "weekend":
        return Unplaced("SET", "XXXX-WXX-WE")
    return every(Length(amount if isinstance(amount, int) else 2, unit))


@rule("Expression", "(a|an) unit:UNIT")
def rate(context: Context, unit: str) -> Unplaced | None:
    """As in "$5 a month" and "40 flights a week"."""
    before = context.before()
    noun = before.isalpha() and before.endswith("s") and before not in ("as", "was", "is")
    amount = context.before(2) if noun else before
    is_rate = amount[-1:].isdigit() and unit not in ("second", "quarter")
    return every_unit(context, unit) if is_rate else None


@rule("Expression", "weekends")
def weekends(context: Context) -> Unplaced:
    return every_unit(context, "weekend")


@rule(
    "Expression",
    "(EVERY other? weekday:Weekday|weekday:WEEKDAYS) (part:DAYPART|at? part:Clock)?",
    "weekday:WEEKDAY part:DAYPARTS",
)
def every_weekday(_: Context, weekday: int, part: Clock | None = None) -> Unplaced:
    return Unplaced("SET", f"XXXX-WXX-{weekday + 1}{part.value if part else ''}")


@rule("Expression", "EVERY part:DAYPART", "(EVERY day|daily) at part:Clock", "part:DAYPARTS")
def every_day_at(_: Context, part: Clock) -> Unplaced:
    return Unplaced("SET", f"XXXX-XX-XX{part.value}")


@rule("Expression", "EVERY month:MONTH day:DayNumber?")
def every_month(context: Context, month: int, day: int = 0) -> Unplaced | None:
    if lookalikes.has_verb(context) or day > 31:
        return None
    return Unplaced("SET", f"XXXX-{month:02}" + (f"-{day:02}" if day else ""))


@rule("Expression", "EVERY month:SEASON", "month:SEASONS")
def every_season(context: Context, month: int) -> Unplaced | None:
    return None if context.phrase.istitle() else Unplaced("SET", f"XXXX-{_SEASONS[month]}")
