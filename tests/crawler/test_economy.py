from datetime import timedelta

import subdoc
from tests.support.archives import EMPTY_LISTING, UNAVAILABLE, Archive
from tests.support.crawls import (
    crawl,
    dated_rows,
    growing_page,
    sentence,
    small_web,
    sql,
    states,
    windows,
)
from tests.support.pages import URL, A, B, C, html, write_warc, year


def test_a_crawl_gives_the_dates_that_ingest_gives(db, tmp_path):
    urls, captures = small_web()
    captures += [(urls[0], year(2020), captures[0][2]), (urls[1], year(2021), b"Gone", 404)]
    subdoc.ingest(write_warc(tmp_path / "all.warc", captures), db="ingested.db", workers=1)
    with Archive(captures, max_rows=7) as archive:
        archive.gzip = True
        summary = crawl(archive, urls, db, workers=2)
    assert dated_rows(db, evidence=False) == dated_rows("ingested.db", evidence=False)
    assert len(archive.fetches) == summary.captures == len(captures) - 2
    assert len(archive.listings) == summary.listings


def test_a_site_takes_one_listing_and_a_page_that_it_lacks_one_more(sqlite):
    urls, captures = small_web(sites=2, pages=10, versions=2)
    missing, withheld = "http://site0.example/docs/missing", urls[-1]
    with Archive(captures) as archive:
        archive.exclude(withheld)
        crawl(archive, [*urls, missing], sqlite)
        assert sorted((r.query["matchType"], r.url) for r in archive.listings) == [
            ("exact", missing),
            ("exact", withheld),
            ("prefix", "http://site0.example/docs"),
            ("prefix", "http://site1.example/docs"),
        ]
        archive.add((missing, year(2003), html(A)))
        crawl(archive, [*urls, missing], sqlite)
    assert states(sqlite) == dict.fromkeys([*urls, missing], "dated") | {withheld: "excluded"}


def test_a_huge_site_is_listed_by_folder_and_then_by_page(sqlite):
    folder = [f"http://huge.example/docs/{n}" for n in range(9)]
    scattered = [f"http://huge.example/news/{n}" for n in (100, 200, 300)]
    noise = [(f"http://huge.example/a/{n}", year(2004), html(A)) for n in range(2000)]
    captures = [(url, year(2004), html(sentence(url))) for url in folder + scattered]
    with Archive(noise + captures, max_rows=50) as archive:
        crawl(archive, folder + scattered, sqlite)
    assert len(archive.listings) == 1 + 1 + len(scattered)
    assert set(states(sqlite).values()) == {"dated"}


def test_a_site_listing_that_fails_gives_way_to_each_pages_own(sqlite):
    urls, captures = small_web(sites=1)
    with Archive(captures) as archive:
        archive.fail(UNAVAILABLE, when=lambda r: r.query.get("matchType") == "prefix", times=None)
        crawl(archive, urls, sqlite)
    assert states(sqlite) == dict.fromkeys(urls, "dated")


def test_a_prefix_seeds_every_page_under_it_that_is_not_forgotten(db):
    inside = [f"http://example.org/docs{path}" for path in ("", "/a", "/b/c?x=1")]
    captures = [(url, year(2004), html(A)) for url in [*inside, "http://example.org/docs2"]]
    captures += [
        (inside[1], year(2003), b"", 301, {"Location": "/docs"}),
        ("http://example.org/docs/logo", year(2004), b"GIF89a", 200, {"Content-Type": "image/gif"}),
        ("http://example.org/docs/typo", year(2004), b"", 404),
    ]
    with Archive(captures, max_rows=2) as archive:
        crawl(archive, "example.org/docs/*", db)
        assert states(db) == dict.fromkeys(inside, "dated")
        archive.add(("http://example.org/docs/new", year(2005), html(B)))
        crawl(None, [], db, refresh="0")
        assert states(db) == dict.fromkeys([*inside, "http://example.org/docs/new"], "dated")

        subdoc.forget([inside[1], "example.org/docs/b/*"], db=db)
        crawl(archive, "example.org/docs/*", db)
        assert set(states(db)) == {inside[0], "http://example.org/docs/new"}
        subdoc.forget("example.org/*", db=db)
        crawl(None, [], db, refresh="0")
    assert states(db) == {}


def test_a_rerun_asks_for_what_is_new_and_weekly_for_what_came_late(db):
    with Archive([(URL, year(2004), html(A)), (URL, year(2006), html(A, B))]) as archive:
        crawl(archive, URL, db)
        archive.add((URL, year(2005), html(A, B) + b" "), (URL, year(2008), html(A, B, C)))
        crawl(archive, URL, db)
        assert archive.listings[-1].query["from"] == "20060601120000"
        assert windows(db) == {A: (None, 2004), B: (2004, 2006), C: (2006, 2008)}
        assert [c.new_text for c in subdoc.changes(db=db, since="last-run")] == [C]

        sql(db, "UPDATE listings SET listed_whole_at = '2020-01-01T00:00:00Z'")
        crawl(archive, URL, db)
    assert windows(db)[B] == (2004, 2005)
    assert len(archive.fetches) == 4


def test_an_empty_listing_takes_nothing_away(sqlite):
    with Archive(growing_page(URL, 3)) as archive:
        crawl(archive, URL, sqlite)
        rows = dated_rows(sqlite)
        archive.fail(EMPTY_LISTING)
        crawl(archive, URL, sqlite, relist=True)
    assert "from" not in archive.listings[-1].query
    assert dated_rows(sqlite) == rows


def test_refresh_rechecks_only_stale_seeded_pages_and_the_stalest_first(sqlite, tmp_path):
    urls, captures = small_web(sites=3, pages=1, versions=1)
    subdoc.ingest(write_warc(tmp_path / "own.warc", growing_page(URL, 1)), db=sqlite, workers=1)
    with Archive(captures) as archive:
        crawl(archive, urls, sqlite)
        for url, checked in (urls[2], "2020"), (urls[0], "2021"):
            page = f"(SELECT id FROM pages WHERE url = '{url}')"
            at = f"{checked}-01-01T00:00:00Z"
            sql(sqlite, f"UPDATE listings SET checked_at = '{at}' WHERE page_id = {page}")
        archive.requests.clear()
        crawl(None, [], sqlite, refresh="7d", list_rate=300)
    assert [request.url for request in archive.requests] == [urls[2], urls[0]]


def test_max_time_stops_cleanly_and_the_next_run_goes_on(sqlite):
    urls, captures = small_web()
    with Archive(captures) as archive:
        crawl(archive, urls, "clean.db")
        archive.requests.clear()
        stopped = crawl(archive, urls, sqlite, fetch_rate=300, max_time=1)
        assert stopped.pending
        assert "1 s" in stopped.trouble
        assert "pending" in states(sqlite).values()
        assert not crawl(None, [], sqlite).pending
    assert dated_rows(sqlite) == dated_rows("clean.db")


def test_a_long_history_is_bisected_and_a_larger_budget_fetches_only_the_rest(db):
    days = [year(2004) + timedelta(days=n) for n in range(120)]
    captures = [(URL, at, html(A, *[B] * (n >= 77)) + b" " * n) for n, at in enumerate(days)]
    with Archive(captures) as archive:
        crawl(archive, URL, db, max_fetches=20)
        read = {request.timestamp for request in archive.fetches}
        (_, late) = subdoc.export(db=db)
        assert (late.absent_at, late.first_seen) == (days[76], days[77])
        assert late.unread_before == sum(f"{at:%Y%m%d%H%M%S}" not in read for at in days[:77])
        assert len(read) < 20
        crawl(archive, URL, db, max_fetches=0)
    assert len(archive.fetches) == 120
    assert [row.unread_before for row in subdoc.export(db=db)] == [0, 0]


def test_crawl_pins_a_document_and_blame_does_not(sqlite):
    options = {"db": sqlite, "list_rate": 0, "fetch_rate": 0}
    with Archive(growing_page(URL, 4)) as archive:
        then = subdoc.blame(URL, at="2002-12-31", archive=archive.url, **options)
        assert [row.first_seen.year for row in then] == [2001, 2002]
        assert [row.kind for row in subdoc.status(db=sqlite)] == ["latest"]
        crawl(archive, URL, sqlite, at="2003-06-01")
    references = {row.kind: row.reference_at.year for row in subdoc.status(db=sqlite)}
    assert references == {"latest": 2004, "pinned": 2003}
    assert len(archive.fetches) == 4


def test_a_long_prefix_listing_holds_nothing_up_and_goes_on_where_it_stopped(db):
    under = [(f"http://big.example/{n}", year(2004), html(sentence(n))) for n in range(9)]
    with Archive([*under, *growing_page(URL, 1)], max_rows=2) as archive:
        archive.fail(UNAVAILABLE, when=lambda r: "collapse" in r.query, after=2, times=None)
        assert crawl(archive, ["big.example/*", URL], db, max_wait=1).pending
        assert states(db)[URL] == "dated"
        archive.recover()
        archive.requests.clear()
        assert not crawl(None, [], db).pending
    assert len([r for r in archive.listings if "collapse" in r.query]) == 3
    assert list(states(db).values()) == ["dated"] * 10


def test_one_page_that_is_not_archived_does_not_have_its_whole_site_listed_again(sqlite):
    urls, captures = small_web(sites=1, pages=9, versions=2)
    seeds = [*urls, "http://site0.example/docs/missing"]
    with Archive(captures) as archive:
        crawl(archive, seeds, sqlite)
        archive.requests.clear()
        crawl(archive, seeds, sqlite)
    asked = {(r.query["matchType"], "from" in r.query) for r in archive.requests}
    assert (len(archive.requests), asked) == (2, {("prefix", True), ("exact", False)})


def test_a_site_listing_goes_by_the_archives_key_where_a_url_is_junk(sqlite):
    urls, captures = small_web(sites=1, pages=12, versions=3)

    def spoil_last_row(connection, reply):
        rows = reply.body.split(b"\n")
        rows[min(3, len(rows) - 1)] = rows[min(3, len(rows) - 1)].replace(b".example/", b":80%20/")
        connection.send(reply._replace(body=b"\n".join(rows)))

    with Archive(captures, max_rows=4) as archive:
        crawl(archive, urls, "clean.db")
        archive.fail(spoil_last_row, when=lambda r: r.kind == "listing", times=None)
        archive.route = lambda target, route=archive.route: route(
            target.replace(":80%20/", ".example/")
        )
        crawl(archive, urls, sqlite)
    assert dated_rows(sqlite, evidence=False) == dated_rows("clean.db", evidence=False)


def test_a_nightly_refresh_reports_what_a_crawl_by_day_learned(sqlite):
    with Archive([(URL, year(2004), html(A))]) as archive:
        crawl(archive, URL, sqlite, refresh="0")
        archive.add((URL, year(2006), html(A, B)))
        crawl(archive, URL, sqlite)
        crawl(None, [], sqlite, refresh="0")
        assert [change.new_text for change in subdoc.changes(db=sqlite, since="last-run")] == [B]
        crawl(None, [], sqlite, refresh="0")
    assert not subdoc.changes(db=sqlite, since="last-run")
