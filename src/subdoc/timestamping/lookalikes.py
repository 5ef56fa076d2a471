"""Tells an edited block from a new entry that only resembles it, as in a list of news."""

from collections.abc import Iterable

from subdoc.timestamping.wording import Words, has_date, without_figures

_ALIKE = 0.45  # Word distance within which a block may be an entry of the same list.


def is_same_entry(
    old: str, new: str, others: Iterable[str], words: Words, *, in_place: bool, adjacent: bool
) -> bool:
    """Whether `new` is `old` edited, given the `others` that stood near either of them.

    `in_place` says that it stands where `old` stood, and `adjacent` that no unread capture lies
    between the two.
    """
    distance = words.distance(old, new)
    reach = max(_ALIKE, distance + 0.05)
    rivals = [other for other in others if other != old and words.distance(other, new) <= reach]
    if not rivals:
        return True
    if 2 * distance < min(words.distance(rival, new) for rival in rivals):
        return True

    # Figures coincide by chance, so look for words that set this entry apart from the rest.
    shape = without_figures(new)
    own = words.distance(without_figures(old), shape)
    nearest = min(words.distance(without_figures(rival), shape) for rival in rivals)
    if (own if in_place else 2 * own) < nearest:
        return True

    # Only position is left. A dated entry records one event, so another date is another entry.
    return in_place and adjacent and own <= nearest and not has_date(new)
