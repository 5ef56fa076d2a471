"""Pages, the documents asked of them, and which of them need dating again."""

from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import Connection, select, text, update

from subdoc.db.bulk import chunks, insert_rows
from subdoc.db.models import Document, Kind, Page, State
from subdoc.db.store import Store
from subdoc.urls import host_of, page_key


def ensure_pages(connection: Connection, urls: Iterable[str]) -> dict[str, int]:
    """The page of each URL, made if need be, and locked until the transaction ends."""
    keys = {url: page_key(url) for url in urls}
    # Locks are taken in one order, so that two writers cannot each wait for the other.
    first_urls = dict(sorted((key, url) for url, key in reversed(keys.items())))
    ids = _lock(connection, first_urls)
    new = [(key, url, host_of(url), 0, True) for key, url in first_urls.items() if key not in ids]
    if new:
        columns = ("key", "url", "host", "revision", "stale")
        insert_rows(connection, Page, columns, new, if_absent=True)
        ids |= _lock(connection, [key for key, *_ in new])
    return {url: ids[key] for url, key in keys.items()}


def _lock(connection: Connection, keys: Iterable[str]) -> dict[str, int]:
    ids: dict[str, int] = {}
    for chunk in chunks(keys):
        query = select(Page.key, Page.id).where(Page.key.in_(chunk)).order_by(Page.key)
        ids.update((key, id_) for key, id_ in connection.execute(query.with_for_update()))
    return ids


def lock_page(connection: Connection, page_id: int) -> bool:
    """Lock a page until the transaction ends. False if it has been forgotten."""
    return bool(connection.scalar(select(Page.id).where(Page.id == page_id).with_for_update()))


def find_page(connection: Connection, url: str) -> int | None:
    return connection.scalar(select(Page.id).where(Page.key == page_key(url)))


def ensure_documents(connection: Connection, wanted: dict[tuple[int, Kind, str], str]) -> None:
    """Add each (page, kind, anchor) that is missing, as pending under the given URL."""
    missing = dict(wanted)
    for chunk in chunks({page_id for page_id, _, _ in wanted}):
        query = select(Document.page_id, Document.kind, Document.anchor)
        for page_id, kind, anchor in connection.execute(query.where(Document.page_id.in_(chunk))):
            missing.pop((page_id, Kind(kind), anchor), None)
    rows = [
        (page_id, kind.value, anchor, url, State.PENDING.value, 0)
        for (page_id, kind, anchor), url in missing.items()
    ]
    columns = ("page_id", "kind", "anchor", "url", "state", "captures")
    insert_rows(connection, Document, columns, rows)
    mark_stale(connection, {page_id for page_id, _, _ in missing})


def mark_stale(connection: Connection, page_ids: Collection[int] | None = None) -> None:
    """Mark the given pages, or all."""
    statement = update(Page).values(stale=True, revision=Page.revision + 1)
    if page_ids is None:
        connection.execute(statement)
    for chunk in chunks(page_ids or ()):
        connection.execute(statement.where(Page.id.in_(chunk)))


def stale_pages(store: Store) -> Iterator[int]:
    after = 0
    while True:
        with store.read() as connection:
            query = select(Page.id).where(text("stale"), Page.id > after).order_by(Page.id)
            ids = connection.scalars(query.limit(5000)).all()
        if not ids:
            return
        yield from ids
        after = ids[-1]
