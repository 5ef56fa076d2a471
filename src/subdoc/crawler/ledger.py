"""The database and the worker processes, as the event loop sees them: things to await."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection

from subdoc.db.store import Store
from subdoc.workers import Pool

P = ParamSpec("P")
T = TypeVar("T")
Task = TypeVar("Task")


class Ledger:
    def __init__(self, store: Store, workers: int) -> None:
        self.store = Store(store.url, keep_connections=True)
        self._pool = Pool(workers)
        self._pool.call(int, 0)  # Workers can be forked only while there is a single thread.
        self._sql = ThreadPoolExecutor(1, "subdoc-sql")
        # A thread waits on each task in the pool, so their number bounds its queue.
        self._waiters = ThreadPoolExecutor(2 * workers, "subdoc-work")

    async def run(self, function: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._sql.submit(function))

    async def write(
        self, function: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.run(lambda: self.store.transact(lambda c: function(c, *args, **kwargs)))

    async def read(
        self, function: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def from_one_snapshot() -> T:
            with self.store.read() as connection:
                return function(connection, *args, **kwargs)

        return await self.run(from_one_snapshot)

    async def compute(self, function: Callable[[Task], T], task: Task) -> T:
        """Run in a worker process. Raises WorkerDied."""
        return await asyncio.wrap_future(self._waiters.submit(self._pool.call, function, task))

    def stop_workers(self) -> None:
        self._waiters.shutdown(wait=False, cancel_futures=True)
        self._pool.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_workers()
        self._sql.shutdown(cancel_futures=True)
        self.store.engine.dispose()
