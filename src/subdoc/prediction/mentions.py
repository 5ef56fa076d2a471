"""The dates that a block mentions, as ages."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from subdoc.prediction.days import YEAR, day_of
from subdoc.timex.expressions import Timex
from subdoc.timex.tagger import tag

MAX_AGE = 40 * YEAR  # An older date is history, and says nothing of when a page was written.

# Bylines in German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Polish and Russian.
_MONTHS = {
    "January": "januari?|jänner|janvier|janv|enero|ene|janeiro|gennaio|stycznia|январ[яь]",
    "February": "februari?|f[ée]vrier|févr?|febrero|fevereiro|febbraio|lutego|феврал[яь]",
    "March": "märz|maerz|mär|mrz|mars|marzo|março|maart|marts|marca|марта?",
    "April": "april|avril|avr|abril|abr|aprile|kwietnia|апрел[яь]",
    "May": "mai|mayo|maio|maggio|mei|maja?|ма[яй]",
    "June": "juni|juin|junio|junho|giugno|czerwca|июн[яь]",
    "July": "juli|juillet|juil|julio|julho|luglio|lipca|июл[яь]",
    "August": "august[i]?|ao[uû]t|agosto|augustus|sierpnia|августа?",
    "September": "september|septembre|septiembre|setembro|settembre|września|сентябр[яь]",
    "October": "oktober|okt|octobre|octubre|outubro|ottobre|października|октябр[яь]",
    "November": "november|novembre|noviembre|novembro|listopada|ноябр[яь]",
    "December": "dezember|dez|d[ée]cembre|déc|diciembre|dezembro|dicembre|desember|december"
    "|grudnia|декабр[яь]",
}
_MONTH = "|".join(f"(?P<{month}>{names})" for month, names in _MONTHS.items())
_FOREIGN_DATE = re.compile(
    rf"\b(?:(?P<day>\d\d?)(?:\.|er|º)? ?(?:de )?)?(?:{_MONTH})\.?,? (?:del? )?(?=\d{{4}}\b)", re.I
)
_YEAR_AFTER_WORD = re.compile(r" (?<=[^\W\d] |[.,] )[12]\d{3}\b")
_MAX_TRANSLATED_CHARS = 200


class Mention(NamedTuple):
    """A day, month or year, in days before the reference. It is negative in the future."""

    age: float
    width: float
    start: int  # In the text.
    end: int

    @property
    def is_past(self) -> bool:
        return 0 <= self.age <= MAX_AGE


def expressions_in(text: str, at: datetime) -> list[Timex]:
    undated = _undated_expressions(text)
    return tag(text, at) if any(found.relative for found in undated) else undated


@lru_cache(maxsize=8192)
def _undated_expressions(text: str) -> list[Timex]:
    """The versions of a page share most of their text."""
    return tag(text, None)


def mentions_in(text: str, expressions: list[Timex], day: float) -> list[Mention]:
    """Only absolute dates: "last week" was written at some time that is not the reference."""
    if len(text) <= _MAX_TRANSLATED_CHARS and _YEAR_AFTER_WORD.search(text):
        english = _FOREIGN_DATE.sub(_in_english, text)
        expressions = expressions if english == text else _undated_expressions(english)
    return [
        mention_of(day_of(found.earliest), day_of(found.latest), day, found.start, found.end)
        for found in expressions
        if found.earliest and found.latest and not found.relative
        if (found.latest - found.earliest).days <= 366
    ]


def mention_of(first: float, last: float, day: float, start: int = 0, end: int = 0) -> Mention:
    """The middle of what had passed of a period. Somewhere it is already tomorrow."""
    if first <= day + 1:
        first, last = min(first, day), min(last, day)
    return Mention(day - (first + last) / 2, last - first, start, end)


def _in_english(date: re.Match[str]) -> str:
    return f"{date['day'] or ''} {date.lastgroup} ".lstrip()
