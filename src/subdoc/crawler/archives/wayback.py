"""The Wayback Machine's CDX server."""

import json
import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from urllib.parse import urlencode

from subdoc.crawler.archives.dialect import (
    ROWS_A_REPLY,
    Archive,
    Ask,
    Query,
    Reply,
    Rows,
    listed,
    listing_lines,
    not_a_listing,
)
from subdoc.errors import ArchiveTrouble
from subdoc.times import parse_timestamp, timestamp
from subdoc.warc.captures import Arrival, clean_url

# urlkey timestamp original mimetype statuscode digest length. `original` may hold spaces.
_ROW = re.compile(r"\S+ (\S+) (.+) (\S+) (\d+|-) (\S+) (\d+|-)")


class Wayback(Archive):
    kind = "wayback"

    async def list_captures(self, ask: Ask, query: Query) -> AsyncGenerator[Rows]:
        parameters = {
            "url": query.url,
            "matchType": "prefix" if query.prefix else "exact",
            "limit": str(ROWS_A_REPLY),
            "showResumeKey": "true",
        }
        if query.since:
            parameters["from"] = timestamp(query.since)
        if query.pages_only:
            parameters |= {"filter": "statuscode:200", "collapse": "urlkey"}
        keys: set[str] = set()
        while True:
            url = f"{self.url}/cdx/search/cdx?{urlencode(parameters)}"
            captures, key = await ask(url, self.read_listing)
            if key in keys:
                raise ArchiveTrouble(f"{self.name} repeats a part of its listing")
            yield Rows(captures, more=bool(key))
            if not key:
                return
            keys.add(key)
            parameters["resumeKey"] = key

    def read_listing(self, reply: Reply) -> tuple[list[Arrival], str]:
        """The captures, and the key to resume from if there are more."""
        lines = listing_lines(reply)
        if lines[0].startswith("["):
            lines = _as_text(lines, reply)
        while lines and not lines[-1]:
            lines.pop()
        key = lines.pop() if len(lines) > 1 and not lines[-2] and " " not in lines[-1] else ""
        rows = [row.groups() for line in lines if (row := _ROW.fullmatch(line[:8000]))]
        if any(lines) and not rows:
            raise not_a_listing(reply)
        captures = []
        for digits, url, *described in rows:
            with suppress(ValueError, OverflowError):  # One odd row never sinks a listing.
                link = f"{self.url}/web/{digits}/{clean_url(url)}"
                captures.append(listed(url, parse_timestamp(digits), link, *described))
        return captures, key


def _as_text(lines: list[str], reply: Reply) -> list[str]:
    """A JSON listing has a header, and then the same rows and resume key."""
    try:
        return [" ".join(map(str, row)) for row in json.loads("".join(lines))[1:]]
    except (ValueError, TypeError):
        raise not_a_listing(reply) from None
