"""`predict`: the age model's estimates, for files or for the stored pages that have no history."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from pathlib import Path

from subdoc.alembic import open_store
from subdoc.analysis.rows import Rows
from subdoc.analysis.tables import predictions_table
from subdoc.db.bulk import loads
from subdoc.db.predictions import store_model, store_predictions
from subdoc.db.runs import recorded_run
from subdoc.db.store import Database, Store
from subdoc.db.views import PredictedParagraph, stream
from subdoc.errors import InputError
from subdoc.jobs.ingesting import File, as_paths
from subdoc.jobs.redating import check_min_chars
from subdoc.jobs.reporting import Progress, no_progress
from subdoc.prediction.newest import sort_files
from subdoc.prediction.predicting import Predictor
from subdoc.times import parse_moment
from subdoc.timestamping.limits import MIN_CHARS
from subdoc.workers import worker_count

_ROWS_A_WRITE = 5000


def predict(
    files: File | Iterable[File] = (),
    *,
    db: Database = None,
    model: File | None = None,
    at: str | date | None = None,
    min_chars: int | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Rows[PredictedParagraph]:
    """Estimate each paragraph's date from one version of its page.

    With `files` it uses no database, and works as the rows are read. With none it takes the stored
    pages that lack history, and stores the estimates unless `at` moves their reference.
    """
    check_min_chars(min_chars)
    paths = as_paths(files)
    moment = None if at is None else parse_moment(at)
    predictor = Predictor(model, moment, worker_count(workers), progress)
    found = sort_files(paths)
    rows = partial(
        Rows,
        PredictedParagraph,
        layout=predictions_table,
        skipped=predictor.skipped,
        inputs=[*found.pages, *found.archives, *([Path(model).expanduser()] if model else [])],
    )
    if paths:
        read = partial(predictor.of_files, found, min_chars or MIN_CHARS)
        return rows(read, database=None)
    if min_chars:
        raise InputError("stored pages have their database's minimum length: `redate` changes it")
    store = open_store(db, write=not moment, create=False)
    if moment:
        return rows(partial(_unstored, predictor, store), database=store.path)
    _store(predictor, store)
    return rows(partial(stream, store, PredictedParagraph), database=store.path)


def _unstored(predictor: Predictor, store: Store) -> Iterator[PredictedParagraph]:
    for _, rows in predictor.of_stored(store):
        yield from rows


def _store(predictor: Predictor, store: Store) -> None:
    with recorded_run(store, "predict"):
        with store.write() as connection:
            store_model(connection, predictor.model.id, predictor.model.boundaries)
        for results in loads(predictor.of_stored(store), lambda r: len(r[1]) + 20, _ROWS_A_WRITE):
            store.transact(partial(store_predictions, results=results))
