import json
import random
import re
from datetime import timedelta
from http.client import HTTPConnection
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests
from waybackpy import WaybackMachineCDXServerAPI

from subdoc.demo.archive import WaybackServer
from subdoc.demo.index import Capture
from subdoc.times import parse_timestamp
from tests.support.archives import Archive
from tests.support.outside import shared
from tests.support.pages import URL, A, B, html, write_warc, year
from tests.support.pywb import pywb

CAPTURES = [
    Capture(URL, year(2006), html(A, B)),
    Capture(URL, year(2004), html(A)),
    Capture("https://www.example.org/page/", year(2005), html(A), revisit=True),
    Capture(URL, year(2007), b"Busy", 503),
    Capture(URL, year(2008), html(A)),
    Capture(f"{URL}/sub?b=2&a=1", year(2003), html(B)),
    Capture(f"{URL}2", year(2002), b"", 301, {"location": "/page"}),
    Capture("http://example.com/", year(2001), html(B)),
]


@pytest.fixture(scope="module")
def archive():
    with WaybackServer(CAPTURES) as server:
        yield server


def get(archive, target, **query):
    return requests.get(archive.url + target, params=query, allow_redirects=False)


def listing(archive, **query):
    return get(archive, "/cdx/search/cdx", **query)


@pytest.mark.parametrize(
    ("query", "years"),
    [
        ({}, "4 5 6 7 8"),
        ({"url": "WWW.example.org:80/page/"}, "4 5 6 7 8"),
        ({"url": "example.org/page/sub?a=1&b=2"}, "3"),
        ({"url": "example.org"}, ""),
        ({"matchType": "prefix"}, "4 5 6 7 8 3 2"),
        ({"url": "example.org/*"}, "4 5 6 7 8 3 2"),
        ({"url": "example.org/page/", "matchType": "prefix"}, "3"),
        ({"url": "example.org/*", "matchType": "exact"}, ""),
        ({"from": "2005", "to": "2007"}, "5 6 7"),
        ({"from": "20050601120001", "to": "20070601120000"}, "6 7"),
        ({"filter": "statuscode:200"}, "4 6 8"),
        ({"filter": ["!statuscode:[45]..", "original:http:.*"]}, "4 6 8"),
        ({"collapse": "digest"}, "4 6 7 8"),
        ({"collapse": "timestamp:3"}, "4"),
        ({"url": "example.org/*", "collapse": "urlkey"}, "4 3 2"),
        ({"filter": "statuscode:200", "limit": 2}, "4 6"),
    ],
)
def test_a_listing_has_the_rows_that_its_query_selects(archive, query, years):
    lines = listing(archive, **{"url": URL, "fl": "timestamp"} | query).text.splitlines()
    assert lines == [f"200{digit}0601120000" for digit in years.split()]


@pytest.mark.parametrize(
    "query",
    [{"url": ""}, {"fl": "capture"}, {"filter": "digest:("}, {"limit": "x"}, {"resumeKey": "?"}],
)
def test_a_senseless_query_is_refused(archive, query):
    assert listing(archive, **{"url": URL} | query).status_code == 400


def test_an_empty_json_listing_has_no_header_row(archive):
    assert listing(archive, url="example.net", output="json").json() == []


@pytest.mark.parametrize("seed", range(5))
def test_pages_of_any_size_add_up_to_the_whole_listing(seed):
    draw = random.Random(seed)
    captures = [
        Capture(f"{URL}{draw.randrange(3)}", year(draw.randrange(2001, 2005)), b"%d" % n)
        for n in range(24)
    ]
    query = {"url": "example.org/*", "output": "json"}
    with WaybackServer(captures) as archive:
        whole, paged = listing(archive, **query).json()[1:], []
        query |= {"showResumeKey": "true", "limit": draw.randint(1, 8)}
        while [] in (rows := listing(archive, **query).json()[1:]):
            paged += rows[:-2]
            query["resumeKey"] = rows[-1]
    assert len(whole) == 24
    assert paged + rows == whole


def test_waybackpy_reads_a_paged_listing(archive):
    client = WaybackMachineCDXServerAPI(URL, start_timestamp="2005", limit="2")
    client.endpoint = f"{archive.url}/cdx/search/cdx"
    assert [(s.datetime_timestamp.year, s.statuscode) for s in client.snapshots()] == [
        (2005, "-"),
        (2006, "200"),
        (2007, "503"),
        (2008, "200"),
    ]


def test_a_revisit_replays_the_bytes_that_it_repeats(archive):
    assert get(archive, f"/web/20050601120000id_/{URL}").content == html(A)


def test_captures_of_one_second_are_told_apart_by_their_urls():
    secure = URL.replace("http:", "https:")
    hop = Capture(URL, year(2004), b"", 301, {"Location": secure})
    with WaybackServer([hop, Capture(secure, year(2004), html(A))]) as archive:
        reply = requests.get(f"{archive.url}/web/20040601120000id_/{URL}")
    assert ([hop.status_code for hop in reply.history], reply.content) == ([301], html(A))


def test_a_url_with_spaces_or_other_scripts_is_listed_and_replayed():
    with WaybackServer([Capture("http://example.org/港 町", year(2004), html(A))]) as archive:
        _, at, original, *rest = listing(archive, url="example.org/*").text.split(" ")
        assert len(rest) == 4
        assert get(archive, f"/web/{at}id_/{original}").content == html(A)


def test_one_connection_serves_many_requests_until_the_server_stops():
    with WaybackServer(CAPTURES) as archive:
        connection, sockets = HTTPConnection(urlsplit(archive.url).netloc), set()
        for _ in range(3):
            connection.request("GET", f"/web/20040601120000id_/{URL}")
            assert connection.getresponse().read() == html(A)
            sockets.add(connection.sock)
    assert sockets == {connection.sock} != {None}
    connection.request("GET", "/")
    with pytest.raises(ConnectionError):
        connection.getresponse()
    connection.close()


def test_pywb_lists_and_replays_the_same_captures_alike(archive, tmp_path):
    warc = write_warc(tmp_path / "sample.warc.gz", [capture[:4] for capture in CAPTURES])
    with pywb(warc) as real:
        for url in URL, "example.org/*", "example.org/page/*":
            lines = requests.get(f"{real}/cdx", {"url": url, "output": "json"}).text.splitlines()
            fields = ["urlkey", "timestamp", "digest"]
            theirs = [[json.loads(line)[field] for field in fields] for line in lines]
            assert (
                listing(archive, url=url, fl=",".join(fields), output="json").json()[1:] == theirs
            )
        theirs = requests.get(f"{real}/20060601120000id_/{URL}")
    ours = get(archive, f"/web/20060601120000id_/{URL}")
    assert ours.content == theirs.content == html(A, B)
    assert ours.headers["Memento-Datetime"] == theirs.headers["Memento-Datetime"]


# Below, the archive is put in the situation of a recorded reply, and sent the recorded request.


class Recording:
    def __init__(self, number):
        (path,) = shared("data/replies").glob(f"{number:02}-*.json")
        recorded = json.loads(path.read_text())
        self.target = recorded["request_url"].removeprefix("https://web.archive.org")
        self.query = dict(parse_qsl(urlsplit(self.target).query))
        self.status, self.body = recorded["status"], recorded["body"]
        self.headers = {name.lower(): value for name, value in recorded["headers"].items()}

    def check(self, archive, target=None, same=()):
        """Compare the status, the type and the headers that a client classifies a reply by."""
        reply = get(archive, target or self.target)
        assert reply.status_code == self.status
        assert reply.headers["content-type"].startswith(self.headers["content-type"].split(";")[0])
        for name in "memento-datetime", "link", "location", "retry-after", *same:
            ours = reply.headers.get(name, "").replace(archive.url, "https://web.archive.org")
            assert ours == self.headers.get(name, "")
        return reply


def captures_behind(rows):
    for _, at, url, mimetype, status, digest, _ in rows:
        status = 200 if status == "-" else int(status)
        revisit = mimetype == "warc/revisit"
        yield Capture(url, parse_timestamp(at), digest.encode(), status, revisit=revisit)


def shape(rows):
    """Rows without what the recordings do not let us reproduce: digests' values and lengths."""
    digests = [row[5] for row in rows]
    assert all(re.fullmatch(r"[A-Z2-7]{32} \d+", " ".join(row[5:])) for row in rows)
    return [(*row[:5], digests.index(row[5])) for row in rows]


def text_rows(body):
    return [line.split(" ") for line in body.splitlines()]


def test_a_json_listing_is_as_recorded():
    recording = Recording(1)
    header, *rows = json.loads(recording.body)
    with Archive(captures_behind(rows)) as archive:
        ours = recording.check(archive).json()
    assert (ours[0], shape(ours[1:])) == (header, shape(rows))


def test_a_text_listing_with_revisits_is_as_recorded():
    recording = Recording(2)
    rows = text_rows(recording.body)
    with Archive(captures_behind(rows)) as archive:
        archive.add((rows[0][2], year(2020)), (rows[0][2], year(2021)))  # Outside the query.
        assert shape(text_rows(recording.check(archive).text)) == shape(rows)


def test_repeated_rows_and_a_resume_key_are_as_recorded():
    recording = Recording(3)
    *rows, blank, key = text_rows(recording.body)
    with Archive(captures_behind(rows), max_rows=len(rows)) as archive:
        *ours, our_blank, our_key = text_rows(recording.check(archive).text)
    assert (shape(ours), our_blank, len(our_key)) == (shape(rows), blank, len(key))


def test_an_empty_last_page_is_as_recorded():
    recording = Recording(4)
    query = {name: value for name, value in recording.query.items() if name != "resumeKey"}
    start = parse_timestamp(query["from"])
    captures = [("http://cnn.com/", start + timedelta(days=n)) for n in range(int(query["limit"]))]
    with Archive(captures) as archive:
        query["resumeKey"] = listing(archive, **query).text.splitlines()[-1]
        assert recording.check(archive, f"/cdx/search/cdx?{urlencode(query)}").text == ""


def test_exclusions_are_as_recorded():
    refusal, notice = Recording(5), Recording(11)
    with Archive([(refusal.query["url"], year(2019), html(A))]) as archive:
        archive.exclude(refusal.query["url"])
        reply = refusal.check(archive, f"/cdx/search/cdx?{urlencode(refusal.query)}")
        assert notice.check(archive).text in notice.body
    error = "x-archive-wayback-runtime-error"
    assert refusal.headers[error].startswith(reply.headers[error])
    assert reply.text == refusal.body


@pytest.mark.parametrize("number", [6, 7, 9, 10])
def test_a_sites_pages_redirects_and_errors_replay_as_recorded(number):
    recording = Recording(number)
    kept = [name for name in recording.headers if name.startswith("x-archive-orig-")]
    headers = {name.removeprefix("x-archive-orig-"): recording.headers[name] for name in kept}
    headers["content-type"] = recording.headers["content-type"]
    if location := recording.headers.get("location"):
        headers["location"] = urlsplit(location.partition("id_/")[2]).path
    captures = [
        Capture(url, parse_timestamp(at), recording.body.encode(), recording.status, headers)
        for at, url in set(re.findall(r"/web/(\d{14})/([^>]+)>", recording.headers["link"]))
    ]
    with Archive(captures) as archive:
        reply = recording.check(archive, same=[*kept, "content-type"])
    assert reply.content == recording.body.encode()


def test_the_redirect_to_the_nearest_capture_is_as_recorded():
    recording = Recording(8)
    at, url = re.search(r"(\d{14})id_/(.+)", recording.headers["location"]).groups()
    with Archive([(url, year(2014)), (url, parse_timestamp(at)), (url, year(2015))]) as archive:
        reply = recording.check(archive, same=["x-archive-redirect-reason"])
    assert reply.text == recording.body


def test_the_archives_own_404_is_as_recorded(archive):
    recording = Recording(12)
    assert recording.check(archive).text in recording.body
