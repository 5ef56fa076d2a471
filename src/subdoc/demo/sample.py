"""The web site of a made-up observatory, as an archive might have captured it."""

from datetime import UTC, datetime

from subdoc.demo.index import Capture

HOME = "http://observatory.example.org/"
SHOP = f"{HOME}shop"  # It is gone.
PRIVACY = f"{HOME}privacy"
MEMBERS = f"{HOME}members"  # It was never archived.
LOGBOOK = f"{HOME}logbook"  # It was captured only once, so a model must date it.
PAGES = (HOME, SHOP, PRIVACY, MEMBERS, LOGBOOK)

_MADE_UP = "This site is made up, as a sample for subdoc. There is no such observatory."
_NEWS = (
    (2018, "12 January 2018: the dome is open again after repairs to the shutter."),
    (2012, "20 March 2012: the dome is open again after repairs to the motor."),
    (2006, "3 February 2006: the dome is open again after repairs to the roof."),
)
_LOGBOOK = (
    "21 January 2019: thirty visitors stayed up to watch the Moon turn red behind thin cloud.",
    "27 July 2018: rain hid the eclipse, so we showed slides of the telescope being restored.",
    "20 March 2015: the school came up the hill and saw most of the Sun disappear at breakfast.",
    "6 June 2012: we caught the last minutes of Venus crossing the Sun, just after dawn.",
)


def captures() -> list[Capture]:
    def on(day: str) -> datetime:
        return datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)

    versions = (
        "2001-04-09", "2003-10-21", "2006-02-17", "2009-07-30", "2012-05-06", "2015-11-12",
        "2018-03-25", "2022-09-14",
    )  # fmt: skip
    outage = _page(2010, "Sorry", ["This site is down for maintenance. Please try again later."])
    return [
        *(Capture(HOME, on(day), _home(on(day).year)) for day in versions),
        # The same bytes again: their digest is known, so they are not fetched.
        Capture(HOME, on("2005-01-15"), _home(2003), revisit=True),
        # It has status 200, yet proves nothing about what the page said.
        Capture(HOME, on("2010-12-02"), outage),
        Capture(SHOP, on("2004-06-11"), _shop(2004)),
        Capture(SHOP, on("2008-08-19"), _shop(2008)),
        Capture(SHOP, on("2013-02-27"), _page(2013, "Not found", []), status=404),
        Capture(PRIVACY, on("2016-01-20"), _privacy(2016)),
        Capture(PRIVACY, on("2021-06-03"), _privacy(2021)),
        Capture(LOGBOOK, on("2019-02-04"), _page(2019, "Logbook", list(_LOGBOOK))),
    ]


def _home(year: int) -> bytes:
    # A typo is fixed.
    volunteers = "volunteers" if year >= 2003 else "volunters"
    welcome = f"We are {volunteers} who keep an old brass telescope pointed at the sky."
    # A paragraph is extended.
    visits = "Visitors are welcome on every clear Friday, from dusk until midnight."
    if year >= 2012:
        visits += " Bring a warm coat."
    paragraphs = [welcome, visits]

    # One is removed, and returns.
    if year >= 2003 and not 2009 <= year < 2018:
        paragraphs.append(
            "School classes can book a morning with the solar filter, free of charge."
        )
    if year >= 2022:
        paragraphs.append("On cloudy nights we show pictures from the new camera in the library.")
    # Each entry looks like the last, but is new.
    paragraphs += [entry for since, entry in _NEWS if year >= since]
    # One moves from the foot of the page to the top.
    if year >= 2009:
        directions = "To find us, follow the lane past the reservoir and park by the second gate."
        paragraphs.insert(1 if year >= 2018 else len(paragraphs), directions)
    # A counter ticks.
    paragraphs.append(f"You are visitor number {137 * (year - 2000) ** 2:,} since this page began.")
    return _page(year, "Lantern Hill Observatory", paragraphs)


def _shop(year: int) -> bytes:
    paragraphs = ["Star charts and red torches are on sale at the desk on every open night."]
    if year >= 2008:
        paragraphs.append(
            "Our calendar has twelve photographs of the Moon, all taken from the dome."
        )
    return _page(year, "Shop", paragraphs)


def _privacy(year: int) -> bytes:
    sharing = "We never share" if year < 2021 else "We may share"
    paragraphs = [
        "When you book a visit, we keep your name and address for one year.",
        f"{sharing} the list of our visitors with other astronomy clubs.",
    ]
    return _page(year, "Privacy", paragraphs)


def _page(year: int, title: str, paragraphs: list[str]) -> bytes:
    """A redesign in 2015 changes all of the markup, and none of the words."""
    if year < 2015:
        text = "<br><br>".join(paragraphs)
        body = (
            f'<table bgcolor="navy"><tr><td><font size="6">{title}</font></td></tr>'
            f'<tr><td><font face="Verdana">{text}</font></td></tr>'
            f"<tr><td><small>{_MADE_UP}</small></td></tr></table>"
        )
    else:
        text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        body = f"<main><h1>{title}</h1>{text}</main><footer>{_MADE_UP}</footer>"
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>".encode()
