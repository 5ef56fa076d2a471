from datetime import UTC, datetime
from pathlib import Path

import pytest

from subdoc.warc.files import find_files
from tests.support.pages import URL, A, B, html, year
from tests.warc.samples import clueweb09, clueweb12, clueweb22, read, save

ID = "clueweb09-en0000-00-00000"


@pytest.mark.parametrize("length_error", [-3, -1, 0, 1, 40])
def test_clueweb09_reads_whole_although_its_lengths_are_wrong(length_error):
    ids = [f"clueweb09-en0000-00-0000{number}" for number in range(3)]
    records = [clueweb09(id_, html(A, id_), length_error=length_error) for id_ in ids]
    captures, damage = read(save("00.warc.gz", b"".join(records)))
    assert [(c.clueweb_id, c.body.strip(), c.truncated) for c in captures] == [
        (id_, html(A, id_), False) for id_ in ids
    ]
    assert not damage


def test_a_clueweb09_url_may_hold_blank_lines_and_invalid_bytes():
    path = save("00.warc", clueweb09(ID, html(A), url=f"{URL}\udcff\x01\n\nrest"))
    [capture], damage = read(path)
    assert (capture.clueweb_id, capture.body.strip(), damage) == (ID, html(A), [])
    assert capture.url.startswith(URL)
    assert capture.url.isprintable()


@pytest.mark.parametrize(
    ("stated", "taken"),
    [
        ("Tue, 13 Jan 2009 18:05:10 GMT", datetime(2009, 1, 13, 18, 5, 10, tzinfo=UTC)),
        ("Sat, 01 Jan 2000 00:00:00 GMT", datetime(2009, 2, 28, 23, 59, 59, tzinfo=UTC)),
        (None, datetime(2009, 2, 28, 23, 59, 59, tzinfo=UTC)),
    ],
)
def test_clueweb09_is_dated_by_the_server_within_the_crawl_or_else_at_its_end(stated, taken):
    [capture], _ = read(save("00.warc", clueweb09(ID, html(A), date=stated)))
    assert capture.listed_at == taken


def test_english_clueweb09_gets_back_the_characters_that_it_narrowed_to_a_byte():
    text = "It’s “café” — naïve"
    narrowed = bytes(ord(character) & 0xFF for character in text)
    japanese = "日本語".encode("euc-jp")
    path = save(
        "00.warc",
        clueweb09(ID, b"<p>" + narrowed),
        clueweb09(ID, b"<p>" + text.encode()),
        clueweb09("clueweb09-ja0000-00-00000", b"<p>" + japanese),
    )
    bodies = [capture.body.strip()[3:] for capture in read(path)[0]]
    assert bodies == [text.encode(), text.encode(), japanese]


def test_a_clueweb09_file_that_is_cut_off_loses_only_its_last_record():
    data = clueweb09(ID, html(A)) + clueweb09(ID, html(A, B) * 5)
    captures, damage = read(save("00.warc", data[:-400]))
    assert (len(captures), len(damage)) == (1, 1)


def test_clueweb12_and_22_give_their_ids_and_dates():
    bare = b"Warning: this is no HTTP head\n\n" + html(B)
    path = save(
        "a.warc.gz",
        clueweb12("clueweb12-0000tw-00-00013", html(A)),
        clueweb22("clueweb22-en0000-00-00001", bare),
    )
    assert [(c.clueweb_id, c.listed_at, c.body) for c in read(path)[0]] == [
        ("clueweb12-0000tw-00-00013", year(2012), html(A)),
        ("clueweb22-en0000-00-00001", datetime(2022, 8, 24, 0, 45, 10, tzinfo=UTC), bare),
    ]


def test_file_names_show_which_files_hold_some_ids():
    ids = {
        "clueweb09-en0003-17-00009",
        "clueweb09-enwp01-02-00009",
        "clueweb12-0000tw-05-00013",
        "clueweb22-zh_chs0000-03-00001",
    }
    needed = ["en0003/17", "enwp01/02", "0000tw/0000tw-05", "zh_chs0000-03", "crawl2020-01"]
    others = ["en0003/18", "en0004/17", "enwp00/02", "0000wb/0000wb-05", "zh_chs0000-04"]
    paths = [Path(f"{name}.warc.gz") for name in needed + others]
    assert list(find_files(paths, ids)) == paths[: len(needed)]
