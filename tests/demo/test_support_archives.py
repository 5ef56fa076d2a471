"""The crawler's tests prove nothing unless their archive does what it is told."""

import io
import json

import pytest
import requests
from warcio import ArchiveIterator
from waybackpy import WaybackMachineSaveAPI

from tests.support.archives import (
    UNAVAILABLE,
    Archive,
    Site,
    cut_short,
    drop,
    hang,
    too_many_requests,
)
from tests.support.pages import URL, A, B, html, year

FETCH = f"/web/20040601120000id_/{URL}"
LISTING = "/cdx/search/cdx?url=example.org/page&fl=timestamp"


@pytest.fixture
def archive():
    with Archive([(URL, year(2004), html(A)), (URL, year(2006), html(A, B))]) as archive:
        yield archive


def get(server, target, **options):
    return requests.get(server.url + target, **options)


def test_listings_and_fetches_are_logged_apart(archive):
    get(archive, LISTING)
    get(archive, FETCH, headers={"user-agent": "test"})
    (listing,), (fetch,) = archive.listings, archive.fetches
    assert (listing.url, listing.query["fl"]) == ("example.org/page", "timestamp")
    assert (fetch.url, fetch.timestamp) == (URL, "20040601120000")
    assert fetch.headers["User-Agent"] == "test"
    assert listing.at <= fetch.at


def test_a_capture_added_late_is_listed_in_its_place(archive):
    archive.add((URL, year(2005), html(B)))
    assert [line[:4] for line in get(archive, LISTING).text.split()] == ["2004", "2005", "2006"]


def test_a_lost_capture_is_listed_but_replays_as_another(archive):
    archive.lose(URL, year(2004))
    assert "2004" in get(archive, LISTING).text
    assert get(archive, FETCH).content == html(A, B)


def test_a_prefix_listing_leaves_out_an_excluded_page(archive):
    archive.add((f"{URL}2", year(2005)))
    archive.exclude(URL)
    assert get(archive, f"{LISTING}&matchType=prefix").text == "20050601120000\n"


def test_a_fault_answers_only_the_chosen_requests(archive):
    archive.fail(too_many_requests(7), when=lambda r: r.kind == "fetch", after=1, times=2)
    replies = [get(archive, target) for target in (FETCH, LISTING, FETCH, FETCH, FETCH)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 429, 200]
    assert replies[2].headers["Retry-After"] == "7"


def test_a_hook_decides_until_the_archive_recovers(archive):
    archive.hook = lambda request: UNAVAILABLE if request.timestamp else None
    assert [get(archive, target).status_code for target in (LISTING, FETCH)] == [200, 503]
    archive.recover()
    assert get(archive, FETCH).status_code == 200


@pytest.mark.parametrize(
    ("fault", "error", "timeout"),
    [
        (hang, requests.ReadTimeout, (None, 0.1)),
        (drop, requests.ConnectionError, None),
        (cut_short, requests.exceptions.ChunkedEncodingError, None),
    ],
)
def test_a_broken_connection_spoils_one_request(archive, fault, error, timeout):
    archive.fail(fault)
    with pytest.raises(error):
        get(archive, FETCH, timeout=timeout)
    assert get(archive, FETCH).content == html(A)


def test_replies_can_be_compressed_unasked(archive):
    archive.gzip = True
    reply = get(archive, FETCH, headers={"Accept-Encoding": "identity"})
    assert (reply.headers["Content-Encoding"], reply.content) == ("gzip", html(A))


def test_a_timemap_links_every_capture(archive):
    links = get(archive, f"/web/timemap/link/{URL}").text.replace("\n", " ")
    mementos = [link for link in requests.utils.parse_header_links(links) if "datetime" in link]
    assert [requests.get(link["url"]).content for link in mementos] == [html(A), html(A, B)]
    assert get(archive, "/web/timemap/link/http://example.net/").status_code == 404


def test_common_crawls_index_leads_page_by_page_to_each_record(archive):
    archive.add((URL, year(2006).replace(month=7), html(B)))
    archive.max_rows = 1
    bodies = []
    for crawl in get(archive, "/collinfo.json").json():
        query = {"url": URL, "output": "json"}
        pages = requests.get(crawl["cdx-api"], query | {"showNumPages": "true"}).json()["pages"]
        for page in range(pages):
            row = json.loads(requests.get(crawl["cdx-api"], query | {"page": page}).text)
            start, length = int(row["offset"]), int(row["length"])
            byte_range = {"Range": f"bytes={start}-{start + length - 1}"}
            part = get(archive, f"/{row['filename']}", headers=byte_range)
            assert part.status_code == 206
            bodies += [r.content_stream().read() for r in ArchiveIterator(io.BytesIO(part.content))]
    assert bodies == [html(A, B), html(B), html(A)]
    missing = requests.get(crawl["cdx-api"], {"url": "example.net"})
    assert (missing.status_code, list(missing.json())) == (404, ["message"])


def test_waybackpy_can_save_a_page(archive):
    client = WaybackMachineSaveAPI(URL, max_tries=1)
    client.request_url = f"{archive.url}/save/{URL}"
    assert client.save().endswith(f"/{URL}")
    assert [request.url for request in archive.saves] == [URL]


def test_the_live_site_has_pages_and_rules_for_robots():
    with Site({"/page": html(A)}) as site:
        assert get(site, "/page").content == html(A)
        assert "Disallow: /private" in get(site, "/robots.txt").text
        assert get(site, "/other").status_code == 404
    assert [request.target for request in site.requests] == ["/page", "/robots.txt", "/other"]
