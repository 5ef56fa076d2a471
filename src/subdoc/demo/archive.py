"""A small Wayback Machine on loopback, which lists and replays the captures that it is given."""

import base64
import json
import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime
from email.utils import format_datetime
from itertools import islice
from urllib.parse import parse_qs, urljoin

from subdoc.demo.index import FIELDS, Capture, Index, Query, Row, column, escaped, last
from subdoc.demo.server import LoopbackServer, Reply
from subdoc.times import parse_timestamp, timestamp, to_utc

REPLAY = re.compile(r"/web/(?P<timestamp>[0-9]{8,14})(?P<mode>id_|)/(?P<url>.+)")
TEXT = {"Content-Type": "text/plain; charset=utf-8"}
HTML = {"Content-Type": "text/html; charset=utf-8"}
JSON = {"Content-Type": "application/json"}
NOT_ARCHIVED = Reply(404, HTML, b"<p>The Wayback Machine has not archived that URL.</p>")


class WaybackServer(LoopbackServer):
    """Speaks `/cdx/search/cdx` and `/web/TIMESTAMPid_/URL`."""

    max_rows = 150_000  # On one page of a listing.

    def __init__(self, captures: Iterable[Capture] = ()) -> None:
        self.index = Index()
        self.index.add(captures)
        super().__init__()

    def answer(self, target: str) -> Reply:
        try:
            return self.route(target)
        except (ValueError, re.error) as error:
            return Reply(400, TEXT, str(error).encode())

    def route(self, target: str) -> Reply:
        path, _, query = target.partition("?")
        if path == "/cdx/search/cdx":
            return self.listing(parse_qs(query))
        if asked := REPLAY.fullmatch(target):
            return self.replay(asked["timestamp"], asked["mode"], asked["url"])
        return NOT_ARCHIVED

    def listing(self, query: Query) -> Reply:
        limit = min(int(last(query, "limit", "0")) or self.max_rows, self.max_rows)
        rows = list(islice(self.search(query), limit))
        fields = last(query, "fl", ",".join(FIELDS)).split(",")
        columns = [column(field) for field in fields]
        lines = [[value(row) for value in columns] for row in rows]
        # Any full page has a key, so the last page may be empty.
        if len(rows) == limit and last(query, "showResumeKey") == "true":
            lines += [[], [_resume_key(rows[-1])]]
        if last(query, "output") == "json":
            table = json.dumps([fields, *lines] if lines else [], separators=(",", ":"))
            return Reply(200, JSON, f"{table}\n".encode())
        return Reply(200, TEXT, "".join(" ".join(line) + "\n" for line in lines).encode())

    def search(self, query: Query) -> Iterator[Row]:
        return self.index.search(query, after=_resumed(last(query, "resumeKey")))

    def replay(self, asked: str, mode: str, url: str) -> Reply:
        if not (rows := self.playable(url)):
            return NOT_ARCHIVED
        row = _nearest(rows, parse_timestamp(asked), url)
        here = f"/web/{row.timestamp}{mode}/"
        if row.timestamp != asked:
            reason = {"x-archive-redirect-reason": f"found capture at {row.timestamp}"}
            return Reply(302, TEXT | reason | {"Location": self.url + here + row.original})

        capture = row.capture
        moment = http_date(capture.at)
        headers = {"Memento-Datetime": moment, "Link": self.links(rows, row)}
        usual = {"Date": moment, "Content-Length": str(len(capture.body))}
        for name, value in (usual | capture.site_headers).items():
            if name in ("Content-Type", "Content-Encoding"):
                headers[name] = value
            elif name == "Location":
                headers[name] = here + escaped(urljoin(capture.url, value))
            else:
                headers[f"x-archive-orig-{name.lower()}"] = value
        return Reply(capture.status, headers, capture.body)

    def playable(self, url: str) -> list[Row]:
        return self.index.find(url)

    def links(self, rows: list[Row], row: Row) -> str:
        """The `Link` header of one of a page's captures."""
        at = bisect_left(rows, row[:3])
        near = {"first ": 0, "prev ": at - 1, "": at, "next ": at + 1, "last ": len(rows) - 1}
        return ", ".join(
            [
                f'<{row.original}>; rel="original"',
                f'<{self.url}/web/timemap/link/{row.original}>; rel="timemap"; '
                'type="application/link-format"',
                f'<{self.url}/web/{row.original}>; rel="timegate"',
                *(self.memento(rows[n], which) for which, n in near.items() if 0 <= n < len(rows)),
            ]
        )

    def memento(self, row: Row, which: str = "") -> str:
        link = f"{self.url}/web/{row.timestamp}/{row.original}"
        return f'<{link}>; rel="{which}memento"; datetime="{http_date(row.capture.at)}"'


def http_date(moment: datetime) -> str:
    return format_datetime(to_utc(moment), usegmt=True)


def _nearest(rows: list[Row], moment: datetime, url: str) -> Row:
    """Within one second, the capture that spells its URL as asked comes first."""
    second = (rows[0].urlkey, timestamp(moment))
    start, end = bisect_left(rows, second), bisect_left(rows, (*second, math.inf))
    candidates = rows[max(start - 1, 0) : end + 1]
    return min(candidates, key=lambda r: (abs(to_utc(r.capture.at) - moment), r.original != url))


def _resume_key(row: Row) -> str:
    return base64.b32encode(f"{row.urlkey} {row.timestamp} {row.serial}".encode()).decode()


def _resumed(key: str) -> tuple[str, str, int]:
    urlkey, second, serial = base64.b32decode(key).decode().split(" ") if key else ("", "", "0")
    return urlkey, second, int(serial)
