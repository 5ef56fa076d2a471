"""An archive's captures, sorted and searched as a CDX server does it."""

import base64
import hashlib
import re
import string
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from threading import Lock
from typing import NamedTuple
from urllib.parse import quote

from subdoc.times import timestamp, to_utc
from subdoc.urls import page_key

FIELDS = ("urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length")
Query = Mapping[str, list[str]]


class Capture(NamedTuple):
    """What a site answered at one moment."""

    url: str
    at: datetime
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str] = {}  # The site's own. `Content-Type` is text/html unless given.
    revisit: bool = False  # Listed with no type or status, as a repeat of the same bytes.

    @property
    def site_headers(self) -> dict[str, str]:
        return {"Content-Type": "text/html"} | {n.title(): v for n, v in self.headers.items()}


class Row(NamedTuple):
    """A line of the index. Rows sort as the index does."""

    urlkey: str
    timestamp: str
    serial: int  # Orders the captures of one second.
    original: str
    mimetype: str
    statuscode: str
    digest: str
    length: str
    capture: Capture


class Index:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._adding = Lock()

    def add(self, captures: Iterable[Capture]) -> None:
        with self._adding:  # Readers need no lock, since the list is replaced whole.
            new = [_row(capture, n) for n, capture in enumerate(captures, len(self.rows))]
            self.rows = sorted(self.rows + new)

    def find(self, url: str, match: str = "exact") -> list[Row]:
        """The rows of one page, or of every page under a `prefix`."""
        if match not in ("exact", "prefix"):
            raise ValueError(f"unknown matchType {match}")
        key = key_of(url)
        if match == "prefix" and url.endswith("/") and not key.endswith("/"):
            key += "/"  # So `/docs/` leaves out `/docs2`, and `/docs` itself.
        beyond = key + ("\0" if match == "exact" else "\x7f")
        rows = self.rows
        return rows[bisect_left(rows, (key,)) : bisect_left(rows, (beyond,))]

    def search(self, query: Query, after: tuple[str, str, int]) -> Iterator[Row]:
        """The rows that a CDX query selects, among those that sort `after` a given one."""
        url = last(query, "url")
        match = last(query, "matchType", "prefix" if url.endswith("*") else "exact")
        found = self.find(url.removesuffix("*") if match == "prefix" else url, match)
        start = bisect_left(found, (*after[:2], after[2] + 1))
        since, until = last(query, "from"), last(query, "to").ljust(14, "9")
        rows: Iterator[Row] = (row for row in found[start:] if since <= row.timestamp <= until)
        for rule in query.get("filter", []):
            rows = _filtered(rows, rule)
        for rule in query.get("collapse", []):
            rows = _collapsed(rows, rule)
        return rows


def key_of(url: str) -> str:
    """Clients may leave out the scheme, or escape the colons."""
    url = url.replace("%3A", ":")
    return page_key(url if re.match(r"https?://", url, re.I) else f"http://{url}")


def last(query: Query, name: str, default: str = "") -> str:
    return query.get(name, [default])[-1]


def column(field: str) -> "attrgetter[str]":
    if field not in FIELDS:
        raise ValueError(f"unknown field {field}")
    return attrgetter(field)


def escaped(url: str) -> str:
    """With no spaces and only ASCII, as index lines and headers need it."""
    return quote(url, safe=string.punctuation)


def _row(capture: Capture, serial: int) -> Row:
    mimetype = capture.site_headers["Content-Type"].partition(";")[0].replace(" ", "") or "unk"
    return Row(
        urlkey=page_key(capture.url),
        timestamp=timestamp(to_utc(capture.at)),
        serial=serial,
        original=escaped(capture.url),
        mimetype="warc/revisit" if capture.revisit else mimetype,
        statuscode="-" if capture.revisit else str(capture.status),
        digest=base64.b32encode(hashlib.sha1(capture.body).digest()).decode(),
        length=str(len(capture.body)),
        capture=capture,
    )


def _filtered(rows: Iterator[Row], rule: str) -> Iterator[Row]:
    """A rule is `[!]field:regex`."""
    field, _, pattern = rule.removeprefix("!").partition(":")
    value, matches = column(field), re.compile(pattern).fullmatch
    return (row for row in rows if bool(matches(value(row))) != rule.startswith("!"))


def _collapsed(rows: Iterator[Row], rule: str) -> Iterator[Row]:
    """A rule is `field[:characters]`. Only neighbours merge."""
    field, _, characters = rule.partition(":")
    value, width = column(field), int(characters) if characters else None
    return (next(run) for _, run in groupby(rows, lambda row: value(row)[:width]))
