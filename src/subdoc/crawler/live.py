"""`--live`: stores each page as it is now, where its site's robots.txt allows."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

from protego import Protego

from subdoc.crawler.archives.dialect import Reply, origin_of
from subdoc.crawler.context import Crawl
from subdoc.crawler.gates import Gate, Lane
from subdoc.crawler.items import ListedCaptures
from subdoc.crawler.seeding import LIVE
from subdoc.crawler.settings import BOT_NAME
from subdoc.db import queue
from subdoc.db.queue import Unlisted
from subdoc.errors import ArchiveTrouble, CaptureRefused, PageExcluded
from subdoc.times import now
from subdoc.timestamping.screening import is_html
from subdoc.urls import may_lead_to, same_page
from subdoc.warc.captures import Arrival, Outcome, sha1_digest

_MAX_HOPS = 5
_MAX_CRAWL_DELAY = 60

log = logging.getLogger(__name__)


class LiveSite:
    """One host's pages, visited one after another."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._rules: dict[str, Protego | ArchiveTrouble] = {}
        self._gate: Gate | None = None

    async def visit(self, pages: list[Unlisted]) -> None:
        crawl = self._crawl
        self._gate = Gate(origin_of(pages[0].url), crawl.job, crawl.ledger)
        for page in pages:
            try:
                reply = await self._follow(page.url, partial(same_page, key=page.key), polite=True)
                await crawl.keep(ListedCaptures({page: [_as_capture(reply)]}))
                crawl.summary.captures += 1
            except (ArchiveTrouble, CaptureRefused, PageExcluded) as error:
                # Archived pages often outlive their sites, so this must not hold the page back.
                log.warning("No live copy of %s: %s", page.url, error)
            await crawl.ledger.write(queue.finish_errand, LIVE, page.page_id)

    async def _follow(self, start: str, is_wanted: Callable[[str], bool], *, polite: bool) -> Reply:
        """The first reply that is not a redirect to somewhere that `is_wanted`."""
        assert self._gate
        url = start
        for _ in range(_MAX_HOPS):
            if polite:
                await self._obey_robots(url)
            reply = await self._crawl.client.send(
                url, self._gate, Lane.LIVE, partial(may_lead_to, start)
            )
            if reply.status == 429 or (reply.status == 503 and "retry-after" in reply.headers):
                self._rules[origin_of(url)] = refusal = ArchiveTrouble("its site asks for a pause")
                raise refusal
            if not 300 <= reply.status < 400 or not (target := _target(reply)):
                break
            if not may_lead_to(start, target):
                raise PageExcluded("it redirects to a private host, or off the web")
            if not is_wanted(target):
                break
            url = target
        return reply

    async def _obey_robots(self, url: str) -> None:
        origin = origin_of(url)
        if origin not in self._rules:
            self._rules[origin] = await self._read_robots(origin)
        if isinstance(rules := self._rules[origin], ArchiveTrouble):
            raise rules
        if not rules.can_fetch(url, BOT_NAME):
            raise PageExcluded("robots.txt forbids it")
        await asyncio.sleep(min(rules.crawl_delay(BOT_NAME) or 0, _MAX_CRAWL_DELAY))

    async def _read_robots(self, origin: str) -> Protego | ArchiveTrouble:
        """By RFC 9309, a missing file allows everything, and an unreachable one nothing."""
        try:
            reply = await self._follow(f"{origin}/robots.txt", bool, polite=False)
        except (ArchiveTrouble, CaptureRefused, PageExcluded) as error:
            return ArchiveTrouble(f"its robots.txt cannot be read ({error})")
        if reply.status >= 500 or reply.cut:
            return ArchiveTrouble(f"its robots.txt cannot be read (HTTP {reply.status})")
        return Protego.parse(reply.start().lstrip("\ufeff") if reply.status == 200 else "")


def _target(reply: Reply) -> str | None:
    with suppress(KeyError, ValueError):
        return urljoin(reply.url, reply.headers["location"])
    return None


def _as_capture(reply: Reply) -> Arrival:
    at = now()
    headers = {name: value for name, value in reply.headers.items() if name != "set-cookie"}
    arrival = Arrival(
        reply.url,
        at,
        sha1_digest(reply.payload),
        evidence=reply.url,
        outcome=Outcome.READ,
        status=reply.status,
        headers=headers,
        truncated=reply.cut,
        served_at=at,
    )
    if 200 <= reply.status < 300 and is_html(headers.get("content-type")):
        arrival.take_body(reply.payload, {"content-encoding": headers.get("content-encoding", "")})
    return arrival
