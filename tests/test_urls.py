import random
from contextlib import suppress

import pytest

from subdoc.errors import InputError
from subdoc.urls import is_private, is_under, may_lead_to, page_key, parse_url


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/docs/a?x=1&y=2",
        "HTTP://WWW2.Example.ORG./Docs/A/?y=2&x=1",
        "http://www.example.org:80/docs//b/../a?x=1&y=2&#top",
        "https://ann:secret@example.org:443/%64ocs/%2561?x=1&y=2",
        f"http://example.org/docs/a;jsessionid={'f' * 32}?x=1&PHPSESSID={'0' * 32}&y=2",
    ],
)
def test_spellings_of_one_page_share_its_key(url):
    assert page_key(url) == "org,example)/docs/a?x=1&y=2"


def test_different_pages_have_different_keys():
    paths = [
        "/",
        "/index.html",
        "/p?a=1&id=2",
        "/p?a=1&id=3",
        "/p?sid=7",
        "/p",
        ":8080/p",
        "/p%23a",
    ]
    urls = [f"http://example.org{path}" for path in paths] + ["http://m.example.org/"]
    assert len(set(map(page_key, urls))) == len(urls)


def test_an_international_url_has_the_key_of_its_ascii_form():
    assert page_key("http://MÜNCHEN.example/straße") == page_key(
        "http://xn--mnchen-3ya.example/stra%C3%9Fe"
    )


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (" example.org/a#top\n", "http://example.org/a"),
        ("\ufeff//example.org\u200b", "http://example.org"),
        ("localhost/a", "http://localhost/a"),
        ("wiki:8080/a", "http://wiki:8080/a"),
        ("[::1]/a", "http://[::1]/a"),
        ("192.0.2.1/a", "http://192.0.2.1/a"),
        ("пример.рф", "http://пример.рф"),
        ("example.org/go/http://example.net/", "http://example.org/go/http://example.net/"),
        ("https://example.org/@ann?to=a@b.org", "https://example.org/@ann?to=a@b.org"),
        ("https://example.org/می\u200cخواهم", "https://example.org/می\u200cخواهم"),
        (
            "https://web.archive.org/web/20090301120000id_/https://example.org/",
            "https://example.org/",
        ),
        ("web.archive.org/web/2009/http:/example.org/a", "http://example.org/a"),
        ("https://web.archive.org/web/*/example.org/docs/*", "http://example.org/docs/*"),
        ("https://web.archive.org/web/https://example.org/", "https://example.org/"),
        ("https://archive.org/web/researcher/", "https://archive.org/web/researcher/"),
    ],
)
def test_a_url_is_read_as_a_person_writes_it(written, meant):
    assert parse_url(written) == meant


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *[(text, "is not a URL") for text in (
            "", "Total", "two words", "1.5", "N.A.", "note:", "htp:/example.org", "http://",
            "http://http://example.org", "http://example.org:eighty/", "http://[::1",
            "*.example.org",
        )],
        ("ftp://example.org/", "http or https"),
        ("mailto:ann@example.org", "http or https"),
        ("http://example.org/\x1b[2J", "control characters"),
        ("http://example.org/caf\ufffd", "not UTF-8"),
        ("http://example.org/th\udce9", "not UTF-8"),
        ("http://example.org/" + "a" * 2000, "over 2,000"),
    ],
    ids=lambda value: ascii(value)[:40],
)  # fmt: skip
def test_what_is_no_web_address_is_refused_with_its_cause(written, cause):
    with pytest.raises(InputError, match=cause):
        parse_url(written)


@pytest.mark.parametrize(
    "written",
    [
        "http://ann:hunter2@example.org/",
        "ann:hunter2@example.org",
        "http://ann:hunter2/x@example.org/",
        "https://web.archive.org/web/2009/http://ann:hunter2@example.org/",
    ],
)
def test_a_password_is_refused_and_not_repeated(written):
    with pytest.raises(InputError) as refusal:
        parse_url(written)
    assert "hunter2" not in str(refusal.value)


def test_any_text_is_refused_or_is_a_url_that_reads_the_same_again():
    pieces = ["http://", "example.org", "www.", "ü", "%", "%2F", "..", "80", *"/:@?&#[]\\ *.\t"]
    chance = random.Random(2)
    accepted = 0
    for _ in range(3000):
        text = "".join(chance.choices(["", "example.org/", *pieces], k=chance.randint(1, 7)))
        url = None
        with suppress(InputError):
            url = parse_url(text)
        if url:
            accepted += 1
            assert page_key(parse_url(url)) == page_key(url), text
    assert accepted > 100


@pytest.mark.parametrize(
    ("prefix", "inside", "outside"),
    [
        ("/docs/*", ["/docs", "/docs/a/b", "/docs?p=2"], ["/docs2", "/", ".uk/docs/a"]),
        ("/docs*", ["/docs", "/docs2"], ["/doc"]),
        ("/*", ["", "/a"], [".uk/", ":8080/"]),
    ],
)
def test_a_prefix_covers_the_pages_under_it(prefix, inside, outside):
    site = "http://example.org"
    under = [path for path in inside + outside if is_under(page_key(site + path), site + prefix)]
    assert under == inside


@pytest.mark.parametrize(
    "host",
    [
        "localhost", "wiki", "wiki.corp", "printer.local.", "10.1.2.3", "127.1", "127.0x1",
        "2130706433", "169.254.0.1", "100.64.0.1", "[::1]", "[fd00::1]", "[::ffff:10.0.0.1]",
    ],
)  # fmt: skip
def test_a_public_page_may_not_lead_to_a_private_host(host):
    assert is_private(f"http://{host}/")
    assert not may_lead_to("http://example.org/", f"http://{host}/")
    assert may_lead_to("http://localhost/", f"http://{host}/")


def test_a_page_may_lead_only_to_the_web():
    assert may_lead_to("http://example.org/", "https://example.net/")
    assert not may_lead_to("http://localhost/", "file:///notes.txt")
    assert not may_lead_to("http://example.org/", "http://[")
