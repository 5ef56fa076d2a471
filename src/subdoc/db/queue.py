"""The crawl's queue: pages wait to be listed, then to be read, and are leased to one run at a time."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, select, update
from sqlalchemy.orm import aliased

from subdoc.db.bulk import chunks, insert_rows
from subdoc.db.models import Answer, Capture, Listing, Page, Run, Stage
from subdoc.db.pages import mark_stale
from subdoc.db.runs import live_runs
from subdoc.times import iso, now
from subdoc.warc.captures import Outcome

NEVER = datetime(1970, 1, 1, tzinfo=UTC)
_MAX_PAGES_A_SITE = 2000


class Scope(NamedTuple):
    """The part of the queue that one run answers for."""

    run_id: int
    archives: Sequence[str]
    page_id: int | None = None

    def covers(self, listing: type[Listing] = Listing) -> ColumnElement[bool]:
        covered = listing.archive.in_(self.archives)
        return covered & (listing.page_id == self.page_id) if self.page_id else covered


class Unlisted(NamedTuple):
    """A page that waits for one archive's listing."""

    page_id: int
    key: str
    url: str
    host: str
    archive: str
    round: int
    listed_whole_at: datetime | None
    listed_up_to: datetime | None


def enqueue(connection: Connection, run_id: int, archive: str, page_ids: Collection[int]) -> None:
    rows = [(page_id, archive, Stage.LIST.value, iso(NEVER), run_id) for page_id in page_ids]
    columns = ("page_id", "archive", "stage", "turn", "round")
    insert_rows(connection, Listing, columns, rows, if_absent=True)
    for chunk in chunks(page_ids):
        requeue(connection, run_id, (Listing.archive == archive) & Listing.page_id.in_(chunk))


def requeue(connection: Connection, run_id: int, which: ColumnElement[bool]) -> None:
    # What a crawl still at work has just listed need not be listed again.
    fresh = Listing.round.in_(live_runs(connection))
    connection.execute(
        update(Listing).where(which, fresh, Listing.stage.is_(None)).values(stage=Stage.READ.value)
    )
    connection.execute(
        update(Listing)
        .where(which, ~fresh)
        .values(
            stage=Stage.LIST.value,
            turn=case((Listing.stage.is_(None), Listing.checked_at), else_=Listing.turn),
            # An unfinished round goes on, so that being interrupted earns no second budget.
            round=case((Listing.stage.is_(None), run_id), else_=Listing.round),
        )
    )


def unfinished(scope: Scope | None = None) -> Select[int]:
    query = select(Listing.page_id).where(Listing.stage.in_(list(map(str, Stage)))).distinct()
    return query.where(scope.covers()) if scope else query


def count_unfinished(connection: Connection, scope: Scope) -> int:
    return connection.scalar(select(func.count()).select_from(unfinished(scope).subquery())) or 0


def keep_alive(connection: Connection, run_id: int) -> None:
    """Renew this run's leases, and end those of dead runs."""
    connection.execute(update(Run).where(Run.id == run_id).values(heartbeat_at=now()))
    holders = connection.scalars(select(Page.leased_to).where(Page.leased_to > 0).distinct()).all()
    if dead := set(holders) - live_runs(connection):
        connection.execute(update(Page).where(Page.leased_to.in_(dead)).values(leased_to=None))


def count_not_ours(connection: Connection, scope: Scope) -> int:
    """Unfinished pages that are free, or another run's."""
    others = Page.leased_to.is_distinct_from(scope.run_id)
    query = select(func.count()).select_from(unfinished(scope).join(Page).where(others).subquery())
    return connection.scalar(query) or 0


def claim_site(connection: Connection, scope: Scope) -> list[Unlisted]:
    """Lease the stalest unlisted page, with the others that one listing of its site might cover."""
    waiting = (
        select(
            Page.id, Page.key, Page.url, Page.host,
            Listing.archive, Listing.round, Listing.listed_whole_at, Listing.listed_up_to,
        )
        .join(Listing)
        .where(Listing.stage == Stage.LIST.value, scope.covers(), Page.leased_to.is_(None))
        .with_for_update(of=Page, skip_locked=True)
    )  # fmt: skip
    first = connection.execute(waiting.order_by(Listing.turn).limit(1)).first()
    if first is None:
        return []
    site = waiting.where(Page.host == first.host, Listing.archive == first.archive)
    pages = list(map(Unlisted._make, connection.execute(site.limit(_MAX_PAGES_A_SITE))))
    lease(connection, [page.page_id for page in pages], scope.run_id)
    return pages


def claim_pages(connection: Connection, scope: Scope, count: int) -> list[int]:
    """Lease pages that every archive has listed."""
    other = aliased(Listing)
    unlisted = exists().where(
        other.page_id == Page.id, other.stage == Stage.LIST.value, scope.covers(other)
    )
    query = (
        select(Page.id)
        .join(Listing)
        .where(Listing.stage == Stage.READ.value, scope.covers())
        .where(Page.leased_to.is_(None), ~unlisted)
        .order_by(Listing.turn)
        .limit(count)
        .with_for_update(of=Page, skip_locked=True)
    )
    page_ids = list(dict.fromkeys(connection.scalars(query)))
    lease(connection, page_ids, scope.run_id)
    return page_ids


def lease(connection: Connection, page_ids: Collection[int], run_id: int | None) -> None:
    for chunk in chunks(page_ids):
        connection.execute(update(Page).where(Page.id.in_(chunk)).values(leased_to=run_id))


def finish_listing(
    connection: Connection, archive: str, page_ids: Collection[int], answer: Answer, *, whole: bool
) -> None:
    """Pass pages on to be read. `whole` says that the listing went back to their first capture."""
    newest = select(func.max(Capture.listed_at)).where(
        Capture.page_id == Listing.page_id, Capture.source == archive
    )
    for chunk in chunks(page_ids):
        lease(connection, chunk, None)
        these = (Listing.archive == archive) & Listing.page_id.in_(chunk)
        changed = select(Listing.page_id).where(
            these, Listing.outcome.is_distinct_from(str(answer))
        )
        mark_stale(connection, connection.scalars(changed).all())
        if whole:  # Now and then, what would not play gets another chance.
            connection.execute(
                update(Capture)
                .where(Capture.page_id.in_(chunk), Capture.source == archive)
                .where(Capture.outcome == Outcome.UNPLAYABLE.value)
                .values(outcome=Outcome.LISTED.value)
            )
        connection.execute(
            update(Listing)
            .where(these)
            .values(
                stage=Stage.READ.value,
                outcome=answer.value,
                checked_at=now(),
                listed_up_to=newest.scalar_subquery(),
                listed_whole_at=now() if whole else Listing.listed_whole_at,
            )
        )


def finish_reading(connection: Connection, scope: Scope, page_id: int) -> None:
    lease(connection, [page_id], None)
    read = (Listing.page_id == page_id) & (Listing.stage == Stage.READ.value) & scope.covers()
    connection.execute(update(Listing).where(read).values(stage=None))
