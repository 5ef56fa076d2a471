"""Puts a job's pages in the queue."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from subdoc.crawler.archives import parse_archive
from subdoc.crawler.archives.dialect import Archive
from subdoc.crawler.job import Job, Seeds
from subdoc.db import prefixes, queue
from subdoc.db.bulk import chunks
from subdoc.db.captures import store_from_file
from subdoc.db.models import Kind
from subdoc.db.pages import ensure_documents, ensure_pages, find_page
from subdoc.db.queue import Scope
from subdoc.db.store import Store
from subdoc.jobs.ingesting import batches
from subdoc.jobs.redating import use_min_chars
from subdoc.jobs.reporting import Summary
from subdoc.times import iso
from subdoc.warc.files import read_file, source_name

# These wait in the queue as archives do, but are never taken up again unless asked for.
LIVE, SAVE = "live", "save"


def archives_of(job: Job, store: Store) -> list[Archive]:
    """Those named, or else those that the waiting pages were seeded for."""
    if job.archives:
        return list(job.archives)
    with store.read() as connection:
        names = queue.archives_asked(connection, finished_too=job.refresh is not None)
        names |= prefixes.archives_asked(connection, finished_too=job.refresh is not None)
    return [parse_archive(name) for name in sorted(names - {LIVE, SAVE})]


class Seeder:
    def __init__(self, job: Job, archives: Sequence[Archive], run_id: int) -> None:
        self._job, self._archives, self._run_id = job, archives, run_id

    def seed(self, store: Store, summary: Summary) -> Scope:
        job = self._job
        use_min_chars(store, job.min_chars)
        if job.seeds:
            self._add_seeds(store, job.seeds, summary)
        if job.refresh is not None or not job.seeds:
            self._take_up_again(store)
        names = [archive.name for archive in self._archives]
        scope = Scope(self._run_id, names + [LIVE] * job.live + [SAVE] * job.save_now)
        if job.blame and job.seeds:
            with store.read() as connection:
                return scope._replace(page_id=find_page(connection, job.seeds.urls[0]))
        return scope

    def add_pages(self, connection: Connection, urls: list[str], pinned: datetime | None) -> None:
        page_ids = ensure_pages(connection, urls)
        kinds = [(Kind.LATEST, ""), *([(Kind.PINNED, iso(pinned))] if pinned else [])]
        wanted = {(page_ids[url], *kind): url for url in reversed(urls) for kind in kinds}
        ensure_documents(connection, dict(reversed(wanted.items())))
        self._enqueue(connection, page_ids, as_now=True)

    def _add_seeds(self, store: Store, seeds: Seeds, summary: Summary) -> None:
        summary.skipped += seeds.skipped
        pinned = None if self._job.blame else self._job.at
        # One transaction, so that an interrupted crawl resumes with all of its seeds.
        with store.write() as connection:
            self.add_pages(connection, [url for url in seeds.urls if url[-1] != "*"], pinned)
            for url in (url for url in seeds.urls if url[-1] == "*"):
                for archive in self._archives:
                    if archive.lists_prefixes and archive.may_hear_of(url):
                        prefixes.add(connection, url, archive.name, pinned)
        for path in seeds.clueweb_files:
            damage: list[str] = []
            for batch in batches(read_file(path, seeds.relevant), damage):
                with store.write() as connection:
                    store_from_file(connection, source_name(path), batch)
                    page_ids = ensure_pages(connection, (arrival.url for arrival in batch))
                    self._enqueue(connection, page_ids, as_now=False)
            summary.skipped += [f"{path}: {problem}" for problem in damage]

    def _take_up_again(self, store: Store) -> None:
        """Queue what is due for a recheck, and ask any newly named source about what waits."""
        job, names = self._job, [archive.name for archive in self._archives]
        with store.write() as connection:
            if job.refresh is not None:
                queue.requeue_older(connection, self._run_id, names, job.refresh)
                prefixes.recheck_older(connection, names, job.refresh)
            if not (job.archives or job.live or job.save_now):
                return
            waiting = queue.waiting_pages(connection, job.refresh, but=(LIVE, SAVE))
            for pages in chunks(waiting):
                for archive in job.archives:
                    ids = [page.id for page in pages if archive.may_hear_of(page.url)]
                    queue.enqueue(connection, self._run_id, archive.name, ids, again=False)
                self._enqueue_as_now(connection, {p.url: p.id for p in pages if p.is_followed})

    def _enqueue(self, connection: Connection, page_ids: dict[str, int], *, as_now: bool) -> None:
        for archive in self._archives:
            ids = {page_id for url, page_id in page_ids.items() if archive.may_hear_of(url)}
            queue.enqueue(connection, self._run_id, archive.name, ids)
        if as_now:
            self._enqueue_as_now(connection, page_ids)

    def _enqueue_as_now(self, connection: Connection, page_ids: dict[str, int]) -> None:
        if self._job.live:
            queue.enqueue(connection, self._run_id, LIVE, set(page_ids.values()))
        if self._job.save_now and (saver := saver_among(self._archives)):
            ids = {page_id for url, page_id in page_ids.items() if saver.may_hear_of(url)}
            queue.enqueue(connection, self._run_id, SAVE, ids)


def saver_among(archives: Sequence[Archive]) -> Archive | None:
    return next((archive for archive in archives if archive.kind == "wayback"), None)
