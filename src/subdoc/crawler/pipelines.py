"""The item pipeline, which stores captures as they come."""

import asyncio
from collections import defaultdict
from typing import Self

from scrapy.crawler import Crawler
from sqlalchemy import Connection

from subdoc.crawler.items import FetchedCapture, ListedCaptures
from subdoc.crawler.ledger import Ledger
from subdoc.db.captures import Reading, store_captures, store_readings
from subdoc.db.pages import lock_pages
from subdoc.warc.captures import Arrival

_GATHERING_SECONDS = 0.02


class StoreCaptures:
    """Passes an item on once it is committed. Captures that come together share a transaction."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._gathered: list[FetchedCapture] = []
        self._commit: asyncio.Task[None]
        self._writing = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: ListedCaptures | FetchedCapture) -> object:
        ledger: Ledger = self._crawler.spider.ledger  # type: ignore[union-attr]
        if isinstance(item, ListedCaptures):
            await ledger.write(_store_listed, item)
            return item
        if not self._gathered:
            self._commit = asyncio.create_task(self._commit_gathered(ledger))
        self._gathered.append(item)
        await self._commit
        return item

    async def _commit_gathered(self, ledger: Ledger) -> None:
        await asyncio.sleep(_GATHERING_SECONDS)
        async with self._writing:
            items, self._gathered = self._gathered, []
            await ledger.write(_store_fetched, items)


def _store_listed(connection: Connection, item: ListedCaptures) -> None:
    known = lock_pages(connection, [page.page_id for page in item.captures])
    rounds: defaultdict[tuple[str, int], list[tuple[int, Arrival]]] = defaultdict(list)
    for page, captures in item.captures.items():
        if page.page_id in known:
            rounds[page.archive, page.round] += [(page.page_id, capture) for capture in captures]
    for (archive, listing_round), arrivals in rounds.items():
        store_captures(connection, archive, arrivals, listing_round=listing_round)


def _store_fetched(connection: Connection, items: list[FetchedCapture]) -> None:
    store_readings(connection, [Reading(i.page_id, i.wanted.id, i.played.wanted) for i in items])
    for item in items:
        if item.played.unlisted and lock_pages(connection, [item.page_id]):
            own = [(item.page_id, item.played.unlisted)]
            store_captures(connection, item.wanted.archive, own, listing_round=item.wanted.round)
