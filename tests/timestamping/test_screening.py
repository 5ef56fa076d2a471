"""Which captures count, and what that does to the dates."""

import lzma
import random
from collections import defaultdict
from datetime import datetime

import pytest
from warcio.archiveiterator import ArchiveIterator

from subdoc.timestamping.captures import Capture, History
from subdoc.timestamping.dating import date_page
from subdoc.timestamping.notices import Flaw
from subdoc.timestamping.screening import Screen
from tests.support.outside import shared
from tests.support.pages import URL, A, B, C, html, year

CHALLENGE = html("Checking your browser before accessing example.org.")
SHELL = b'<html><body><div id="root"></div><script src="app.js"></script></body></html>'
FOR_SALE = html("This domain is for sale.", "Make an offer today.")
OUTAGE = html("The site is down for maintenance.")
IN_FINNISH = html("Sivustoa huolletaan.")
REWRITE = "Sailings ended for good when the new bridge across the sound was opened."


def history(years):
    """Takes a body for each year, or a body and other fields of its capture."""
    captures, bodies = [], {}
    for number, given in years.items():
        body, fields = given if isinstance(given, tuple) else (given, {})
        bodies[body] = body
        captures.append(Capture(number, year(number), URL, 200, body)._replace(**fields))
    return History(captures, bodies)


def cut_off(body):
    return body, {"truncated": True}


def windows(dating):
    """Each block's `absent_at` and `first_seen`, as years."""
    found = {block.text: dating.windows[block.lineage.born] for block in dating.blocks}
    return {t: (w.absent_at and w.absent_at.year, w.capture.at.year) for t, w in found.items()}


def refresh(content):
    return f'<META HTTP-EQUIV="Refresh" CONTENT="{content}"><p>See you there.'.encode()


NOT_GOOD = [
    ((html(C), {"status": 500}), Flaw.HTTP_ERROR),
    ((html(C), {"status": 403}), Flaw.HTTP_ERROR),
    ((html(C), {"status": 404}), Flaw.NOT_FOUND),
    ((html(C), {"status": 410}), Flaw.NOT_FOUND),
    ((b"", {"status": 301, "location": "/elsewhere"}), Flaw.REDIRECT),
    ((b"", {"status": 301, "location": "https://www.example.org/page"}), Flaw.SELF_REDIRECT),
    ((b"", {"status": 302, "location": "http://["}), Flaw.SELF_REDIRECT),
    ((b"", {"status": 302}), Flaw.SELF_REDIRECT),
    (refresh("0; URL='http://example.net/'"), Flaw.REDIRECT),
    (refresh("5;/elsewhere"), Flaw.REDIRECT),
    ((html(C), {"content_type": "application/json"}), Flaw.NOT_HTML),
    (b"%PDF-1.4 stream", Flaw.NOT_HTML),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", Flaw.NOT_HTML),
    (b"", Flaw.EMPTY),
    ((b"", {"body": None}), Flaw.EMPTY),
    (b"<html><title>Ferry</title><body> <img src=x> </body></html>", Flaw.EMPTY),
    (SHELL, Flaw.SCRIPT_SHELL),
    (b"<SCRIPT>go()</SCRIPT><noscript>Scripts are off.</noscript>", Flaw.SCRIPT_SHELL),
    (CHALLENGE, Flaw.CHALLENGE),
    (OUTAGE, Flaw.OUTAGE),
    (FOR_SALE, Flaw.FOR_SALE),
    (html("Page not found"), Flaw.NOT_FOUND),
]


@pytest.mark.parametrize(("capture", "flaw"), NOT_GOOD)
def test_a_capture_that_is_not_good_is_no_evidence_of_absence(capture, flaw):
    dating = date_page(history({2004: html(A), 2005: capture, 2006: html(A, B)}))
    assert list(dating.flaws.values()) == [flaw]
    assert windows(dating) == {A: (None, 2004), B: (2004, 2006)}
    assert len(dating.windows) == len(dating.lineages) == 2


@pytest.mark.parametrize(("capture", "flaw"), NOT_GOOD)
def test_a_capture_that_is_not_good_is_never_the_reference(capture, flaw):
    dating = date_page(history({2004: html(A), 2006: html(A, B), 2008: capture}))
    is_gone = flaw in (Flaw.NOT_FOUND, Flaw.REDIRECT, Flaw.FOR_SALE)
    assert dating.reference.at == year(2006)
    assert dating.gone_since == (year(2008) if is_gone else None)


@pytest.mark.parametrize(
    "body",
    [
        refresh("60"),
        refresh("0; url=/page"),
        refresh("900; url=/logged-out"),
        b"<noscript>" + refresh("0; url=/plain").replace(b"<p>", b"</noscript>"),
        refresh("0; url=/new") + html(A, B, C),
        b"<p>\0\0Hello.",
    ],
)
def test_a_page_that_only_resembles_a_redirect_or_a_binary_file_is_good(body):
    assert not date_page(history({2004: body})).flaws


def test_a_rewrite_that_keeps_nothing_is_good():
    dating = date_page(history({2004: html(A, B, C), 2005: html(REWRITE), 2006: html(REWRITE, A)}))
    assert windows(dating) == {REWRITE: (2004, 2005), A: (None, 2004)}


def test_a_few_unknown_words_are_set_aside_once_the_page_returns():
    years = {2004: html(A, B), 2005: IN_FINNISH, 2006: IN_FINNISH}
    assert not date_page(history(years)).flaws
    dating = date_page(history({**years, 2007: html(A, B, C)}))
    assert list(dating.flaws.values()) == [Flaw.STAND_IN] * 2
    assert windows(dating)[C] == (2004, 2007)


def test_a_page_that_shrinks_to_one_of_its_paragraphs_and_grows_back_is_good():
    page = html(A, B, C, REWRITE)
    assert not date_page(history({2004: page, 2005: html(A), 2006: page})).flaws


def test_a_body_that_was_cut_off_shows_presence_but_not_absence():
    years = {2003: html(A), 2004: cut_off(f"<p>{A}<p>{C}<p>{B[:60]}".encode()), 2006: html(A, C, B)}
    assert windows(date_page(history(years))) == {A: (None, 2003), C: (2003, 2004), B: (2003, 2006)}


def test_a_clueweb_record_is_the_page_whatever_it_says():
    known = history({2004: html(A), 2009: FOR_SALE})
    assert date_page(known, reference=known.captures[-1]).reference.at == year(2009)


def test_nothing_after_the_reference_changes_which_captures_count():
    bodies = [html(A, B), html(A, B, C), html(REWRITE), IN_FINNISH, OUTAGE, OUTAGE + html(A, B, C)]
    choices = [*bodies, *map(cut_off, bodies), SHELL, FOR_SALE]
    rng, compared = random.Random(0), 0
    for _ in range(400):
        known = history({2000 + n: rng.choice(choices) for n in range(5)})
        dating = date_page(known)
        if dating.reference:
            at = dating.reference.at
            pinned = date_page(known, until=at)
            assert pinned.flaws == {c: flaw for c, flaw in dating.flaws.items() if c.at <= at}
            assert (pinned.windows, windows(pinned)) == (dating.windows, windows(dating))
            compared += at < year(2004)
    assert compared > 100


def test_three_of_the_real_versions_are_set_aside_and_none_shows_its_page():
    set_aside, versions = set(), 0
    for path in shared("data/sites").glob("*.warc.xz"):
        captures, bodies = defaultdict(list), {}
        with lzma.open(path) as file:
            for record in (r for r in ArchiveIterator(file) if r.rec_type == "response"):
                url, key = record.rec_headers["WARC-Target-URI"], b"%d" % len(bodies)
                at = datetime.fromisoformat(record.rec_headers["WARC-Date"])
                captures[url].append(Capture(len(bodies), at, url, 200, key))
                bodies[key] = record.content_stream().read()
        versions += len(bodies)
        for page in captures.values():
            screen = Screen(bodies)
            for capture in sorted(page, key=lambda capture: capture.at):
                screen.add(capture)
            set_aside |= {(c.url, f"{c.at:%F}", flaw) for c, flaw in screen.flaws.items()}
    assert versions == 12_186
    assert set_aside == {
        ("https://opentermsarchive.org/en/privacy-policy", "2024-04-19", Flaw.SCRIPT_SHELL),
        ("https://underactuated.mit.edu/", "2015-12-13", Flaw.REDIRECT),
        ("http://www.flightgear.org/events.html", "2005-11-08", Flaw.EMPTY),
    }
