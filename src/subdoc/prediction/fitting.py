"""Fits the trees, and then what follows them on predictions for rows that they had not seen."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from subdoc.prediction.ages import COVERAGE, class_spans
from subdoc.prediction.estimator import Calibration, Finish
from subdoc.prediction.examples import Examples
from subdoc.prediction.features import names_in
from subdoc.prediction.labels import CLASSES, Boundaries, Floats, Integers, class_of, soft_labels
from subdoc.prediction.sequence import Chain, softmax

if TYPE_CHECKING:
    from lightgbm import Booster

ROUNDS = 80
_CHAIN_ROWS = 12_000
_TREES = {
    "learning_rate": 0.1,
    "num_leaves": 16,
    "feature_fraction": 0.25,
    "max_bin": 63,
    "lambda_l2": 10,
    "num_class": len(CLASSES),
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def balancing_weights(classes: Integers) -> Floats:
    """Weights, averaging 1, under which the classes are equally common."""
    weights = 1 / np.bincount(classes)[classes]
    return weights / float(weights.mean())


def fit_trees(
    rows: Examples, groups: tuple[str, ...], boundaries: Boundaries, seed: int, rounds: int = ROUNDS
) -> "Booster":
    import lightgbm

    labels = soft_labels(rows.age_min, rows.age_max, boundaries)
    weights = balancing_weights(class_of(rows.age_min, boundaries))[:, None]

    def cross_entropy(scores: Floats, _: Any) -> tuple[Floats, Floats]:
        chances = softmax(scores)
        return weights * (chances - labels), weights * chances * (1 - chances) * 1.25

    settings = {**_TREES, "seed": seed, "min_data_in_leaf": max(len(rows) // 300, 3)}
    names = names_in(groups)
    data = lightgbm.Dataset(rows.columns(names), np.zeros(len(rows)), feature_name=names)
    return lightgbm.train({**settings, "objective": cross_entropy}, data, rounds)


def fit_finish(rows: Examples, raw: Floats, boundaries: Boundaries, *, with_chain: bool) -> Finish:
    classes, starts = class_of(rows.age_min, boundaries), rows.starts()
    weights = balancing_weights(classes)
    chain = None
    if with_chain:
        few = rows.thinned(_CHAIN_ROWS / len(rows), np.random.default_rng(0))
        chain = Chain.fit(raw[few], rows[few].starts(), classes[few])
    calibration = _calibrate(chain.marginals(raw, starts) if chain else raw, classes, weights)
    finish = Finish(boundaries, chain, calibration, class_spans(rows.age_min, boundaries), 0)
    ages = finish.distribution(raw, rows.features, starts)
    below, by = ages.chance_by(rows.age_min - 1e-3), ages.chance_by(rows.age_min + 1e-3)
    depth = np.minimum(by, 1 - below)
    tail = np.quantile(depth, 1 - COVERAGE, weights=1 + weights, method="inverted_cdf")
    return replace(finish, tail=min(float(tail), 0.5))


def _calibrate(probabilities: Floats, classes: Integers, weights: Floats) -> Calibration:
    """Temperature scaling with a bias for each class."""
    from scipy.optimize import minimize

    logs, truth = np.log(probabilities + 1e-6), np.eye(len(CLASSES))[classes]
    neutral = np.r_[1.0, np.zeros(len(CLASSES))]

    def loss(values: Floats) -> tuple[float, Floats]:
        chances, drift = softmax(values[0] * logs + values[1:]), values - neutral
        errors = weights[:, None] * (chances - truth)
        surprise = -weights @ np.log((chances * truth).sum(axis=1) + 1e-12)
        slopes = np.r_[(errors * logs).sum(), errors.sum(axis=0)]
        return (surprise + drift @ drift) / len(logs), (slopes + 2 * drift) / len(logs)

    bounds = [(0.1, 5), *[(None, None)] * len(CLASSES)]
    best = minimize(loss, neutral, jac=True, bounds=bounds).x.round(4)
    return Calibration(float(best[0]), best[1:])
