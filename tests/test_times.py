import random
from datetime import UTC, date, datetime, time, timedelta, timezone

import pytest

from subdoc.errors import InputError
from subdoc.times import iso, parse_age, parse_http_date, parse_moment, parse_timestamp, timestamp


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2009-03-01", "2009-03-01T23:59:59Z"),
        (" 20090301 ", "2009-03-01T23:59:59Z"),
        (date(2009, 3, 1), "2009-03-01T23:59:59Z"),
        ("2009-03-01T12:00:00Z", "2009-03-01T12:00:00Z"),
        ("2009-03-01t12:00:00.999z", "2009-03-01T12:00:00Z"),
        ("2009-03-01 12:00", "2009-03-01T12:00:00Z"),
        ("2009-03-01 12:00 UTC", "2009-03-01T12:00:00Z"),
        ("2009-03-01T08:00+09:00", "2009-02-28T23:00:00Z"),
        ("20090301123456", "2009-03-01T12:34:56Z"),
        (datetime(2009, 3, 1, 8, tzinfo=timezone(timedelta(hours=9))), "2009-02-28T23:00:00Z"),
    ],
)
def test_a_users_date_is_utc_and_a_bare_one_is_its_days_end(written, meant):
    assert iso(parse_moment(written)) == meant


def test_a_bare_date_can_mean_its_days_start():
    assert iso(parse_moment("2009-03-01", time.min)) == "2009-03-01T00:00:00Z"


@pytest.mark.parametrize(
    "written",
    [
        "", "2009", "2009-03", "01/02/2009", "2009-02-30", "yesterday", "2009-03-01+09:00",
        "2009030112300", "2009-W10", "9999-12-31T23:00-09:00", 2009,
    ],
)  # fmt: skip
def test_a_date_that_would_need_a_guess_is_refused(written):
    with pytest.raises(InputError, match="is not a date"):
        parse_moment(written)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        ("0", 0),
        ("86400s", 86400),
        ("30m", 1800),
        ("1.5 hours", 5400),
        ("7D", 604800),
        ("1 week", 604800),
    ],
)
def test_an_age_is_a_number_and_a_unit(written, seconds):
    assert parse_age(written) == timedelta(seconds=seconds)


@pytest.mark.parametrize("written", ["7", "-1d", "1mo", "2 months", "5ms", "1 millisecond", "d"])
def test_an_age_in_no_known_unit_is_refused(written):
    with pytest.raises(InputError, match="is not an age"):
        parse_age(written)


def test_a_huge_age_can_still_be_counted_back_from_today():
    assert (datetime.now(UTC) - parse_age("999999999d")).year < 1996


@pytest.mark.parametrize(
    ("listed", "meant"),
    [
        ("20000008241731", "2000-08-24T17:31:00Z"),
        ("20100100190155", "2010-01-01T19:01:55Z"),
        ("200406012330", "2004-06-01T23:30:00Z"),
        ("20081231235960", "2009-01-01T00:00:00Z"),
    ],
)
def test_an_archives_odd_timestamps_are_mended(listed, meant):
    assert iso(parse_timestamp(listed)) == meant


@pytest.mark.parametrize(
    "listed", ["-", "2004", "20041301000000", "99991231990000", "２００４０６０１"]
)
def test_a_timestamp_beyond_repair_is_a_value_error(listed):
    with pytest.raises(ValueError, match=r"timestamp|month"):
        parse_timestamp(listed)


def test_every_way_of_writing_a_time_reads_back():
    chance = random.Random(1)
    for _ in range(300):
        moment = datetime.fromtimestamp(chance.randrange(820_000_000, 2_000_000_000), UTC)
        elsewhere = moment.astimezone(timezone(timedelta(hours=chance.randint(-11, 12))))
        assert parse_timestamp(timestamp(elsewhere)) == parse_moment(iso(elsewhere)) == moment


def test_a_servers_date_is_utc_or_nothing():
    assert iso(parse_http_date("Tue, 13 Jan 2009 18:05:10 -0800")) == "2009-01-14T02:05:10Z"
    assert iso(parse_http_date("Tue Jan 13 18:05:10 2009")) == "2009-01-13T18:05:10Z"
    for junk in (None, "", "0", "-1", "Tue, 45 Jan 2009 18:05:10 GMT"):
        assert parse_http_date(junk) is None
