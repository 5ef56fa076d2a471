from pathlib import Path

import pytest

from subdoc.errors import InputError
from subdoc.jobs.forgetting import forget
from subdoc.jobs.ingesting import ingest
from tests.db.rows import query, tables, windows
from tests.support.pages import URL, A, B, C, html
from tests.warc.samples import clueweb12, response, revisit, save


def urls(db):
    return sorted(url for (url,) in query(db, "SELECT url FROM documents"))


def test_forgetting_a_page_leaves_the_rows_that_there_were_without_it(add, db):
    add(response(html(C), url=f"{URL}2"))
    before = tables(db)
    add(response(html(A), 2004), response(html(B), 2006), clueweb12("clueweb12-x", html(A)))
    assert forget("https://www.example.org/page/", db=db).pages == 1
    assert tables(db) == before


def test_a_star_stands_for_the_pages_under_a_url(add, db):
    kept = [f"{URL}2", "http://example.org/pag_"]
    add(*(response(html(A), url=url) for url in [URL, f"{URL}/a", f"{URL}?b", *kept]))
    assert forget(f"{URL}/*", db=db).pages == 3
    assert urls(db) == sorted(kept)


def test_a_revisit_loses_the_body_that_it_borrowed_from_a_forgotten_page(add, db):
    add(response(html(A), 2004), revisit(2005, f"{URL}2", of_body=html(A)))
    forget(URL, db=db)
    assert windows(db) == {}
    assert query(db, "SELECT state FROM documents") == [("failed",)]


def test_an_unknown_url_is_named(add, db):
    add(response(html(A)))
    with pytest.raises(InputError, match="page2 is not in the database"):
        forget(f"{URL}2", db=db)
    assert forget([URL, f"{URL}2"], db=db).skipped == [f"{URL}2 is not in the database"]


def test_a_page_that_comes_back_gets_new_ids(add, db):
    add(response(html(A)))
    before = query(db, "SELECT paragraph_id FROM dated_paragraphs")
    forget(URL, db=db)
    add(response(html(A)))
    assert query(db, "SELECT paragraph_id FROM dated_paragraphs") > before


def test_forgotten_text_does_not_linger_in_a_sqlite_file(sqlite):
    for at in range(2004, 2008):
        records = [response(html(*[A] * (2010 - at) * 50), at), response(html(B), at, f"{URL}2")]
        ingest(save(f"{at}.warc", *records), db=sqlite, workers=1)
    assert A.encode() in Path(sqlite).read_bytes()
    forget(URL, db=sqlite)
    assert A[:30].encode() not in Path(sqlite).read_bytes()
