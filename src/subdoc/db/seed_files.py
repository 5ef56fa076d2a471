"""ClueWeb files that a crawl was given and has yet to read, so that a later one can."""

import hashlib
import json
from collections.abc import Collection, Set
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from subdoc.db.bulk import insert_rows
from subdoc.db.models import SeedFile, Selection


class WaitingFile(NamedTuple):
    path: str
    archive: str
    selection_id: str


def add(
    connection: Connection, paths: list[str], archives: list[str], relevant: Set[str] | None
) -> None:
    chosen = json.dumps(None if relevant is None else sorted(relevant))
    id_ = hashlib.sha256(chosen.encode()).hexdigest()[:16]
    insert_rows(connection, Selection, ("id", "clueweb_ids"), [(id_, chosen)], if_absent=True)
    rows = ((path, archive, id_) for path in paths for archive in archives)
    insert_rows(connection, SeedFile, WaitingFile._fields, rows, if_absent=True)


def archives_asked(connection: Connection) -> set[str]:
    return set(connection.scalars(select(SeedFile.archive).distinct()))


def waiting(connection: Connection, archives: Collection[str]) -> list[WaitingFile]:
    query = select(SeedFile.path, SeedFile.archive, SeedFile.selection_id).order_by(SeedFile.path)
    rows = connection.execute(query.where(SeedFile.archive.in_(archives)))
    return list(map(WaitingFile._make, rows))


def relevant_in(connection: Connection, selection_id: str) -> set[str] | None:
    ids = connection.scalar(select(Selection.clueweb_ids).filter_by(id=selection_id))
    return None if ids is None else set(ids)


def finish(connection: Connection, file: WaitingFile) -> None:
    connection.execute(delete(SeedFile).filter_by(**file._asdict()))
