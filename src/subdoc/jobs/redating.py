"""`redate`: recomputes every page from its stored captures."""

from subdoc.alembic import open_store
from subdoc.db import runs
from subdoc.db.pages import mark_stale
from subdoc.db.store import Database, Store
from subdoc.errors import InputError
from subdoc.jobs.dating import date_stale_pages
from subdoc.jobs.reporting import Progress, Summary, no_progress
from subdoc.workers import worker_count


def redate(
    *,
    db: Database = None,
    min_chars: int | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Date every stored page again, with no network. The database remembers `min_chars`."""
    workers = worker_count(workers)
    check_min_chars(min_chars)
    with (
        open_store(db, write=True, create=False, keep_connections=workers == 1) as store,
        runs.recorded_run(store, "redate") as run_id,
    ):
        use_min_chars(store, min_chars)
        with store.write() as connection:
            mark_stale(connection)
        summary = Summary(run_id)
        date_stale_pages(store, summary, workers, progress)
    return summary


def check_min_chars(min_chars: int | None) -> None:
    if min_chars is not None and min_chars < 1:
        raise InputError(f"the minimum length must be 1 or more, not {min_chars}")


def use_min_chars(store: Store, min_chars: int | None) -> None:
    """One minimum holds for a whole database, so a new one makes every page stale."""
    if min_chars is not None:
        with store.write() as connection:
            if min_chars != runs.min_chars(connection):
                runs.set_setting(connection, "min_chars", min_chars)
                mark_stale(connection)
