"""Age classes, what a paragraph's window says of its class, and the folds."""

import hashlib
from collections.abc import Iterable
from itertools import pairwise
from math import isfinite

import numpy as np
from numpy.typing import NDArray

from subdoc.errors import InputError

CLASSES = "ABCDE"  # Youngest first.
PAPER_BOUNDARIES = (20.5, 311.5, 973.5, 2183.5)
FOLDS = 5
MAX_BOUNDARY = 36_500

Boundaries = tuple[float, ...]  # The inclusive upper limits of A to D, in days.
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_SHARE_AT_FIRST_SIGHT = 0.75


def check_boundaries(boundaries: Iterable[float]) -> Boundaries:
    days = tuple(map(float, boundaries))
    if (
        len(days) != len(CLASSES) - 1
        or not all(isfinite(day) and 0 <= day <= MAX_BOUNDARY for day in days)
        or any(older <= younger for younger, older in pairwise(days))
    ):
        raise InputError(
            f"boundaries are four rising numbers of days from 0 to {MAX_BOUNDARY:,},"
            f" such as {','.join(map(str, PAPER_BOUNDARIES))}"
        )
    return days


def balanced_boundaries(ages: Floats) -> Boundaries:
    """Limits that make the classes as equal as ties allow."""
    rest, days = np.sort(np.ceil(ages * 2) / 2), []
    distinct = np.unique(rest)
    if len(distinct) < len(CLASSES):
        raise InputError(
            f"too little training data: the classes need five distinct ages, not {len(distinct)}"
        )
    for classes_left in range(len(CLASSES), 1, -1):
        days.append(float(min(rest[(len(rest) - 1) // classes_left], distinct[-classes_left])))
        rest = rest[rest > days[-1]]
    return tuple(days)


def class_of(ages: Floats, boundaries: Boundaries) -> Integers:
    return np.searchsorted(boundaries, ages)


def window_shares(age_min: Floats, age_max: Floats, boundaries: Boundaries) -> Floats:
    """How much of each window lies in each class.

    With no upper bound, the chance that text is older still halves as its age doubles.
    """
    low, high, limits = age_min[:, None], age_max[:, None], np.array(boundaries)
    bounded = np.clip((limits - low) / np.maximum(high - low, 1e-9), 0, 1)
    unbounded = np.clip(1 - (low + 30) / (limits + 30), 0, 1)
    shares: Floats = np.diff(np.where(np.isfinite(high), bounded, unbounded), prepend=0, append=1)
    return shares


def soft_labels(age_min: Floats, age_max: Floats, boundaries: Boundaries) -> Floats:
    """The class in which a paragraph was first seen, and the others that its window allows."""
    seen = np.eye(len(CLASSES))[class_of(age_min, boundaries)]
    allowed = window_shares(age_min, age_max, boundaries)
    labels: Floats = _SHARE_AT_FIRST_SIGHT * seen + (1 - _SHARE_AT_FIRST_SIGHT) * allowed
    return labels


def deal_folds(sizes: dict[str, int], seed: int = 0) -> dict[str, int]:
    """Give whole groups to the folds, in a shuffled order, each to the one that has least."""
    loads, folds = [0] * FOLDS, {}
    for group in sorted(sizes, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest()):
        folds[group] = loads.index(min(loads))
        loads[folds[group]] += sizes[group]
    return folds
