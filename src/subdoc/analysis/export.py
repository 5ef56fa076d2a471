"""`export`: the dated rows."""

from typing import Any, Literal, overload

from subdoc.alembic import open_store
from subdoc.analysis.rows import Rows, view_rows
from subdoc.analysis.tables import paragraphs_table
from subdoc.db.store import Database
from subdoc.db.views import DatedParagraph, RemovedParagraph


@overload
def export(*, db: Database = None, removed: Literal[False] = False) -> Rows[DatedParagraph]: ...
@overload
def export(*, db: Database = None, removed: Literal[True]) -> Rows[RemovedParagraph]: ...
@overload
def export(
    *, db: Database = None, removed: bool
) -> Rows[DatedParagraph] | Rows[RemovedParagraph]: ...
def export(*, db: Database = None, removed: bool = False) -> Rows[Any]:
    """Every document's paragraphs in reading order, or those that have been `removed` from it."""
    row_type: Any = RemovedParagraph if removed else DatedParagraph
    return view_rows(open_store(db), row_type, paragraphs_table, default_format="jsonl")
