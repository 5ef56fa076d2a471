from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from dateutil.easter import easter

from subdoc.timex.tagger import tag
from tests.timex.marking import WEDNESDAY


def utc(written):
    return written and datetime.fromisoformat(written).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "kind", "earliest", "latest", "relative"),
    [
        ("2009", "DATE", "2009-01-01", "2009-12-31 23:59:59", False),
        ("February 2008", "DATE", "2008-02-01", "2008-02-29 23:59:59", False),
        ("the 1990s", "DATE", "1990-01-01", "1999-12-31 23:59:59", False),
        ("the 19th century", "DATE", "1800-01-01", "1899-12-31 23:59:59", False),
        ("winter 2007", "DATE", "2007-12-01", "2008-02-29 23:59:59", False),
        ("Q3 2009", "DATE", "2009-07-01", "2009-09-30 23:59:59", False),
        ("2009-W01", "DATE", "2008-12-29", "2009-01-04 23:59:59", False),
        ("9999-12-31", "DATE", "9999-12-31", "9999-12-31 23:59:59", False),
        ("44 BC", "DATE", None, None, False),
        ("1 Mar 2009 22:00:05 -0500", "TIME", "2009-03-02 03:00:05", "2009-03-02 03:00:05", False),
        ("1 Mar 2009 5 pm PST", "TIME", "2009-03-02 01:00", "2009-03-02 01:00:59", False),
        ("last night", "TIME", "2015-06-09 18:00", "2015-06-10 05:59:59", True),
        ("this weekend", "DATE", "2015-06-13", "2015-06-14 23:59:59", True),
        ("now", "DATE", "2015-06-10", "2015-06-10 23:59:59", True),
        ("recently", "DATE", None, "2015-06-10 23:59:59", True),
        ("the future", "DATE", "2015-06-10", None, True),
        ("three days", "DURATION", None, None, False),
        ("every day", "SET", None, None, False),
    ],
)
def test_bounds_are_the_first_and_last_seconds_in_utc(text, kind, earliest, latest, relative):
    [timex] = tag(text, WEDNESDAY)
    assert (timex.type, timex.earliest, timex.latest) == (kind, utc(earliest), utc(latest))
    assert timex.relative is relative


def test_today_is_the_writers_day():
    evening = datetime(2015, 6, 10, 23, 0, tzinfo=timezone(timedelta(hours=-8)))
    [today] = tag("today", evening)
    assert (today.value, today.earliest) == ("2015-06-10", utc("2015-06-10 08:00"))


def test_hours_ago_is_only_a_day_when_the_hour_of_writing_is_unknown():
    assert [timex.value for timex in tag("50 hours ago", date(2015, 6, 10))] == ["2015-06-08"]


def test_in_january_this_winter_is_the_one_in_hand():
    [winter] = tag("this winter", date(2015, 1, 20))
    assert (winter.earliest, winter.latest) == (utc("2014-12-01"), utc("2015-02-28 23:59:59"))


def test_easter_agrees_with_dateutil():
    for year in range(1583, 2200):
        assert tag(f"Easter {year}")[0].value == easter(year).isoformat()
