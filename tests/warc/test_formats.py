import bz2
import gzip
import zipfile
import zlib
from pathlib import Path

import brotli
import pytest

from subdoc.errors import InputError
from subdoc.warc.captures import Outcome, sha1_digest
from subdoc.warc.files import check_file, find_files, read_part, split_file
from subdoc.warc.http import zstd
from tests.support.pages import URL, A, B, html, write_warc, year
from tests.warc.samples import arc, http, read, record, response, revisit, save, zipped

PAGE = html(A, B)
HISTORY = [(URL, 2004, html(A)), (URL, 2006, PAGE)]
RECORDS = [response(body, at) for _, at, body in HISTORY]


def package(*members):
    with zipfile.ZipFile("crawl.wacz", "w", zipfile.ZIP_DEFLATED) as wacz:
        for name, data in members:
            wacz.writestr(name, data)
    return Path("crawl.wacz")


def chunked(body, size=16):
    parts = [body[at : at + size] for at in range(0, len(body), size)] + [b""]
    return b"".join(b"%x;note=1\r\n%s\r\n" % (len(part), part) for part in parts)


FORMS = {
    "warcio's": lambda: write_warc(Path("a.warc.gz"), [(u, year(y), b) for u, y, b in HISTORY]),
    "plain": lambda: save("a.warc", *RECORDS),
    "one gzip member": lambda: save("a.warc.gz", b"".join(RECORDS)),
    "members that ignore records": lambda: save(
        "a.warc.gz", *(b"".join(RECORDS)[at : at + 7] for at in range(0, 2000, 7))
    ),
    "gzip by another name": lambda: save("a.dat", zipped(RECORDS)),
    "padded": lambda: save("a.warc", zipped(RECORDS), bytes(512)),
    "byte-order mark": lambda: save("a.warc", b"\xef\xbb\xbf", *RECORDS),
    "no blank lines between": lambda: save("a.warc", *(each[:-4] for each in RECORDS)),
    "arc": lambda: save("a.arc", *arc(*HISTORY)),
    "gzipped arc": lambda: save("a.arc.gz", *arc(*HISTORY)),
    "wacz": lambda: package(
        ("archive/1.warc.gz", zipped(RECORDS[:1])),
        ("archive/2.warc", RECORDS[1]),
        ("__MACOSX/archive/._2.warc", b"\0\5\x16\7"),
        ("pages/pages.jsonl", b"{}"),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_file_gives_the_same_captures(form):
    check_file(path := FORMS[form]())
    captures, damage = read(path)
    assert [(c.url, c.listed_at.year, c.body) for c in captures] == HISTORY
    assert not damage


@pytest.mark.parametrize(
    "form", ["plain", "warcio's", "one gzip member", "members that ignore records"]
)
def test_evidence_leads_to_the_record(form):
    for capture in read(FORMS[form]())[0]:
        name, _, place = capture.evidence.partition("#offset=")
        offset, _, inflated = place.partition("&inflated=")
        rest = Path(name).read_bytes()[int(offset) :]
        there = (gzip.decompress(rest) if name.endswith(".gz") else rest)[int(inflated or 0) :]
        assert there.startswith(b"WARC/1.0")
        assert capture.body in there.split(b"WARC/1.0")[1]


@pytest.mark.parametrize(
    ("payload", "encoding", "transfer"),
    [
        (chunked(PAGE), None, "chunked"),
        (PAGE, None, "chunked"),
        (gzip.compress(PAGE), "gzip", None),
        (gzip.compress(PAGE), None, None),
        (gzip.compress(gzip.compress(PAGE)), "gzip", None),
        (zipped([PAGE[:40], PAGE[40:]]), "gzip", None),
        (chunked(gzip.compress(PAGE)), "gzip", "Chunked"),
        (zlib.compress(PAGE), "deflate", None),
        (zlib.compress(PAGE, wbits=-15), "deflate", None),
        (brotli.compress(PAGE), "br", None),
        (zstd.compress(PAGE), "zstd", None),
        (PAGE, "gzip", None),
        (PAGE, "br", None),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_a_body_is_decoded_by_its_bytes_whatever_its_headers_say(payload, encoding, transfer):
    headers = {"Content-Encoding": encoding, "Transfer-Encoding": transfer}
    [capture], _ = read(save("a.warc", response(payload, headers=headers)))
    assert (capture.body, capture.truncated) == (PAGE, False)


@pytest.mark.parametrize(
    "cut",
    [
        response(PAGE[:100], headers={"Content-Length": len(PAGE)}),
        response(chunked(PAGE)[:150], headers={"Transfer-Encoding": "chunked"}),
        response(gzip.compress(PAGE)[:-20], headers={"Content-Encoding": "gzip"}),
        response(PAGE[:100], status=206),
        record(http(PAGE[:100]), fields={"WARC-Truncated": "length"}),
        record(http(PAGE[:100]), fields={"WARC-Segment-Number": 1}),
    ],
    ids=["length", "chunks", "gzip", "range", "marked", "segment"],
)
def test_a_body_that_was_cut_off_is_kept_and_marked(cut):
    [capture], damage = read(save("a.warc", cut))
    assert capture.truncated
    assert capture.body
    assert PAGE.startswith(capture.body)
    assert not damage


def test_only_records_that_may_be_web_pages_are_captures():
    path = save(
        "a.warc",
        record(b"software: x", kind="warcinfo", url=None),
        record(b"GET / HTTP/1.1\r\n\r\n", kind="request"),
        record(b"20040601 example.org. IN A 192.0.2.1", url="dns:example.org"),
        response(b"\x89PNG", headers={"Content-Type": "image/png"}),
        response(b"\0\0\0 ftypmp4", status=206, headers={"Content-Type": "video/mp4"}),
        response(b"GIF89a", headers={"Content-Type": None}),
        record(PAGE, kind="resource", fields={"Content-Type": "text/html"}),
        response(PAGE, headers={"Content-Type": None}),
        record(b"HTTP/1.1 100 Continue\r\n\r\n" + http(PAGE)),
        response(b"Not here", status=404, headers={"Content-Type": "text/plain"}),
    )
    assert [(c.status, c.body) for c in read(path)[0]] == [(200, PAGE)] * 3 + [(404, None)]


def test_headers_may_be_folded_repeated_or_blank():
    block = b"HTTP/1.0 200\nContent-Type: text/html;\n\tcharset=koi8-r\nA: 1\na: 2\nA:\n\n" + PAGE
    [capture], _ = read(save("a.warc", record(block)))
    assert capture.headers == {"content-type": "text/html; charset=koi8-r", "a": "2"}


def test_a_recorded_url_loses_brackets_credentials_and_control_characters():
    [capture], _ = read(save("a.warc", response(PAGE, url="<http://me:pw@example.org/a b\x1b>")))
    assert capture.url == "http://example.org/a%20b%1B"


def test_a_revisit_keeps_what_it_names():
    path = save(
        "a.warc",
        revisit(2005, of_body=PAGE),
        revisit(2006, of_year=2004, of_url="https://www.example.org/page"),
        revisit(2007, of_year=2004, of_url="http://example.org/other"),
    )
    assert [(c.outcome, c.digest, c.refers_to_key, c.refers_to_at) for c in read(path)[0]] == [
        (Outcome.REVISIT, sha1_digest(PAGE), None, None),
        (Outcome.REVISIT, "", None, year(2004)),
        (Outcome.REVISIT, "", "org,example)/other", year(2004)),
    ]


def test_a_saved_wayback_replay_is_a_capture_of_the_page_that_it_shows():
    memento = {"Memento-Datetime": "Tue, 01 Jun 2004 12:00:00 GMT"}
    elsewhere = f"http://example.com/web/20040601120000/{URL}"
    path = save(
        "a.warc",
        response(b"", 2020, f"https://web.archive.org/web/20040101000000/{URL}", 302),
        response(PAGE, 2020, f"https://web.archive.org/web/20040601120000/{URL}", 200, memento),
        response(PAGE, 2020, elsewhere, 200, memento),
    )
    found = [(c.url, c.listed_at) for c in read(path)[0]]
    assert found == [(URL, year(2004)), (elsewhere, year(2020))]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz", "a.arc", "a.arc.gz"])
def test_the_parts_of_a_file_give_the_captures_of_the_whole(name):
    pages = [(f"{URL}/{number}", 2004, html(A, number)) for number in range(12)]
    inner = record(zipped(RECORDS) + RECORDS[0], kind="metadata")
    records = [each for url, at, body in pages for each in (response(body, at, url), inner)]
    path = save(name, *(arc(*pages) if ".arc" in name else records))
    parts = list(split_file(path, 300))
    assert len(parts) > 4
    assert [capture for part in parts for capture in read_part(part)] == read(path)[0]
    assert len(read(path)[0]) == 12


def test_a_folder_stands_for_the_archives_under_it():
    wanted = [save("crawl/A.WARC", *RECORDS), save("crawl/deep/b.arc.gz", *arc())]
    save("crawl/notes.txt", b"notes")
    save("crawl/._A.WARC", b"\0\5\x16\7")
    assert list(find_files([Path("crawl")])) == wanted


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: save("a.warc", b""), "not a WARC"),
        (lambda: save("a.warc.gz", PAGE), "not a WARC"),
        (lambda: package(("notes.txt", b"")), "not a WARC"),
        (lambda: save("a.wacz", FORMS["wacz"]().read_bytes()[:-30]), "cut off"),
        (lambda: save("a.warc.bz2", bz2.compress(RECORDS[0])), "bzip2"),
        (lambda: save("a.warc.zst", zstd.compress(RECORDS[0])), "Zstandard"),
        (lambda: save("a.warc.gz", zipped(RECORDS)), "gzip, twice"),
        (lambda: Path("absent.warc"), "No such file"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        check_file(make())
