"""One parallel map: inline, or in processes that may die without ending the run."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Self, TypeVar

from subdoc.errors import InputError, WorkerDied

Task = TypeVar("Task")
Result = TypeVar("Result")

_MAX_DEFAULT_WORKERS = 8
_owns_process = False


def own_process() -> None:
    """Say that subdoc is the whole program, so it may fork, and use up Twisted's one reactor.

    A library's caller may hold threads or SQLite connections, which a fork would break.
    """
    global _owns_process
    _owns_process = True
    # Dating makes millions of objects and hardly any cycles, so frequent collection is waste.
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)


def owns_process() -> bool:
    return _owns_process


def worker_count(requested: int | None) -> int:
    if requested is None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        return min(cores or 1, _MAX_DEFAULT_WORKERS)
    if requested < 1:
        raise InputError(f"workers must be 1 or more, not {requested}")
    return requested


class Pool:
    """Worker processes, started on first use."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        with self._lock:
            self._executor = self._executor or _start(self._workers)
            try:
                return self._executor.submit(function, task)
            except BrokenProcessPool:
                self._executor = _start(self._workers)
                return self._executor.submit(function, task)

    def call(self, function: Callable[[Task], Result], task: Task) -> Result:
        return _result(self.submit(function, task), function, task)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._executor:
            if error_type:  # Every write is a transaction, so a task can be cut short.
                for process in list(self._executor._processes.values()):
                    process.kill()
            self._executor.shutdown(cancel_futures=True)


def parallel_map(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Iterator[tuple[Task, Result | WorkerDied]]:
    """Yield each task with its result, as they finish. One worker means this process."""
    if workers == 1:
        yield from ((task, function(task)) for task in tasks)
        return
    waiting = iter(tasks)
    running: dict[Future[Result], Task] = {}
    with Pool(workers) as pool:
        while True:
            for task in list(islice(waiting, 2 * workers - len(running))):
                running[pool.submit(function, task)] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                try:
                    yield task, _result(future, function, task)
                except WorkerDied as death:
                    yield task, death


def _result(future: Future[Result], function: Callable[[Task], Result], task: Task) -> Result:
    """One death fails every task in flight. Trying each alone shows which was to blame."""
    try:
        return future.result()
    except BrokenProcessPool:
        with _start(1) as alone:
            try:
                return alone.submit(function, task).result()
            except BrokenProcessPool:
                raise WorkerDied("its worker process died twice") from None


def _start(workers: int) -> ProcessPoolExecutor:
    context: multiprocessing.context.BaseContext
    if _owns_process and sys.platform == "linux" and threading.active_count() == 1:
        context = multiprocessing.get_context("fork")
    else:
        # Unlike "spawn", loky does not run the user's script again in each worker.
        from loky.backend import get_context

        context = get_context("loky")
    return ProcessPoolExecutor(workers, context, _prepare_worker, (os.getpid(),))


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    own_process()
    die_with(parent)


def die_with(parent: int) -> None:
    """End this process when `parent` ends, even by `kill -9`."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
