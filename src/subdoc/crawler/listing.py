"""Lists pages' captures: one page at a time, or a site's at once where that is cheaper."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import aclosing, suppress
from datetime import datetime, timedelta
from itertools import takewhile
from urllib.parse import urlsplit

from subdoc.crawler.archives.dialect import Archive, Query, UrlRejected
from subdoc.crawler.context import Crawl, together
from subdoc.crawler.gates import Lane
from subdoc.crawler.items import ListedCaptures
from subdoc.crawler.seeding import Seeder
from subdoc.db import prefixes, queue
from subdoc.db.models import Answer
from subdoc.db.queue import Unlisted
from subdoc.errors import ArchiveTrouble, CaptureRefused, PageExcluded
from subdoc.times import now
from subdoc.timestamping.screening import is_html
from subdoc.urls import is_under, page_key
from subdoc.warc.captures import Arrival

_RELIST_AFTER = timedelta(days=7)  # Archives index some captures long after making them.
# A prefix query that fails costs one request more, so a folder of a huge site must promise more.
_PAGES_FOR_A_SITE, _PAGES_FOR_A_FOLDER = 3, 8


class Lister:
    def __init__(self, crawl: Crawl, archive: Archive) -> None:
        self._crawl, self._archive = crawl, archive
        self._ask = crawl.client.asker(archive, Lane.LIST)

    async def list_site(self, pages: list[Unlisted]) -> None:
        """`pages` are of one host."""
        # Only a page's own listing can tell that it is excluded.
        alone = [page for page in pages if page.outcome not in (None, Answer.LISTED)]
        ports: defaultdict[str, list[Unlisted]] = defaultdict(list)
        for page in pages:
            if page.outcome in (None, Answer.LISTED):
                ports[page.key.partition(")")[0]].append(page)
        groups = (self._list_group(group, _PAGES_FOR_A_SITE) for group in ports.values())
        await together([*map(self._list_page, alone), *groups])

    async def discover(self, prefix: prefixes.WaitingPrefix, seeder: Seeder) -> None:
        """Seed every archived page under a prefix."""
        crawl = self._crawl
        query = Query(prefix.url.rstrip("*/"), prefix=True, pages_only=True)
        seen: set[str] = set()
        try:
            async for rows in self._archive.list_captures(self._ask, query):
                found = {
                    key: capture.url
                    for capture in reversed(rows.captures)
                    if capture.status == 200 and is_html(capture.headers.get("content-type"))
                    if (key := _key_of(capture)) and key not in seen and is_under(key, prefix.url)
                }
                seen.update(found)
                urls = [found[key] for key in sorted(found)]
                await crawl.ledger.write(seeder.add_pages, urls, prefix.pinned_at)
        except (PageExcluded, UrlRejected, CaptureRefused):
            crawl.summary.skipped.append(f"{self._archive.name} will not list {prefix.url}")
        except ArchiveTrouble as trouble:
            crawl.summary.trouble = f"{prefix.url}: {trouble}"
            return
        await crawl.ledger.write(prefixes.finish, prefix)

    async def _list_group(self, pages: list[Unlisted], minimum: int) -> None:
        if len(pages) < minimum or not self._archive.lists_sites:
            await together(map(self._list_page, pages))
            return
        folder = _common_folder(pages)
        rest, overflowed = await self._list_folder(folder, pages)
        if not overflowed:
            await together(map(self._list_page, rest))
            return
        below: defaultdict[str, list[Unlisted]] = defaultdict(list)
        for page in rest:
            below["".join(_segments(page)[len(folder) :][:1]).lower()].append(page)
        here = map(self._list_page, below.pop("", []))
        await together([*here, *(self._list_group(g, _PAGES_FOR_A_FOLDER) for g in below.values())])

    async def _list_folder(
        self, folder: list[str], pages: list[Unlisted]
    ) -> tuple[list[Unlisted], bool]:
        """Returns the pages that are still to be listed, and whether the folder proved huge."""
        site = urlsplit(pages[0].url)
        since = self._since(pages)
        query = Query(f"{site.scheme}://{site.netloc}/{'/'.join(folder)}", prefix=True, since=since)
        waiting = {page.key: page for page in pages}
        begun: set[str] = set()
        # Each page done saves a request, and half of what is saved may be staked on the rest.
        allowance = float(max(1, len(pages) // 10))
        ask = self._crawl.client.asker(self._archive, Lane.LIST, tries=3)
        more = True
        with suppress(ArchiveTrouble, CaptureRefused, PageExcluded, UrlRejected):
            async with aclosing(self._archive.list_captures(ask, query)) as listing:
                async for captures, more in listing:
                    found: defaultdict[Unlisted, list[Arrival]] = defaultdict(list)
                    for capture in captures:
                        if page := waiting.get(_key_of(capture)):
                            found[page].append(capture)
                    await self._crawl.keep(ListedCaptures(dict(found)))
                    begun.update(page.key for page in found)
                    going_on = {_key_of(c) for c in captures[-1:]} if captures else begun
                    done = [waiting.pop(key) for key in (begun - going_on if more else begun)]
                    begun = begun & going_on if more else set()
                    await self._finish(done, Answer.LISTED, since)
                    allowance += len(done) / 2 - 1
                    if allowance < 1 or not waiting:
                        break
        if more:
            return list(waiting.values()), True
        # The archive may spell a key otherwise, so only a page's own listing shows it has no row.
        await self._finish([p for p in waiting.values() if p.outcome], Answer.LISTED, since)
        return [page for page in waiting.values() if not page.outcome], False

    async def _list_page(self, page: Unlisted) -> None:
        since = self._since([page])
        answer = Answer.LISTED
        try:
            async for rows in self._archive.list_captures(self._ask, Query(page.url, since=since)):
                for capture in rows.captures:
                    capture.url = capture.url if _key_of(capture) else page.url
                if rows.captures:
                    await self._crawl.keep(ListedCaptures({page: rows.captures}))
        except PageExcluded:
            answer = Answer.EXCLUDED
        except (UrlRejected, CaptureRefused):
            answer = Answer.REJECTED
        except ArchiveTrouble as trouble:
            await self._crawl.defer([page.page_id], page.url, trouble)
            return
        await self._finish([page], answer, since)

    def _since(self, pages: Iterable[Unlisted]) -> datetime | None:
        """The time from which a listing holds all that may be new of these pages."""
        starts = []
        for page in pages:
            recent = page.listed_whole_at and now() - page.listed_whole_at < _RELIST_AFTER
            if self._crawl.job.relist or not recent or not page.listed_up_to:
                return None
            starts.append(page.listed_up_to)
        return min(starts)

    async def _finish(self, pages: list[Unlisted], answer: Answer, since: datetime | None) -> None:
        if ids := [page.page_id for page in pages]:
            name, whole = self._archive.name, since is None
            await self._crawl.ledger.write(queue.finish_listing, name, ids, answer, whole=whole)


def _key_of(capture: Arrival) -> str:
    try:
        return page_key(capture.url)
    except ValueError:
        return ""


def _segments(page: Unlisted) -> list[str]:
    return [segment for segment in urlsplit(page.url).path.split("/") if segment]


def _common_folder(pages: list[Unlisted]) -> list[str]:
    levels = zip(*map(_segments, pages), strict=False)
    shared = takewhile(lambda names: len({name.lower() for name in names}) == 1, levels)
    return [names[0] for names in shared]
