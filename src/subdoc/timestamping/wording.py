"""When two texts are the same wording, and how alike they are when they are not."""

import re
import sys
import unicodedata
from operator import add

from rapidfuzz.distance import Indel

_QUOTES = re.compile("['\"`´«»‘-‟‹›′″]+")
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
_FIGURE = re.compile(rf"\d+(?:[.,:/-]\d+)*(?:st|nd|rd|th)?|\b(?:{_MONTHS}|{_WEEKDAYS})\b", re.I)
_DATE = re.compile(
    rf"(?<!\d)(?:19|20)\d\d(?!\d)|\b\d\d?/\d\d?/\d\d\b|\b(?:{_MONTHS})\b\W{{0,2}}\d|\d\W{{0,2}}(?:{_MONTHS})\b",
    re.I,
)
# Comparing takes time in the square of the length, so a huge block is judged by its two ends.
_MAX_COMPARED_CHARS = 20_000


def wording_key(text: str) -> str:
    """What is left of a block when spacing and quote style are set aside."""
    key = text.replace(" ", "")
    if not key.isascii():
        key = _INVISIBLE.sub("", unicodedata.normalize("NFKC", key.replace("´", "'")))
    elif '"' not in key and "`" not in key and "''" not in key:
        return key
    return _QUOTES.sub("'", key)


def without_figures(text: str) -> str:
    """The text with every number, month and weekday made the same."""
    return _FIGURE.sub(" 0 ", text)


def figures(text: str) -> list[str]:
    return _FIGURE.findall(text)


def has_date(text: str) -> bool:
    return bool(_DATE.search(text))


def comparable(text: str) -> str:
    half = _MAX_COMPARED_CHARS // 2
    return text if len(text) <= _MAX_COMPARED_CHARS else f"{text[:half]} {text[-half:]}"


class _Letters(dict[str, str]):
    def __missing__(self, word: str) -> str:
        letter = self[word] = chr(len(self) % sys.maxunicode)
        return letter


class Words(dict[str, str]):
    """Maps a text to a string with one letter for each word, so RapidFuzz compares by words.

    Unrelated prose shares 40% of its characters in order, but few of its words.
    """

    def __init__(self) -> None:
        self._letter_of = _Letters().__getitem__

    def __missing__(self, text: str) -> str:
        short = comparable(text)
        if short.isascii():  # The same words as the pattern finds, several times faster.
            words = short.encode().translate(_ASCII_BREAKS).decode().split()
        else:
            words = _WORD.findall(short.lower())
        spelled = self[text] = "".join(map(self._letter_of, words))
        return spelled

    def distance(self, a: str, b: str) -> float:
        """0 for the same words in the same order, 1 for none in common."""
        return Indel.normalized_distance(self[a], self[b])

    def phrases(self, text: str) -> set[str]:
        """The pairs of adjacent words."""
        spelled = self[text]
        return set(map(add, spelled, spelled[1:]))
