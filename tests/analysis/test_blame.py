import random
from pathlib import Path

import pytest

import subdoc
from subdoc.alembic import open_store
from subdoc.db.captures import store_captures, store_from_file
from subdoc.db.models import Kind, Listing
from subdoc.db.pages import ensure_documents, ensure_pages, find_page
from subdoc.warc.captures import Arrival, Outcome
from tests.support.outside import shared
from tests.support.pages import URL, A, B, C, html, year

SHORT = "We do not sell your data."
EDITED = B.replace("free of charge", "free of any charge")


def blame(db, **options):
    return subdoc.blame(URL, db=db, offline=True, **options)


def windows(page):
    return [
        (p.text, p.absent_at and p.absent_at.year, p.first_seen.year, p.wording_seen.year)
        for p in page
    ]


def arrival(when, *paragraphs, **fields):
    body = html(*paragraphs)
    return Arrival(
        URL, year(when), f"{when}", f"link {when}", Outcome.READ, 200, body=body, **fields
    )


def test_every_block_is_dated_in_reading_order_however_short(db, ingest):
    ingest(db, {2004: [A], 2006: [A, B], 2008: [SHORT, A, EDITED]})
    page = blame(db)
    assert windows(page) == [
        (SHORT, 2006, 2008, 2008),
        (A, None, 2004, 2004),
        (EDITED, 2004, 2006, 2008),
    ]
    assert [paragraph.position for paragraph in page] == [0, 1, 2]
    assert (page.state, page.reference_at, page.versions, page.notes) == (
        "dated",
        year(2008),
        3,
        [],
    )
    assert len({paragraph.paragraph_id for paragraph in page} - {None}) == 3


def test_at_the_stored_minimum_blame_gives_the_stored_rows(db, ingest):
    chance = random.Random(5)
    for number in range(12):
        history = {
            when: chance.sample([A, B, C, SHORT, EDITED, A], chance.randint(2, 5))
            for when in range(2001, 2007)
        }
        ingest(db, history, f"{URL}/{number % 4}")
    stored = list(subdoc.export(db=db))
    pages = [subdoc.blame(f"{URL}/{n}", db=db, offline=True, min_chars=50) for n in range(4)]
    assert stored
    assert [paragraph for page in pages for paragraph in page] == stored


def test_at_a_date_shows_the_page_of_that_day_and_stores_nothing(db, ingest):
    ingest(db, {2004: [A], 2006: [A, B], 2008: [A, EDITED], 2009: 404})
    before = list(subdoc.status(db=db))
    page = blame(db, at="2006-06-01")
    assert windows(page) == [(A, None, 2004, 2004), (B, 2004, 2006, 2006)]
    assert {(p.document_id, p.paragraph_id) for p in page} == {(None, None)}
    assert page.gone_since is None
    assert blame(db, at="2006-06-01T11:59:59Z").reference_at == year(2004)
    assert list(subdoc.status(db=db)) == before


def test_a_pinned_document_lends_its_ids(sqlite, ingest):
    ingest(sqlite, {2004: [A], 2006: [A, B]})
    with open_store(sqlite, write=True) as store, store.write() as connection:
        pin = (find_page(connection, URL), Kind.PINNED, "2007-01-01T23:59:59Z")
        ensure_documents(connection, {pin: URL})
    subdoc.redate(db=sqlite, workers=1)
    assert [*blame(sqlite), *blame(sqlite, at="2007-01-01")] == list(subdoc.export(db=sqlite))


def test_a_page_that_is_gone_keeps_its_dates_and_says_so(db, ingest):
    ingest(db, {2004: [A], 2006: 404})
    page = blame(db)
    assert windows(page) == [(A, None, 2004, 2004)]
    assert page.notes == ["The page has been gone since 2006-06-01."]


def test_an_empty_answer_says_why(sqlite, ingest):
    ingest(sqlite, {2004: 500, 2006: [A]})
    for options, why in [
        ({"at": "2003-01-01"}, "its oldest capture is later, at 2004-06-01T12:00:00Z"),
        ({"at": "2005-01-01"}, "no good capture: HTTP error"),
        ({"min_chars": 500}, "no block that long"),
    ]:
        page = blame(sqlite, **options)
        assert list(page) == []
        assert why in page.notes[0]


def test_unread_captures_and_doubtful_clocks_are_told_of(sqlite):
    late = arrival(2004, A, headers={"date": "Sat, 01 Jan 2005 00:00:00 GMT"})
    unread = Arrival(URL, year(2005), "2005", "link 2005", Outcome.UNPLAYABLE, 200)
    with open_store(sqlite, write=True) as store, store.write() as connection:
        store_from_file(connection, "file", [late, unread, arrival(2006, A, B)])
    page = blame(sqlite)
    assert [paragraph.unread_before for paragraph in page] == [0, 1]
    assert page.notes[0].startswith("1 capture went unread")
    assert "said 2005-01-01 in the capture of 2004-06-01" in page.notes[1]
    assert blame(sqlite, at="2004-12-31").unread == 0


@pytest.mark.parametrize(
    ("outcome", "state", "why"),
    [("listed", "not_archived", "has no capture"), ("excluded", "excluded", "withholds")],
)
def test_a_page_that_the_archive_lacks_or_withholds_is_an_empty_answer(sqlite, outcome, state, why):
    seed(sqlite, outcome=outcome)
    page = blame(sqlite)
    assert (page.state, len(page)) == (state, 0)
    assert why in page.notes[0]


def test_half_a_history_is_no_answer(sqlite):
    seed(sqlite, stage="read", captures=[arrival(2006, A, B)])
    with pytest.raises(subdoc.WorkRemains, match="still pending"):
        blame(sqlite)


def seed(db, captures=(), **listing):
    with open_store(db, write=True) as store, store.write() as connection:
        page_id = ensure_pages(connection, [URL])[URL]
        ensure_documents(connection, {(page_id, Kind.LATEST, ""): URL})
        listing |= {"page_id": page_id, "archive": "archive", "turn": year(2020), "round": 1}
        connection.execute(Listing.__table__.insert().values(listing))
        store_captures(connection, "archive", [(page_id, c) for c in captures], listing_round=1)


def test_offline_uses_clueweb_captures_too(sqlite, ingest):
    ingest(sqlite, {2004: [A]})
    with open_store(sqlite, write=True) as store, store.write() as connection:
        record = arrival(2012, A, B, clueweb_id="clueweb12-0000tw-00-00001")
        store_from_file(connection, "clueweb", [record])
    page = blame(sqlite)
    assert windows(page) == [(A, None, 2004, 2004), (B, 2004, 2012, 2012)]
    assert page[0].clueweb_id == record.clueweb_id


def test_offline_never_creates_a_database():
    with pytest.raises(subdoc.DatabaseError, match="there is no database"):
        blame("new.db")
    assert list(Path().iterdir()) == []


def test_real_pages_are_blamed_as_they_are_stored(sqlite):
    subdoc.ingest(shared("data/wild/iana.warc.gz"), db=sqlite, workers=1)
    stored = list(subdoc.export(db=sqlite))
    urls = dict.fromkeys(row.url for row in stored)
    blamed = [p for url in urls for p in subdoc.blame(url, db=sqlite, offline=True, min_chars=50)]
    assert len(urls) > 5
    assert blamed == stored
