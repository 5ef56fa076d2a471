"""The past, the present and the future at large."""

import re

from subdoc.timex.context import LAST, Context
from subdoc.timex.english.lookalikes import is_in_title, listed
from subdoc.timex.english.words import GRAMMAR, alias, phrases, rule, words
from subdoc.timex.readings import FUTURE, NO_TIME, PAST, PRESENT, NoTime, Reference

words("VAGUE", {"now nowadays currently presently": PRESENT, "recently lately": PAST}, cue=True)
words("VAGUE", {"soon": FUTURE}, cue=True)
GRAMMAR.cues.update(("present", "moment", "past", "future", "ago", "recent", "date", "awhile"))
alias("Vague", "(right|just|more|most)? it:VAGUE")
phrases(
    "Vague",
    {
        "these days|the? present -? (day|time)|modern -? day|this moment": PRESENT,
        "(long|a long time|a while|awhile|some time|not long|a moment|moments|ages) ago": PAST,
        "awhile back|the other (day|night|week)": PAST,
        "a (later|future) date": FUTURE,
        "the (recent|distant) past|recent (days|weeks|months|years|decades|times)": PAST,
        "the (near|foreseeable|distant|immediate)? future": FUTURE,
        "coming (days|weeks|months|quarters|years|decades)": FUTURE,
    },
)


@rule("Expression", "reference:Vague")
def vague(context: Context, reference: Reference) -> Reference | None:
    phrase = context.phrase
    if phrase.lower() == "soon":
        # In a story, it is soon after some event, not after the writing.
        if context.before() in ("as", "too", "how") or context.after() in ("after", "afterwards"):
            return None
        if context.direction() == LAST:
            return None
    elif phrase == "Now" and context.after() in ("that", "for", "let's", "let", ","):
        return None
    return reference


_OF_OUR_TIME = re.compile(
    r"['’]s (?:[a-z-]{1,20} )?(?:world|society|youth|kids|children|generation|standards|economy"
    r"|money|dollars|terms|technology|computers|consumers|workforce|climate|environment)\b"
)


@rule("Expression", "today")
def our_time(context: Context) -> Reference | None:
    return PRESENT if _OF_OUR_TIME.match(context.text, context.end) else None


@rule("Expression", "(one|some) day")
def some_day(context: Context) -> Reference | None:
    cued = context.before() in ("will", "may", "might", "could", "maybe", "perhaps", "hopefully")
    return FUTURE if cued else None


@rule("Expression", "the which:(past|present|moment)", "which:(present|future)")
def vague_noun(context: Context, which: str) -> Reference | None:
    before, after = context.before(), context.after()
    ends = not after[:1].isalnum()
    if which == "past":
        return PAST if ends or before in _BEFORE_PAST else None
    if which == "future":
        return FUTURE if before == "in" and ends else None
    if which == "moment" or context.phrase.lower() == "present":
        return PRESENT if before in ("at", "for") and after not in ("of", "when") else None
    return PRESENT if ends else None


_BEFORE_PAST = listed("in of from to with about into")


@rule(
    "Expression",
    "(every|from time to)? now and (then|again)",
    "a? UNIT -? (to|by|after|over|on) -? UNIT",
)
def idiom(_: Context) -> NoTime:
    return NO_TIME


@rule("Expression", "WEEKDAY DAYPART", "WHICH CALENDAR_UNIT", "long march DAY")
def title(context: Context) -> NoTime | None:
    return NO_TIME if context.phrase.startswith("Long") or is_in_title(context) else None
