from itertools import count

import pytest

from subdoc.jobs.ingesting import ingest
from tests.warc.samples import save


@pytest.fixture
def add(db):
    """Ingests records as one run, from a new file."""
    numbers = count(1)

    def add(*records, **options):
        return ingest(save(f"{next(numbers)}.warc.gz", *records), db=db, workers=1, **options)

    return add
