"""`blame`: every block of one page with its dates, worked out from the stored captures."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass, field
from datetime import date, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, overload

from sqlalchemy import Connection

from subdoc.alembic import open_store
from subdoc.analysis.rows import Rows
from subdoc.analysis.tables import day, estimates_table, minute, page_table
from subdoc.analysis.text import counted
from subdoc.db.histories import StoredDocument, StoredPage, load_pages
from subdoc.db.models import Kind
from subdoc.db.pages import find_page
from subdoc.db.paragraphs import load_wordings, recognise
from subdoc.db.predictions import load_predictions
from subdoc.db.store import Database, Store
from subdoc.db.views import DatedParagraph, PredictedParagraph
from subdoc.errors import InputError, WorkRemains
from subdoc.jobs.documents import awaits_first_crawl, describe
from subdoc.jobs.reporting import Progress, Summary, no_progress
from subdoc.times import iso, parse_moment
from subdoc.timestamping.dating import Dating, date_page
from subdoc.urls import parse_url

if TYPE_CHECKING:
    from subdoc.analysis.sheet import Sheet


@dataclass(eq=False)
class Blame(Rows[DatedParagraph], Sequence[DatedParagraph]):
    """A page's blocks in reading order, and what a reader should know about their dates."""

    url: str
    state: str  # As in `status`. Only a `dated` page has blocks.
    reason: str | None
    reference_at: datetime | None
    gone_since: datetime | None
    versions: int  # The good captures up to the reference.
    unread: int  # The captures that were skipped or would not play.
    conflicts: dict[datetime, datetime]  # Captures whose server gave another date, with that date.
    paragraphs: list[DatedParagraph]
    database: InitVar[Path | None]
    summary: Summary | None = None  # Of the fetch, if there was one.
    _estimate: Callable[[], dict[int, PredictedParagraph]] = field(default=dict, repr=False)

    def __post_init__(self, database: Path | None) -> None:
        super().__init__(DatedParagraph, self.paragraphs.__iter__, self._table, database)

    def __len__(self) -> int:
        return len(self.paragraphs)

    @overload
    def __getitem__(self, index: int) -> DatedParagraph: ...
    @overload
    def __getitem__(self, index: slice) -> list[DatedParagraph]: ...
    def __getitem__(self, index: int | slice) -> DatedParagraph | list[DatedParagraph]:
        return self.paragraphs[index]

    @cached_property
    def estimates(self) -> dict[int, PredictedParagraph]:
        """A model's dates by position, if the reference is the only good capture."""
        return self._estimate()

    @property
    def notes(self) -> list[str]:
        """Why there are no blocks, or what qualifies their dates, in sentences."""
        if not self.reference_at:
            return [f"{self.url} has no dates: {self.reason}."]
        notes = [] if self.paragraphs else [f"{self.url} has no block that long."]
        if self.gone_since:
            notes.append(f"The page has been gone since {day(self.gone_since)}.")
        if self.unread:
            notes.append(
                f"{counted(self.unread, 'capture')} went unread, so text may be older than shown."
            )
        if self.conflicts:
            listed, stated = min(self.conflicts.items())
            more = len(self.conflicts) - 1
            notes.append(
                f"The site's own clock said {day(stated)} in the capture of {day(listed)}"
                + (f", and disagreed in {more:,} more" if more else "")
                + ". The dates follow the archive's."
            )
        return notes

    def _table(self, sheet: "Sheet", _: object) -> None:
        if self.reference_at and self.estimates:
            about = (
                f"Its only good capture is of {minute(self.reference_at)} UTC, so all of it was"
                " written by then. With no history, these dates are a model's estimates."
            )
            estimates_table(sheet, self.paragraphs, self.estimates, about)
            sheet.line()
            sheet.line(sheet.paint("Evidence ", "bold"), self.paragraphs[0].evidence)
            for note in self.notes:
                sheet.block(text=note, style="yellow")
        elif self.paragraphs:
            about = f", dated from {counted(self.versions, 'good capture')}"
            page_table(sheet, self.paragraphs, about, self.notes)


def blame(
    url: str,
    *,
    db: Database = None,
    at: str | date | None = None,
    offline: bool = False,
    min_chars: int | None = None,
    archive: str | Sequence[str] | None = None,
    live: bool = False,
    list_rate: float | None = None,
    fetch_rate: float | None = None,
    max_fetches: int = 200,
    max_wait: float = 900,
    max_time: float | None = None,
    progress: Progress = no_progress,
) -> Blame:
    """Fetch what is missing of a page, and date each block of its newest good capture by `at`.

    `offline` uses every stored capture, and changes nothing. `min_chars` hides shorter blocks.
    Raises WorkRemains if too little has been fetched to give any answer.
    """
    url = parse_url(url)
    if url.endswith("*"):
        raise InputError(f"blame shows one page. For every page under {url}, use `subdoc crawl`")
    until = None if at is None else parse_moment(at)
    if min_chars is not None and min_chars < 0:
        raise InputError(f"the minimum length must be 0 or more, not {min_chars}")
    if offline and live:
        raise InputError("the live page cannot be fetched offline: choose one or the other")
    summary = None
    if not offline:
        from subdoc.crawler.crawling import fetch_page

        summary = fetch_page(
            url,
            db=db,
            at=until and iso(until),
            archive=archive,
            live=live,
            list_rate=list_rate,
            fetch_rate=fetch_rate,
            max_fetches=max_fetches,
            max_wait=max_wait,
            max_time=max_time,
            progress=progress,
        )
    with open_store(db) as store, store.read() as connection:
        page = _load(connection, store, url, summary)
        answer = _answer(connection, store, page, until, min_chars or 0)
    if summary and summary.pending and not answer.reference_at:
        raise _still_pending(url, summary)
    answer.summary = summary
    if answer.versions == 1 and answer.paragraphs:
        answer._estimate = partial(_estimates, store, page, answer.paragraphs)
    return answer


def _estimates(
    store: Store, page: StoredPage, blocks: list[DatedParagraph]
) -> dict[int, PredictedParagraph]:
    """Those that `predict` stored, or else the shipped model's. Short blocks have none."""
    with store.read() as connection:
        rows = load_predictions(connection, blocks[0].document_id or 0)
        if not rows:
            from subdoc.prediction.predicting import predict_capture

            rows = predict_capture(connection, page, blocks[0].reference_at)
    by_text = defaultdict(list)
    for row in reversed(rows):
        by_text[row.text].append(row)
    return {
        block.position: by_text[block.text].pop()._replace(position=block.position)
        for block in blocks
        if by_text[block.text]
    }


def _load(connection: Connection, store: Store, url: str, summary: Summary | None) -> StoredPage:
    if (page_id := find_page(connection, url)) is None:
        raise InputError(f"{url} is not in {store}: leave out --offline to fetch it")
    (page,) = load_pages(connection, [page_id])
    if awaits_first_crawl(page):
        raise _still_pending(url, summary)
    return page


def _still_pending(url: str, summary: Summary | None) -> WorkRemains:
    why = summary.trouble if summary and summary.trouble else "its captures are not all fetched"
    again = "Run it again" if summary else "`subdoc crawl` resumes it"
    return WorkRemains(f"{url} is still pending: {why.rstrip('.')}. {again}")


def _answer(
    connection: Connection, store: Store, page: StoredPage, until: datetime | None, min_chars: int
) -> Blame:
    dating = date_page(page.history, until=until)
    # The document that the question describes, whether or not it is stored.
    kind, anchor = (Kind.PINNED, iso(until)) if until else (Kind.LATEST, "")
    asked = page.documents[0]._replace(kind=kind, anchor=anchor)
    described = describe(page, asked, dating)
    reason = described["reason"]
    if until and page.captures and until < (oldest := page.captures[0].listed_at):
        reason = f"its oldest capture is later, at {iso(oldest)}"
    good = {window.capture.at for window in dating.windows}
    return Blame(
        url=described["url"],
        state=described["state"],
        reason=reason,
        reference_at=described["reference_at"],
        gone_since=dating.gone_since,
        versions=len(dating.windows),
        unread=len({digest for at, digest in page.history.unread if not until or at <= until}),
        conflicts={
            capture.listed_at: capture.conflicting_date
            for capture in page.captures
            if capture.conflicting_date and capture.listed_at in good
        },
        paragraphs=_paragraphs(connection, page, asked, dating, min_chars),
        database=store.path,
    )


def _paragraphs(
    connection: Connection, page: StoredPage, asked: StoredDocument, dating: Dating, min_chars: int
) -> list[DatedParagraph]:
    if not (reference := dating.reference):
        return []
    # Documents with one reference have the same rows, so any of them can lend its ids.
    stored = min(
        (document for document in page.documents if document.reference_id == reference.id),
        key=lambda document: (document.anchor != asked.anchor, document.anchor),
        default=None,
    )
    ids = recognise(dating, load_wordings(connection, stored)) if stored else {}
    captures = {capture.id: capture for capture in page.captures}
    shown = (block for block in dating.blocks if len(block.text) >= min_chars)
    paragraphs = []
    for position, block in enumerate(shown):
        birth = dating.windows[block.lineage.born]
        wording = dating.windows[dating.worded[block.lineage.stays[-1].wording]]
        paragraphs.append(
            DatedParagraph(
                url=reference.url,
                clueweb_id=captures[reference.id].clueweb_id,
                document_id=stored.id if stored else None,
                paragraph_id=ids.get(block.lineage),
                position=position,
                text=block.text,
                reference_at=reference.at,
                first_seen=birth.capture.at,
                absent_at=birth.absent_at,
                wording_seen=wording.capture.at,
                evidence=captures[birth.capture.id].evidence,
                unread_before=birth.unread_before,
                boilerplate=block.boilerplate,
            )
        )
    return paragraphs
