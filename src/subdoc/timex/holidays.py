"""The days of holidays. Where countries differ, these are the United States'."""

from collections.abc import Callable
from datetime import date, timedelta

When = Callable[[int], date]
_MONDAY, _TUESDAY, _THURSDAY, _SUNDAY = 0, 1, 3, 6


def fixed(month: int, day: int) -> When:
    return lambda year: date(year, month, day)


def first_weekday(weekday: int, month: int, day: int, *, plus: int = 0) -> When:
    """The first such weekday on or after a day: a month's third Monday is on or after its 15th."""

    def when(year: int) -> date:
        start = date(year, month, day)
        return start + timedelta((weekday - start.weekday()) % 7 + plus)

    return when


def after_easter(days: int) -> When:
    """By the Gregorian computus."""

    def when(year: int) -> date:
        golden, century = year % 19, year // 100
        moon = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
        moon -= moon == 29 or (moon == 28 and golden > 10)
        full_moon = date(year, 3, 21) + timedelta(moon)
        return full_moon + timedelta(7 - full_moon.isoweekday() % 7 + days)

    return when


# Each key is a pattern. Its rarest word must be among the cues.
HOLIDAYS: dict[str, When] = {
    "new (year 's|years|year) day|new year 's": fixed(1, 1),
    "new (year 's|years|year) eve|hogmanay": fixed(12, 31),
    "(martin luther king (,? jr .?)?|mlk) day": first_weekday(_MONDAY, 1, 15),
    "australia day": fixed(1, 26),
    "groundhog day": fixed(2, 2),
    "((st .?|saint) )?(valentine 's|valentines) day|valentine 's": fixed(2, 14),
    "(president 's|presidents '?) day": first_weekday(_MONDAY, 2, 15),
    "(st .?|saint) (patrick 's|patricks) day": fixed(3, 17),
    "april (fool 's|fools '?) day": fixed(4, 1),
    "mardi gras|shrove tuesday": after_easter(-47),
    "ash wednesday": after_easter(-46),
    "palm sunday": after_easter(-7),
    "(maundy|holy) thursday": after_easter(-3),
    "good friday": after_easter(-2),
    "easter (sunday|day)?": after_easter(0),
    "easter monday": after_easter(1),
    "ascension day": after_easter(39),
    "pentecost|whitsun|whit sunday": after_easter(49),
    "earth day": fixed(4, 22),
    "anzac day": fixed(4, 25),
    "may day": fixed(5, 1),
    "cinco de mayo": fixed(5, 5),
    "(mother 's|mothers '?) day": first_weekday(_SUNDAY, 5, 8),
    "memorial day": first_weekday(_MONDAY, 5, 25),
    "(father 's|fathers '?) day": first_weekday(_SUNDAY, 6, 15),
    "juneteenth": fixed(6, 19),
    "canada day": fixed(7, 1),
    "independence day": fixed(7, 4),
    "bastille day": fixed(7, 14),
    "labor day": first_weekday(_MONDAY, 9, 1),
    "columbus day": first_weekday(_MONDAY, 10, 8),
    "halloween": fixed(10, 31),
    "all saints '? day": fixed(11, 1),
    "election day": first_weekday(_TUESDAY, 11, 2),
    "(guy fawkes|bonfire) (night|day)": fixed(11, 5),
    "(veterans '?|veteran 's|armistice|remembrance) day": fixed(11, 11),
    "thanksgiving day?": first_weekday(_THURSDAY, 11, 22),
    "black friday": first_weekday(_THURSDAY, 11, 22, plus=1),
    "cyber monday": first_weekday(_THURSDAY, 11, 22, plus=4),
    "(christmas|xmas) eve": fixed(12, 24),
    "(christmas|xmas) day?": fixed(12, 25),
    "boxing day": fixed(12, 26),
}
CUES = """hogmanay valentine mardi easter pentecost whitsun mayo juneteenth halloween thanksgiving
    christmas xmas"""
