"""pywb's index, which answers in JSON lines."""

import json
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from urllib.parse import urlencode

from subdoc.crawler.archives.dialect import (
    ROWS_A_REPLY,
    Archive,
    Ask,
    Listed,
    Query,
    Reply,
    Rows,
    listed,
    listing_lines,
    not_a_listing,
)
from subdoc.times import parse_timestamp, timestamp
from subdoc.warc.captures import clean_url

Row = dict[str, str]
_NO_LIMIT = 10**9


class Pywb(Archive):
    kind = "pywb"

    async def list_captures(self, ask: Ask, query: Query) -> AsyncGenerator[Rows]:
        # pywb cannot resume, and stops at its limit without a word.
        limit = ROWS_A_REPLY if query.prefix and not query.pages_only else _NO_LIMIT
        rows = await ask(f"{self.url}/cdx?{index_query(query)}&limit={limit}", read_rows)
        yield Rows(to_captures(rows, self._link), more=len(rows) >= limit)

    def _link(self, row: Row) -> str:
        return f"{self.url}/{row['timestamp']}/{clean_url(row['url'])}"


def index_query(query: Query) -> str:
    parameters = {"url": query.url, "matchType": "prefix" if query.prefix else "exact"}
    if query.since:
        parameters["from"] = timestamp(query.since)
    return urlencode(parameters | {"output": "json"})


def read_rows(reply: Reply) -> list[Row]:
    lines = listing_lines(reply, lambda line: line.endswith("}"))
    rows: list[Row] = []
    for line in lines:
        with suppress(ValueError, AttributeError):
            row = defaultdict(str, {name: str(value) for name, value in json.loads(line).items()})
            if "timestamp" in row:
                rows.append(row)
    if any(lines) and not rows:
        raise not_a_listing(reply)
    return rows


def to_captures(rows: list[Row], link_to: Callable[[Row], str]) -> list[Listed]:
    captures = []
    for row in rows:
        if not row["is_fuzzy"]:  # For a URL that it lacks, pywb offers one with another query.
            with suppress(ValueError, OverflowError):
                described = (row[name] for name in ("mime", "status", "digest", "length", "urlkey"))
                at = parse_timestamp(row["timestamp"])
                captures.append(listed(row["url"], at, link_to(row), *described))
    return captures
