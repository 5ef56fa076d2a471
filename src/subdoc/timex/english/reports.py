"""Financial reports, which compare one quarter with the same one a year before."""

from subdoc.timex.context import Context
from subdoc.timex.english.words import GRAMMAR, rule
from subdoc.timex.periods import Period, add_months

GRAMMAR.cues.add("period")


@rule("Stretch", "the (latest|most recent) fiscal? (quarter|period)", "the quarter")
def reported_quarter(context: Context) -> Period | None:
    if context.after() in ("mile", "final", "finals") or context.after()[:1] == "-":
        return None
    return context.quarter or context.today.shifted(-1, "quarter")


@rule(
    "Expression",
    "the? (comparable|corresponding)? year -? (ago|earlier) (quarter|period)",
    "the (same|comparable|corresponding)? (quarter|period) (a year (ago|earlier)|of? last year)",
    "last year 's (quarter|period)",
)
def quarter_year_before(context: Context) -> Period:
    if context.quarter or "quarter" in context.phrase:
        return (context.quarter or context.today.shifted(-1, "quarter")).shifted(-4, "quarter")
    return context.today.shifted(-1, "year")


@rule("Expression", "year - (ago|earlier)", "a year -? (ago|earlier)")
def compared_year(context: Context) -> Period | None:
    if context.quarter and not context.story(settled=True):
        return context.quarter.shifted(-4, "quarter")
    return None if context.story() else context.today.shifted(-1, "year")


@rule("Expression", "the year:Year (quarter|period)")
def quarter_in_year(context: Context, year: Period) -> Period:
    if not context.quarter:
        return year
    years = year.day.year - context.quarter.day.year
    return context.quarter.on("quarter", add_months(context.quarter.day, 12 * years))


@rule("YearBefore", "year -? (ago|earlier)")
def year_before(context: Context) -> Period:
    return context.today.shifted(-1, "year")
