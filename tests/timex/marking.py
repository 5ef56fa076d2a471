"""Examples are written with their answers in place: `It rained {yesterday=2015-06-09}.`"""

import re
from datetime import UTC, datetime

from subdoc.timex.tagger import tag

WEDNESDAY = datetime(2015, 6, 10, 14, 30, tzinfo=UTC)


def examples(lines):
    return [line.strip() for line in lines.splitlines() if line.strip()]


def unmarked(example):
    return re.sub(r"\{([^=}]*)=[^}]*\}", r"\1", example)


def marked(example, date=WEDNESDAY):
    """The example with the tagger's answers in place of its own."""
    text = unmarked(example)
    for timex in reversed(tag(text, date)):
        text = f"{text[: timex.start]}{{{timex.text}={timex.value}}}{text[timex.end :]}"
    return text
