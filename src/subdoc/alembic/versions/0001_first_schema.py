"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INT = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True).with_variant(sa.Text(), "sqlite")

PARAGRAPH_FIELDS = """
    d.url, CASE WHEN d.kind = 'clueweb' THEN d.anchor END AS clueweb_id,
    p.document_id, p.id AS paragraph_id, p.position, w.text, d.reference_at,
    p.first_seen, p.absent_at, p.wording_seen, c.evidence, p.unread_before"""
PARAGRAPH_TABLES = """
    FROM paragraphs p
    JOIN page_documents d ON d.id = p.document_id
    JOIN paragraph_wordings w ON w.paragraph_id = p.id AND w.number = p.last_wording
    JOIN captures c ON c.id = p.first_capture_id"""
WORDING_TABLES = """
    FROM paragraph_wordings w
    JOIN paragraphs p ON p.id = w.paragraph_id
    JOIN page_documents d ON d.id = p.document_id"""
VIEWS = {
    "documents": """
        SELECT d.id AS document_id, d.page_id, d.url, p.host, d.kind,
            CASE WHEN d.kind = 'clueweb' THEN d.anchor END AS clueweb_id,
            CASE WHEN d.kind = 'pinned' THEN d.anchor END AS pinned_at,
            d.state, d.reason, d.reference_at, d.captures,
            (SELECT max(l.checked_at) FROM listings l WHERE l.page_id = d.page_id) AS checked_at,
            d.newest_capture_at, d.gone_since
        FROM page_documents d JOIN pages p ON p.id = d.page_id""",
    "dated_paragraphs": f"""
        SELECT {PARAGRAPH_FIELDS}, p.boilerplate {PARAGRAPH_TABLES}
        WHERE p.position IS NOT NULL""",
    "removed_paragraphs": f"""
        SELECT {PARAGRAPH_FIELDS}, w.last_seen, w.ended_at AS removed_at {PARAGRAPH_TABLES}
        WHERE w.ended_at IS NOT NULL AND NOT p.short AND NOT p.merged""",
    "wordings": f"""
        SELECT d.url, p.document_id, w.paragraph_id, w.number, w.text, w.change,
            w.absent_at, w.first_seen, coalesce(w.last_seen, d.reference_at) AS last_seen,
            w.ended_at
        {WORDING_TABLES}
        WHERE NOT p.short""",
    "changes": f"""
        SELECT d.url, p.document_id, w.paragraph_id, w.change,
            CASE WHEN w.change = 'edited' THEN earlier.text END AS old_text, w.text AS new_text,
            w.absent_at AS changed_after, w.first_seen AS changed_by, w.ticking, w.found_in AS run
        {WORDING_TABLES}
        LEFT JOIN paragraph_wordings earlier
            ON earlier.paragraph_id = w.paragraph_id AND earlier.number = w.number - 1
        WHERE d.kind = 'latest' AND w.absent_at IS NOT NULL AND w.change <> 'split'
        UNION ALL
        SELECT d.url, p.document_id, w.paragraph_id, 'removed', w.text, NULL,
            w.last_seen, w.ended_at, FALSE, w.removed_in
        {WORDING_TABLES}
        LEFT JOIN paragraph_wordings later
            ON later.paragraph_id = w.paragraph_id AND later.number = w.number + 1
        WHERE d.kind = 'latest' AND w.ended_at IS NOT NULL
            AND (later.change = 'restored' OR later.change IS NULL AND NOT p.merged)
        UNION ALL
        SELECT url, id, NULL, 'gone', NULL, NULL, reference_at, gone_since, FALSE, gone_in
        FROM page_documents WHERE kind = 'latest' AND gone_since IS NOT NULL""",
}


def key(name: str, kind: Any = INT, *references: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *references, primary_key=True, **options)


def required(name: str, kind: Any, *references: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *references, nullable=False, **options)


def partial_index(name: str, table: str, column: str, where: str) -> None:
    condition = sa.text(where)
    op.create_index(name, table, [column], sqlite_where=condition, postgresql_where=condition)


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
        sqlite_autoincrement=True,
    )
    partial_index("ix_pages_stale", "pages", "id", "stale")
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
    )
    op.create_table(
        "paces", key("archive", sa.Text), key("lane", sa.Text), required("next_at", sa.Double)
    )
    op.create_table(
        "captures",
        key("id"),
        required("page_id", INT, sa.ForeignKey("pages.id")),
        required("source", sa.Text),
        sa.Column("round", INT),
        required("url", sa.Text),
        required("listed_at", TIME),
        sa.Column("served_at", TIME),
        required("digest", sa.Text, index=True),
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
        sa.Column("refers_to_key", sa.Text),
        sa.Column("refers_to_at", TIME),
        sa.Column("clueweb_id", sa.Text),
        sa.Column("failing_since", TIME),
        sa.Column("flaw", sa.Text),
        sa.UniqueConstraint("page_id", "listed_at", "digest", "source"),
    )
    partial_index(
        "ix_captures_refers_to_key", "captures", "refers_to_key", "refers_to_key IS NOT NULL"
    )
    op.create_table(
        "bodies",
        key("page_id", INT, sa.ForeignKey("pages.id")),
        key("hash", sa.LargeBinary),
        sa.Column("base_hash", sa.LargeBinary),
        required("packed", sa.LargeBinary),
    )
    op.create_table(
        "page_documents",
        key("id"),
        required("page_id", INT, sa.ForeignKey("pages.id")),
        required("kind", sa.Text),
        required("anchor", sa.Text),
        required("url", sa.Text),
        required("state", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("reference_id", INT, sa.ForeignKey("captures.id"), index=True),
        sa.Column("reference_at", TIME),
        required("captures", INT),
        sa.Column("newest_capture_at", TIME),
        sa.Column("gone_since", TIME),
        sa.Column("gone_in", INT),
        sa.Column("algorithm", INT),
        sa.Column("last_paragraph_id", INT),
        sa.UniqueConstraint("page_id", "kind", "anchor"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "paragraphs",
        key("id", autoincrement=False),
        required("document_id", INT, sa.ForeignKey("page_documents.id")),
        sa.Column("position", INT),
        required("short", sa.Boolean),
        required("first_capture_id", INT, sa.ForeignKey("captures.id")),
        required("first_seen", TIME),
        sa.Column("absent_at", TIME),
        required("wording_seen", TIME),
        required("unread_before", INT),
        required("boilerplate", sa.Boolean),
        required("merged", sa.Boolean),
        required("last_wording", INT),
    )
    op.create_index("ix_paragraphs_document_id", "paragraphs", ["document_id", "position"])
    if op.get_context().dialect.name == "postgresql":
        op.create_index("ix_paragraphs_first_capture_id", "paragraphs", ["first_capture_id"])
    op.create_table(
        "paragraph_wordings",
        key("paragraph_id", INT, sa.ForeignKey("paragraphs.id")),
        key("number"),
        required("text", sa.Text),
        required("change", sa.Text),
        sa.Column("absent_at", TIME),
        required("first_seen", TIME),
        sa.Column("last_seen", TIME),
        sa.Column("ended_at", TIME),
        required("ticking", sa.Boolean),
        sa.Column("found_in", INT),
        sa.Column("removed_in", INT),
    )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
