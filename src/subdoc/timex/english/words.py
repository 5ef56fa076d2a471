"""The classes of English words. Those of numbers in digits are in `digits`."""

from subdoc.timex.context import LAST, NEXT, THIS
from subdoc.timex.grammar import Grammar
from subdoc.timex.periods import AFTERNOON, DAYTIME, EVENING, MORNING, NIGHT

GRAMMAR = Grammar()
words, rule, alias, phrases = GRAMMAR.words, GRAMMAR.rule, GRAMMAR.alias, GRAMMAR.phrases


def _numbered(spellings: str, first: int = 1, step: int = 1) -> dict[str, int]:
    """Number a list. A slash joins spellings of one word."""
    entries = enumerate(spellings.split())
    return {entry.replace("/", " "): first + at * step for at, entry in entries}


_MONTHS = "january february march april may june july august september october november december"
_SHORT_MONTHS = "jan feb mar apr may jun jul aug sep/sept oct nov dec"
words("MONTH", _numbered(_MONTHS), cue=True)
words("SHORT_MONTH", {k: n for k, n in _numbered(_SHORT_MONTHS).items() if k != "may"}, cue=True)

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
words("WEEKDAY", _numbered(_WEEKDAYS, 0), cue=True)
words("WEEKDAYS", _numbered(_WEEKDAYS.replace("day", "days"), 0), cue=True)
words("SHORT_WEEKDAY", _numbered("mon tue/tues wed/weds thu/thur/thurs fri sat sun", 0), cue=True)

# A season is known by a month within it. A winter goes by the year of its December.
words("SEASON", {"spring springtime": 4, "summer summertime": 7, "autumn fall": 10}, cue=True)
words("SEASON", {"winter wintertime": 12}, cue=True)
words("SEASONS", {"summers": 7, "autumns": 10, "winters": 12}, cue=True)

words(
    "NEAR_DAY",
    {"yesterday yday": -1, "today tdy": 0, "tomorrow tmr tmrw tmw tomo tomoro tomorow tommorow": 1},
    cue=True,
)
words("DAYPART", {"morning": MORNING, "afternoon": AFTERNOON, "evening": EVENING}, cue=True)
words("DAYPART", {"night nite nighttime": NIGHT, "daytime": DAYTIME}, cue=True)
words("DAYPARTS", {"mornings": MORNING, "afternoons": AFTERNOON, "evenings": EVENING}, cue=True)
words("DAYPARTS", {"nights": NIGHT}, cue=True)
words("NAMED_HOUR", {"noon midday": 12, "midnight": 24}, cue=True)
words("MERIDIEM", {"am a.m a.m.": 0, "pm p.m p.m.": 12})
GRAMMAR.cues.add("clock")

_UNITS = "second minute hour day weekend week month quarter year decade"
words("UNIT", f"{_UNITS} century millennium", cue=True)
words("UNITS", {f"{unit}s": unit for unit in _UNITS.split()}, cue=True)
words("UNITS", {"centuries": "century", "millennia millenniums": "millennium"}, cue=True)
words("CALENDAR_UNIT", "weekend week month quarter year decade century millennium")
words("CALENDAR_UNIT", {"wk": "week", "yr": "year"})
words(
    "SHORT_UNIT",
    {"sec secs": "second", "min mins": "minute", "hr hrs": "hour", "wk wks": "week"}
    | {"mo mos mth mths": "month", "yr yrs": "year"},
    cue=True,
)
words(
    "UNIT_LETTER",
    {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"},
)

words("WHICH", {"last": LAST, "this": THIS, "next nxt": NEXT})
words("ERA", {"bc b.c b.c. bce b.c.e b.c.e.": True, "ad a.d a.d. ce c.e c.e.": False})
GRAMMAR.cues.update(("bc", "bce", "ce"))

words("ONES", _numbered("one two three four five six seven eight nine"))
words("TEENS", _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen", 10))
words("TEENS", {"eighteen": 18, "nineteen": 19})
words("TENS", _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10))
words("SCALE", {"thousand": 10**3, "million": 10**6, "billion": 10**9})
words(
    "NTH",
    _numbered("""first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
        thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""")
    | {"thirtieth": 30},
)
words(
    "DECADE_NAME",
    _numbered("twenties thirties forties fifties sixties seventies eighties nineties", 1920, 10)
    | {"noughties": 2000},
    cue=True,
)

# Hours east of UTC. An abbreviation that several zones share is read as North America's.
_ZONES = {
    "utc gmt ut z": 0,
    "bst cet": 1,
    "cest eet": 2,
    "eest msk": 3,
    "ist": 5.5,
    "hkt sgt awst": 8,
    "jst kst": 9,
    "aest": 10,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
    "edt": -4,
    "est et cdt eastern": -5,
    "cst ct mdt central": -6,
    "mst mt pdt mountain": -7,
    "pst pt akdt pacific": -8,
    "akst": -9,
    "hst": -10,
}
words("ZONE", {names: int(hours * 3600) for names, hours in _ZONES.items()})
