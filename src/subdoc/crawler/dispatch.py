"""Takes work from the queue as there is room for it, until none is left to this run."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from time import monotonic
from typing import Any

from subdoc.crawler.context import Crawl, together
from subdoc.crawler.listing import Lister
from subdoc.crawler.live import LiveSite
from subdoc.crawler.reading import read_page
from subdoc.crawler.saving import save_pages
from subdoc.crawler.seeding import LIVE, SAVE, Seeder, saver_among
from subdoc.db import prefixes, queue
from subdoc.db.bulk import chunks
from subdoc.db.queue import Unlisted
from subdoc.errors import WorkerDied
from subdoc.jobs.dating import give_up, try_to_date
from subdoc.jobs.reporting import Progress

_SITES_AT_ONCE = 8
_PAGES_AT_ONCE = 24
_TICK_SECONDS = 0.25
_HEARTBEAT_SECONDS = 1.0


class Dispatcher:
    def __init__(self, crawl: Crawl, seeder: Seeder, progress: Progress) -> None:
        self._crawl, self._seeder, self._progress = crawl, seeder, progress
        self._listers = {name: Lister(crawl, archive) for name, archive in crawl.archives.items()}
        self._listing: set[asyncio.Task[None]] = set()
        self._reading: set[asyncio.Task[None]] = set()
        self._done = 0

    async def run(self) -> None:
        crawl = self._crawl
        try:
            async with asyncio.timeout(crawl.job.max_time):
                await self._work()
        except TimeoutError:
            crawl.summary.trouble = f"the {crawl.job.max_time:g} s of --max-time are over"
        causes = (crawl.client.gate(archive.url).given_up for archive in crawl.archives.values())
        crawl.summary.trouble = next(filter(None, causes), crawl.summary.trouble)

    async def _work(self) -> None:
        crawl = self._crawl
        if not crawl.job.blame:
            waiting = await crawl.ledger.read(prefixes.waiting, crawl.scope.archives)
            await together(self._listers[p.archive].discover(p, self._seeder) for p in waiting)
        try:
            await self._drain_queue()
        finally:
            for task in (running := self._listing | self._reading):
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
        await self._date_leftovers()

    async def _drain_queue(self) -> None:
        ledger, scope = self._crawl.ledger, self._crawl.scope
        beat_at = 0.0
        while True:
            if monotonic() > beat_at:
                await ledger.write(queue.keep_alive, scope.run_id)
                left = await ledger.read(queue.count_unfinished, scope)
                self._progress("Crawling pages", self._done, self._done + left)
                beat_at = monotonic() + _HEARTBEAT_SECONDS
            if not (stopping := self._has_given_up()):
                await self._claim()
            if running := self._listing | self._reading:
                ended, _ = await asyncio.wait(
                    running, timeout=_TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                self._done += len(ended & self._reading)
                self._listing -= ended
                self._reading -= ended
                await asyncio.gather(*ended)
            elif stopping or not await ledger.read(queue.count_not_ours, scope):
                self._progress("Crawling pages", self._done, self._done)
                return
            else:  # Another run has them. If it dies, they are ours.
                await asyncio.sleep(_TICK_SECONDS)

    def _has_given_up(self) -> bool:
        crawl = self._crawl
        return any(crawl.client.gate(archive.url).given_up for archive in crawl.archives.values())

    async def _claim(self) -> None:
        crawl = self._crawl
        if room := _PAGES_AT_ONCE - len(self._reading):
            for page_id in await crawl.ledger.write(queue.claim_pages, crawl.scope, room):
                self._reading.add(asyncio.create_task(read_page(crawl, page_id)))
        while len(self._listing) < _SITES_AT_ONCE:
            if not (pages := await crawl.ledger.write(queue.claim_site, crawl.scope)):
                break
            self._listing.add(asyncio.create_task(self._list(pages)))

    def _list(self, pages: list[Unlisted]) -> Coroutine[Any, Any, None]:
        source = pages[0].archive
        if source == LIVE:
            return LiveSite(self._crawl).visit(pages)
        if source == SAVE and (saver := saver_among(list(self._crawl.archives.values()))):
            return save_pages(self._crawl, saver, pages)
        return self._listers[source].list_site(pages)

    async def _date_leftovers(self) -> None:
        """Date the pages that a dead run had read, that a setting made stale, or that failed."""
        ledger, scope, summary = self._crawl.ledger, self._crawl.scope, self._crawl.summary

        async def date(page_ids: list[int]) -> None:
            try:
                dated = await ledger.compute(
                    partial(try_to_date, ledger.store, scope.run_id), page_ids
                )
            except WorkerDied as death:
                dated = str(death)
            if isinstance(dated, int):
                summary.pages += dated
            elif len(page_ids) > 1:
                await together(date([page_id]) for page_id in page_ids)
            else:
                await ledger.run(partial(give_up, ledger.store, page_ids[0], summary, dated))

        after = 0
        while page_ids := await ledger.read(queue.undated, scope, after):
            await together(map(date, chunks(page_ids, 16)))
            after = page_ids[-1]
