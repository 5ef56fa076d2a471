"""The dates that a page states of itself: when it was published, and when last changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from subdoc.prediction.days import day_of
from subdoc.prediction.layout import attributes_of
from subdoc.prediction.mentions import MAX_AGE, Mention
from subdoc.prediction.timestamps import date_in_url, read_timestamp
from subdoc.times import parse_http_date

if TYPE_CHECKING:
    from subdoc.prediction.page import Page

_META = re.compile(r"<meta\s([^<>]{1,1000})>", re.I)
_JSON_DATE = re.compile(r'"(date(?:Published|Created|Modified))\\?"\s*:\s*\\?"([^"\\]{6,40})')
_MODIFIED = re.compile(r"modif|updat|revis|lastmod|edited")
_PUBLISHED = re.compile(r"publi|pub.?date|creat|issued|(?:^|[.:_-])date$")
_SAYS_UPDATED = re.compile(
    r"updat|modified|revis(?:ed|ion)|changed|edited|effective|\$(?:date|id)|aktualisiert|geändert"
    r"|\bstand\b|mise? à jour|modifi[cé]|actualiza|aggiorna|обновл|更新",
    re.I,
)


@dataclass
class Stated:
    """Each is None if the page does not say, or gives a date that cannot be."""

    url: Mention | None
    published: Mention | None  # In metadata.
    modified: Mention | None  # In metadata.
    byline: Mention | None
    updated: Mention | None  # In words, as in "Last updated".
    last_modified: float | None  # The header's, as an age.


def find_stated(page: "Page") -> Stated:
    published, modified = [], []
    for name, value in _metadata(page.html):
        is_change = _MODIFIED.search(name)
        if (is_change or _PUBLISHED.search(name)) and (stamp := read_timestamp(value, page.day)):
            (modified if is_change else published).append(stamp)
    updates = [
        line
        for line, text in zip(page.datelines, page.blocks, strict=True)
        if line and _SAYS_UPDATED.search(text, 0, line.start)
    ]
    header = parse_http_date(page.snapshot.headers.get("last-modified"))
    age = page.day - day_of(header) if header else -1
    return Stated(
        _first_past([date_in_url(page.snapshot.url or "", page.day)]),
        _first_past(published),
        _first_past(modified),
        None,
        min(updates, default=None),
        age if 0 <= age <= MAX_AGE else None,
    )


def _first_past(stamps: list[Mention | None]) -> Mention | None:
    return next((stamp for stamp in stamps if stamp and stamp.is_past), None)


def _metadata(html: str) -> Iterator[tuple[str, str]]:
    for tag in _META.findall(html):
        given = attributes_of(tag)
        for key in ("property", "name", "itemprop", "http-equiv"):
            if key in given:
                yield given[key].lower(), given.get("content", "")
    for name, value in _JSON_DATE.findall(html):
        yield name.lower(), value
