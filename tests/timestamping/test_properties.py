"""What holds for any history, tried on seeded random ones."""

from random import Random

import pytest

from subdoc.timestamping.dating import date_page
from tests.support.pages import html, year
from tests.support.yearly import Reply, history, rows, rows_of

pytestmark = pytest.mark.parametrize("seed", range(60))

SYLLABLES = ["ba", "do", "ke", "li", "mu", "ny", "po", "ré", "su", "ta", "o'", "漢"]
LAYOUTS = [
    "<div class=text>{}</div>",
    "<li>{}",
    "<table><tr><td><font size=2>{}</table>",
    "{}<br><br>\n",
    "<section><!-- a <p> --><p>\n  {}\n</p></section>",
]
NOT_GOOD = [
    Reply(status=404),
    Reply(status=503),
    Reply(),
    Reply(html("We are down for maintenance. Please try again later.")),
    Reply(html("This domain is for sale.")),
]


def sentence(rng):
    words = (
        "".join(rng.choices(SYLLABLES, k=rng.randint(1, 3))) for _ in range(rng.randint(2, 25))
    )
    return " ".join(words) + "."


def edit(rng, page, removed):
    at = rng.randrange(len(page))
    words = page[at].split()
    cut = rng.randrange(len(words))
    match rng.randrange(10):
        case 0:
            page.insert(at, sentence(rng))
        case 1 if len(page) > 1:
            removed.append(page.pop(at))
        case 2 if removed:
            page.insert(at, rng.choice(removed))
        case 3:
            page[at] = " ".join([*words[:cut], str(rng.randrange(99)), *words[cut + 1 :]])
        case 4:
            page[at] += " " + sentence(rng)
        case 5:
            page.insert(rng.randrange(len(page)), page.pop(at))
        case 6 if cut:
            page[at : at + 1] = " ".join(words[:cut]), " ".join(words[cut:])
        case 7:
            page[at : at + 2] = [" ".join(page[at : at + 2])]
        case 8:
            page.insert(at, rng.choice(page))
        case 9:
            page.insert(0, f"Issue {rng.randrange(9)} came out with {rng.randrange(9)} new pages.")


def random_years(rng):
    """Versions, among captures that are unread, cut off, brief or not good."""
    page, removed, years = [sentence(rng) for _ in range(6)], [], {}
    for number in range(2000, 2020):
        for _ in range(rng.randrange(5)):
            edit(rng, page, removed)
        body = html(*page)
        odd = [
            rng.choice("xyz"),
            rng.choice(NOT_GOOD),
            Reply(body[: rng.randrange(len(body))], truncated=True),
            [sentence(rng)],
        ]
        years[number] = rng.choice(odd) if rng.random() < 0.3 else list(page)
    return years


def remarked(rng, paragraphs):
    layout = rng.choice(LAYOUTS)
    old, new = rng.choice([("'", "’"), ("é", "&eacute;"), (" ", "&nbsp;"), ("ba", "<b>ba</b>")])
    return Reply("".join(layout.format(text.replace(old, new)) for text in paragraphs).encode())


def test_dates_are_in_order_and_never_after_the_reference(seed):
    years = random_years(Random(seed))
    for until in (2008, 2014, 2019):
        dating = date_page(history(years), until=year(until))
        assert dating.blocks
        for row in rows_of(dating):
            assert (row.absent_at or 0) < row.first_seen <= row.wording_seen
            assert row.wording_seen <= dating.reference.id <= until


def test_no_wording_is_dated_later_than_a_good_capture_that_holds_it(seed):
    years = random_years(Random(seed))
    dating = date_page(history(years))
    good = [window.capture.id for window in dating.windows if not window.capture.truncated]
    for row in rows_of(dating):
        assert row.wording_seen <= min(number for number in good if row.text in years[number])


def test_each_block_has_its_own_lineage_and_all_others_have_ended(seed):
    dating = date_page(history(random_years(Random(seed))))
    present = [block.lineage for block in dating.blocks]
    assert len(set(present)) == len(present)
    assert set(present) == {line for line in dating.lineages if line.stays[-1].ended is None}


def test_later_captures_leave_a_pinned_document_as_it_is(seed):
    years = random_years(rng := Random(seed))
    pin = rng.randrange(2005, 2019)
    so_far = {number: content for number, content in years.items() if number <= pin}
    assert rows(years, until=year(pin)) == rows(so_far)


def test_captures_after_the_reference_do_not_affect_its_rows(seed):
    years = random_years(rng := Random(seed))
    dating = date_page(history(years), until=year(rng.randrange(2008, 2020)))
    assert rows(years, until=dating.reference.at) == rows_of(dating)


def test_a_change_of_markup_alone_changes_no_date(seed):
    years = random_years(rng := Random(seed))
    redesigned = {
        number: remarked(rng, content) if type(content) is list else content
        for number, content in years.items()
    }
    assert [row[1:] for row in rows(redesigned)] == [row[1:] for row in rows(years)]
