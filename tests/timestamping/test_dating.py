"""What each date of a paragraph says, and which captures bear on it."""

import pytest

from subdoc.timestamping.dating import date_page
from tests.support.pages import URL, A, B, C, html, year
from tests.support.yearly import Reply, Row, history, rows

FOR_SALE = Reply(html("This domain is for sale!", "Make an offer today."))
ELSEWHERE = Reply(status=301, location="http://example.org/other")
TO_HTTPS = Reply(status=301, location=URL.replace("http:", "https:"))


def cut_off(*paragraphs, chars=0):
    """A body that stops `chars` before the end of its last paragraph."""
    whole = html(*paragraphs)
    end = whole.rindex(b"</p>") + (-chars if chars else len("</p>"))
    return Reply(whole[:end], truncated=True)


def test_a_paragraph_was_written_between_two_captures():
    assert rows({2003: [A], 2004: [A], 2006: [A, B], 2007: [A, B]}) == [
        Row(A, absent_at=None, first_seen=2003, wording_seen=2003, unread_before=0),
        Row(B, absent_at=2004, first_seen=2006, wording_seen=2006, unread_before=0),
    ]


@pytest.mark.parametrize(
    "bad", [Reply(status=503), Reply(status=404), ELSEWHERE, Reply(), FOR_SALE]
)
def test_a_capture_that_is_not_good_shows_no_absence(bad):
    years = {2003: bad, 2004: [A], 2005: bad, 2006: [A, B]}
    assert [row[1:3] for row in rows(years)] == [(None, 2004), (2004, 2006)]
    assert [len(line.stays) for line in date_page(history(years)).lineages] == [1, 1]


def test_a_rewrite_that_keeps_nothing_is_a_version():
    assert rows({2004: [A, B], 2006: [C]}) == [Row(C, 2004, 2006, 2006, 0)]


@pytest.mark.parametrize("years", [{}, {2004: "unread"}, {2004: Reply(status=404)}])
def test_a_page_with_no_good_capture_has_no_reference_and_is_not_gone(years):
    dating = date_page(history(years))
    assert (dating.reference, dating.blocks, dating.gone_since) == (None, [], None)


def test_a_removed_paragraph_keeps_when_it_was_last_seen_and_when_it_had_gone():
    dating = date_page(history({2003: [A, B], 2004: [A, B], 2005: Reply(status=500), 2006: [A]}))
    [stay] = dating.lineages[1].stays
    assert [dating.windows[at].capture.id for at in (stay.last, stay.ended)] == [2004, 2006]


def test_until_takes_the_newest_good_capture_no_later_than_it():
    years = {2004: [A], 2005: [A, B], 2006: Reply(status=500), 2007: [A, B, C]}
    references = [date_page(history(years), until=year(y)).reference for y in range(2003, 2008)]
    assert [capture and capture.id for capture in references] == [None, 2004, 2005, 2005, 2007]


def test_a_named_reference_counts_only_older_captures():
    known = history({2004: [A], 2005: [A, B], 2006: [C], 2007: Reply(status=404)})
    dating = date_page(known, reference=known.captures[1])
    assert [(block.text, block.lineage.born) for block in dating.blocks] == [(A, 0), (B, 1)]
    assert dating.gone_since is None


def test_a_named_reference_that_is_an_error_is_not_replaced_by_an_older_capture():
    known = history({2004: [A], 2005: Reply(status=500)})
    assert date_page(known, reference=known.captures[1]).reference is None


def test_a_cut_off_body_shows_no_absence():
    assert rows({2003: [A], 2004: cut_off(A), 2006: [A, B]})[1][1:3] == (2003, 2006)
    assert rows({2004: cut_off(A), 2006: [A, B]})[1][1:3] == (None, 2006)


def test_a_cut_off_body_shows_what_was_there():
    assert rows({2003: [A], 2004: cut_off(A, B), 2006: [A, B, C]})[1][1:3] == (2003, 2004)


def test_a_cut_off_body_removes_and_edits_nothing():
    years = {2003: [A, B, C], 2004: cut_off(A, B, chars=15), 2006: [A, B, C]}
    assert [len(line.stays) for line in date_page(history(years)).lineages] == [1, 1, 1]


def test_a_paragraph_edited_beyond_a_cut_keeps_its_date():
    edited = C.replace("rough", "stormy")
    assert rows({2003: [A, B, C], 2004: cut_off(A), 2006: [A, B, edited]})[2][2:4] == (2003, 2006)


def test_a_paragraph_was_not_last_seen_in_a_body_that_stopped_before_it():
    dating = date_page(history({2003: [A, B], 2004: cut_off(A), 2005: cut_off(A), 2006: [A]}))
    [stay] = dating.lineages[1].stays
    assert [dating.windows[at].capture.id for at in (stay.last, stay.ended)] == [2003, 2006]


def test_a_cut_off_body_is_the_reference_only_when_there_is_no_other():
    assert [row.text for row in rows({2004: [A, B], 2006: cut_off(C)})] == [A, B]
    assert rows({2004: cut_off(A, B), 2006: cut_off(C, A)}) == [
        Row(C, None, 2006, 2006, 0),
        Row(A, None, 2004, 2004, 0),
    ]


def test_missing_end_tags_do_not_show_a_cut():
    assert rows({2003: [A], 2004: Reply(f"<p>{A}".encode()), 2006: [A, B]})[1].absent_at == 2004


@pytest.mark.parametrize(
    ("after", "gone_since"),
    [
        ([], None),
        ([Reply(status=404)], 2007),
        ([Reply(status=410), FOR_SALE, ELSEWHERE], 2007),
        ([TO_HTTPS, Reply(status=404)], 2008),
        ([TO_HTTPS], None),
        ([Reply(status=503)], None),
        ([Reply(status=404), Reply(status=503)], None),
        ([Reply(status=404), [A, B]], None),
    ],
)
def test_a_page_is_gone_when_every_later_capture_says_so_and_its_dates_stay(after, gone_since):
    years = {2004: [A], 2006: [A, B]} | dict(enumerate(after, start=2007))
    assert date_page(history(years)).gone_since == (gone_since and year(gone_since))
    assert [row.first_seen for row in rows(years)] == [2004, 2006]


def test_unread_before_counts_the_distinct_unread_captures_older_than_first_seen():
    years = {2001: "x", 2002: [A], 2003: "y", 2004: "x", 2005: "y", 2006: [A, B], 2007: "z"}
    assert rows(years) == [Row(A, None, 2002, 2002, 1), Row(B, 2002, 2006, 2006, 2)]
