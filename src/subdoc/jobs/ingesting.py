"""`ingest`: dates pages from local web archive files."""

import os
from collections.abc import Iterable, Iterator, Set
from functools import partial
from pathlib import Path

from subdoc.alembic import open_store
from subdoc.db.captures import store_from_file
from subdoc.db.runs import recorded_run
from subdoc.db.store import Database, Store
from subdoc.errors import DamagedFile, InputError, WorkerDied
from subdoc.inputs.qrels import read_relevant
from subdoc.jobs.dating import date_stale_pages
from subdoc.jobs.redating import check_min_chars, use_min_chars
from subdoc.jobs.reporting import Progress, Summary, no_progress
from subdoc.warc.captures import Arrival
from subdoc.warc.files import check_file, find_files, read_file, source_name
from subdoc.workers import parallel_map, worker_count

File = str | os.PathLike[str]

_BATCH_BYTES = 8_000_000
_BATCH_CAPTURES = 1000
_MAX_DAMAGE_NAMED = 5


def ingest(
    files: File | Iterable[File],
    *,
    db: Database = None,
    workers: int | None = None,
    min_chars: int | None = None,
    qrels: File | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Store the captures in WARC, ARC and WACZ files, and date their pages.

    A folder stands for the archive files under it. `qrels` limits ClueWeb files to the relevant
    documents. A damaged file gives up its sound records, and is named in the summary's `skipped`. Raises
    InputError, with nothing stored, if a file is missing or none is a web archive.
    """
    workers = worker_count(workers)
    check_min_chars(min_chars)
    relevant = read_relevant(Path(qrels)) if qrels else None
    named = map(Path, [files] if isinstance(files, str | os.PathLike) else files)
    paths, unusable = _usable(find_files(named, relevant))
    with open_store(db, write=True) as store, recorded_run(store, "ingest") as run_id:
        summary = Summary(run_id, skipped=unusable)
        use_min_chars(store, min_chars)
        # Largest first, so that no worker is left alone with a big file at the end.
        sizes = {path: path.stat().st_size for path in paths}
        largest_first = sorted(paths, key=sizes.__getitem__, reverse=True)
        done, total = 0, sum(sizes.values())
        progress("Reading files", done, total)
        read = partial(_store_file, store, relevant)
        for path, result in parallel_map(read, largest_first, workers):
            if isinstance(result, WorkerDied):
                summary.pending += 1
                summary.trouble = f"{path}: {result}"
            else:
                summary.captures += result[0]
                summary.skipped += result[1]
            progress("Reading files", done := done + sizes[path], total)
        date_stale_pages(store, summary, workers, progress)
    return summary


def _usable(files: Iterable[Path]) -> tuple[list[Path], list[str]]:
    paths, unusable = [], []
    for path in dict.fromkeys(files):
        try:
            check_file(path)
            paths.append(path)
        except InputError as error:
            if not os.path.lexists(path):
                raise
            unusable.append(str(error))
    if not paths:
        raise InputError(unusable[0] if unusable else "there is no file to read")
    return paths, unusable


def _store_file(store: Store, relevant: Set[str] | None, path: Path) -> tuple[int, list[str]]:
    """Returns how many captures were new, and what damage was met."""
    damage: list[str] = []
    stored = 0
    for batch in batches(read_file(path, relevant), damage):
        with store.write() as connection:
            stored += store_from_file(connection, source_name(path), batch)
    return stored, [f"{path}: {problem}" for problem in damage]


def batches(items: Iterable[Arrival | DamagedFile], damage: list[str]) -> Iterator[list[Arrival]]:
    """Group captures into writes of bounded size, noting in `damage` what could not be read."""
    batch: list[Arrival] = []
    size = faults = 0
    for item in items:
        if isinstance(item, DamagedFile):
            if (faults := faults + 1) <= _MAX_DAMAGE_NAMED:
                damage.append(str(item))
            continue
        batch.append(item)
        size += len(item.body or b"")
        if size > _BATCH_BYTES or len(batch) == _BATCH_CAPTURES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
    if faults > _MAX_DAMAGE_NAMED:
        damage.append(f"and {faults - _MAX_DAMAGE_NAMED} more unusable records")
