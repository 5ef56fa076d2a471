"""Loads pages with all their captures, resolving revisits and shared digests."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from subdoc.db.bodies import Bodies, load_bodies
from subdoc.db.models import Capture, Document, Listing, Page
from subdoc.timestamping import captures as dated
from subdoc.timestamping.screening import is_html
from subdoc.warc.captures import Outcome


class StoredCapture(NamedTuple):
    id: int
    page_id: int
    source: str
    round: int | None
    url: str
    listed_at: datetime
    digest: str
    length: int | None
    evidence: str
    outcome: str
    reason: str | None
    status: int | None
    content_type: str | None
    location: str | None
    conflicting_date: datetime | None
    body_hash: bytes | None
    truncated: bool
    refers_to_key: str | None
    refers_to_at: datetime | None
    clueweb_id: str | None
    failing_since: datetime | None
    flaw: str | None

    @property
    def identity(self) -> str:
        """Equal for captures that have the same bytes, as far as can be told without them."""
        return self.digest or f"{self.listed_at}"

    @property
    def may_be_good(self) -> bool:
        return (self.status is None or 200 <= self.status < 300) and is_html(self.content_type)


class StoredDocument(NamedTuple):
    id: int
    page_id: int
    kind: str
    anchor: str
    state: str
    reference_id: int | None
    gone_since: datetime | None
    gone_in: int | None
    last_paragraph_id: int | None
    captures: int = 0
    algorithm: int | None = None


class StoredListing(NamedTuple):
    page_id: int
    archive: str
    stage: str | None
    outcome: str | None


@dataclass
class StoredPage:
    id: int
    url: str
    revision: int
    documents: list[StoredDocument]
    listings: list[StoredListing]
    captures: list[StoredCapture]
    history: dated.History
    packed_size: int = 0  # Of its bodies, in bytes.


_MAX_CANDIDATES = 5  # Thousands of pages may have one body.
_CAPTURES = select(*(getattr(Capture, name) for name in StoredCapture._fields))
_DOCUMENTS = select(*(getattr(Document, name) for name in StoredDocument._fields))
_LISTINGS = select(*(getattr(Listing, name) for name in StoredListing._fields))


def load_pages(connection: Connection, page_ids: Collection[int]) -> Iterator[StoredPage]:
    captures: defaultdict[int, list[StoredCapture]] = defaultdict(list)
    documents: defaultdict[int, list[StoredDocument]] = defaultdict(list)
    listings: defaultdict[int, list[StoredListing]] = defaultdict(list)
    for row in connection.execute(_CAPTURES.where(Capture.page_id.in_(page_ids))).all():
        captures[row[1]].append(StoredCapture._make(row))
    for row in connection.execute(_DOCUMENTS.where(Document.page_id.in_(page_ids))):
        documents[row[1]].append(StoredDocument._make(row))
    for row in connection.execute(_LISTINGS.where(Listing.page_id.in_(page_ids))):
        listings[row[0]].append(StoredListing._make(row))
    pages = select(Page.id, Page.url, Page.revision).where(Page.id.in_(page_ids))
    for id_, url, revision in connection.execute(pages.order_by(Page.id)).all():
        # Replay links sort first: they are the evidence that anyone can follow.
        own = sorted(captures[id_], key=lambda c: (c.listed_at, c.round is None, c.evidence))
        bodies = load_bodies(connection, id_)
        history = _resolve(own, _Originals(connection, own, bodies), bodies)
        yield StoredPage(
            id_, url, revision, documents[id_], listings[id_], own, history, bodies.packed_size
        )


class _Originals:
    """Finds the capture that holds the body of each of a page's captures, taken oldest first."""

    def __init__(self, connection: Connection, rows: list[StoredCapture], bodies: Bodies) -> None:
        self._connection, self._bodies = connection, bodies
        read = sorted((row for row in rows if row.outcome == Outcome.READ), key=_best_first)
        self._by_identity = {row.identity: row for row in reversed(read)}
        self._by_time = {row.listed_at: row for row in reversed(read)}
        self._elsewhere: dict[tuple[object, ...], StoredCapture | None] = {}

    def of(self, row: StoredCapture) -> StoredCapture | None:
        if row.outcome == Outcome.READ:
            return row
        for original in self._candidates(row):
            # The same bytes may once have come as an error, whose body is not kept.
            if original and (original.may_be_good or not (row.status and row.may_be_good)):
                self._by_time.setdefault(row.listed_at, original)  # A revisit may name a revisit.
                return original
        return None

    def _candidates(self, row: StoredCapture) -> Iterator[StoredCapture | None]:
        yield self._by_identity.get(row.identity)
        if row.outcome != Outcome.REVISIT:
            return
        if row.refers_to_at and not row.refers_to_key:
            yield self._by_time.get(row.refers_to_at)
        if (names := (row.digest, row.refers_to_key, row.refers_to_at)) not in self._elsewhere:
            self._elsewhere[names] = self._in_another_page(row)
        yield self._elsewhere[names]

    def _in_another_page(self, revisit: StoredCapture) -> StoredCapture | None:
        found = self._read(Capture.digest == revisit.digest) if revisit.digest else []
        if revisit.refers_to_key:
            page = select(Page.id).where(Page.key == revisit.refers_to_key).scalar_subquery()
            found += self._read(Capture.page_id == page, Capture.listed_at == revisit.refers_to_at)
        if original := min(found, key=_best_first, default=None):
            self._bodies.borrow(self._connection, original.page_id, original.body_hash)
        return original

    def _read(self, *conditions: ColumnElement[bool]) -> list[StoredCapture]:
        query = _CAPTURES.where(Capture.outcome == Outcome.READ.value, *conditions)
        oldest = query.order_by(Capture.listed_at, Capture.evidence).limit(_MAX_CANDIDATES)
        return list(map(StoredCapture._make, self._connection.execute(oldest)))


def _resolve(rows: list[StoredCapture], originals: _Originals, bodies: Bodies) -> dated.History:
    captures: dict[tuple[object, ...], dated.Capture] = {}
    unread = []
    for row in rows:
        original = originals.of(row)
        if original is None and row.may_be_good:
            unread.append(dated.Unread(row.listed_at, row.identity))
            continue
        original = original or row
        capture = dated.Capture(
            row.id,
            row.listed_at,
            row.url,
            row.status or original.status or 200,
            original.body_hash,
            original.content_type,
            row.location or original.location,
            original.truncated,
        )
        # One capture may come from several sources, which must not count as several versions.
        captures.setdefault((capture.at, capture.status, capture.body, row.clueweb_id), capture)
    seen = {capture.at for capture in captures.values() if capture.body}
    ordered = sorted(captures.values(), key=lambda c: (c.at, c.body or b"", c.status))
    return dated.History(ordered, bodies, [u for u in unread if u.at not in seen])


def _best_first(row: StoredCapture) -> tuple[object, ...]:
    return row.body_hash is None, row.truncated, row.listed_at, row.evidence
