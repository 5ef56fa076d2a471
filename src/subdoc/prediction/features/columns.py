"""What a group of features gives: a value for each paragraph, or one for the whole page."""

from collections.abc import Iterable, Sequence
from math import nan

Columns = dict[str, Sequence[float] | float]


def columns_of(names: str, rows: Iterable[Sequence[float]]) -> Columns:
    """Turn a row for each paragraph into named columns."""
    columns = list(zip(*rows, strict=True)) or [() for _ in names.split()]
    return dict(zip(names.split(), columns, strict=True))


def quantile(ordered: Sequence[float], share: float) -> float:
    return ordered[int(share * (len(ordered) - 1) + 0.5)] if ordered else nan
