"""Runs that are killed, starved or fed bombs."""

import gzip
import random
import subprocess
import sys
from pathlib import Path

import brotli
import pytest

from subdoc.jobs import dating, documents
from subdoc.jobs.ingesting import ingest
from subdoc.jobs.redating import redate
from subdoc.warc.http import zstd
from tests.db.rows import query, views, windows
from tests.jobs.histories import random_records, start
from tests.support.pages import URL, A, B, html
from tests.warc.samples import http, record, response, save, zipped

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork, or Linux's limits")
MEGABYTE = 1 << 20


@pytest.fixture
def clean():
    """Writes a folder of files, and returns the rows of an undisturbed run."""
    records = random_records(random.Random(0), pages=10)
    for number in range(8):
        save(f"crawl/{number}.warc.gz", *records[number::8])
    ingest("crawl", db="clean.db", workers=1)
    return views("clean.db")


KILLED_AT_A_STATEMENT = """
import itertools, os, sqlalchemy
from sqlalchemy.dialects import postgresql
for fatal in map(int, sys.argv[2:]):
    if not (run := os.fork()):
        statements = itertools.count()
        def die(*_):
            if next(statements) == fatal:
                os.kill(os.getpid(), 9)
        for moment in ("after_cursor_execute", "commit"):
            sqlalchemy.event.listen(sqlalchemy.Engine, moment, die)
        ingest("crawl", db=sys.argv[1], workers=1)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(run, 0)[1]), flush=True)
"""


@linux_only
def test_a_run_killed_at_random_moments_ends_with_a_clean_runs_rows(db, clean):
    moments = sorted(random.Random(0).sample(range(200), 8))
    ends = start(KILLED_AT_A_STATEMENT, db, *moments).communicate()[0].split()
    assert ends.count("-9") >= 5
    ingest("crawl", db=db, workers=1)
    assert views(db) == clean
    assert not query(db, "SELECT * FROM changes WHERE run IS NOT NULL")


ON_A_FULL_DISK = """
import resource
from subdoc.errors import SubdocError
for room in (0, 20_000, 700_000, 1_500_000, 3_000_000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    try:
        ingest("crawl", db=sys.argv[1], workers=2 if room > 1e6 else 1)
    except SubdocError as error:
        print(error)
"""


@linux_only
def test_a_full_disk_gives_one_error_and_a_rerun_a_clean_runs_rows(sqlite, clean):
    run = start(ON_A_FULL_DISK, sqlite)
    errors = run.communicate()[0].splitlines()
    assert run.returncode == 0
    assert len(errors) >= 4
    assert all(sqlite in error for error in errors)
    ingest("crawl", db=sqlite, workers=1)
    assert views(sqlite) == clean


def test_two_runs_at_once_on_a_new_database_give_a_clean_runs_rows(db, clean):
    script = "print(); sys.stdout.flush(); input(); ingest('crawl', db=sys.argv[1], workers=2)"
    runs = [start(script, db, stdin=subprocess.PIPE) for _ in range(2)]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        print(file=run.stdin, flush=True)
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    assert views(db) == clean


KILLING_A_WORKER = """
import os
from subdoc.jobs import dating
date_document = dating.date_document
def date_or_die(page, document):
    if page.url.endswith("/7"):
        os.kill(os.getpid(), 9)
    return date_document(page, document)
dating.date_document = date_or_die  # Only the first workers are forked, and so inherit this.
summary = ingest("crawl", db=sys.argv[1], workers=2)
print(summary.pending)
"""


@linux_only
def test_a_worker_that_dies_costs_a_retry_and_not_the_run(sqlite, clean):
    assert start(KILLING_A_WORKER, sqlite).communicate()[0] == "0\n"
    assert views(sqlite) == clean


def test_a_page_that_dating_cannot_cope_with_stays_pending_alone(add, db, monkeypatch):
    def date_or_fail(page, document):
        if page.url.endswith("/7"):
            raise MemoryError
        return documents.date_document(page, document)

    with monkeypatch.context() as patch:
        patch.setattr(dating, "date_document", date_or_fail)
        summary = add(*(response(html(A), url=f"{URL}/{n}") for n in range(30)))
    assert (summary.pages, summary.pending) == (29, 1)
    assert summary.trouble.startswith(f"dating {URL}/7 failed: MemoryError")
    [(reason,)] = query(db, "SELECT reason FROM documents WHERE state = 'pending'")
    assert "MemoryError" in reason
    redate(db=db, workers=1)
    assert query(db, "SELECT DISTINCT state, reason FROM documents") == [("dated", None)]


def test_a_script_with_no_main_guard_can_ingest_twice_with_workers(sqlite):
    save("a.warc", response(html(A), 2004))
    save("b.warc", response(html(A, B), 2006))
    Path("script.py").write_text(
        "from subdoc.jobs.ingesting import ingest\n"
        "for name in ('a.warc', 'b.warc'):\n"
        f"    print(ingest(name, db={sqlite!r}, workers=2).pages)\n"
    )
    run = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("1\n1\n", "")
    assert not list(Path().glob("*.db-*")), "the write-ahead log was left behind"
    assert windows(sqlite)[B] == (2004, 2006)


UNDER_CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (300_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)
summary = ingest("bombs", db=sys.argv[1], workers=1)
print(summary.pending, summary.skipped)
"""


@linux_only
def test_bombs_are_refused_with_a_reason_under_a_memory_cap_and_the_page_is_dated(sqlite):
    zeros = bytes(MEGABYTE)
    squeezer, packer = brotli.Compressor(quality=1), zstd.ZstdCompressor(1)
    inflating = {
        "gzip": gzip.compress(zeros) * 320,
        "x-gzip": gzip.compress(gzip.compress(zeros) * 320),
        "br": b"".join(squeezer.process(zeros) for _ in range(320)) + squeezer.finish(),
        "zstd": b"".join(packer.compress(zeros) for _ in range(320)) + packer.flush(),
    }
    bombs = [
        response(payload, at, headers={"Content-Encoding": encoding})
        for at, (encoding, payload) in enumerate(inflating.items(), start=2005)
    ]
    length = len(http(b"")) + 320 * MEGABYTE
    oversized = record(http(b""), 2009, fields={"Content-Length": length})[:-4]
    save(
        "bombs",
        zipped([response(html(A), 2004), *bombs, oversized]),
        gzip.compress(zeros) * 320,
        gzip.compress(b"\r\n" * MEGABYTE) * 20,
        zipped([response(b"<div>" * 200_000, 2010), response(html(A, B), 2011)]),
    )
    assert start(UNDER_CAPS, sqlite).communicate()[0] == "0 []\n"
    reasons = query(sqlite, "SELECT coalesce(reason, flaw) FROM captures ORDER BY listed_at")
    assert reasons == [(None,), *[("over 20 MB",)] * 5, ("nested too deeply",), (None,)]
    assert windows(sqlite) == {A: (None, 2004), B: (2004, 2011)}
