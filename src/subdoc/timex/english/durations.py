"""Lengths of time that stand alone."""

from subdoc.timex.context import Context
from subdoc.timex.english import lookalikes
from subdoc.timex.english.lookalikes import listed
from subdoc.timex.english.words import alias, rule, words
from subdoc.timex.readings import NO_TIME, SOME, Length, NoTime

words(
    "ADJACENT",
    "past last next first final previous following coming preceding latest initial ensuing recent",
)
words("UNIT_LONG", {f"{unit}long": unit for unit in listed("hour day week month year")}, cue=True)
_BEFORE_LENGTHS = listed("for in within than wait after take takes took of spent")
_AFTER_LENGTHS = listed("after before of later earlier")


@rule("Expression", "About? Length -? (old|olds|of age)")
def age(_: Context) -> NoTime:
    return NO_TIME


@rule("Expression", "About? length:Length (-? long)?", "the ADJACENT? length:Length")
@rule(
    "Expression", "(ADJACENT|another|an (additional|extra)|the year -? (ago|earlier)) length:Length"
)
def duration(context: Context, length: Length) -> Length | None:
    phrase = context.phrase.lower()
    if phrase.startswith("many") and context.before() == "as":
        return None  # "The third in as many days"
    if context.before() == "aged" or (context.before() == "of" and context.before(2) == "age"):
        return None
    if phrase.endswith("second") and not phrase[-8:-7].isdigit():
        # "A second attempt", "the twenty-second amendment"
        if context.after().isalpha() and context.after() not in listed("or to and later longer"):
            return None
        if context.before() not in _BEFORE_LENGTHS:
            return None
    if phrase.startswith("the ") and "-" in phrase and not phrase.endswith("s"):
        return None  # In "the five-year plan", the article is the plan's.
    return length


@rule("Expression", "count:Count (nights|-? night)")
def nights(_: Context, count: float) -> Length | None:
    return Length(count, "day") if count < 1000 else None


@rule("Expression", "the? (past|whole|entire) unit:UNIT", "the (last|next|first) unit:UNIT")
@rule("Expression", "unit:UNIT -? long", "all unit:(day|week|month|year) long?")
@rule("Expression", "the fiscal unit:year", "unit:UNIT_LONG")
def one_unit(_: Context, unit: str) -> Length | None:
    return None if unit == "second" else Length(1, unit)


alias("Expression", "the? ADJACENT it:Units", "it:Units -? long", "the it:Units (ahead|to come)")


@rule("Expression", "the unit:UNITS")
def over_the_years(context: Context, unit: str) -> Length | None:
    cued = context.before() in listed("over through throughout") and not context.after().isdigit()
    return Length(SOME, unit) if cued and unit in ("year", "decade", "century") else None


@rule("Expression", "hours:NUMBER h minutes:NUMBER (m|min) (seconds:NUMBER s)?")
def terse_length(
    context: Context, hours: float, minutes: float, seconds: float = 0
) -> Length | None:
    return None if " h" in context.phrase.lower() else Length.of_clock(hours, minutes, seconds)


@rule("Expression", "unit:UNITS")
def some_units(context: Context, unit: str) -> Length | None:
    if unit == "quarter" or lookalikes.is_in_name(context):
        return None
    before = context.before()
    cued = before in _BEFORE_LENGTHS or context.after() in _AFTER_LENGTHS
    is_measure = before == "of" or (before == "in" and unit == "second")  # "Given in seconds"
    if unit == "minute" and before == "the" and context.after() == "of":
        return None  # A meeting's.
    return Length(SOME, unit) if cued and not is_measure else None
