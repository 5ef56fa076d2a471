"""Sends requests through Scrapy, and sends them again for as long as trouble may be borne."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import count
from time import monotonic
from typing import TypeVar

from scrapy import Request
from scrapy.crawler import Crawler

from subdoc.crawler.archives.dialect import Archive, Ask, NoListingHere, Reply, origin_of
from subdoc.crawler.archives.replay import Wanted, raw_link
from subdoc.crawler.gates import Gate, Lane, Throttled
from subdoc.crawler.job import Job
from subdoc.crawler.ledger import Ledger
from subdoc.crawler.middlewares import TimedOut
from subdoc.db import strangers
from subdoc.errors import ArchiveTrouble, InputError
from subdoc.jobs.reporting import Summary
from subdoc.timestamping.limits import MAX_BYTES
from subdoc.warc.captures import sha1_digest
from subdoc.warc.http import MAX_HEAD_BYTES, Headers

T = TypeVar("T")

_FIRST_DELAY, _MAX_DELAY = 0.25, 60.0
# About two minutes' worth. If others were answered meanwhile, the fault is with this one request.
_TRIES = 10
_CUTS_BELIEVED = 5
_MAX_LISTING_BYTES = 200_000_000

log = logging.getLogger(__name__)


class Client:
    def __init__(self, crawler: Crawler, job: Job, ledger: Ledger, summary: Summary) -> None:
        self.timeout = min(max(job.max_wait, 15), 120)
        self._crawler, self._job, self._ledger, self._summary = crawler, job, ledger, summary
        self._gates: dict[str, Gate] = {}
        self.whole_fetches = 0
        self._heard_from: set[str] = set()
        self._cut_links: set[str] = set()

    def gate(self, url: str) -> Gate:
        origin = origin_of(url)
        if origin not in self._gates:
            self._gates[origin] = Gate(origin, self._job, self._ledger)
        return self._gates[origin]

    def asker(
        self, archive: Archive, lane: Lane, *, wanted: Wanted | None = None, tries: int = 0
    ) -> Ask:
        """How a dialect reaches its archive, for a listing or for the capture `wanted`."""

        async def ask(url: str, read: Callable[[Reply], T], *, headers: Headers | None = None) -> T:
            gate = self.gate(url)
            cuts: Counter[int] = Counter()
            whole_before = self.whole_fetches

            async def attempt() -> T:
                self._summary.listings += lane is Lane.LIST
                reply = await self.send(url, gate, lane, archive.may_ask, headers)
                if not reply.cut:
                    self.whole_fetches += reply.is_capture or reply.status == 206
                elif not (wanted and reply.is_capture):
                    raise ArchiveTrouble("its replies break off")
                elif sha1_digest(reply.payload) != wanted.digest:
                    # A capture that was stored short ends at the same byte each time. So may every
                    # reply over a bad line, but then no other comes whole.
                    cuts[len(reply.payload)] += 1
                    self._cut_links.add(url)
                    if max(cuts.values()) < _CUTS_BELIEVED or not (
                        self.whole_fetches > whole_before
                        or await self._is_line_good(archive, wanted)
                    ):
                        raise ArchiveTrouble("its replies break off")
                try:
                    return read(reply)
                except NoListingHere as error:
                    await self._refuse_if_stranger(archive, error)
                    raise

            result = await self.insist(gate, lane, attempt, tries=tries)
            self._heard_from.add(archive.name)
            return result

        return ask

    async def _is_line_good(self, archive: Archive, wanted: Wanted) -> bool:
        if not wanted.control:
            return len(self._cut_links) == 1
        link = raw_link(wanted.control)
        reply = await self.send(link, self.gate(link), Lane.FETCH, archive.may_ask)
        return reply.is_capture and not reply.cut

    async def _refuse_if_stranger(self, archive: Archive, error: NoListingHere) -> None:
        """From an archive that has listed before, it is only trouble."""
        if archive.name in self._heard_from:
            return
        if not await self._ledger.read(strangers.has_answered, archive.name):
            await self._ledger.write(strangers.dismiss, archive.name)
            raise InputError(f"{archive.url} is no {archive.kind} archive: {error}")

    async def send(
        self,
        url: str,
        gate: Gate,
        lane: Lane,
        may_ask: Callable[[str], bool],
        headers: Headers | None = None,
    ) -> Reply:
        """One request. Raises ArchiveTrouble, or CaptureRefused if the reply is too large."""
        size = _MAX_LISTING_BYTES if lane is Lane.LIST else MAX_BYTES + MAX_HEAD_BYTES
        meta = {"gate": gate, "lane": lane, "may_ask": may_ask}
        meta |= {"download_maxsize": size, "download_timeout": self.timeout}
        response = await self._crawler.engine.download_async(
            Request(url, headers=headers, meta=meta)
        )
        received = {
            # A blank value may stand beside the real one, as with Content-Encoding.
            name.decode("latin-1").lower(): value.decode(errors="backslashreplace").replace(
                "\0", ""
            )
            for name, values in response.headers.items()
            for value in sorted(values, key=bool)
        }
        cut, unsized = "dataloss" in response.flags, "partial" in response.flags
        return Reply(url, response.status, received, response.body, cut, unsized)

    async def insist(
        self, gate: Gate, lane: Lane, attempt: Callable[[], Awaitable[T]], *, tries: int = 0
    ) -> T:
        """Repeat `attempt` until it raises no ArchiveTrouble, or must be left to a later run.

        `tries`, unless 0, ends it sooner. A pause that the archive asks for is always sat out.
        """
        failing_since = 0.0
        # The slot is held between attempts, so a failing archive gets fewer requests, not more.
        async with gate.slots[lane]:
            for failures in count(1):
                try:
                    result = await attempt()
                    break
                except ArchiveTrouble as trouble:
                    if gate.given_up or (
                        0 < tries <= failures and not isinstance(trouble, Throttled)
                    ):
                        raise
                    lost = self.timeout if isinstance(trouble, TimedOut) else 0
                    failing_since = failing_since or monotonic() - lost
                    await self._back_off(gate, trouble, failures, failing_since)
        gate.patience.answer()
        return result

    async def _back_off(
        self, gate: Gate, trouble: ArchiveTrouble, failures: int, since: float
    ) -> None:
        gate.patience.stall(since)
        if gate.patience.left <= 0:
            gate.give_up(trouble)
            raise trouble
        if isinstance(trouble, Throttled):
            return
        others_are_served = gate.patience.answered_at > since
        if others_are_served and (failures >= _TRIES or monotonic() - since > self._job.max_wait):
            raise trouble
        if failures == _TRIES // 2 + 1:
            log.warning("%s is in trouble (%s); still trying", gate.origin, trouble)
        delay = _FIRST_DELAY * 2 ** min(failures - 1, 10)
        await asyncio.sleep(min(delay, _MAX_DELAY, gate.patience.left))
