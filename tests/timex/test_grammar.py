import pytest

from subdoc.timex import cjk, english
from subdoc.timex.grammar import Grammar


def meanings(grammar, text):
    tokens = [(grammar.lexicon[word], 0, 0) for word in text.split()]
    return [(end, parse.meaning(None, tokens, 0)) for end, parse in grammar.parses(tokens, 0)]


@pytest.fixture
def sums():
    grammar = Grammar()
    grammar.words("DIGIT", {"one": 1, "two deux": 2})
    grammar.alias("Term", "the? it:DIGIT")
    grammar.phrases("Term", {"a (pair|couple)": 2})
    grammar.rule("Expression", "left:Term ((and|plus) right:Term)?")(
        lambda _, left, right=0: left + right
    )
    return grammar


def test_the_longest_reading_comes_first(sums):
    assert meanings(sums, "a pair plus the one and") == [(5, 3), (2, 2)]


def test_of_equal_readings_the_first_defined_comes_first(sums):
    sums.phrases("Expression", {"deux": "French"})
    assert meanings(sums, "deux") == [(1, 2), (1, "French")]


def test_a_refusal_within_a_phrase_refuses_the_whole(sums):
    sums.rule("Term", "nothing")(lambda _: None)
    assert meanings(sums, "one plus nothing") == [(3, None), (1, 1)]


@pytest.mark.parametrize("grammar", [english.GRAMMAR, cjk.GRAMMAR], ids=["english", "cjk"])
def test_every_phrase_is_defined_and_none_contains_itself(grammar):
    def places(openers):
        return {later for place in openers for later in (place, *places(place.followers))}

    uses = {
        phrase: {place.symbol for _, openers in rules for place in places(openers)}
        for phrase, rules in grammar._rules.items()
    }
    named = {symbol for symbols in uses.values() for symbol in symbols}
    phrases = {symbol for symbol in named if symbol[0].isupper() and not symbol.isupper()}
    assert phrases | {"Expression"} == set(uses)
    while leaves := [phrase for phrase in uses if uses[phrase].isdisjoint(uses)]:
        for phrase in leaves:
            del uses[phrase]
    assert not uses
