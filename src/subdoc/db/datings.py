"""Commits what dating worked out for some pages, unless they changed meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from subdoc.db.models import Capture, Document, Page
from subdoc.db.paragraphs import ParagraphRows, delete_paragraphs, insert_paragraphs


@dataclass
class DatedPage:
    """All that is derived from one revision of a page's captures."""

    page_id: int
    revision: int
    rows: ParagraphRows = field(default_factory=ParagraphRows)
    documents: list[dict[str, Any]] = field(default_factory=list)  # Columns, and "document".
    replaced: list[int] = field(default_factory=list)  # The documents that have rows already.
    flaws: list[dict[str, Any]] = field(default_factory=list)  # "capture" and "flaw".


def commit_pages(connection: Connection, pages: Sequence[DatedPage]) -> list[int]:
    """Write the pages that are still current, and return those that must be dated again."""
    query = select(Page.id, Page.revision, Page.stale).order_by(Page.key).with_for_update()
    found = connection.execute(query.where(Page.id.in_([page.page_id for page in pages])))
    revisions = {page_id: revision for page_id, revision, stale in found if stale}
    current = [page for page in pages if revisions.get(page.page_id) == page.revision]

    delete_paragraphs(connection, [id_ for page in current for id_ in page.replaced])
    insert_paragraphs(connection, [page.rows for page in current])
    if documents := [columns for page in current for columns in page.documents]:
        connection.execute(update(Document).where(Document.id == bindparam("document")), documents)
    if flaws := [columns for page in current for columns in page.flaws]:
        connection.execute(update(Capture).where(Capture.id == bindparam("capture")), flaws)
    done = {page.page_id for page in current}
    connection.execute(update(Page).where(Page.id.in_(done)).values(stale=False))
    return sorted(revisions.keys() - done)
