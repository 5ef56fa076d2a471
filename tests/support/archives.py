"""An archive and a live site on loopback, which log their requests and can be made to fail.

    with Archive([Capture(URL, year(2004), html(A))]) as archive:
        archive.fail(too_many_requests(retry_after=1), when=lambda request: request.kind == "fetch")
        crawl([URL], archive=archive.url, ...)
        assert len(archive.fetches) == 2

The same URL serves the `wayback` and `commoncrawl` kinds; `memento` is at `/web/timemap/link/`.
"""

import gzip
import math
import re
import socket
import struct
import time
from dataclasses import dataclass
from threading import Lock
from urllib.parse import parse_qsl

from subdoc.demo.archive import HTML, NOT_ARCHIVED, REPLAY, TEXT, WaybackServer, http_date
from subdoc.demo.index import Capture, key_of
from subdoc.demo.server import LoopbackServer, Reply
from subdoc.times import now, timestamp
from subdoc.urls import page_key
from tests.support.archives_commoncrawl import CommonCrawl

# A fault is a `Reply`, or a function of the connection and the reply that was due.
UNAVAILABLE = Reply(503, HTML, b"<h1>503 Service Unavailable</h1>\nNo server is available.\n")
EMPTY_LISTING = Reply(200, TEXT)
EXCLUDED_LISTING = Reply(
    403,
    TEXT | {"x-archive-wayback-runtime-error": "AdministrativeAccessControlException: Blocked"},
)
EXCLUDED_REPLAY = Reply(200, HTML, b"<p>This URL has been excluded from the Wayback Machine.</p>")


def too_many_requests(retry_after=None):
    wait = {} if retry_after is None else {"Retry-After": str(retry_after)}
    body = b"<html><body><h1>429 Too Many Requests</h1>\nYou have sent too many.\n</body></html>\n"
    return Reply(429, HTML | wait, body)


def hang(connection, reply):
    """Say nothing until the server stops."""
    connection.server.stopped.wait()
    connection.close_connection = True


def drop(connection, reply):
    """Reset the connection without a word."""
    connection.request.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.request.close()
    connection.close_connection = True


def cut_short(connection, reply):
    """Promise the whole body, and hang up after half of it."""
    headers = {**reply.headers, "Content-Length": str(len(reply.body))}
    connection.send(Reply(reply.status, headers, reply.body[: len(reply.body) // 2]))
    connection.close_connection = True


_KINDS = [
    ("listing", re.compile(r"/cdx/search/cdx\b.*|/CC-MAIN-[\d-]+-index\b.*")),
    ("listing", re.compile(r"/web/timemap/link/(?P<url>.+)")),
    ("fetch", REPLAY),
    ("fetch", re.compile(r"/crawl-data/.+")),
    ("save", re.compile(r"/save/(?P<url>.+)")),
    ("other", re.compile(r".*")),
]


@dataclass
class Request:
    target: str  # The path and query, as sent.
    headers: dict
    at: float  # Of arrival, by `time.monotonic`.
    kind: str  # listing, fetch, save or other.
    query: dict
    url: str | None  # The page that it asks about.
    timestamp: str | None  # Of the capture that it asks for.
    fault: object = None  # What it got instead of its answer.

    @classmethod
    def arriving_on(cls, connection):
        target = connection.path
        kind, parts = next((k, m.groupdict()) for k, p in _KINDS if (m := p.fullmatch(target)))
        query = dict(parse_qsl(target.partition("?")[2]))
        headers = {name.title(): value for name, value in connection.headers.items()}
        url = parts.get("url") or query.get("url")
        return cls(target, headers, time.monotonic(), kind, query, url, parts.get("timestamp"))


class Observed(LoopbackServer):
    """Logs `requests`, and waits `latency` seconds before each answer.

    `hook` is called with each request, and returns a fault or None. `fail` covers the usual cases.
    """

    def __init__(self):
        super().__init__()
        self.requests = []
        self.latency = 0
        self.gzip = False  # Whether to compress every reply, asked or not.
        self.hook = lambda request: None
        self._plans = []
        self._logging = Lock()

    def fail(self, fault, *, when=lambda request: True, after=0, times=1):
        """Of the requests that `when` picks, let `after` pass and answer `times` with the fault.

        With `times=None`, it lasts until `recover`.
        """
        seen = 0

        def plan(request):
            nonlocal seen
            if not when(request):
                return None
            seen += 1
            return fault if 0 < seen - after <= (math.inf if times is None else times) else None

        self._plans.append(plan)

    def recover(self):
        self.hook = lambda request: None
        self._plans = []

    def serve(self, connection):
        with self._logging:
            request = Request.arriving_on(connection)
            self.requests.append(request)
            planned = next(filter(None, (plan(request) for plan in self._plans)), None)
        fault = request.fault = planned or self.hook(request)
        self.stopped.wait(self.latency)
        if isinstance(fault, Reply):
            return connection.send(fault)
        reply = self.reply_to(request)
        if self.gzip and reply.status != 206 and "Content-Encoding" not in reply.headers:
            headers = {**reply.headers, "Content-Encoding": "gzip"}
            reply = Reply(reply.status, headers, gzip.compress(reply.body, 1))
        return fault(connection, reply) if fault else connection.send(reply)

    def reply_to(self, request):
        return self.answer(request.target)


class Archive(WaybackServer, Observed):
    """Takes `Capture`s, or the tuples that `write_warc` takes."""

    def __init__(self, captures=(), *, latency=0, max_rows=WaybackServer.max_rows):
        super().__init__(Capture(*capture) for capture in captures)
        self.latency, self.max_rows = latency, max_rows
        self._excluded, self._unplayable = set(), set()
        self._common_crawl = CommonCrawl(self)

    @property
    def listings(self):
        return [request for request in self.requests if request.kind == "listing"]

    @property
    def fetches(self):
        return [request for request in self.requests if request.kind == "fetch"]

    @property
    def saves(self):
        return [request for request in self.requests if request.kind == "save"]

    def add(self, *captures):
        self.index.add(Capture(*capture) for capture in captures)

    def exclude(self, url):
        """Withhold a page: its listing is refused, and a prefix listing leaves it out."""
        self._excluded.add(page_key(url))

    def lose(self, url, at):
        """Keep a capture listed, but redirect to the nearest other one when it is asked for."""
        self._unplayable.add((page_key(url), timestamp(at)))

    def search(self, query):
        return (row for row in super().search(query) if row.urlkey not in self._excluded)

    def playable(self, url):
        rows = super().playable(url)
        return (
            [row for row in rows if row[:2] not in self._unplayable] if self._unplayable else rows
        )

    def reply_to(self, request):
        if self._withholds(request):
            return EXCLUDED_LISTING if request.kind == "listing" else EXCLUDED_REPLAY
        if request.kind == "save":
            return _saved(request.url)
        if request.target.startswith("/web/timemap/link/"):
            return self._timemap(request.url)
        return self._common_crawl.reply_to(request) or self.answer(request.target)

    def _withholds(self, request):
        if not self._excluded or not request.url:
            return False
        if request.query.get("matchType") == "prefix" or request.url.endswith("*"):
            return False
        return key_of(request.url) in self._excluded

    def _timemap(self, url):
        if not (rows := self.index.find(url)):
            return NOT_ARCHIVED
        ends = {len(rows) - 1: "last ", 0: "first " if len(rows) > 1 else "first last "}
        links = [
            f'<{rows[0].original}>; rel="original"',
            f'<{self.url}/web/timemap/link/{url}>; rel="self"; type="application/link-format"; '
            f'from="{http_date(rows[0].capture.at)}"',
            f'<{self.url}/web/{url}>; rel="timegate"',
            *(self.memento(row, ends.get(at, "")) for at, row in enumerate(rows)),
        ]
        body = ",\n".join(links) + "\n"
        return Reply(200, {"Content-Type": "application/link-format"}, body.encode())


def _saved(url):
    # waybackpy reads the link that follows rel="memento", and only if it names the real host.
    link = f"<https://web.archive.org/web/{timestamp(now())}/{url}>"
    return Reply(200, HTML | {"Link": f'{link}; rel="memento", {link}; rel="last memento"'})


class Site(Observed):
    """A live site. `pages` maps a path to its HTML or to a `Reply`, and may change at any time."""

    def __init__(self, pages=(), *, robots="User-agent: *\nDisallow: /private\n"):
        super().__init__()
        self.pages = dict(pages)
        if robots is not None:
            self.pages["/robots.txt"] = Reply(200, TEXT, robots.encode())

    def answer(self, target):
        page = self.pages.get(target, Reply(404, HTML, b"<h1>Not Found</h1>"))
        return page if isinstance(page, Reply) else Reply(200, HTML, page)
