"""Times as days since 1970, in which an age is a subtraction."""

from datetime import UTC, datetime, timedelta

YEAR = 365.25
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = timedelta(days=1)


def day_of(moment: datetime) -> float:
    return (moment - _EPOCH) / _DAY


def day_of_year(year: float) -> float:
    return (year - 1970) * YEAR


WEB_BEGAN = day_of(datetime(1991, 8, 6, tzinfo=UTC))
