"""Real files, from many writers."""

import gzip
import io
import re
import zipfile
from datetime import date

import brotli
import pytest
from warcio.archiveiterator import ArchiveIterator

from subdoc.jobs.ingesting import ingest
from subdoc.urls import page_key
from subdoc.warc.captures import Outcome
from tests.db.rows import query
from tests.support.outside import shared
from tests.warc.samples import read

READ_BY_WARCIO = """
    clueweb12-0000tw-00.warc.gz commoncrawl-2020.warc.gz commoncrawl-2024-wikipedia.warc.gz
    dupes.warc.gz example.arc.gz example.wacz heritrix-2008.arc.gz heritrix-2008.warc.gz
    iana-chunked.warc iana.warc.gz resource-only.warc.gz url-agnostic-orig.warc.gz
    webrecorder-brotli.warc webrecorder-gzip-revisit.warc.gz wget-1.14.warc.gz
    wget-1.19-bracketed-uri.warc.gz wpull.warc.gz
"""


def pages_by_warcio(path):
    data = path.read_bytes()
    if path.suffix == ".wacz":
        wacz = zipfile.ZipFile(path)
        data = b"".join(wacz.read(name) for name in wacz.namelist() if name.startswith("archive/"))
    if path.name.startswith("clueweb"):
        data = gzip.decompress(data)
    for record in ArchiveIterator(io.BytesIO(data), arc2warc=True):
        url, head = record.rec_headers["WARC-Target-URI"], record.http_headers
        if record.rec_type not in ("response", "resource") or not url.startswith("http"):
            continue
        kind = (head or record.rec_headers)["Content-Type"] or ""
        if "html" in kind and (not head or head.get_statuscode() == "200"):
            packed = head and head["Content-Encoding"] == "br"  # warcio may leave these packed.
            body = (record.raw_stream if packed else record.content_stream()).read()
            at = record.rec_headers["WARC-Date"][:19]
            yield page_key(url), at, brotli.decompress(body) if packed else body


@pytest.mark.parametrize("name", READ_BY_WARCIO.split())
def test_pages_read_as_warcio_reads_them(name):
    captures, damage = read(path := shared("data/wild") / name)
    ours = [
        (page_key(c.url), c.listed_at.isoformat()[:19], c.body)
        for c in captures
        if c.outcome == Outcome.READ and c.status == 200
    ]
    assert ours
    assert ours == list(pages_by_warcio(path))
    assert not damage
    assert not any(capture.truncated for capture in captures)


@pytest.mark.parametrize(
    ("name", "count", "start", "end"),
    [
        ("clueweb09-en0000-00.warc.gz", 23, date(2009, 1, 8), date(2009, 1, 20)),
        ("clueweb09-english-sample.warc.gz", 100, date(2009, 1, 25), date(2009, 1, 30)),
        ("clueweb09-ja-quirk.warc.gz", 29, date(2009, 1, 27), date(2009, 1, 29)),
        ("clueweb12-0000tw-00.warc.gz", 3, date(2012, 2, 10), date(2012, 2, 10)),
    ],
)
def test_clueweb_samples_read_whole_with_their_fetch_dates(name, count, start, end):
    captures, damage = read(path := shared("data/wild") / name)
    ids = re.findall(rb"WARC-TREC-ID: (\S+)", gzip.decompress(path.read_bytes()))
    assert [capture.clueweb_id.encode() for capture in captures] == ids
    assert (len(ids), damage) == (count, [])
    assert all(start <= c.listed_at.date() <= end and not c.truncated for c in captures)


def test_all_the_files_ingest_together(sqlite):
    summary = ingest(shared("data/wild"), db=sqlite, workers=1)
    assert (summary.skipped, summary.pending) == ([], 0)
    assert not query(sqlite, "SELECT url FROM documents WHERE reason LIKE '%revisit%'")
    assert query(sqlite, "SELECT count(*) FROM documents WHERE kind = 'clueweb'") == [(155,)]
    replayed = query(sqlite, "SELECT text FROM dated_paragraphs WHERE evidence LIKE '%replay-p%'")
    assert len(replayed) > 500
    assert not [text for (text,) in replayed if re.search("Wayback Machine|About this capt", text)]
