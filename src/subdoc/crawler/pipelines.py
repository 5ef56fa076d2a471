"""The item pipeline, which stores captures as they come."""

from collections import defaultdict
from typing import Self

from scrapy.crawler import Crawler
from sqlalchemy import Connection

from subdoc.crawler.items import FetchedCapture, ListedCaptures
from subdoc.crawler.ledger import Ledger
from subdoc.db.captures import store_captures, store_reading
from subdoc.db.pages import lock_page
from subdoc.warc.captures import Arrival


class StoreCaptures:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: ListedCaptures | FetchedCapture) -> object:
        ledger: Ledger = self._crawler.spider.ledger  # type: ignore[union-attr]
        if isinstance(item, ListedCaptures):
            await ledger.write(_store_listed, item)
        else:
            await ledger.write(_store_fetched, item)
        return item


def _store_listed(connection: Connection, item: ListedCaptures) -> None:
    rounds: defaultdict[tuple[str, int], list[tuple[int, Arrival]]] = defaultdict(list)
    for page in sorted(item.captures, key=lambda page: page.key):
        if lock_page(connection, page.page_id):
            rounds[page.archive, page.round] += [(page.page_id, a) for a in item.captures[page]]
    for (archive, listing_round), arrivals in rounds.items():
        store_captures(connection, archive, arrivals, listing_round=listing_round)


def _store_fetched(connection: Connection, item: FetchedCapture) -> None:
    wanted, (arrival, unlisted) = item.wanted, item.played
    store_reading(connection, item.page_id, wanted.id, arrival)
    if unlisted and lock_page(connection, item.page_id):
        own = [(item.page_id, unlisted)]
        store_captures(connection, wanted.archive, own, listing_round=wanted.round)
