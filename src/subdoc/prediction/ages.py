"""From class probabilities to a distribution of age, which what a page states then corrects."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from subdoc.prediction.labels import CLASSES, Boundaries, Floats, Integers, class_of

COVERAGE = 0.8
STEPS = 8  # Equally likely spans within each class.
_SLACK_DAYS = 0.5  # A stated day may be in any time zone.
_SHARE_ADDED_LATER = 0.2


class Statements(NamedTuple):
    """What each paragraph's page says of its age, in days. NaN where it says nothing."""

    age: Floats
    width: Floats  # Of the day or month that is stated.
    trust: Floats
    least_age: Floats  # Since the page last changed.


class Guesses(NamedTuple):
    """For each paragraph. Ages are in days."""

    probabilities: Floats
    age_class: Integers
    age: Floats
    youngest: Floats
    oldest: Floats


@dataclass(frozen=True)
class Distribution:
    """For each paragraph, the chance that it is no older than each of some rising ages."""

    ages: Floats
    chances: Floats

    @classmethod
    def of_classes(cls, probabilities: Floats, spans: Floats) -> Self:
        """`spans` has the STEPS + 1 quantiles of age within each class."""
        below = np.cumsum(probabilities, axis=1) - probabilities
        chances = below[:, :, None] + probabilities[:, :, None] * np.linspace(0, 1, STEPS + 1)
        return cls(np.tile(spans.ravel(), (len(below), 1)), chances.reshape(len(below), spans.size))

    def chance_by(self, age: Floats | float) -> Floats:
        return _interpolate(age, self.ages, self.chances)

    def quantile(self, chance: Floats | float) -> Floats:
        return _interpolate(chance, self.chances, self.ages)

    def at_least(self, age: Floats) -> Self:
        """What would have been younger than `age` dates from then."""
        return type(self)(np.fmax(self.ages, age[:, None]), self.chances)

    def mixed(self, youngest: Floats, oldest: Floats, weight: Floats | float) -> Self:
        """Move `weight` of the chance into a span, for the paragraphs that have one."""
        if not (known := ~np.isnan(youngest + oldest)).any():
            return self
        low = np.where(known, youngest, 0)
        high = np.maximum(np.where(known, oldest, 0), low + 1e-6)
        ages = np.column_stack([self.ages, low, high])
        chances = np.column_stack([self.chances, self.chance_by(low), self.chance_by(high)])
        within = np.clip((ages - low[:, None]) / (high - low)[:, None], 0, 1)
        chances += np.where(known, weight, 0)[:, None] * (within - chances)
        return type(self)(np.sort(ages), np.sort(chances))

    def guesses(self, boundaries: Boundaries, tail: float) -> Guesses:
        """The likeliest class, a date within it, and an interval that leaves out two tails."""
        by_limit = np.column_stack([self.chance_by(limit) for limit in boundaries])
        probabilities = np.maximum(np.diff(by_limit, prepend=0, append=1), 0)
        best = probabilities.argmax(axis=1)
        share = probabilities.max(axis=1)
        below = np.cumsum(probabilities, axis=1)[np.arange(len(best)), best] - share
        age = self.quantile(np.clip(0.5, below + share / 4, below + 3 * share / 4))
        youngest, oldest = self.quantile(tail), self.quantile(1 - tail)
        return Guesses(probabilities, best, age, np.minimum(youngest, age), np.maximum(oldest, age))


def believe(learned: Distribution, said: Statements) -> Distribution:
    """Mix in a stated date. Some of the text may have come later, up to the page's last change."""
    margin = said.width / 2 + _SLACK_DAYS
    youngest, oldest = np.maximum(said.age - margin, 0), said.age + margin
    first_draft = said.trust * np.where(said.least_age < youngest, 1 - _SHARE_ADDED_LATER, 1)
    later = (said.trust - first_draft) / (1 - first_draft)
    ages = learned.mixed(said.least_age, oldest, later).mixed(youngest, oldest, first_draft)
    return ages.at_least(said.least_age)


def class_spans(ages: Floats, boundaries: Boundaries) -> Floats:
    classes, spans = class_of(ages, boundaries), []
    limits = (0, *boundaries, max(ages.max(), 2 * boundaries[-1]))
    for number in range(len(CLASSES)):
        own = np.r_[limits[number : number + 2], ages[classes == number]]
        spans.append(np.quantile(own, np.linspace(0, 1, STEPS + 1)))
    return np.array(spans).round(3)


def _interpolate(x: Floats | float, xs: Floats, ys: Floats) -> Floats:
    """`np.interp` for each row. Of equal `xs`, the last counts."""
    rows = np.arange(len(xs))
    after = (xs <= np.reshape(x, (-1, 1))).sum(axis=1)
    left, right = (rows, np.maximum(after - 1, 0)), (rows, np.minimum(after, xs.shape[1] - 1))
    way = (x - xs[left]) / np.maximum(xs[right] - xs[left], 1e-12)
    between: Floats = ys[left] + np.clip(way, 0, 1) * (ys[right] - ys[left])
    return between
