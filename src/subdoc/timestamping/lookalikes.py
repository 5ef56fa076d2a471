"""Tells an edited block from a new entry that only resembles it, as in a list of news."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Indel

from subdoc.timestamping.wording import Words, dates

_ALIKE = 0.45  # Word distance within which a block may be an entry of the same list.
_MAX_RIVALS = 8
_MIN_OWN_PHRASES = 4


def is_same_entry(
    old: str, new: str, others: Sequence[str], words: Words, *, in_place: bool, adjacent: bool
) -> bool:
    """Whether `new` is `old` edited, given the `others` that stood near either of them.

    `in_place` says that it stands where `old` stood, and `adjacent` that no unread capture lies
    between the two.
    """
    distance = words.distance(old, new)
    matches = process.extract(
        words[new],
        list(map(words.__getitem__, others)),
        scorer=Indel.normalized_distance,
        score_cutoff=min(1, max(_ALIKE, distance + 0.05)),
        limit=_MAX_RIVALS,
    )
    if not matches or 2 * distance < matches[0][1]:
        return True

    # Figures coincide by chance, so look for words that set this entry apart from the rest.
    old_shape, shape = words.shape(old), words.shape(new)
    rivals = {words.shape(others[at]) for _, _, at in matches}
    own = words.distance(old_shape, shape)
    nearest = min(words.distance(rival, shape) for rival in rivals)
    if (own if in_place else 2 * own) < nearest:
        return True
    if old_shape not in rivals and _owes_most_to(old_shape, shape, rivals, words):
        return True

    # Only position is left. A dated entry records one event, so another date is another entry.
    return in_place and adjacent and own <= nearest and dates(old) == dates(new)


def _owes_most_to(old: str, new: str, rivals: set[str], words: Words) -> bool:
    """Whether `new` has phrases that only `old` had. Unlike distance, this survives a split."""
    phrases = words.phrases(new)
    inherited = phrases & words.phrases(old)
    borrowed = [phrases & words.phrases(rival) for rival in rivals]
    own = len(inherited.difference(*borrowed))
    return own >= _MIN_OWN_PHRASES and all(own > 2 * len(b - inherited) for b in borrowed)
