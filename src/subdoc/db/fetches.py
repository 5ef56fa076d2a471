"""What a crawl remembers of the captures that it has yet to fetch."""

from collections.abc import Collection

from sqlalchemy import Connection, update

from subdoc.db.bulk import chunks
from subdoc.db.models import Capture
from subdoc.times import now
from subdoc.warc.captures import Outcome


def mark_planned(connection: Connection, capture_ids: Collection[int]) -> None:
    listed = update(Capture).where(Capture.outcome == Outcome.LISTED.value)
    for chunk in chunks(capture_ids):
        connection.execute(
            listed.where(Capture.id.in_(chunk)).values(outcome=Outcome.PLANNED.value)
        )


def note_failure(connection: Connection, capture_id: int) -> None:
    first = update(Capture).where(Capture.id == capture_id, Capture.failing_since.is_(None))
    connection.execute(first.values(failing_since=now()))
