"""A counter or clock ticks; a figure that someone changed does not."""

import pytest

from subdoc.timestamping.dating import date_page
from subdoc.timestamping.ticking import is_ticking
from tests.support.pages import A, B
from tests.support.yearly import history


def ticks(*texts):
    """For each change of a block through these yearly wordings, whether it is a tick."""
    years = {2001 + n: [A, text, B] for n, text in enumerate(texts)}
    lineage = date_page(history(years)).blocks[1].lineage
    return [is_ticking(lineage, number) for number in range(1, len(lineage.stays))]


@pytest.mark.parametrize(
    "texts",
    [
        ("You are visitor number 9,998.", "You are visitor number 10,412."),
        ("Last updated on Monday 3 May 2004", "Last updated on Friday 17 June 2005"),
        ("This page has been viewed 98 times.", "This page has been viewed 140 times."),
        ("12 members online, posted 3 days ago", "7 members online, posted 9 days ago"),
        ("Page generated in 0.031 seconds", "Page generated in 0.12 seconds"),
        ("Harbour time is now 09:15:02", "Harbour time is now 17:40:55"),
    ],
)
def test_a_counter_or_clock_ticks_from_its_first_change(texts):
    assert ticks(*texts) == [True]


@pytest.mark.parametrize(
    "text",
    [
        "A return ticket costs {} pounds.",
        "We review each complaint within {} days.",
        "A visit to the lighthouse costs {} pounds.",
        "Tickets bought online may be returned within {} days.",
        "Visitors must be at least {} years old.",
    ],
)
def test_a_changed_price_or_term_is_no_tick(text):
    assert ticks(text.format(14), text.format(30)) == [False]


def test_a_counter_whose_words_change_is_no_tick():
    assert ticks("You are visitor number 12.", "You are our visitor number 15.") == [False]


def test_a_figure_in_any_language_ticks_once_it_has_changed_three_times_running():
    texts = [f"Sie sind heute unser Gast Nummer {n}." for n in range(5)]
    assert ticks(*texts) == [False, False, True, True]


def test_a_figure_that_rests_between_changes_never_ticks():
    prices = [f"A return ticket costs {n} pounds." for n in (10, 10, 11, 12, 12, 13, 14)]
    assert ticks(*prices) == [False] * 4
