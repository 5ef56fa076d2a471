"""Features in, guesses out: the boosted trees, the CRF, the calibration and the interval."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from subdoc.prediction.ages import Distribution, Guesses, Statements, believe
from subdoc.prediction.features import INPUT_GROUPS, Matrix, names_in
from subdoc.prediction.labels import Boundaries, Floats, Integers
from subdoc.prediction.sequence import Chain, softmax

if TYPE_CHECKING:
    from lightgbm import Booster

_STATED = [
    names_in(INPUT_GROUPS).index(name)
    for name in ("published_age", "modified_age", "last_modified_age", "entry_age")
]


@dataclass(frozen=True)
class Calibration:
    """Makes probabilities true where the five classes are equally common."""

    sharpness: float
    biases: Floats

    def apply(self, probabilities: Floats) -> Floats:
        return softmax(self.sharpness * np.log(probabilities + 1e-6) + self.biases)


@dataclass(frozen=True)
class Finish:
    """All that follows the trees."""

    boundaries: Boundaries
    chain: Chain | None
    calibration: Calibration
    spans: Floats
    tail: float  # The chance left out at each end of the interval.

    def distribution(self, raw: Floats, features: Matrix, starts: Integers) -> Distribution:
        smoothed = self.chain.marginals(raw, starts) if self.chain else raw
        learned = Distribution.of_classes(self.calibration.apply(smoothed), self.spans)
        return believe(learned, Statements(*features[:, _STATED].T.astype(float)))

    def guess(self, raw: Floats, features: Matrix, starts: Integers) -> Guesses:
        return self.distribution(raw, features, starts).guesses(self.boundaries, self.tail)


@dataclass(frozen=True)
class Estimator:
    trees: "Booster"
    finish: Finish

    def guess(self, features: Matrix, starts: Integers) -> Guesses:
        """`starts` gives the first row of each page."""
        return self.finish.guess(classify(self.trees, features), features, starts)


def classify(trees: "Booster", features: Matrix) -> Floats:
    # OpenMP's threads do not survive a fork, and workers are the better use of cores.
    return softmax(np.asarray(trees.predict(features, raw_score=True, num_threads=1)))
