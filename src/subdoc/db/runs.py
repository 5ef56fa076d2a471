"""Runs, and the settings that a database remembers."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy import Connection, delete, func, insert, select, update

from subdoc.db.models import Page, Run, Setting
from subdoc.db.pages import mark_outdated
from subdoc.db.store import Store
from subdoc.errors import StorageError
from subdoc.times import now
from subdoc.timestamping.dating import ALGORITHM_VERSION
from subdoc.timestamping.limits import MIN_CHARS

NEWEST_RUN = select(func.max(Run.id)).scalar_subquery()
_SILENT_FOR_DEAD = timedelta(seconds=60)


def this_machine() -> str:
    """Names the place in which process ids mean something. Containers may share a host name."""
    try:
        return f"{socket.gethostname()} {os.readlink('/proc/self/ns/pid')}"  # noqa: PTH115
    except OSError:
        return socket.gethostname()


@contextmanager
def recorded_run(store: Store, command: str) -> Iterator[int]:
    """Record a run, and give up its leases when it ends, however it ends.

    Pages that an older algorithm dated become stale, so that the run dates those that it covers.
    """
    started = insert(Run).values(
        command=command,
        machine=this_machine(),
        pid=os.getpid(),
        started_at=now(),
        heartbeat_at=now(),
    )
    with store.write() as connection:
        run_id = connection.execute(started.returning(Run.id)).scalar_one()
        mark_outdated(connection, ALGORITHM_VERSION)
    try:
        yield run_id
    except BaseException:
        # On a full disk this fails too; the next run then finds this one dead.
        with suppress(StorageError):
            _end(store, run_id, heartbeat_at=now() - _SILENT_FOR_DEAD)
        raise
    _end(store, run_id, finished_at=now())


def _end(store: Store, run_id: int, **values: object) -> None:
    with store.write() as connection:
        connection.execute(update(Page).where(Page.leased_to == run_id).values(leased_to=None))
        connection.execute(update(Run).where(Run.id == run_id).values(values))


def live_runs(connection: Connection) -> set[int]:
    """The crawls still at work. On this machine the process tells; elsewhere, the heartbeat."""
    query = select(Run.id, Run.machine, Run.pid).where(
        Run.finished_at.is_(None), Run.heartbeat_at > now() - _SILENT_FOR_DEAD
    )
    here = this_machine()
    return {
        run_id
        for run_id, machine, pid in connection.execute(query)
        if machine != here or _is_running(pid)
    }


def _is_running(pid: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def first_of_last_run(connection: Connection) -> int:
    """The first run after the last but one `crawl` or `ingest` to reach its end.

    So the last run answers for any that was killed before it, and for each `blame` in between. A
    `crawl --refresh` answers for all since the one before, as a nightly job needs.
    """
    jobs = select(Run.id, Run.command).where(Run.command.in_(("crawl", "refresh", "ingest")))
    jobs = jobs.order_by(Run.id.desc()).limit(1)
    last, command = connection.execute(jobs).first() or (0, None)
    before = jobs.where(Run.id < last, Run.finished_at.is_not(None))
    alike = connection.scalar(before.filter_by(command=command)) if command == "refresh" else None
    return int(alike or connection.scalar(before) or 0) + 1


def get_setting(connection: Connection, name: str) -> str | None:
    return connection.scalar(select(Setting.value).where(Setting.name == name))


def set_setting(connection: Connection, name: str, value: object) -> None:
    connection.execute(delete(Setting).where(Setting.name == name))
    connection.execute(insert(Setting).values(name=name, value=str(value)))


def min_chars(connection: Connection) -> int:
    return int(get_setting(connection, "min_chars") or MIN_CHARS)
