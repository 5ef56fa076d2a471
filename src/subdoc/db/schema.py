"""The SQL of the views that analysts query. A change here needs a migration, if an empty one."""

from sqlalchemy import Connection


def _version(alias: str, number: str, join: str = "JOIN") -> str:
    return (
        f"{join} document_versions {alias}"
        f" ON {alias}.document_id = p.document_id AND {alias}.number = {number}"
    )


_PARAGRAPH_FIELDS = """
    d.url, CASE WHEN d.kind = 'clueweb' THEN d.anchor END AS clueweb_id,
    p.document_id, p.id AS paragraph_id, p.position, w.text, d.reference_at,
    born.captured_at AS first_seen, born.absent_at, worded.captured_at AS wording_seen,
    c.evidence, born.unread_before"""
_PARAGRAPHS = f"""
    FROM page_documents d
    JOIN paragraphs p ON p.document_id = d.id
    JOIN paragraph_wordings w ON w.paragraph_id = p.id AND w.number = p.last_wording
    {_version("born", "p.first_version")}
    {_version("worded", "p.wording_version")}
    JOIN captures c ON c.id = born.capture_id"""
_WORDINGS = """
    FROM page_documents d
    JOIN paragraphs p ON p.document_id = d.id
    JOIN paragraph_wordings w ON w.paragraph_id = p.id"""
_BEGUN = _version("begun", "w.first_version")
_HELD = _version("held", "w.last_version", "LEFT JOIN")
_ENDED = _version("ended", "w.ended_version", "LEFT JOIN")

VIEWS = {
    "documents": """
        SELECT d.id AS document_id, d.page_id, d.url, d.host, d.kind,
            CASE WHEN d.kind = 'clueweb' THEN d.anchor END AS clueweb_id,
            CASE WHEN d.kind = 'pinned' THEN d.anchor END AS pinned_at,
            d.state, d.reason, d.reference_at, d.captures,
            (SELECT max(l.checked_at) FROM listings l WHERE l.page_id = d.page_id) AS checked_at,
            d.newest_capture_at, d.gone_since
        FROM page_documents d""",
    "dated_paragraphs": f"""
        SELECT {_PARAGRAPH_FIELDS}, p.boilerplate {_PARAGRAPHS}
        WHERE p.position IS NOT NULL""",
    "removed_paragraphs": f"""
        SELECT {_PARAGRAPH_FIELDS}, held.captured_at AS last_seen, ended.captured_at AS removed_at
        {_PARAGRAPHS} {_HELD} {_ENDED}
        WHERE w.ended_version IS NOT NULL AND NOT p.short AND NOT p.merged""",
    "wordings": f"""
        SELECT d.url, p.document_id, w.paragraph_id, w.number, w.text, w.change,
            begun.absent_at, begun.captured_at AS first_seen,
            coalesce(held.captured_at, d.reference_at) AS last_seen, ended.captured_at AS ended_at
        {_WORDINGS} {_BEGUN} {_HELD} {_ENDED}
        WHERE NOT p.short""",
    "changes": f"""
        SELECT d.url, p.document_id, w.paragraph_id, w.change,
            CASE WHEN w.change = 'edited' THEN earlier.text END AS old_text, w.text AS new_text,
            begun.absent_at AS changed_after, begun.captured_at AS changed_by,
            w.ticking, w.found_in AS run
        {_WORDINGS} {_BEGUN}
        LEFT JOIN paragraph_wordings earlier
            ON earlier.paragraph_id = w.paragraph_id AND earlier.number = w.number - 1
        WHERE d.kind = 'latest' AND begun.absent_at IS NOT NULL AND w.change <> 'split'
        UNION ALL
        SELECT d.url, p.document_id, w.paragraph_id, 'removed', w.text, NULL,
            held.captured_at, ended.captured_at, FALSE, w.removed_in
        {_WORDINGS} {_HELD} {_ENDED}
        LEFT JOIN paragraph_wordings later
            ON later.paragraph_id = w.paragraph_id AND later.number = w.number + 1
        WHERE d.kind = 'latest' AND w.ended_version IS NOT NULL
            AND (later.change = 'restored' OR later.change IS NULL AND NOT p.merged)
        UNION ALL
        SELECT url, id, NULL, 'gone', NULL, NULL, reference_at, gone_since, FALSE, gone_in
        FROM page_documents WHERE kind = 'latest' AND gone_since IS NOT NULL""",
    "predictions": f"""
        SELECT d.url, CASE WHEN d.kind = 'clueweb' THEN d.anchor END AS clueweb_id,
            p.document_id, e.paragraph_id, p.position, w.text, d.reference_at,
            e.age_class, e.probabilities, e.created, e.created_low, e.created_high,
            p.boilerplate, e.model_id, m.boundaries
        {_WORDINGS} AND w.number = p.last_wording
        JOIN paragraph_predictions e ON e.paragraph_id = p.id
        JOIN age_models m ON m.id = e.model_id""",
}


def create_views(connection: Connection) -> None:
    for name, query in VIEWS.items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")


def drop_views(connection: Connection) -> None:
    for name in VIEWS:
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
