import pytest

from subdoc.timex.tense import count_tenses, direction_at


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("", {}),
        ("The United Nations, a detailed plan, a hundred beds, 1 May.", {}),
        ("She walked in, took a seat and was not seen.", {"past": 3}),
        ("It is here, we like it and it doesn’t break.", {"present": 3}),
        ("They will have left. I'll go. It is going to rain.", {"future": 3}),
        ("It has never been opened, and we've seen why.", {"present_perfect": 2}),
        ("He had already gone, but she had a key.", {"past_perfect": 1, "past": 1}),
        ("It could have worked, and may be used.", {}),
    ],
)
def test_each_verb_group_counts_once(text, counts):
    assert {tense: n for tense, n in count_tenses(text)._asdict().items() if n} == counts


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("It closed on @.", -1),
        ("He said that it would close on @.", 1),
        ("It will close. It opened on @.", -1),
        ("On @, it will close. It opened late.", 1),
        ("It will be run by Mr. Smith from @.", 1),
        ("It is scheduled for @.", 1),
        ("It was scheduled for @.", 0),
        ("It closed early due to snow on @.", -1),
        ("They declared a dividend, payable @.", 1),
        ("Join us on @!", 1),
        ("He decided to join the army in @.", -1),
        ("It closed. Notes for @", 0),
    ],
)
def test_the_nearest_verb_of_the_sentence_gives_the_direction(text, direction):
    at = text.index("@")
    assert direction_at(text, at, at + 1) == direction
