"""TREC relevance judgements."""

import re
from pathlib import Path

from subdoc.errors import InputError
from subdoc.inputs.text import read_lines

_JUDGEMENT = re.compile(r"\S+ \S+ (\S+) (-?\d+)(?:\.0*)?")


def read_relevant(path: Path) -> set[str]:
    """The ids of the documents that some topic grades above 0."""
    grades: list[tuple[str, int]] = []
    for number, line in enumerate(read_lines(path), start=1):
        fields = " ".join(re.findall(r'[^\s,;|"]+', line))
        if judgement := _JUDGEMENT.fullmatch(fields):
            grades.append((judgement[1], int(judgement[2])))
        elif fields and not fields.startswith("#") and (grades or "clueweb" in fields[1:]):
            raise InputError(f"{path}, line {number}: expected 'topic iteration document grade'")
    relevant = {document for document, grade in grades if grade > 0}
    if not relevant:
        raise InputError(f"{path} has no line 'topic iteration document grade' with a grade over 0")
    return relevant
