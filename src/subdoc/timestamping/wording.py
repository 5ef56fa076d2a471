"""When two texts are the same wording, and how alike they are when they are not."""

import re
import sys
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import cycle
from operator import add

from rapidfuzz.distance import Indel

_QUOTE = "['\"`´«»‘-‟‹›′″]"
_QUOTES = re.compile(f"{_QUOTE}{_QUOTE}*")  # With `+`, the engine cannot skip to the first one.
_ASCII_QUOTES = bytes.maketrans(b'"`', b"''")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufeff\ufffd]")
_HAN, _HIRAGANA, _KATAKANA = "\u3400-\u9fff", "\u3041-\u309f", "\u30a0-\u30ff"
# Chinese and Japanese have no spaces: each Han character is a word, and so is each run of kana.
_WORD = re.compile(rf"[^\W_{_HAN}{_HIRAGANA}{_KATAKANA}]+|[{_HAN}]|[{_HIRAGANA}]+|[{_KATAKANA}]+")
_ASCII_BREAKS = bytes(c if chr(c).isalnum() else 32 for c in range(256)).lower()
_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WEEKDAYS = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
_NUMBER = re.compile(r"\d\d*")
_FIGURE = re.compile(
    rf"(?=[\dadfjmnostw])(?:\d+(?:[.,:/-]\d+)*(?:st|nd|rd|th)?|\b(?:{_MONTHS}|{_WEEKDAYS})\b)", re.I
)
_DATE = re.compile(
    r"(?<!\d)(?:(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[./-]\d\d?){0,2}"
    rf"|\d\d?/\d\d?/\d\d|\d\d?月\d\d?日|\d\d?(?:st|nd|rd|th)?\W{{0,2}}(?:{_MONTHS})\b)(?!\d)"
    rf"|\b(?:{_MONTHS})\b(?:\W{{0,2}}\d\d?(?!\d)|(?=\W{{0,2}}\d))"
)
# Comparing takes time in the square of the length, so a huge block is judged by its two ends.
_MAX_COMPARED_CHARS = 20_000


def wording_key(text: str) -> str:
    """What is left of a block when spacing and quote style are set aside."""
    if text.isascii():  # The same key, several times faster.
        key = text.encode().translate(_ASCII_QUOTES, delete=b" ").decode()
        return _QUOTES.sub("'", key) if "''" in key else key
    return _QUOTES.sub("'", _plain(text.replace("´", "'")).replace(" ", ""))


def _plain(text: str) -> str:
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def without_figures(text: str) -> str:
    """The text with every number, month and weekday made the same."""
    return _FIGURE.sub(" 0 ", comparable(text))


def figures(text: str) -> list[str]:
    return _FIGURE.findall(comparable(text))


def numbers(text: str) -> list[str]:
    return _NUMBER.findall(comparable(text))


def dates(text: str) -> list[str]:
    return _DATE.findall(comparable(text).lower())


def comparable(text: str) -> str:
    half = _MAX_COMPARED_CHARS // 2
    return text if len(text) <= _MAX_COMPARED_CHARS else f"{text[:half]} {text[-half:]}"


class Wordings(dict[str, int]):
    """Numbers each text, giving texts of the same wording the same number."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._numbers: dict[str, int] = {}

    def __missing__(self, text: str) -> int:
        key = wording_key(text)
        number = self[text] = self._numbers.setdefault(key, len(self._keys))
        if number == len(self._keys):
            self._keys.append(key)
        return number

    def key(self, text: str) -> str:
        return self._keys[self[text]]


class Words(dict[str, str]):
    """Maps a text to a string with one letter for each word, so RapidFuzz compares by words.

    Unrelated prose shares 40% of its characters in order, but few of its words.
    """

    def __init__(self) -> None:
        self.shape = cache(without_figures)
        letters = map(chr, cycle(range(sys.maxunicode)))
        self._letter_of = defaultdict[str, str](letters.__next__).__getitem__

    def __missing__(self, text: str) -> str:
        spelled = self[text] = self._spell(comparable(text))
        return spelled

    def _spell(self, text: str) -> str:
        if text.isascii():  # The same words as the pattern finds, several times faster.
            words = text.encode().translate(_ASCII_BREAKS).decode().split()
        else:
            words = _WORD.findall(_plain(text).lower())
        return "".join(map(self._letter_of, words))

    def distance(self, a: str, b: str) -> float:
        """0 for the same words in the same order, 1 for none in common."""
        return Indel.normalized_distance(self[a], self[b])

    def shape_distance(self, a: str, b: str) -> float:
        """The distance when all figures are the same."""
        return self.distance(self.shape(a), self.shape(b))

    def phrases(self, text: str) -> set[str]:
        """The pairs of adjacent words, from the whole text however long."""
        spelled = self[text] if len(text) <= _MAX_COMPARED_CHARS else self._spell(text)
        return set(map(add, spelled, spelled[1:]))
