"""Numbers in words, and lengths of time."""

import re

from subdoc.timex.context import Context
from subdoc.timex.english.words import GRAMMAR, alias, phrases, rule, words
from subdoc.timex.readings import SOME, Length

words(
    "KIND_OF",
    """more full whole entire consecutive straight successive business working calendar trading
    long short additional extra further single fiscal""",
)
GRAMMAR.cues.update(("fortnight", "fortnights"))
_OF_TIME = re.compile("ago|earlier|past|last|next|first")

alias("Small", "n:(ONES|TEENS|TENS)")
alias("Ordinal", "n:(ORDINAL|NTH)")
alias("Count", "n:(NUMBER|Small|Hundreds)", "(Small|Hundreds) [ n:NUMBER ]")


@rule("Small", "tens:TENS -? ones:ONES")
@rule("Ordinal", "tens:TENS -? ones:NTH")
def tens_and_ones(_: Context, tens: int, ones: int) -> int | None:
    return tens + ones if ones < 10 else None


@rule("Hundreds", "(a|times:Small)? hundred (and? rest:Small)?")
def hundreds(_: Context, times: int = 1, rest: int = 0) -> int:
    return times * 100 + rest


@rule("Count", "(a|times:(NUMBER|Small|Hundreds)) scale:SCALE (and? rest:(Small|Hundreds))?")
def thousands(_: Context, scale: int, times: float = 1, rest: int = 0) -> float:
    return times * scale + rest


@rule("Count", "whole:(NUMBER|Small) (-? and -? a? -? half|½|-? part:FRACTION)")
def mixed_number(_: Context, whole: float, part: float = 0.5) -> float:
    return whole + part


phrases(
    "Count",
    {
        "a? couple of?": 2,
        "a dozen": 12,
        "half a dozen": 6,
        "a? few|several|many|(a number|dozens|hundreds|thousands|millions|billions) of": SOME,
        "(tens|hundreds) of (thousands|millions) of|a few (hundred|thousand|million)": SOME,
    },
)


@rule(
    "OneLength",
    "amount:Count +? -? KIND_OF? unit:(UNIT|UNITS)",
    "amount:NUMBER +? -? unit:SHORT_UNIT",
    "(a|an|another) KIND_OF? unit:UNIT",
)
def counted(context: Context, unit: str, amount: float = 1) -> Length | None:
    if unit == "quarter" and amount in (1, 3) and not _OF_TIME.search(context.phrase):
        return None  # A fraction.
    if not amount or context.phrase.endswith("Mo"):
        return None  # A "0-day", and French megabytes.
    if isinstance(amount, int) and 1900 < amount < 2040 and amount != 2000:
        return None  # "The 1988 quarter"
    return Length(amount, unit)


@rule("OneLength", "(a|amount:Count) (fortnight|fortnights)")
def fortnights(_: Context, amount: float = 1) -> Length:
    return Length(SOME if amount == SOME else 2 * amount, "week")


@rule("OneLength", "(half (a|an)|a? half -?) unit:UNIT")
def half(_: Context, unit: str) -> Length:
    return Length(0.5, unit)


@rule("OneLength", "(a|an|amount:Count) -? unit:(UNIT|UNITS) -? and -? a -? half")
def and_a_half(_: Context, unit: str, amount: float = 1) -> Length | None:
    return None if amount == SOME else Length(amount + 0.5, unit)


phrases(
    "OneLength",
    {
        "a? quarter of an hour": Length(15, "minute"),
        "a? quarter (-|of a)? century": Length(25, "year"),
    },
)


@rule("Length", "low:(NUMBER|Small) (-|to|or) high:(NUMBER|Small) -? KIND_OF? unit:(UNIT|UNITS)")
def roughly(context: Context, low: float, high: float, unit: str) -> Length | None:
    if low >= min(high, 1000) or (low >= 20 and high < 10) or context.before() == "from":
        return None
    return Length(SOME, unit)


@rule("Length", "(a|an) unit:UNIT or (two|three)")
def one_or_two(_: Context, unit: str) -> Length:
    return Length(SOME, unit)


alias("Length", "it:OneLength (or so)?")


@rule("Length", "first:OneLength ,? and? second:OneLength (,? and? third:OneLength)?")
def compound(
    _: Context, first: Length, second: Length, third: Length | None = None
) -> Length | None:
    rest = second.plus(third) if third else second
    return rest and first.plus(rest)


@rule("Units", "unit:UNITS")
def uncounted(_: Context, unit: str) -> Length:
    return Length(SOME, unit)


# TIMEX3 keeps these in the extent, and out of the value.
phrases(
    "About",
    {
        "about|around|approximately|roughly|nearly|almost|some|close to|up to": True,
        "(no|a little|slightly)? (more|less|fewer) than|at (least|most)|just (over|under)": True,
    },
)
