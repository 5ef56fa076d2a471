"""The English grammar. Of two readings of the same words, the one defined first is tried first."""

from importlib import import_module

from subdoc.timex.english.words import GRAMMAR

__all__ = ["GRAMMAR"]

for _rules in (
    *("amounts", "vague", "years", "dates", "seasons", "relative", "reports", "distances"),
    *("clock", "sets", "durations", "ranges"),
):
    import_module(f"{__name__}.{_rules}")
