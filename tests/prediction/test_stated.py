"""What a page says of its own date, through the shipped model."""

from datetime import UTC, datetime, timedelta

import pytest

from subdoc.prediction.model import load_model
from subdoc.prediction.snapshots import Snapshot
from tests.prediction.histories import entry
from tests.support.pages import URL, A, B, C

PUBLISHED = datetime(2019, 3, 14, 12, tzinfo=UTC)


def predict(head="", byline="", *, url=URL, after=365, headers=None, tail=""):
    markup = f"<head>{head}</head><div><h1>Ferry</h1>{byline}<p>{A}</p><p>{B}</p></div>{tail}"
    at = PUBLISHED + timedelta(after)
    return load_model().predict([Snapshot(url, markup.encode(), headers or {}, at)])[0]


@pytest.mark.parametrize(("after", "age_class"), [(3, "A"), (30, "B"), (1826, "D"), (4000, "E")])
@pytest.mark.parametrize(
    "statement",
    [
        {"head": '<meta property="article:published_time" content="2019-03-14T09:00:00+01:00">'},
        {"head": '<META NAME="DC.date.issued" CONTENT="2019/03/14">'},
        {"head": '<meta name="pubdate" content="20190314">'},
        {"head": '<meta name="timestamp" content="1552564800">'},
        {"head": '<script type="application/ld+json">{"datePublished": "2019-03-14"}</script>'},
        {"byline": '<p><time datetime="2019-03-14">Thursday</time></p>'},
        {"byline": '<span itemprop="datePublished" content="2019-03-14"></span>'},
        {"byline": "<p>By Ann Lee, March 14, 2019</p>"},
        {"byline": "<p>Veröffentlicht am 14. März 2019</p>"},
        {"byline": "<p>14 de marzo de 2019</p>"},
        {"byline": "<p>2019年3月14日</p>"},
        {"tail": "<footer>Posted on 14.03.2019 in Travel</footer>"},
        {"byline": "<p><b>Ann Lee</b><i>14.03.2019</i><b>Travel</b></p>"},
        {"head": '<link rel="canonical" href="https://example.org/2019/03/14/a">', "url": None},
        {"url": "https://example.org/2019/03/14/ferry"},
        {"url": "https://example.org/news/2019/mar/14/ferry"},
    ],
    ids=lambda statement: ascii(list(statement.values())),
)
def test_the_main_text_dates_from_its_stated_publication(statement, after, age_class):
    for estimate in predict(**statement, after=after):
        assert estimate.age_class == age_class
        assert abs(estimate.created - PUBLISHED) < timedelta(2)


@pytest.mark.parametrize(
    ("language", "date"), [("en-GB", "03/04/2019"), ("fr", "03/04/2019"), ("en-US", "04/03/2019")]
)
def test_the_pages_language_says_whether_the_day_comes_first(language, date):
    [estimate, _] = predict(f'<html lang="{language}">', f"<p>{date}</p>")
    assert f"{estimate.created:%d %B}" == "03 April"


def test_two_witnesses_that_agree_outvote_a_third():
    head = '<meta property="article:published_time" content="2012-01-01">'
    found = predict(head, "<p>14 March 2019</p>", url="https://example.org/2019/03/14/ferry")
    assert {estimate.age_class for estimate in found} == {"C"}


@pytest.mark.parametrize("date", ["2031-01-01", "0001-01-01T00:00:00", "1970-01-01", "soon"])
def test_a_date_that_cannot_be_is_ignored(date):
    head = f'<meta property="article:published_time" content="{date}">'
    assert predict(head) == predict()


def test_later_edits_widen_the_interval_and_leave_the_date():
    published = '<meta property="article:published_time" content="2019-03-14">'
    modified = '<meta property="article:modified_time" content="2020-01-14">'
    for estimate in predict(published + modified):
        assert abs(estimate.created - PUBLISHED) < timedelta(2)
        assert PUBLISHED + timedelta(30) < estimate.created_high < PUBLISHED + timedelta(307)


@pytest.mark.parametrize(
    "change",
    [
        {"headers": {"last-modified": "Thu, 14 Mar 2019 12:00:00 GMT"}},
        {"head": '<meta property="article:modified_time" content="2019-03-14T12:00:00Z">'},
    ],
)
def test_nothing_is_newer_than_the_pages_last_change(change):
    for estimate in predict(**change, after=1000):
        assert estimate.probabilities[:3] == (0, 0, 0)
        assert estimate.created_high <= PUBLISHED + timedelta(seconds=30)


def test_comments_keep_their_own_dates():
    head = '<meta property="article:published_time" content="2019-03-14">'
    comments = "".join(entry(PUBLISHED + timedelta(days), C) for days in (100, 200, 360))
    found = predict(head, tail=f"<div>{comments}</div>")
    assert [estimate.age_class for estimate in found] == list("CCBBA")


def test_a_list_of_teasers_lends_no_date_to_the_text_after_it():
    head = '<meta property="article:published_time" content="2019-03-14">'
    teasers = "".join(f"<li>Story, {day} January 2020</li>" for day in (3, 2, 1))
    assert {e.age_class for e in predict(head, f"<ul>{teasers}</ul>")} == {"C"}
