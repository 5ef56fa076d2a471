"""Estimates for the documents that have no history. They never touch the observed dates."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, select

from subdoc.db.bulk import insert_rows
from subdoc.db.models import AgeModel, Document, Paragraph, Prediction, Version
from subdoc.db.pages import lock_pages
from subdoc.db.views import PredictedParagraph, view_query
from subdoc.times import iso

_COLUMNS = (
    "paragraph_id", "model_id", "age_class", "probabilities", "created", "created_low",
    "created_high",
)  # fmt: skip
_WITHOUT_HISTORY = select(Document.id, Document.page_id, Document.reference_id, Document.url).where(
    Document.reference_id.is_not(None),
    ~exists().where(Version.document_id == Document.id, Version.number > 0),
)


class Undated(NamedTuple):
    """A document whose reference is its only good capture."""

    id: int
    page_id: int
    reference_id: int
    url: str


def without_history(connection: Connection) -> list[Undated]:
    return list(map(Undated._make, connection.execute(_WITHOUT_HISTORY)))


def store_model(connection: Connection, model_id: str, boundaries: Sequence[float]) -> None:
    row = model_id, json.dumps(list(boundaries))
    insert_rows(connection, AgeModel, ("id", "boundaries"), [row], if_absent=True)


def store_predictions(
    connection: Connection, results: Sequence[tuple[Undated, list[PredictedParagraph]]]
) -> None:
    """Replace each document's predictions, unless it has changed since they were made."""
    lock_pages(connection, {document.page_id for document, _ in results})
    asked = Document.id.in_([document.id for document, _ in results])
    unchanged = set(map(Undated._make, connection.execute(_WITHOUT_HISTORY.where(asked))))
    for document, rows in results:
        own = select(Paragraph.id).where(Paragraph.document_id == document.id)
        shown = own.where(Paragraph.position.is_not(None)).order_by(Paragraph.position)
        ids = connection.scalars(shown).all()
        if document in unchanged and len(ids) == len(rows):
            connection.execute(delete(Prediction).where(Prediction.paragraph_id.in_(own)))
            values = (
                (id_, r.model_id, r.age_class, json.dumps(r.probabilities),
                 iso(r.created), iso(r.created_low), iso(r.created_high))
                for id_, r in zip(ids, rows, strict=True)
            )  # fmt: skip
            insert_rows(connection, Prediction, _COLUMNS, values)


def load_predictions(connection: Connection, document_id: int) -> list[PredictedParagraph]:
    query = view_query(PredictedParagraph, document_id=document_id)
    return list(map(PredictedParagraph._make, connection.execute(query)))
