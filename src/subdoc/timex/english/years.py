"""Years, decades and centuries."""

from subdoc.timex.context import Context
from subdoc.timex.english import lookalikes
from subdoc.timex.english.digits import YEARS, full_year
from subdoc.timex.english.lookalikes import PREPOSITIONS, listed
from subdoc.timex.english.words import GRAMMAR, alias, rule
from subdoc.timex.periods import Period
from subdoc.timex.readings import Unplaced

_BEFORE_SHORT_YEARS = PREPOSITIONS | listed("of the a and to")


@rule("Year", "number:(YEAR|SHORT_YEAR)")
def year_in_digits(context: Context, number: int) -> Period | None:
    ends_phrase = context.text.endswith(str(number), 0, context.end)
    if ends_phrase and (number % 50 == 0 or number < 1500) and lookalikes.counts_something(context):
        return None
    return Period.of_year(number)


@rule("Expression", "number:YEAR")
def lone_year(context: Context, number: int) -> Period | None:
    return Period.of_year(number) if lookalikes.is_year(context, number) else None


@rule("Expression", "number:OLD_YEAR")
def lone_old_year(context: Context, number: int) -> Period | None:
    """Three digits are a year only in a life's dates, or in a story that is set about then."""
    if context.before() in ("b.", "d.") and context.after()[:1] in (",", ";", ")"):
        return Period.of_year(number)
    story = context.story()
    if not story or context.before() != "in" or lookalikes.counts_something(context):
        return None
    period = Period.of_year(number, bc=story.bc)
    return period if abs(period.day.year - story.day.year) < 100 else None


@rule("Expression", "number:SHORT_YEAR")
def lone_short_year(context: Context, number: int) -> Period | None:
    quoted = context.text[context.end : context.end + 1] in ("'", "’")
    opens_quotation = context.after()[:1].isalpha() and context.before() not in _BEFORE_SHORT_YEARS
    return None if quoted or opens_quotation else Period.of_year(number)


@rule(
    "NamedYear",
    "the year number:(YEAR|OLD_YEAR|FAR_YEAR)",
    "the? (fiscal|financial|calendar|tax) year? number:YEAR",
    "fy -? number:(YEAR|TWO_DIGITS|SHORT_YEAR)",
    "the number:YEAR (fiscal|financial|calendar|tax|school|academic|model) year",
)
def named_year(_: Context, number: int) -> Period:
    return Period.of_year(full_year(number) if number < 100 else number)


@rule("EraYear", "number:NUMBER bc:ERA", "(ad|a.d.) number:(NUMBER)")
def year_of_era(context: Context, number: float, bc: bool = False) -> Period | None:
    phrase = context.phrase
    # In lower case, "ad" is an advertisement.
    if number % 1 or not 0 < number < 8000 or (not bc and ("ad" in phrase or "ce" in phrase[-2:])):
        return None
    return Period.of_year(int(number), bc=bc) if bc or number < YEARS.stop else None


@rule("Expression", "number:NUMBER bc:ERA")
def prehistoric_year(_: Context, number: float, bc: bool) -> Unplaced | None:
    return Unplaced("DATE", f"BC{int(number)}") if bc and number >= 8000 else None


@rule("SpelledYear", "century:(eighteen|nineteen|twenty) -? (rest:Small|oh -? ones:ONES)")
def spelled_year(_: Context, century: str, rest: int = 0, ones: int = 0) -> Period | None:
    if not ones and not 10 <= rest < (40 if century == "twenty" else 100):
        return None
    return Period.of_year(
        {"eighteen": 1800, "nineteen": 1900, "twenty": 2000}[century] + rest + ones
    )


@rule("SpelledYear", "the year two thousand (and? rest:Small)?", "two thousand and rest:Small")
def spelled_recent_year(context: Context, rest: int = 0) -> Period | None:
    cued = "year" in context.phrase or context.before() in PREPOSITIONS
    return Period.of_year(2000 + rest) if cued else None


GRAMMAR.cues.update(("eighteen", "nineteen", "twenty", "thousand", "fy"))
alias("Year", "it:(EraYear|SpelledYear)")
alias("NamedYear", "it:(EraYear|SpelledYear)", "the year it:EraYear")
alias("OfYear", "(,|of)? it:Year", "of? it:NearYear", "of it:NamedYear")


@rule("Stretch", "the? start:DECADE", "the (early|mid|late)? -? start:(SHORT_DECADE|DECADE_NAME)")
@rule("Stretch", "the? start:(OLD_DECADE|DECADE) bc:ERA", "the nineteen -? start:DECADE_NAME")
def decade(context: Context, start: int, bc: bool = False) -> Period | None:
    plain = context.phrase[0].isdigit() and not bc  # Then 1200s may be seconds.
    if (
        start == 1000
        or start > 2090
        or (plain and (start < 1500 or lookalikes.is_labelled(context)))
    ):
        return None
    hundreds = start % 100 == 0 and start < 2000  # "The 1800s"
    return Period.of_year(start + 5, bc=bc, unit="century" if hundreds else "decade")


@rule("Expression", "(part:(early|mid|late) -?)? start:SHORT_DECADE")
def lone_decade(context: Context, start: int, part: str = "") -> Period | None:
    """Not an age ("in her 80s"), nor a number of seconds."""
    is_age = context.before() in listed("his her their my your our early mid late")
    is_style = context.after().lower() in listed("music rock pop style fashion movies hits kids")
    return Period.of_year(start, unit="decade") if (part or is_style) and not is_age else None


@rule("Stretch", "the? nth:Ordinal -? unit:(century|millennium) bc:ERA?")
def century(_: Context, nth: int, unit: str, bc: bool = False) -> Period | None:
    size = 100 if unit == "century" else 1000
    return Period.of_year(nth * size - size // 2, bc=bc, unit=unit) if nth <= 40 else None
