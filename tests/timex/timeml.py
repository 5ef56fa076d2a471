"""Reads TimeML documents, splits them, and scores a tagger as TempEval-3 does."""

import gzip
import hashlib
import html
import json
import re
from datetime import date, datetime
from typing import NamedTuple

NEWS = ("timebank", "aquaint")
SETS = (*NEWS, "wikiwars_timex3", "tweets_train")


class Mark(NamedTuple):
    start: int
    end: int
    type: str
    value: str


class Document(NamedTuple):
    name: str
    date: date
    text: str
    marks: list[Mark]


class Scores(NamedTuple):
    expressions: int
    strict_f1: float
    relaxed_f1: float
    type_accuracy: float
    value_accuracy: float
    value_f1: float


def is_held_out(name):
    return int(hashlib.sha256(name.encode()).hexdigest(), 16) % 3 == 0


def read(folder, *names, held_out):
    documents = []
    for name in names:
        with gzip.open(folder / f"{name}.jsonl.gz") as lines:
            rows = [row for row in map(json.loads, lines) if is_held_out(row["file"]) == held_out]
        documents += [parse(row["file"], row["xml"]) for row in rows]
    return documents


def parse(name, xml):
    created = re.search(r'<DCT>.*?value="(.*?)"', xml, re.DOTALL)[1]
    body = re.search(r"<TEXT>(.*)</TEXT>", xml, re.DOTALL)[1]
    text, marks, opened = "", [], []
    for piece in re.split(r"(<[^>]*>)", body):
        if piece.startswith("<TIMEX3") and not piece.endswith("/>"):
            opened.append((len(text), dict(re.findall(r'(\w+)="(.*?)"', piece))))
        elif piece == "</TIMEX3>":
            start, fields = opened.pop()
            marks.append(Mark(start, len(text), fields.get("type"), fields.get("value")))
        elif not piece.startswith("<"):
            text += html.unescape(piece)
    return Document(
        name, (datetime if "T" in created else date).fromisoformat(created), text, marks
    )


def pair(marks, found):
    """Each mark with an expression that overlaps it, or None. No expression serves twice."""
    free = list(found)
    for mark in marks:
        match = next((one for one in free if one.start < mark.end and mark.start < one.end), None)
        if match:
            free.remove(match)
        yield mark, match


def score(documents, tag):
    """Types and values are compared on relaxed matches, and must be equal to the letter."""
    marked = tagged = strict = relaxed = types = values = 0
    for document in documents:
        found = tag(document.text, document.date)
        marked += len(document.marks)
        tagged += len(found)
        for mark, match in pair(document.marks, found):
            if match:
                relaxed += 1
                strict += (mark.start, mark.end) == (match.start, match.end)
                types += mark.type == match.type
                values += mark.value == match.value

    def f1(right):
        return 2 * right / (marked + tagged)

    return Scores(marked, f1(strict), f1(relaxed), types / relaxed, values / relaxed, f1(values))
