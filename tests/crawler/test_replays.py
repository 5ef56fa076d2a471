"""One crawl of many awkward pages. Each test looks at one of them."""

import gzip
import math
from datetime import timedelta

import brotli
import pytest

import subdoc
from subdoc.demo.server import Reply
from tests.support.archives import EXCLUDED_REPLAY, Archive, Site, cut_short
from tests.support.crawls import crawl, dated_rows, sql, windows
from tests.support.pages import A, B, C, html, year

CHALLENGE = html("Checking your browser before accessing the site.")
SHELL = b"<html><body><div id=root></div><script src=app.js></script></body></html>"
FOR_SALE = html("This domain is for sale! Buy this domain today.")


def page(name):
    return f"http://{name}.example/"


def with_2005(name, *capture):
    """2004 A; the given capture in 2005; 2006 A B."""
    url = page(name)
    return [(url, year(2004), html(A)), (url, year(2005), *capture), (url, year(2006), html(A, B))]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    db = str(tmp_path_factory.mktemp("replays") / "test.db")
    with Site({"/": html(C)}) as outside, Archive() as archive:
        refresh = f'<meta http-equiv=refresh content="0; url={outside.url}/">'.encode()
        stale_clock = {"Date": "Fri, 11 Jul 1997 06:39:57 GMT"}
        archive.add(
            *with_2005("lost", html(A, C)),
            *with_2005("served-as-another", html(A, C)),
            *with_2005("served-unlisted", html(A, C)),
            *with_2005("sent-outside", html(A, C)),
            *with_2005("withheld-once", html(A, C)),
            *with_2005("revisit", html(A), 200, {}, True),
            *with_2005("revisit-of-error", b"Slow down", 429, {}, True),
            *with_2005("challenge", CHALLENGE),
            *with_2005("shell", SHELL),
            *with_2005("refresh", refresh),
            *with_2005("short", html(A)[:-14], 200, {"Content-Length": "5000"}),
            *with_2005("always-cut", html(A, C * 4)),
            *with_2005("gzip-twice", gzip.compress(gzip.compress(html(A, B)))),
            *with_2005("gzip-in-name", html(A, B) + b" ", 200, {"Content-Encoding": "gzip"}),
            *with_2005("brotli", brotli.compress(html(A, B)), 200, {"Content-Encoding": "br"}),
            *with_2005("huge", html(A, B) + bytes(21_000_000)),
            *with_2005("inflating", gzip.compress(html(A, B) + b" " * 50_000_000, 1)),
            *with_2005("clock", html(A, B) + b" ", 200, stale_clock),
            *with_2005("sold", html(A)),
            (page("sold"), year(2008), FOR_SALE),
            (page("moved"), year(2004), html(A)),
            (page("moved"), year(2005), b"", 301, {"Location": f"{outside.url}/"}),
            (page("moved"), year(2006), b"", 404),
            (page("secured"), year(2004), html(A)),
            (page("secured"), year(2005), b"", 301, {"Location": "https://secured.example/"}),
            (page("withheld"), year(2004), html(A)),
            (page("withheld-on-replay"), year(2004), html(A)),
            (page("one-second"), year(2004), html(A)),
            (page("one-second"), year(2004), html(A, B)),
            (page("one-second"), year(2005), html(A, B, C)),
            (page("one-second"), year(2006), html(A, B)),
            (page("query") + "p?a=1&id=2", year(2004), html(A)),
            (page("query") + "p?a=1&id=3", year(2004), html(B)),
            (page("odd") + "caf%C3%A9/a%20b?q=1+2%26", year(2004), html(A)),
        )
        archive.lose(page("lost"), year(2005))
        archive.exclude(page("withheld"))

        def of_2005(name):
            return lambda r: r.url == page(name) and (r.timestamp or "").startswith("2005")

        def capture_of(moment):
            return Reply(200, {"Memento-Datetime": f"{moment:%a, %d %b %Y %X} GMT"}, html(A, B))

        for fault, when in [
            (capture_of(year(2006)), of_2005("served-as-another")),
            (capture_of(year(2005) + timedelta(days=9)), of_2005("served-unlisted")),
            (Reply(302, {"Location": f"{outside.url}/20050101000000/"}), of_2005("sent-outside")),
            (EXCLUDED_REPLAY, of_2005("withheld-once")),
            (EXCLUDED_REPLAY, lambda r: r.kind == "fetch" and r.url == page("withheld-on-replay")),
            (cut_short, of_2005("always-cut")),
        ]:
            archive.fail(fault, when=when, times=math.inf)
        seeds = [*dict.fromkeys(row.capture.url for row in archive.index.rows), page("unknown")]
        summary = crawl(archive, seeds, db)
        assert not summary.pending
        yield db, archive, outside, seeds


@pytest.fixture
def db(crawled):
    return crawled[0]


def row_of(db, name, text=B):
    return next(r for r in subdoc.export(db=db) if r.url == page(name) and r.text == text)


def status_of(db, name):
    return next(row for row in subdoc.status(db=db) if row.url == page(name))


@pytest.mark.parametrize(
    "name", ["lost", "served-as-another", "sent-outside", "withheld-once", "huge", "inflating"]
)
def test_a_capture_that_cannot_be_read_is_counted_and_proves_nothing(db, name):
    assert windows(db, page(name))[B] == (2004, 2006)
    assert row_of(db, name).unread_before == 1


@pytest.mark.parametrize(
    "name", ["revisit-of-error", "challenge", "shell", "refresh", "short", "always-cut"]
)
def test_a_capture_that_is_not_good_or_not_whole_shows_no_absence(db, name):
    assert windows(db, page(name)) == {A: (None, 2004), B: (2004, 2006)}
    assert row_of(db, name).unread_before == 0
    assert [c.change for c in subdoc.changes(db=db) if c.url == page(name)] == ["added"]


def test_a_capture_that_no_listing_had_counts_at_its_own_time(db):
    row = row_of(db, "served-unlisted")
    assert (row.absent_at, row.first_seen) == (year(2004), year(2005) + timedelta(days=9))
    assert "/web/20050610120000/" in row.evidence


def test_a_revisit_is_evidence_without_being_fetched(crawled):
    db, archive, *_ = crawled
    assert windows(db, page("revisit"))[B] == (2005, 2006)
    assert sorted(r.timestamp[:4] for r in archive.fetches if r.url == page("revisit")) == [
        "2004",
        "2006",
    ]


@pytest.mark.parametrize("name", ["gzip-twice", "gzip-in-name", "brotli"])
def test_the_bytes_decide_how_a_body_is_compressed(db, name):
    assert windows(db, page(name))[B] == (2004, 2005)


def test_a_refused_capture_keeps_its_reason(db):
    assert sql(db, "SELECT reason FROM captures WHERE outcome = 'refused'") == [("over 20 MB",)] * 2


def test_a_site_whose_clock_disagrees_is_flagged_and_dated_by_the_archive(db):
    blame = subdoc.blame(page("clock"), db=db, offline=True)
    assert [stated.year for stated in blame.conflicts.values()] == [1997]
    assert windows(db, page("clock"))[B] == (2004, 2005)


def test_a_page_is_gone_when_sold_or_sent_elsewhere(db):
    assert status_of(db, "sold").reference_at == year(2006)
    gone = {name: status_of(db, name).gone_since for name in ("sold", "moved", "secured")}
    assert gone == {"sold": year(2008), "moved": year(2005), "secured": None}


def test_absence_and_exclusion_are_told_apart(db):
    names = ("unknown", "withheld", "withheld-on-replay")
    assert [status_of(db, name).state for name in names] == ["not_archived", "excluded", "excluded"]


def test_two_captures_of_one_second_do_not_lend_each_other_their_bytes(db):
    assert status_of(db, "one-second").reference_at == year(2006)
    assert set(windows(db, page("one-second"))) == {A, B}


def test_each_url_reaches_the_archive_whole(db):
    assert list(windows(db, page("query") + "p?a=1&id=2")) == [A]
    assert list(windows(db, page("query") + "p?a=1&id=3")) == [B]
    assert list(windows(db, page("odd") + "caf%C3%A9/a%20b?q=1+2%26")) == [A]


def test_no_redirect_leads_out_of_the_archive(crawled):
    assert crawled[2].requests == []


def test_every_request_names_the_crawler(crawled):
    assert {r.headers["User-Agent"].split("/")[0] for r in crawled[1].requests} == {"subdoc"}


def test_a_second_crawl_fetches_nothing_and_changes_nothing(crawled):
    db, archive, _, seeds = crawled
    rows, fetches = dated_rows(db), len(archive.fetches)
    assert crawl(archive, seeds, db).pages == 0
    assert (dated_rows(db), len(archive.fetches)) == (rows, fetches)
