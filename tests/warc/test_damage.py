import gzip
import os
import random
import zipfile
import zlib
from functools import cache
from pathlib import Path

import brotli
import pytest

from subdoc.errors import InputError
from subdoc.warc.files import check_file, read_part, split_file
from tests.support.pages import URL, A, B, html
from tests.warc.samples import (
    arc,
    clueweb09,
    clueweb22,
    http,
    read,
    record,
    response,
    revisit,
    save,
    zipped,
)

YEARS = [2004, 2005, 2006]
RECORDS = [response(html(A, at), at) for at in YEARS]
FUZZ_ROUNDS = int(os.environ.get("SUBDOC_FUZZ_ROUNDS", "150"))


def years_in(path):
    captures, damage = read(path)
    assert all(capture.body == html(A, capture.listed_at.year) for capture in captures)
    return [capture.listed_at.year for capture in captures], len(damage)


@pytest.mark.parametrize("pack", [zipped, b"".join])
def test_a_file_cut_anywhere_in_its_last_record_gives_the_others_and_says_so(pack):
    whole = pack(RECORDS)
    for size in range(len(pack(RECORDS[:2])) + 1, len(whole) - 4):
        assert years_in(save("cut", whole[:size])) == ([2004, 2005], 1), size


def test_one_long_gzip_member_that_is_cut_gives_the_records_before_the_cut():
    noise = record(random.Random(0).randbytes(100_000), kind="metadata")
    whole = gzip.compress(b"".join([*RECORDS[:2], noise, RECORDS[2]]))
    assert years_in(save("cut", whole[:-50_000])) == ([2004, 2005], 1)


@pytest.mark.parametrize("which", [0, 1, 2])
def test_a_flipped_bit_costs_one_gzipped_record_and_never_alters_it(which):
    members = [zipped([each]) for each in RECORDS]
    start = sum(map(len, members[:which]))
    for at in range(start + 10, start + len(members[which]), 5):
        data = bytearray(b"".join(members))
        data[at] ^= 1
        check_file(path := save("flipped", bytes(data)))
        assert years_in(path) in [
            (YEARS[:which] + YEARS[which + 1 :], 1),
            (YEARS, 0),
            (YEARS, 1),
        ], at


def test_a_long_record_with_a_wrong_checksum_is_not_taken_for_sound():
    member = bytearray(zipped([response(html(random.Random(0).randbytes(1_500_000).hex()))]))
    member[-6] ^= 1
    assert years_in(save("a", bytes(member), zipped(RECORDS[1:]))) == ([2005, 2006], 1)


@pytest.mark.parametrize("length", [10, 230, 5000, 10**9, "many", None])
def test_a_wrong_length_costs_only_its_own_record(length):
    wrong = record(http(html(A, B[:60])), 2005, fields={"Content-Length": length})
    found = years_in(save("a.warc", RECORDS[0], wrong, RECORDS[2]))
    # A record too long to hold is skipped unseen, and the rest of a short file with it.
    assert found == ([2004] if length == 10**9 else [2004, 2006], 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"WARC-Date": None},
        {"WARC-Date": "null"},
        {"WARC-Date": "1970-01-01T00:00:07Z"},
        {"WARC-Target-URI": "http://"},
        {"WARC-Target-URI": f"{URL}/{'é' * 1000}"},
    ],
    ids=["no date", "null", "unset clock", "no host", "too long"],
)
def test_a_page_with_no_usable_url_or_date_is_named_and_skipped(fields):
    captures, damage = read(save("a.warc", RECORDS[0], record(http(html(B)), fields=fields)))
    assert len(captures) == 1
    assert damage == [f"a record has no usable URL or date at offset={len(RECORDS[0])}"]


def test_an_arc_file_is_read_on_past_text_that_is_no_record():
    info, *records = arc(*((URL, at, html(A, at)) for at in YEARS))
    assert years_in(save("a.arc", info, records[0], b"junk\n", *records[1:])) == (YEARS, 1)


def test_a_corrupt_member_of_a_wacz_does_not_hide_the_next():
    with zipfile.ZipFile("a.wacz", "w") as wacz:
        wacz.writestr("archive/1.warc", RECORDS[0])
        wacz.writestr("archive/2.warc", RECORDS[1])
    path = save("a.wacz", Path("a.wacz").read_bytes().replace(b"<p>2004", b"<p>1999"))
    assert years_in(path) == ([2005], 1)


def test_a_file_of_nothing_but_faults_is_given_up():
    _, damage = read(save("a.warc.gz", b"WARC/1.0\r\n" * 1_000_000))
    assert "too damaged" in damage[-1]


@cache
def fuzz_seeds():
    page = html(A, B)
    chunks = {"Transfer-Encoding": "chunked", "Content-Encoding": "deflate"}
    deflated = zlib.compress(page)
    warc = [
        response(page, headers={"Date": "Tue, 01 Jun 2004 12:00:00 GMT", "Content-Length": 9}),
        response(b"%x\r\n%s\r\n0\r\n\r\n" % (len(deflated), deflated), headers=chunks),
        response(brotli.compress(page), headers={"Content-Encoding": "br"}),
        response(gzip.compress(page, mtime=0), url="http://bücher.example:8080/?b=1&a=%41"),
        response(b"", status=301, headers={"Location": "/b", "Content-Encoding": "deflate"}),
        revisit(2005, of_body=page, of_year=2004, of_url=f"{URL}2", block=http(b"", 304)),
        clueweb22("clueweb22-en0000-00-00001", page),
    ]
    old = [clueweb09(f"clueweb09-en0000-00-0000{n}", page + b"\xe9\x19") for n in range(2)]
    return [warc, old, arc((URL, 2004, page), (URL, 2006, page))]


def mutate(data, rng):
    words = [b"\n", b"\r\n\r\n", b"\0", b" ", b":", b"[", b"9" * 20, b"-", b"\xff", b"WARC/1.0\n"]
    data = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(1), rng.choice(words), data[other : other + 60]])
        data[at : at + rng.choice([0, 1, len(new), len(new), 40])] = new
    return bytes(data)


def mutant(rng):
    records = list(rng.choice(fuzz_seeds()))
    which = rng.randrange(len(records))
    records[which] = mutate(records[which], rng)
    data = rng.choice([zipped(records), b"".join(records)])
    if rng.random() < 0.2:
        with zipfile.ZipFile("seed", "w", rng.choice([0, 8, 12, 14])) as wacz:
            wacz.writestr(zipfile.ZipInfo("archive/a.warc"), data, wacz.compression)
        data = Path("seed").read_bytes()
    return save("mutant", mutate(data, rng) if rng.random() < 0.4 else data)


@pytest.mark.parametrize("seed", range(4))
def test_mutated_files_give_storable_captures_or_named_damage_whole_and_in_parts(seed):
    rng = random.Random(seed)
    found = 0
    for _ in range(FUZZ_ROUNDS):
        try:
            check_file(path := mutant(rng))
        except InputError:
            continue
        captures, damage = read(path)
        in_parts = [item for part in split_file(path, 100) for item in read_part(part)]
        assert [item for item in in_parts if not isinstance(item, Exception)] == captures
        assert len(in_parts) == len(captures) + len(damage)
        for c in captures:
            assert b"\0" not in f"{c.url}{c.digest}{c.clueweb_id}{[*c.headers.values()]}".encode()
            assert c.url.isprintable()
        found += len(captures)
    assert found > FUZZ_ROUNDS
