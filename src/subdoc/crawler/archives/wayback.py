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
    Listed,
    Query,
    Reply,
    Rows,
    listed,
    listing_lines,
    not_a_listing,
)
from subdoc.errors import ArchiveTrouble
from subdoc.times import parse_timestamp, timestamp
from subdoc.warc.captures import clean_url

# urlkey timestamp original mimetype statuscode digest length. `original` may hold spaces.
_ROW = re.compile(r"(\S+) (\S+) (.+) (\S+) (\d+|-) (\S+) (\d+|-)")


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
        if query.resume_key:
            parameters["resumeKey"] = query.resume_key
        keys: set[str] = set()
        while True:
            url = f"{self.url}/cdx/search/cdx?{urlencode(parameters)}"
            captures, key = await ask(url, self.read_listing)
            if key in keys:
                raise ArchiveTrouble(f"{self.name} repeats a part of its listing")
            yield Rows(captures, bool(key), key)
            if not key:
                return
            keys.add(key)
            parameters["resumeKey"] = key

    def read_listing(self, reply: Reply) -> tuple[list[Listed], str]:
        """The captures, and the key to resume from if there are more."""
        lines = listing_lines(reply, _is_whole)
        if lines[0].startswith("["):
            lines = _as_text(lines, reply)
        while lines and not lines[-1]:
            lines.pop()
        key = lines.pop() if len(lines) > 1 and not lines[-2] and " " not in lines[-1] else ""
        rows = [row.groups() for line in lines if (row := _ROW.fullmatch(line[:8000]))]
        if any(lines) and not rows:
            raise not_a_listing(reply)
        captures = []
        for urlkey, digits, url, mime, status, digest, length in rows:
            with suppress(ValueError, OverflowError):  # One odd row never sinks a listing.
                link = f"{self.url}/web/{digits}/{clean_url(url)}"
                at = parse_timestamp(digits)
                captures.append(listed(url, at, link, mime, status, digest, length, urlkey))
        return captures, key


def _is_whole(line: str) -> bool:
    """A row, the end of a JSON listing, or a resume key, which unlike a urlkey has no `)`."""
    return bool(_ROW.fullmatch(line[:8000]) or line.endswith("]") or not re.search("[ ,)]", line))


def _as_text(lines: list[str], reply: Reply) -> list[str]:
    """A JSON listing has a header, and then the same rows and resume key."""
    try:
        return [" ".join(map(str, row)) for row in json.loads("".join(lines))[1:]]
    except (ValueError, TypeError):
        raise not_a_listing(reply) from None
