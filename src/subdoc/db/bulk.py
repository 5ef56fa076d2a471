"""Statements over many rows at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from sqlalchemy import Connection

from subdoc.db.models import Base

T = TypeVar("T")

_ROWS_A_STATEMENT = 100


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists short enough for an `IN` clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def loads(items: Iterable[T], weigh: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Lists that each end with the item that brings their weight to `limit`."""
    load: list[T] = []
    weight = 0
    for item in items:
        load.append(item)
        if (weight := weight + weigh(item)) >= limit:
            yield load
            load, weight = [], 0
    if load:
        yield load


def insert_rows(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Iterable[tuple[Any, ...]],
    *,
    if_absent: bool = False,
    returning: str | None = None,
) -> list[Any]:
    """Insert tuples of plain values, with times as ISO text. Returns a column of the new rows.

    SQLAlchemy's own parameter handling would take several times as long as the insert.
    """
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    start = f"INSERT INTO {model.__tablename__} ({', '.join(columns)}) VALUES"
    one_row = f"({','.join([mark] * len(columns))})"
    end = "ON CONFLICT DO NOTHING" * if_absent + (f" RETURNING {returning}" if returning else "")
    returned: list[Any] = []
    for chunk in chunks(rows, _ROWS_A_STATEMENT):
        statement = f"{start} {','.join([one_row] * len(chunk))} {end}"
        result = connection.exec_driver_sql(statement, tuple(chain.from_iterable(chunk)))
        if returning:
            returned += result.scalars()
    return returned
