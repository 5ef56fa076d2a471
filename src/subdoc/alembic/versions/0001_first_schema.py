"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INT = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True).with_variant(sa.Text(), "sqlite")


def key(name: str, kind: Any = INT, *references: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *references, primary_key=True, **options)


def required(name: str, kind: Any, *references: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *references, nullable=False, **options)


def upgrade() -> None:
    op.create_table("settings", key("name", sa.Text), required("value", sa.Text))
    op.create_table(
        "runs",
        key("id"),
        required("command", sa.Text),
        required("machine", sa.Text),
        required("pid", INT),
        required("started_at", TIME),
        required("heartbeat_at", TIME),
        sa.Column("finished_at", TIME),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pages",
        key("id"),
        required("key", sa.Text, unique=True),
        required("url", sa.Text),
        required("host", sa.Text, index=True),
        required("revision", INT),
        required("stale", sa.Boolean),
        sa.Column("leased_to", INT, sa.ForeignKey("runs.id"), index=True),
        sa.Column("deferred_through", INT),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_pages_stale", "pages", ["stale", "id"])
    op.create_table(
        "listings",
        key("page_id", INT, sa.ForeignKey("pages.id")),
        key("archive", sa.Text),
        sa.Column("stage", sa.Text),
        required("turn", TIME),
        required("round", INT),
        sa.Column("outcome", sa.Text),
        sa.Column("checked_at", TIME),
        sa.Column("listed_whole_at", TIME),
        sa.Column("listed_up_to", TIME),
    )
    op.create_index("ix_listings_stage", "listings", ["stage", "turn"])
    op.create_table(
        "prefixes",
        key("url", sa.Text),
        key("archive", sa.Text),
        sa.Column("pinned_at", TIME),
        sa.Column("checked_at", TIME),
        sa.Column("resume_key", sa.Text),
        sa.Column("leased_to", INT),
        sa.Column("deferred_through", INT),
        sa.Column("forgotten", sa.JSON),
    )
    op.create_table("selections", key("id", sa.Text), sa.Column("clueweb_ids", sa.JSON))
    op.create_table(
        "seed_files",
        key("path", sa.Text),
        key("archive", sa.Text),
        key("selection_id", sa.Text, sa.ForeignKey("selections.id")),
    )
    op.create_table(
        "paces", key("archive", sa.Text), key("lane", sa.Text), required("next_at", sa.Double)
    )
    op.create_table(
        "captures",
        key("id"),
        required("page_id", INT, sa.ForeignKey("pages.id")),
        required("fingerprint", INT),
        required("source", sa.Text),
        sa.Column("round", INT),
        required("url", sa.Text),
        required("listed_at", TIME),
        sa.Column("served_at", TIME),
        required("digest", sa.Text),
        sa.Column("length", INT),
        required("evidence", sa.Text),
        required("outcome", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("status", INT),
        sa.Column("content_type", sa.Text),
        sa.Column("location", sa.Text),
        sa.Column("headers", sa.JSON),
        sa.Column("conflicting_date", TIME),
        sa.Column("body_hash", sa.LargeBinary),
        required("truncated", sa.Boolean),
        sa.Column("refers_to_key", sa.Text, index=True),
        sa.Column("refers_to_at", TIME),
        sa.Column("clueweb_id", sa.Text),
        sa.Column("failing_since", TIME),
        sa.Column("flaw", sa.Text),
        sa.UniqueConstraint("page_id", "listed_at", "fingerprint"),
    )
    op.create_index("ix_captures_digest", "captures", ["digest", "outcome", "listed_at"])
    op.create_table(
        "bodies",
        key("page_id", INT, sa.ForeignKey("pages.id")),
        key("hash", sa.LargeBinary),
        sa.Column("base_hash", sa.LargeBinary),
        required("packed", sa.LargeBinary),
    )
    op.create_index("ix_bodies_base_hash", "bodies", ["page_id", "base_hash"])
    op.create_table(
        "page_documents",
        key("id"),
        required("page_id", INT, sa.ForeignKey("pages.id")),
        required("kind", sa.Text),
        required("anchor", sa.Text),
        required("url", sa.Text),
        required("host", sa.Text),
        required("state", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("reference_id", INT, sa.ForeignKey("captures.id"), index=True),
        sa.Column("reference_at", TIME),
        required("captures", INT),
        sa.Column("newest_capture_at", TIME),
        sa.Column("gone_since", TIME),
        sa.Column("gone_in", INT),
        sa.Column("algorithm", INT, index=True),
        sa.Column("last_paragraph_id", INT),
        sa.UniqueConstraint("page_id", "kind", "anchor"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "document_versions",
        key("document_id", INT, sa.ForeignKey("page_documents.id")),
        key("number"),
        required("capture_id", INT, sa.ForeignKey("captures.id"), index=True),
        required("captured_at", TIME),
        sa.Column("absent_at", TIME),
        required("unread_before", INT),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "paragraphs",
        key("id", autoincrement=False),
        required("document_id", INT, sa.ForeignKey("page_documents.id")),
        sa.Column("position", INT),
        required("short", sa.Boolean),
        required("first_version", INT),
        required("wording_version", INT),
        required("boilerplate", sa.Boolean),
        required("merged", sa.Boolean),
        required("last_wording", INT),
    )
    op.create_index("ix_paragraphs_document_id", "paragraphs", ["document_id", "position"])
    op.create_table(
        "paragraph_wordings",
        key("paragraph_id", INT, sa.ForeignKey("paragraphs.id")),
        key("number"),
        required("change", sa.Text),
        required("first_version", INT),
        sa.Column("last_version", INT),
        sa.Column("ended_version", INT),
        required("ticking", sa.Boolean),
        sa.Column("found_in", INT),
        sa.Column("removed_in", INT),
        required("text", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table("age_models", key("id", sa.Text), required("boundaries", sa.JSON))
    op.create_table(
        "paragraph_predictions",
        key("paragraph_id", INT, sa.ForeignKey("paragraphs.id")),
        required("model_id", sa.Text, sa.ForeignKey("age_models.id")),
        required("age_class", sa.Text),
        required("probabilities", sa.JSON),
        required("created", TIME),
        required("created_low", TIME),
        required("created_high", TIME),
    )
