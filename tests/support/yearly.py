"""Dates a page that is captured once a year, with no files and no database."""

from typing import NamedTuple

from subdoc.timestamping.captures import Capture, History, Unread
from subdoc.timestamping.dating import date_page
from tests.support.pages import URL, html, year


class Reply(NamedTuple):
    """A capture that is more than a list of paragraphs."""

    body: bytes = b""
    status: int = 200
    location: str | None = None
    truncated: bool = False


class Row(NamedTuple):
    """A block's dates, as years."""

    text: str
    absent_at: int | None
    first_seen: int
    wording_seen: int
    unread_before: int


def history(years):
    """Each year has a list of paragraphs, a Reply, or the digest of a capture that is unread."""
    captures, bodies, unread = [], {}, []
    for number, content in sorted(years.items()):
        if isinstance(content, str):
            unread.append(Unread(year(number), content))
            continue
        body, status, location, cut = content if type(content) is Reply else Reply(html(*content))
        bodies[body] = body
        kind = "text/html; charset=utf-8"
        captures.append(Capture(number, year(number), URL, status, body, kind, location, cut))
    return History(captures, bodies, unread)


def rows_of(dating):
    def row(block):
        capture, absent_at, unread = dating.windows[block.lineage.born]
        worded = dating.windows[dating.worded[block.lineage.stays[-1].wording]].capture
        return Row(block.text, absent_at and absent_at.year, capture.id, worded.id, unread)

    return list(map(row, dating.blocks))


def rows(years, **options):
    return rows_of(date_page(history(years), **options))


def first_seen(*versions):
    """For versions of 2001, 2002 and so on, the year in which each last block was first seen."""
    return [row.first_seen for row in rows(dict(enumerate(versions, start=2001)))]
