"""`forget`: removes pages, and all that was derived from them."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select

from subdoc.alembic import open_store
from subdoc.db import prefixes
from subdoc.db.bulk import chunks
from subdoc.db.captures import revisiting
from subdoc.db.models import Body, Capture, Document, Listing, Page
from subdoc.db.pages import lock_pages, mark_stale
from subdoc.db.paragraphs import delete_paragraphs
from subdoc.db.runs import recorded_run
from subdoc.db.store import Database
from subdoc.errors import InputError
from subdoc.jobs.dating import date_pages
from subdoc.jobs.reporting import Summary
from subdoc.urls import is_under, page_key, parse_url


def forget(urls: str | Iterable[str], *, db: Database = None) -> Summary:
    """Remove pages with their captures, dates and place in the crawl.

    A URL that ends in `*` stands for every page under it. One that matches nothing is named in
    the summary's `skipped`; if none matches, InputError is raised.
    """
    named = [parse_url(url) for url in ([urls] if isinstance(urls, str) else urls)]
    with open_store(db, write=True, create=False) as store, recorded_run(store, "forget") as run_id:
        summary = Summary(run_id)
        with store.write() as connection:
            if store.path:
                connection.exec_driver_sql("PRAGMA secure_delete = ON")
            found = {url: _pages_named(connection, url) for url in named}
            forgotten = set().union(*found.values())
            borrowers = set().union(*(_delete(connection, id_) for id_ in sorted(forgotten)))
            for url, pages in found.items():
                if not prefixes.forget(connection, url) and not pages:
                    summary.skipped.append(f"{url} is not in the database")
        if named and len(summary.skipped) == len(found):
            raise InputError(summary.skipped[0])
        for page_ids in chunks(borrowers - forgotten):
            date_pages(store, run_id, page_ids)
        summary.pages = len(forgotten)
    return summary


def _pages_named(connection: Connection, url: str) -> set[int]:
    key = page_key(url.removesuffix("*"))
    if not url.endswith("*"):
        return set(connection.scalars(select(Page.id).where(Page.key == key)))
    near = select(Page.id, Page.key).where(Page.key.startswith(key, autoescape=True))
    return {page_id for page_id, other in connection.execute(near) if is_under(other, url)}


def _delete(connection: Connection, page_id: int) -> set[int]:
    """Returns the pages whose revisits may have borrowed one of its bodies."""
    lock_pages(connection, [page_id])
    captures = select(Capture.url, Capture.digest).where(Capture.page_id == page_id)
    borrowers = revisiting(connection, [(u, d) for u, d in connection.execute(captures)])
    mark_stale(connection, borrowers)
    documents = select(Document.id).where(Document.page_id == page_id)
    delete_paragraphs(connection, connection.scalars(documents).all())
    for model in (Document, Capture, Body, Listing):
        connection.execute(delete(model).where(model.page_id == page_id))
    connection.execute(delete(Page).where(Page.id == page_id))
    return borrowers
