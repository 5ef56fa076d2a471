"""`ingest`: dates pages from local web archive files."""

import os
from collections.abc import Iterable, Iterator, Set
from functools import partial
from pathlib import Path

from subdoc.alembic import open_store
from subdoc.db.bulk import loads
from subdoc.db.captures import make_parcels, store_parcels
from subdoc.db.runs import recorded_run
from subdoc.db.store import Database, Store
from subdoc.errors import DamagedFile, InputError, WorkerDied
from subdoc.inputs.qrels import read_relevant
from subdoc.jobs.dating import date_stale_pages
from subdoc.jobs.redating import check_min_chars, use_min_chars
from subdoc.jobs.reporting import Progress, Summary, no_progress
from subdoc.warc.captures import Arrival
from subdoc.warc.files import Part, check_file, find_files, read_part, split_file
from subdoc.workers import Pool, worker_count

File = str | os.PathLike[str]

_PART_BYTES = 4_000_000
_MIN_TASK_BYTES = 250_000
_BATCH_BYTES = 12_000_000
_BYTES_A_CAPTURE = 4000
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
    documents. A damaged file gives up its sound records, and is named in the summary's `skipped`.
    Raises InputError, with nothing stored, if a file is missing or none is a web archive.
    """
    workers = worker_count(workers)
    check_min_chars(min_chars)
    relevant = read_relevant(Path(qrels)) if qrels else None
    named = as_paths(files)
    paths, unusable = _usable(find_files(named, relevant))
    if not paths:
        why = f"no file holds a document that {qrels} finds relevant" if named else "name a file"
        raise InputError(unusable[0] if unusable else why)
    with (
        open_store(db, write=True, keep_connections=workers == 1) as store,
        recorded_run(store, "ingest") as run_id,
        Pool(workers) as pool,
    ):
        summary = Summary(run_id, skipped=unusable)
        use_min_chars(store, min_chars)
        _store_files(store, paths, relevant, summary, pool, progress)
        date_stale_pages(store, summary, pool, progress)
    return summary


def as_paths(files: File | Iterable[File]) -> list[Path]:
    return [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]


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
    return paths, unusable


def _store_files(
    store: Store,
    paths: list[Path],
    relevant: Set[str] | None,
    summary: Summary,
    pool: Pool,
    progress: Progress,
) -> None:
    sizes = {path: path.stat().st_size for path in paths}
    done, total = 0, sum(sizes.values())
    damage: dict[Part, list[str]] = {}

    def size(part: Part) -> int:
        return (part.end or sizes[part.path]) - part.start

    progress("Reading files", done, total)
    tasks = loads(_parts(sizes, pool.workers), size, _MIN_TASK_BYTES)
    for parts, result in pool.map(partial(_store_parts, store, relevant), tasks):
        if isinstance(result, WorkerDied):
            summary.pending += len(parts)
            summary.trouble = f"{parts[0].path}: {result}"
        else:
            summary.captures += result[0]
            damage |= result[1]
        progress("Reading files", done := done + sum(map(size, parts)), total)
    summary.skipped += [
        f"{part.path}: {fault}" for part in sorted(damage) for fault in damage[part]
    ]


def _parts(sizes: dict[Path, int], workers: int) -> Iterator[Part]:
    """Largest first, and split if over one worker's share, so that none is left working alone."""
    share = max(sum(sizes.values()) // workers, _PART_BYTES)
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        yield from split_file(path, _PART_BYTES) if sizes[path] > share else [Part(path)]


def _store_parts(
    store: Store, relevant: Set[str] | None, parts: list[Part]
) -> tuple[int, dict[Part, list[str]]]:
    """Returns how many captures were new, and what damage was met."""
    damage: dict[Part, list[str]] = {part: [] for part in parts}
    arrivals = (each for part in parts for each in sound(read_part(part, relevant), damage[part]))
    stored = 0
    for batch in loads(arrivals, _weight, _BATCH_BYTES):
        with store.read() as connection:
            parcels = make_parcels(connection, batch)
        stored += store.transact(partial(store_parcels, parcels=parcels))
    return stored, {part: faults for part, faults in damage.items() if faults}


def batches(items: Iterable[Arrival | DamagedFile], damage: list[str]) -> Iterator[list[Arrival]]:
    """Group captures into writes of bounded size, noting in `damage` what could not be read."""
    return loads(sound(items, damage), _weight, _BATCH_BYTES)


def _weight(arrival: Arrival) -> int:
    headers = sum(map(len, arrival.headers.values())) + 200 * len(arrival.headers)
    return len(arrival.body or b"") + headers + _BYTES_A_CAPTURE


def sound(items: Iterable[Arrival | DamagedFile], damage: list[str]) -> Iterator[Arrival]:
    """The captures among `items`, noting in `damage` what could not be read."""
    faults = 0
    for item in items:
        if isinstance(item, Arrival):
            yield item
        elif (faults := faults + 1) <= _MAX_DAMAGE_NAMED:
            damage.append(str(item))
    if faults > _MAX_DAMAGE_NAMED:
        damage.append(f"and {faults - _MAX_DAMAGE_NAMED} more unusable records")
