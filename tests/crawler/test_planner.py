import random

import pytest

from tests.support.crawls import sentence
from tests.support.pages import html
from tests.support.planning import Rehearsal, day

PARKED = html("This domain is for sale. Buy this domain today.")


def history(length, births, *, extra=lambda n: []):
    """A paragraph is added at each of `births`, and stays."""
    return [html(*(sentence(b) for b in births if b <= n), *extra(n)) for n in range(length)]


def test_a_history_that_fits_is_read_whole_with_both_ends_first():
    page = Rehearsal(history(200, [0, 77]))
    fetched = page.crawl(200)
    assert sorted(fetched) == list(range(200))
    assert fetched[:2] == [199, 0]


def test_no_limit_reads_everything():
    assert len(Rehearsal(history(300, [0])).crawl(0)) == 300


@pytest.mark.parametrize("seed", range(5))
def test_bisection_finds_what_a_full_read_finds(seed):
    births = [0, *random.Random(seed).sample(range(1000), 12)]
    page = Rehearsal(history(1000, births))
    fetched = page.crawl(200)
    assert page.first_seen() == page.first_seen(whole=True)
    assert len(fetched) == len(set(fetched)) < 130


@pytest.mark.parametrize("budget", [1, 2, 3, 10, 37])
def test_the_budget_holds_and_a_larger_one_fetches_only_the_rest(budget):
    page = Rehearsal(history(120, range(0, 120, 5)))
    first = page.crawl(budget)
    assert len(first) == budget
    assert 119 in first
    assert budget == 1 or 0 in first
    assert page.crawl(budget) == []
    assert sorted(first + page.crawl(120)) == list(range(120))


@pytest.mark.parametrize(
    "restless",
    [
        lambda n: [f"You are visitor number {n * 37:,} to this page, and we are glad to see you."],
        lambda n: [f"The time is now {n % 24}:{n % 60:02}:07."],
        lambda n: [sentence("quote of the day", n)],
    ],
)
def test_what_changes_in_every_capture_does_not_eat_the_budget(restless):
    page = Rehearsal(history(1000, [0, 411], extra=restless))
    assert len(page.crawl(200)) < 45
    assert page.first_seen() == page.first_seen(whole=True)


def test_spread_probes_find_a_paragraph_that_left_and_came_back():
    comes_and_goes = lambda n: [sentence("x")] * (100 <= n < 200 or n >= 900)  # noqa: E731
    page = Rehearsal(history(1000, [0], extra=comes_and_goes))
    page.crawl(200)
    assert dict(page.first_seen())[sentence("x")] == 100


def test_the_last_good_capture_is_found_before_years_of_parking():
    page = Rehearsal(history(300, [0, 150, 299]) + [PARKED] * 700)
    assert len(page.crawl(200)) < 60
    assert [born for _, born in page.first_seen()] == [0, 150, 299]


def test_captures_that_will_not_play_are_stepped_around():
    bodies = history(1000, [0, 500])
    for lost in (0, 1, 498, 499, 500, 501, 999):
        bodies[lost] = None
    page = Rehearsal(bodies)
    page.crawl(200)
    assert [born for _, born in page.first_seen()] == [2, 502]


def test_captures_of_a_later_listing_have_a_budget_of_their_own():
    bodies = history(600, range(0, 600, 9))
    page = Rehearsal(bodies[:500])
    assert len(page.crawl(20)) == 20
    page.list(bodies[500:515])
    assert sorted(page.crawl(20)) == list(range(500, 515))
    page.list(bodies[515:])
    assert len(later := page.crawl(20)) == 20
    assert min(later) >= 515


def test_nothing_after_a_documents_cutoff_is_fetched():
    page = Rehearsal(history(1000, [0, 123, 700]))
    assert max(page.crawl(200, cutoff=day(400))) == 400
    assert [born for _, born in page.first_seen(until=day(400))] == [0, 123]


def test_listed_lengths_lead_straight_to_the_edits():
    births = [0, *random.Random(0).sample(range(2000), 60)]
    draw = random.Random(0)
    page = Rehearsal(history(2000, births), length=lambda body: len(body) + draw.randint(0, 9))
    assert len(page.crawl(200)) <= 26 + 2 * 60
    assert page.first_seen() == page.first_seen(whole=True)


def test_lengths_that_mislead_change_no_date():
    draw = random.Random(0)
    lengths = (level for _ in range(50) for level in [draw.randint(500, 900)] * 20)
    page = Rehearsal(history(1000, [0, 123, 457, 809]), length=lambda body: next(lengths))
    page.crawl(200)
    assert [born for _, born in page.first_seen()] == [0, 123, 457, 809]
