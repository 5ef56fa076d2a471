"""The one way in which dates reach the database: recomputed from all of a page's captures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, text, update

from subdoc.db.bulk import chunks
from subdoc.db.histories import StoredPage, load_pages
from subdoc.db.models import Capture, Document, Kind, Page, State
from subdoc.db.pages import stale_pages
from subdoc.db.paragraphs import ParagraphRows, delete_paragraphs, load_wordings
from subdoc.db.runs import min_chars
from subdoc.db.store import Store
from subdoc.errors import WorkerDied
from subdoc.jobs.documents import awaits_first_crawl, date_document, describe
from subdoc.jobs.reporting import Progress, Summary
from subdoc.workers import parallel_map

_MAX_PAGES_A_TASK = 24
_MAX_ROWS_A_WRITE = 20_000


def date_stale_pages(store: Store, summary: Summary, workers: int, progress: Progress) -> None:
    with store.read() as connection:
        total = connection.execute(select(func.count(Page.id)).where(text("stale"))).scalar_one()
    size = min(_MAX_PAGES_A_TASK, total // (8 * workers) + 1)
    done = 0

    def run(tasks: Iterable[list[int]]) -> list[int]:
        nonlocal done
        fatal = []
        for ids, dated in parallel_map(partial(date_pages, store, summary.run_id), tasks, workers):
            if isinstance(dated, WorkerDied):
                fatal += ids
            else:
                summary.pages += dated
                done += len(ids)
                progress("Dating pages", done, total)
        return fatal

    suspects = run(chunks(stale_pages(store), size))
    for page_id in run([page_id] for page_id in suspects):
        give_up(store, page_id, summary)


def give_up(store: Store, page_id: int, summary: Summary) -> None:
    """The page stays stale, so that the next run tries it again."""
    summary.pending += 1
    summary.trouble = reason = "dating a page killed its worker process twice"
    with store.write() as connection:
        undated = (Document.page_id == page_id) & (Document.state == State.PENDING.value)
        connection.execute(update(Document).where(undated).values(reason=reason))


def date_pages(store: Store, run_id: int, page_ids: Sequence[int]) -> int:
    """Date pages, and commit each unless something arrived for it meanwhile. Returns how many."""
    dated = 0
    waiting = list(page_ids)
    while waiting:
        results, waiting = _compute(store, run_id, waiting)
        if results:
            with store.write() as connection:
                outrun = _commit(connection, results)
            dated += len(results) - len(outrun)
            waiting += outrun
    return dated


@dataclass
class _Result:
    page_id: int
    revision: int
    rows: ParagraphRows = field(default_factory=ParagraphRows)
    documents: list[dict[str, Any]] = field(default_factory=list)
    replaced: list[int] = field(default_factory=list)
    flaws: list[dict[str, Any]] = field(default_factory=list)


def _compute(store: Store, run_id: int, page_ids: list[int]) -> tuple[list[_Result], list[int]]:
    """Results for as many of the pages as make one write, and the pages left over."""
    results: list[_Result] = []
    left = set(page_ids)
    with store.read() as connection:
        minimum = min_chars(connection)
        for page in load_pages(connection, page_ids):
            left.remove(page.id)
            if not awaits_first_crawl(page):
                results.append(_date(connection, page, minimum, run_id))
            if sum(len(result.rows.wordings) for result in results) > _MAX_ROWS_A_WRITE:
                return results, sorted(left)
    return results, []


def _date(connection: Connection, page: StoredPage, minimum: int, run_id: int) -> _Result:
    result = _Result(page.id, page.revision)
    flaws: dict[int, str] = {}
    for document in sorted(page.documents, key=lambda d: (d.kind == Kind.LATEST, d.anchor)):
        dating = date_document(page, document)
        stored = load_wordings(connection, document)
        learner = run_id if stored else None  # A page's first dating is no change.
        last_id = result.rows.add(document, dating, stored, min_chars=minimum, run_id=learner)
        result.documents.append(
            describe(page, document, dating)
            | {
                "document": document.id,
                "last_paragraph_id": last_id,
                "gone_in": document.gone_in if document.gone_since else learner,
            }
        )
        if stored:
            result.replaced.append(document.id)
        flaws = {capture.id: str(flaw) for capture, flaw in dating.flaws.items()}
    result.flaws = [
        {"capture": row.id, "flaw": flaws.get(row.id)}
        for row in page.captures
        if row.flaw != flaws.get(row.id)
    ]
    return result


def _commit(connection: Connection, results: list[_Result]) -> list[int]:
    """Write the results that are still current, and return the pages of those that are not."""
    query = select(Page.id, Page.revision, Page.stale).order_by(Page.key).with_for_update()
    found = connection.execute(query.where(Page.id.in_([r.page_id for r in results]))).all()
    revisions = {page_id: revision for page_id, revision, stale in found if stale}
    current = [result for result in results if revisions.get(result.page_id) == result.revision]

    delete_paragraphs(connection, [id_ for result in current for id_ in result.replaced])
    rows = ParagraphRows()
    for result in current:
        rows.paragraphs += result.rows.paragraphs
        rows.wordings += result.rows.wordings
    rows.insert(connection)
    if documents := [columns for result in current for columns in result.documents]:
        connection.execute(update(Document).where(Document.id == bindparam("document")), documents)
    if flaws := [columns for result in current for columns in result.flaws]:
        connection.execute(update(Capture).where(Capture.id == bindparam("capture")), flaws)
    done = [result.page_id for result in current]
    connection.execute(update(Page).where(Page.id.in_(done)).values(stale=False))
    return [page_id for page_id in revisions if page_id not in done]
