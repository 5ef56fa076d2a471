"""Runs the age model over many pages, from files or from the database."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from email.utils import format_datetime
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from sqlalchemy import Connection

from subdoc.db import predictions
from subdoc.db.bulk import loads
from subdoc.db.histories import StoredPage
from subdoc.db.runs import min_chars as stored_min_chars
from subdoc.db.store import Store
from subdoc.db.views import PredictedParagraph
from subdoc.errors import CaptureRefused, InputError, WorkerDied
from subdoc.jobs.reporting import Progress
from subdoc.prediction.model import AgeModel, Estimate, load_model
from subdoc.prediction.newest import Files, newest_versions, read_page_file
from subdoc.prediction.sites import Site
from subdoc.prediction.snapshots import Snapshot, stored_snapshots
from subdoc.prediction.stored import snapshot_of
from subdoc.times import now, parse_http_date
from subdoc.workers import Pool

ModelFile = str | os.PathLike[str] | None
_BATCH_BYTES = 1_000_000


class Predictor:
    """One model, and what it has had to skip."""

    def __init__(
        self, file: ModelFile, at: datetime | None, workers: int, progress: Progress
    ) -> None:
        self.skipped: list[str] = []
        self._file = None if file is None else Path(file).expanduser().absolute()
        # Forked workers must inherit it: reading a model starts OpenMP, which hangs after a fork.
        _model.cache_clear()
        self.model = _model(self._file)
        self._at, self._workers, self._progress = at, workers, progress

    def of_files(self, files: Files, min_chars: int) -> Iterator[PredictedParagraph]:
        self.skipped.clear()
        snapshots = chain(
            self._read_pages(files.pages),
            ((s.url or "", s) for s in newest_versions(files.archives, self.skipped)),
        )
        total = 0 if files.archives else len(files.pages)
        done = 0
        for done, (name, at, estimates) in enumerate(self._run(snapshots, min_chars), start=1):
            self._progress("Predicting", done, total)
            yield from _rows(name, at, estimates, self.model)
        if self.skipped and not done:
            raise InputError(self.skipped[0])

    def of_stored(
        self, store: Store
    ) -> Iterator[tuple[predictions.Undated, list[PredictedParagraph]]]:
        """The documents that have no history, site by site."""
        self.skipped.clear()
        with store.read() as connection:
            documents = {d.id: d for d in predictions.without_history(connection)}
            snapshots = ((str(id_), s) for id_, s in stored_snapshots(connection, documents))
            results = self._run(snapshots, stored_min_chars(connection))
            for done, (id_, at, estimates) in enumerate(results, start=1):
                self._progress("Predicting", done, len(documents))
                document = documents[int(id_)]
                yield document, _rows(document.url, at, estimates, self.model)

    def _read_pages(self, paths: list[Path]) -> Iterator[tuple[str, Snapshot]]:
        today = now()
        for path in paths:
            try:
                yield os.fsencode(path).decode(errors="replace"), read_page_file(path, today)
            except InputError as error:
                self.skipped.append(str(error))

    def _run(
        self, snapshots: Iterable[tuple[str, Snapshot]], min_chars: int
    ) -> Iterator[tuple[str, datetime, list[Estimate]]]:
        """Each named snapshot's estimates, in the order given."""
        timed = ((name, _as_of(s, self._at or s.at)) for name, s in snapshots)
        batches = loads(timed, lambda named: len(named[1].body) + 5000, _BATCH_BYTES)
        first = list(islice(batches, 2))  # A single batch is not worth starting workers for.
        with Pool(self._workers if len(first) > 1 else 1) as pool:
            work = partial(_estimate, self._file, min_chars)
            for batch, results in pool.map(work, chain(first, batches), in_order=True):
                outcomes = (
                    [str(results)] * len(batch) if isinstance(results, WorkerDied) else results
                )
                for (name, snapshot), outcome in zip(batch, outcomes, strict=True):
                    if isinstance(outcome, str):
                        self.skipped.append(f"{snapshot.url or name}: {outcome}")
                    else:
                        yield name, snapshot.at, outcome


def predict_capture(
    connection: Connection, page: StoredPage, at: datetime
) -> list[PredictedParagraph]:
    """The shipped model's estimates for one good capture, from that alone."""
    capture = next(c for c in reversed(page.history.captures) if c.at == at and c.body)
    snapshot, model = snapshot_of(connection, page, capture, Site()), load_model()
    (estimates,) = model.predict([snapshot], min_chars=stored_min_chars(connection))
    return _rows(capture.url, at, estimates, model)


def _rows(
    url: str, at: datetime, estimates: list[Estimate], model: AgeModel
) -> list[PredictedParagraph]:
    return [
        PredictedParagraph(
            url, e.position, e.text, at, e.age_class, list(e.probabilities),
            e.created, e.created_low, e.created_high, e.boilerplate, model.id,
        )
        for e in estimates
    ]  # fmt: skip


def _as_of(snapshot: Snapshot, at: datetime) -> Snapshot:
    """Move the reference. Nothing in a capture is newer than it, however much later `at` is."""
    headers = dict(snapshot.headers)
    if snapshot.url and at > snapshot.at:
        stated = parse_http_date(headers.get("last-modified")) or snapshot.at
        headers["last-modified"] = format_datetime(min(stated, snapshot.at), usegmt=True)
    return replace(snapshot, at=at, headers=headers)


@cache
def _model(file: Path | None) -> AgeModel:
    return load_model(file)


def _estimate(
    file: Path | None, min_chars: int, batch: list[tuple[str, Snapshot]]
) -> list[list[Estimate] | str]:
    """The estimates for each snapshot, or why it was refused."""
    try:
        return list(_model(file).predict([s for _, s in batch], min_chars=min_chars))
    except CaptureRefused as refusal:
        if len(batch) == 1:
            return [str(refusal)]
        return [_estimate(file, min_chars, [one])[0] for one in batch]
