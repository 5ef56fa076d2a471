import gzip
import random
from pathlib import Path

import pytest

from subdoc.errors import InputError
from subdoc.jobs import ingesting
from subdoc.jobs.ingesting import ingest
from tests.db.rows import query, tables, views, windows, years
from tests.jobs.histories import random_records, sentence
from tests.support.pages import URL, A, B, C, html
from tests.warc.samples import clueweb09, clueweb12, http, response, revisit, save, zipped

CHALLENGE = html("Just a moment...", "Checking your browser before accessing example.org.")
SHELL = b'<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
FOR_SALE = html("This domain is for sale!", "Buy this domain today.")
OTHER = "http://example.com/other"


def test_a_second_ingest_changes_no_row(db):
    path = save("a.warc.gz", *random_records(random.Random(0)))
    assert ingest(path, db=db, workers=1).pages == 6
    before = tables(db)
    again = ingest(path, db=db, workers=1)
    assert (again.pages, again.captures) == (0, 0)
    assert tables(db) == before


@pytest.mark.parametrize("seed", range(3))
def test_order_of_arrival_runs_and_workers_change_nothing_but_ids(db, seed, monkeypatch):
    rng = random.Random(seed)
    records = random_records(rng)
    rng.shuffle(records)
    files = [save(f"{n}.warc.gz", *records[n::6]) for n in range(6)]
    ingest(files, db="clean.db", workers=1)

    rng.shuffle(files)
    monkeypatch.setattr(ingesting, "_PART_BYTES", 1000)
    monkeypatch.setattr(ingesting, "_MIN_TASK_BYTES", 1000)
    ingest(files[0], db=db, workers=1 if seed else 2)
    for run in (files[1:3], files[2:4], files[4:]):
        ingest(run, db=db, workers=1)
    assert views(db) == views("clean.db")
    assert all(views(db).values())


def test_the_order_of_records_changes_only_the_evidence(add, db):
    records = random_records(random.Random(3))
    ingest(save("forward.warc", *records), db="clean.db", workers=1)
    for at in range(4):
        add(*records[::-1][at::4])
    dates = """SELECT clueweb_id, reference_at, position, text, first_seen, absent_at,
        wording_seen, unread_before FROM dated_paragraphs"""
    assert sorted(query(db, dates), key=repr) == sorted(query("clean.db", dates), key=repr)


@pytest.mark.parametrize("original_first", [True, False])
@pytest.mark.parametrize(
    ("original", "pointer"),
    [
        (URL, revisit(2005, of_body=html(A))),
        (URL, revisit(2005, of_year=2004)),
        (URL, revisit(2005, of_year=2004, of_url=URL, block=http(b"", 304))),
        (OTHER, revisit(2005, of_body=html(A), block=http(b""))),
        (OTHER, revisit(2005, of_year=2004, of_url=OTHER)),
    ],
    ids=["digest", "date", "not modified", "digest elsewhere", "date elsewhere"],
)
def test_a_revisit_shows_its_original_whichever_comes_first(
    add, db, original, pointer, original_first
):
    runs = [[response(html(A), 2004, original)], [pointer, response(html(A, B), 2006)]]
    for records in runs if original_first else runs[::-1]:
        add(*records)
    assert windows(db, where=f"url = '{URL}'")[B] == (2005, 2006)


def test_a_revisit_may_name_a_revisit(add, db):
    chain = [revisit(2005, of_year=2004), revisit(2006, of_year=2005)]
    add(response(html(A), 2004), *chain, response(html(A, B), 2007))
    assert windows(db)[B] == (2006, 2007)


def test_a_revisit_with_no_original_counts_as_unread(add, db):
    add(response(html(A), 2004), revisit(2005, of_body=b"lost"), response(html(A, B), 2006))
    assert windows(db)[B] == (2004, 2006)
    assert query(db, "SELECT unread_before FROM dated_paragraphs ORDER BY position") == [(0,), (1,)]


@pytest.mark.parametrize(
    "middle",
    [
        response(CHALLENGE, 2005),
        response(SHELL, 2005),
        response(html(C), 2005, status=503),
        response(html(A)[:-14], 2005, headers={"Content-Length": 500}),
    ],
    ids=["challenge", "shell", "error", "cut off"],
)
def test_a_capture_that_is_not_good_and_whole_proves_no_absence(add, db, middle):
    add(response(html(A), 2004), middle, response(html(A, B), 2006))
    assert windows(db) == {A: (None, 2004), B: (2004, 2006)}
    assert query(db, "SELECT change, new_text FROM changes") == [("added", B)]


def test_a_page_that_ends_for_sale_keeps_its_last_good_reference(add, db):
    add(response(html(A), 2004), response(html(A, B), 2006), response(FOR_SALE, 2008))
    [times] = query(db, "SELECT reference_at, gone_since FROM documents")
    assert years(times) == (2006, 2008)
    assert windows(db) == {A: (None, 2004), B: (2004, 2006)}


def test_a_visitor_count_is_one_paragraph(add, db):
    counted = "You are visitor number {} to the pages of the harbour ferry company."
    add(*(response(html(counted.format(at * 37)), at) for at in (2004, 2005, 2006)))
    assert windows(db, "first_seen, wording_seen") == {counted.format(2006 * 37): (2004, 2006)}


def test_urls_that_differ_in_a_parameter_are_two_pages(add, db):
    add(response(html(A), url=f"{URL}?a=1&id=2"), response(html(B), url=f"{URL}?a=1&id=3"))
    found = query(db, "SELECT url, text FROM dated_paragraphs ORDER BY url")
    assert found == [(f"{URL}?a=1&id=2", A), (f"{URL}?a=1&id=3", B)]


def test_a_page_with_no_good_capture_fails_with_the_reasons(add, db):
    add(response(b"", 2004, status=404), revisit(2005, of_body=b"lost"))
    [(state, reason)] = query(db, "SELECT state, reason FROM documents")
    assert state == "failed"
    assert "original is not stored (1)" in reason


def test_odd_text_and_long_urls_are_stored(add, db):
    url = f"{URL}/{random.Random(0).randbytes(1250).hex()}"
    odd = f"{A} '; %s -- \0 &#0; &#xD800; 🚢 <svg>\0</svg><textarea>\0</textarea>"
    summary = add(response(html(odd), url=url, headers={"X": "\0\udcff"}))
    assert (summary.pages, summary.pending) == (1, 0)
    [(found, text)] = query(db, "SELECT url, text FROM dated_paragraphs")
    assert found == url
    assert text.startswith(f"{A} '; %s --")


def test_a_cut_file_is_named_and_its_earlier_records_are_dated(db):
    records = [response(html(A), 2004), response(html(A, B), 2006), response(html(C), 2008)]
    summary = ingest(save("cut", zipped(records)[:-40]), db=db, workers=1)
    assert summary.skipped == [f"cut: it breaks off at offset={len(zipped(records[:2]))}"]
    assert windows(db) == {A: (None, 2004), B: (2004, 2006)}

    ingest(save("cut", zipped(records)), db=db, workers=1)
    assert windows(db) == {C: (2006, 2008)}


def test_a_stray_file_among_archives_is_named_and_skipped(sqlite):
    files = [save("notes.txt", b"notes"), save("a.warc", response(html(A)))]
    summary = ingest(files, db=sqlite, workers=1)
    assert (summary.pages, summary.skipped) == (1, ["notes.txt is not a WARC, ARC or WACZ file"])


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (["a.warc", "absent.warc"], {}),
        (["notes.txt"], {}),
        ([], {}),
        (["a.warc"], {"workers": 0}),
        (["a.warc"], {"min_chars": 0}),
    ],
)
def test_unusable_input_creates_no_database(sqlite, files, options):
    save("a.warc", response(html(A)))
    save("notes.txt", b"notes")
    with pytest.raises(InputError):
        ingest(files, db=sqlite, **options)
    assert not Path(sqlite).exists()


def test_a_clueweb_record_is_a_reference_that_only_older_captures_date(add, db):
    add(clueweb12("clueweb12-0000tw-00-00013", html(A, B)))
    assert windows(db) == {A: (None, 2012), B: (None, 2012)}
    add(response(html(A), 2004), response(html(C), 2015))
    assert windows(db, where="clueweb_id IS NOT NULL") == {A: (None, 2004), B: (2004, 2012)}
    assert windows(db, where="clueweb_id IS NULL") == {C: (2012, 2015)}


def test_two_clueweb_ids_with_one_url_time_and_body_are_two_documents(add, db):
    ids = ["clueweb09-en0000-00-00000", "clueweb09-en0000-00-00001"]
    add(*(clueweb09(id_, html(A)) for id_ in ids))
    found = query(db, "SELECT clueweb_id, text FROM dated_paragraphs ORDER BY 1")
    assert found == [(id_, A) for id_ in ids]


def test_qrels_pick_documents_and_leave_other_files_unopened(db):
    ids = [f"clueweb09-en0000-01-0000{number}" for number in range(3)]
    records = [clueweb09(id_, html(A), f"{URL}/{id_}") for id_ in ids]
    save("cw/en0000/01.warc.gz", b"".join(records))
    save("cw/en0000/02.warc.gz", b"opening this would name it as skipped")
    qrels = save("qrels", f"1 0 {ids[0]} 0\n1 0 {ids[1]} 2\n".encode())
    assert not ingest("cw", db=db, qrels=qrels, workers=1).skipped
    assert query(db, "SELECT clueweb_id FROM documents") == [(ids[1],)]
    with pytest.raises(InputError, match="no file holds a document"):
        ingest("cw/en0000/02.warc.gz", db=db, qrels=qrels)


def test_versions_of_a_page_take_less_room_than_gzipped_even_when_they_come_singly(sqlite):
    rng = random.Random(0)
    paragraphs = [sentence(rng) for _ in range(200)]
    bodies = [html(*paragraphs, at) for at in range(8)]
    for at, body in enumerate(bodies, start=2000):
        ingest(save(f"{at}.warc", response(body, at)), db=sqlite, workers=1)
    [(stored,)] = query(sqlite, "SELECT sum(length(packed)) FROM bodies")
    assert stored < 2 * len(gzip.compress(bodies[0]))


def test_progress_reaches_the_end_of_each_phase(sqlite):
    seen = {}
    path = save("a.warc", *random_records(random.Random(0), pages=2))
    ingest(path, db=sqlite, workers=1, progress=lambda phase, *at: seen.update({phase: at}))
    assert list(seen.values()) == [(path.stat().st_size,) * 2, (3, 3)]
