"""Seeds that stand for every archived page under a URL."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from subdoc.db.bulk import insert_rows
from subdoc.db.models import Prefix
from subdoc.times import now


class WaitingPrefix(NamedTuple):
    url: str
    archive: str
    pinned_at: datetime | None


def add(connection: Connection, url: str, archive: str, pinned_at: datetime | None) -> None:
    insert_rows(connection, Prefix, ("url", "archive"), [(url, archive)], if_absent=True)
    own = update(Prefix).where(Prefix.url == url, Prefix.archive == archive)
    connection.execute(own.values(pinned_at=pinned_at, checked_at=None))


def recheck_older(connection: Connection, archives: Collection[str], age: timedelta) -> None:
    due = update(Prefix).where(Prefix.archive.in_(archives), Prefix.checked_at <= now() - age)
    connection.execute(due.values(checked_at=None))


def archives_asked(connection: Connection, *, finished_too: bool) -> set[str]:
    query = select(Prefix.archive).distinct()
    return set(connection.scalars(query if finished_too else query.filter_by(checked_at=None)))


def waiting(connection: Connection, archives: Collection[str]) -> list[WaitingPrefix]:
    query = select(Prefix.url, Prefix.archive, Prefix.pinned_at).filter_by(checked_at=None)
    rows = connection.execute(query.where(Prefix.archive.in_(archives)))
    return list(map(WaitingPrefix._make, rows))


def finish(connection: Connection, prefix: WaitingPrefix) -> None:
    own = update(Prefix).where(Prefix.url == prefix.url, Prefix.archive == prefix.archive)
    connection.execute(own.values(checked_at=now()))
