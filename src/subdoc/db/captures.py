"""Stores captures as they arrive. Storing one again changes nothing."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, select, update

from subdoc.db.bodies import body_hash, store_bodies
from subdoc.db.bulk import chunks, insert_rows
from subdoc.db.models import Capture, Kind
from subdoc.db.pages import ensure_documents, ensure_pages, lock_page, mark_stale
from subdoc.times import iso, parse_http_date
from subdoc.urls import page_key
from subdoc.warc.captures import Arrival, Outcome

_CLOCK_TOLERANCE = timedelta(days=2)
_COLUMNS = (
    "page_id", "source", "round", "url", "listed_at", "served_at", "digest", "evidence", "outcome",
    "reason", "status", "content_type", "location", "headers", "conflicting_date", "body_hash",
    "truncated", "refers_to_key", "refers_to_at", "clueweb_id",
)  # fmt: skip


def store_from_file(connection: Connection, source: str, arrivals: Sequence[Arrival]) -> int:
    """Store a file's captures with the documents that they call for. Returns how many are new."""
    page_ids = ensure_pages(connection, (arrival.url for arrival in arrivals))
    documents = {
        (page_ids[a.url], Kind.CLUEWEB if a.clueweb_id else Kind.LATEST, a.clueweb_id or ""): a.url
        for a in arrivals
    }
    ensure_documents(connection, documents)
    return store_captures(connection, source, [(page_ids[a.url], a) for a in arrivals])


def store_captures(
    connection: Connection,
    source: str,
    arrivals: Sequence[tuple[int, Arrival]],
    *,
    listing_round: int | None = None,
) -> int:
    """Store the captures that are new to their pages, which must be locked."""
    new = {(page_id, a.listed_at, a.digest): (page_id, a) for page_id, a in reversed(arrivals)}
    for chunk in chunks({page_id for page_id, _ in arrivals}):
        query = select(Capture.page_id, Capture.listed_at, Capture.digest)
        for known in connection.execute(
            query.where(Capture.page_id.in_(chunk), Capture.source == source)
        ):
            new.pop(tuple(known), None)

    rows = []
    bodies: defaultdict[int, dict[bytes, bytes]] = defaultdict(dict)
    for page_id, arrival in reversed(new.values()):
        hash_ = None
        if arrival.body is not None:
            bodies[page_id][hash_ := body_hash(arrival.body)] = arrival.body
        rows.append((page_id, source, listing_round, *_values(arrival, hash_)))
    store_bodies(connection, bodies)
    insert_rows(connection, Capture, _COLUMNS, rows)
    originals = [(a.url, a.digest) for _, a in new.values() if a.outcome == Outcome.READ]
    mark_stale(connection, {page_id for page_id, _, _ in new} | revisiting(connection, originals))
    return len(new)


def store_reading(connection: Connection, page_id: int, capture_id: int, arrival: Arrival) -> None:
    """Record what came of fetching a listed capture."""
    if not lock_page(connection, page_id):
        return
    hash_ = None
    if arrival.body is not None:
        store_bodies(connection, {page_id: {(hash_ := body_hash(arrival.body)): arrival.body}})
    values: dict[str, Any] = {"outcome": arrival.outcome.value, "reason": arrival.reason}
    if arrival.served_at:
        values |= {
            "served_at": arrival.served_at,
            "status": arrival.status,
            "content_type": arrival.headers.get("content-type"),
            "location": arrival.headers.get("location"),
            "headers": arrival.headers,
            "conflicting_date": _conflicting_date(arrival),
            "body_hash": hash_,
            "truncated": arrival.truncated,
        }
    own = update(Capture).where(Capture.id == capture_id)
    connection.execute(own.values(**values, failing_since=None))
    mark_stale(connection, {page_id} | revisiting(connection, [(arrival.url, arrival.digest)]))


def _values(arrival: Arrival, hash_: bytes | None) -> tuple[Any, ...]:
    conflict = _conflicting_date(arrival)
    return (
        arrival.url,
        iso(arrival.listed_at),
        arrival.served_at and iso(arrival.served_at),
        arrival.digest,
        arrival.evidence,
        arrival.outcome.value,
        arrival.reason,
        arrival.status,
        arrival.headers.get("content-type"),
        arrival.headers.get("location"),
        json.dumps(arrival.headers) if arrival.served_at else None,
        conflict and iso(conflict),
        hash_,
        arrival.truncated,
        arrival.refers_to_key,
        arrival.refers_to_at and iso(arrival.refers_to_at),
        arrival.clueweb_id,
    )


def _conflicting_date(arrival: Arrival) -> datetime | None:
    """The site's own `Date`, where it contradicts the archive. Either clock may be the wrong one."""
    stated = parse_http_date(arrival.headers.get("date"))
    return stated if stated and abs(stated - arrival.listed_at) > _CLOCK_TOLERANCE else None


def revisiting(connection: Connection, originals: Sequence[tuple[str, str]]) -> set[int]:
    """The pages, perhaps of other URLs, with revisits that may name these URLs or digests."""
    revisits = select(Capture.page_id).where(Capture.outcome == Outcome.REVISIT.value)
    pages: set[int] = set()
    for chunk in chunks(originals):
        for named in (
            Capture.digest.in_({digest for _, digest in chunk if digest}),
            Capture.refers_to_key.in_({page_key(url) for url, _ in chunk}),
        ):
            pages.update(connection.scalars(revisits.where(named)))
    return pages
