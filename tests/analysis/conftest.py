from itertools import count
from pathlib import Path

import pytest

import subdoc
from tests.support.pages import URL, html, write_warc, year


@pytest.fixture
def ingest():
    """Ingest {year: a list of paragraphs, or an HTTP status} as one page's captures."""
    numbers = count()

    def run(db, history, url=URL):
        captures = [
            (url, year(when), b"", shown)
            if isinstance(shown, int)
            else (url, year(when), html(*shown))
            for when, shown in history.items()
        ]
        return subdoc.ingest(write_warc(Path(f"{next(numbers)}.warc"), captures), db=db, workers=1)

    return run
