"""Loads pages with all their captures, resolving revisits and shared digests."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, or_, select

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
    for id_, url, revision in connection.execute(pages).all():
        # Replay links sort first: they are the evidence that anyone can follow.
        own = sorted(captures[id_], key=lambda c: (c.listed_at, c.round is None, c.evidence))
        history = _resolve(connection, own, load_bodies(connection, id_))
        yield StoredPage(id_, url, revision, documents[id_], listings[id_], own, history)


def _resolve(connection: Connection, rows: list[StoredCapture], bodies: Bodies) -> dated.History:
    read = sorted((row for row in rows if row.outcome == Outcome.READ), key=_best_first)
    originals = {row.identity: row for row in reversed(read)}
    captures: dict[tuple[object, ...], dated.Capture] = {}
    unread = []
    for row in rows:
        original = row if row.outcome == Outcome.READ else originals.get(row.identity)
        if original and row.status and row.may_be_good and not original.may_be_good:
            original = None  # The same bytes once came as an error, whose body is not kept.
        if original is None and row.outcome == Outcome.REVISIT:
            original = _find_original(connection, row, bodies)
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


def _find_original(
    connection: Connection, revisit: StoredCapture, bodies: Bodies
) -> StoredCapture | None:
    """The capture that a revisit names, which may be of another page."""
    named_page = select(Page.id).where(Page.key == revisit.refers_to_key).scalar_subquery()
    names = [(Capture.page_id == named_page) & (Capture.listed_at == revisit.refers_to_at)]
    if revisit.digest:
        names.append(Capture.digest == revisit.digest)
    query = _CAPTURES.where(Capture.outcome == Outcome.READ.value, or_(*names))
    found = map(StoredCapture._make, connection.execute(query))
    original = min(found, key=_best_first, default=None)
    if original and original.body_hash and original.page_id != revisit.page_id:
        bodies.borrow(original.body_hash, load_bodies(connection, original.page_id))
    return original
