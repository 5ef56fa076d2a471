"""Statements over many rows at once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection

from subdoc.db.models import Base

T = TypeVar("T")


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists short enough for an `IN` clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert_rows(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Sequence[tuple[Any, ...]],
    *,
    if_absent: bool = False,
) -> None:
    """Insert tuples of plain values, with times as ISO text.

    SQLAlchemy's own parameter handling would take several times as long as the insert.
    """
    if rows:
        mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
        connection.exec_driver_sql(
            f"INSERT INTO {model.__tablename__} ({', '.join(columns)})"
            f" VALUES ({', '.join([mark] * len(columns))})"
            + (" ON CONFLICT DO NOTHING" if if_absent else ""),
            list(rows),
        )
