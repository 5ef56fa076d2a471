"""`features`: the training table, as Parquet."""

import json
import os
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from subdoc.alembic import open_store
from subdoc.db.store import Database
from subdoc.errors import InputError, require_extra
from subdoc.jobs.reporting import Progress, no_progress
from subdoc.outputs import file_output
from subdoc.prediction.examples import COLUMNS, NO_HISTORY, Examples, read_examples
from subdoc.prediction.features import FEATURE_VERSION, GROUPS, INPUT_GROUPS, STORED_ONLY, names_in
from subdoc.prediction.features.paper import THE_21
from subdoc.prediction.labels import (
    CLASSES,
    Boundaries,
    balanced_boundaries,
    check_boundaries,
    class_of,
    deal_folds,
)
from subdoc.workers import worker_count


def features(
    output: str | os.PathLike[str],
    *,
    db: Database = None,
    boundaries: Iterable[float] | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> int:
    """Write a row for each paragraph at each reference, and return their number."""
    require_extra("The feature table", "train", "pyarrow")
    import pyarrow as pa
    from pyarrow import parquet

    limits = None if boundaries is None else check_boundaries(boundaries)
    workers = worker_count(workers)
    ages, sizes = [], dict[str, int]()
    # Classes and folds depend on every row, so the rows wait on disk.
    with (
        open_store(db) as store,
        file_output(output, store.path) as file,
        TemporaryFile() as waiting,
    ):
        with pa.ipc.new_stream(waiting, _schema()) as stream:
            for rows in read_examples(store, seed, workers, progress):
                stream.write_batch(_batch(rows))
                ages.append(rows.age_min)
                sizes[rows.site[0]] = sizes.get(rows.site[0], 0) + len(rows)
        if not ages:
            raise InputError(NO_HISTORY)
        limits, folds = limits or balanced_boundaries(np.concatenate(ages)), deal_folds(sizes, seed)
        schema = _schema().append(pa.field("age_class", "string")).append(pa.field("fold", "int8"))
        waiting.seek(0)
        with parquet.ParquetWriter(file, schema.with_metadata(_about(limits))) as writer:
            for batch, age_min in zip(pa.ipc.open_stream(waiting), ages, strict=True):
                classes = np.array(list(CLASSES))[class_of(age_min, limits)]
                fold = np.full(len(classes), folds[batch["site"][0].as_py()])
                writer.write_batch(pa.record_batch([*batch.columns, classes, fold], schema=schema))
    return sum(sizes.values())


def _schema() -> Any:
    import pyarrow as pa

    return pa.schema(
        {
            "url": pa.string(),
            "site": pa.string(),
            "document_id": pa.int64(),
            "paragraph_id": pa.int64(),
            "position": pa.int64(),
            "reference_at": pa.timestamp("ms", "UTC"),
            "age_min": pa.float64(),
            "age_max": pa.float64(),
            **dict.fromkeys(COLUMNS, pa.float32()),
        }
    )


def _batch(rows: Examples) -> Any:
    import pyarrow as pa

    columns = [
        rows.url,
        rows.site,
        rows.document_id,
        pa.array(rows.paragraph_id, mask=rows.paragraph_id == 0),
        rows.position,
        (rows.reference * 86400).round().astype(np.int64) * 1000,
        rows.age_min,
        pa.array(rows.age_max, mask=np.isinf(rows.age_max)),
        *(pa.array(column, from_pandas=True) for column in rows.features.T),
    ]
    return pa.record_batch(columns, schema=_schema())


def _about(boundaries: Boundaries) -> dict[str, str]:
    about = {
        "feature_version": FEATURE_VERSION,
        "input_columns": names_in(INPUT_GROUPS),
        "groups": GROUPS,
        "stored_only_groups": STORED_ONLY,
        "paper_columns": THE_21,
        "boundaries": boundaries,
    }
    return {name: json.dumps(value) for name, value in about.items()}
