"""`status`: how far each page has come."""

from subdoc.alembic import open_store
from subdoc.analysis.rows import Rows, view_rows
from subdoc.analysis.tables import status_table
from subdoc.db.store import Database
from subdoc.db.views import DocumentStatus


def status(*, db: Database = None) -> Rows[DocumentStatus]:
    """A row for each document, whether or not it has been dated yet."""
    return view_rows(open_store(db), DocumentStatus, status_table)
