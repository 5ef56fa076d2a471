"""TREC relevance judgements."""

import csv
import re
from pathlib import Path

from subdoc.errors import InputError
from subdoc.inputs.text import SEPARATORS, find_column, is_aside, read_lines

_DOCUMENT_HEADINGS = ("docid", "docno", "doc", "document", "documentid", "corpusid", "cluewebid")
_GRADE_HEADINGS = ("relevance", "rel", "grade", "judgment", "judgement", "label", "score")
_GRADE = re.compile(r"([-+−]?[0-9]{1,9})(?:\.0*)?")
_FORM = "'topic iteration document grade'"


def read_relevant(path: Path) -> set[str]:
    """The ids of the documents that some topic grades above 0.

    A line that cannot be read fails the file, since skipping it would change the study unseen.
    """
    relevant: set[str] = set()
    columns = None
    begun = False
    for number, line in enumerate(read_lines(path), start=1):
        if is_aside(line):
            continue
        separator = max(SEPARATORS, key=line.count)
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
        except csv.Error as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        cells = cells if len(cells) > 2 else line.split()
        document, grade = (
            find_column(cells, _DOCUMENT_HEADINGS),
            find_column(cells, _GRADE_HEADINGS),
        )
        if document is not None and grade is not None:
            columns = document, grade
        elif judgement := _judgement(cells, columns):
            begun = True
            if judgement[1] > 0:
                relevant.add(judgement[0])
        elif begun or columns or re.search(r"clueweb\d\d-", line):  # Or else it is a title.
            raise InputError(f"{path}, line {number}: expected {_FORM}")
    if not relevant:
        raise InputError(f"{path} has no line {_FORM} with a grade over 0")
    return relevant


def _judgement(cells: list[str], columns: tuple[int, int] | None) -> tuple[str, int] | None:
    if columns is None:
        cells = " ".join(cells).split()
        without_iteration = len(cells) == 3 and cells[1] not in ("0", "Q0")  # As BEIR has them.
        if len(cells) != 4 and not without_iteration:
            return None
    elif max(columns) >= len(cells):
        return None
    document, grade = (cells[column] for column in columns or (-2, -1))
    if (found := _GRADE.fullmatch(grade)) and re.fullmatch(r"\S+", document):
        return document, int(found[1].replace("−", "-"))
    return None
