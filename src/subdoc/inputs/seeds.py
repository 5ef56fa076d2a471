"""Seed URLs from lists, CSV and JSON, as people keep them."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from subdoc.errors import InputError
from subdoc.inputs.text import read_lines
from subdoc.urls import parse_url

_SEPARATORS = "\t;,|"
_URL_HEADINGS = (
    "url", "urls", "pageurl", "uri", "link", "links", "href", "address", "website", "seed", "seeds",
    "page", "pages", "site", "domain",
)  # fmt: skip
_TITLE_LINES = 12
_FILE_NAME = re.compile(r"[^/]*\.(txt|csv|tsv|jsonl?|ndjson|list|lst|xlsx?|gz|w?arc|wacz)", re.I)
_URL_START = re.compile(r"https?://|(?:[\w-]+\.)+[^\W\d_]{2,}[\w-]*(?:[/:?]\S*)?$", re.I)

Cell = tuple[int, str | InputError]  # A line number, and the URL on that line.


def names_file(seed: str) -> bool:
    """Whether an argument is meant as a file, even a missing one, and not as a URL."""
    if "://" in seed:
        return False
    with suppress(OSError, ValueError):
        if Path(seed).exists():
            return True
    first, slash, _ = seed.partition("/")
    local = slash and not re.search(r"\w[.:]\w|]", first)
    return bool(seed == "-" or local or _FILE_NAME.fullmatch(seed))


def read_seeds(path: Path) -> Iterator[str | InputError]:
    """Each URL in a file, or an error that names a line with none."""
    lines = read_lines(path)
    first = next((line.strip() for line in lines if not _is_blank(line)), "")
    read = _from_json if first.startswith(("{", "[")) else _from_table
    for number, cell in read(lines, path):
        try:
            if isinstance(cell, InputError):
                raise cell
            yield parse_url(cell)
        except InputError as error:
            yield InputError(f"{path}, line {number}: {error}")


def _is_blank(line: str) -> bool:
    text = line.strip().strip(_SEPARATORS + '" ')
    return not text or text.startswith("#")


def _url_column(headings: list[str]) -> int | None:
    names = [re.sub(r"[\W_]", "", heading).lower() for heading in headings]
    return next((names.index(name) for name in _URL_HEADINGS if name in names), None)


def _from_json(lines: list[str], path: Path) -> Iterator[Cell]:
    with suppress(ValueError, RecursionError):
        if isinstance(whole := json.loads("".join(lines)), list):
            yield from ((1, _json_url(entry)) for entry in whole)
            return
    for number, line in enumerate(lines, start=1):
        if not _is_blank(line):
            try:
                yield number, _json_url(json.loads(line.strip().rstrip(",")))
            except (ValueError, RecursionError):
                yield number, InputError("it is not a JSON object on one line")


def _json_url(entry: Any) -> str | InputError:
    if isinstance(entry, dict) and (column := _url_column(list(entry))) is not None:
        entry = list(entry.values())[column]
    return entry if isinstance(entry, str) else InputError('it has no "url"')


def _from_table(lines: list[str], path: Path) -> Iterator[Cell]:
    """A list is a table of one column, perhaps with no heading."""
    start, separator, column = _find_header(lines)
    if not separator and (named := re.search(r"\.(csv|tsv)(\.gz)?$", path.name, re.I)):
        sample = "".join(lines[start : start + 20])
        separator = max(_SEPARATORS, key=sample.count) if named[1].lower() == "csv" else "\t"
        # One column of URLs may have commas of its own.
        rows = [line for line in lines[start:] if not _is_blank(line)]
        separator = separator if all(separator in row for row in rows[1:20]) and not start else ""
    if not separator:
        for number, line in enumerate(lines[start:], start=start + 1):
            if not _is_blank(line):
                yield number, _only_url(re.split(r'\t|\s+#|[,;]\s+|[,;]?"[,;]?', line.strip()))
        return

    # A stray quote in a comment would swallow the rows after it.
    kept = ("\n" if line.lstrip().startswith("#") else line for line in lines[start:])
    reader = csv.reader(kept, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = start + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, InputError(f"up to line {start + reader.line_num}, bad quoting ({error})")
            continue
        if _is_blank("".join(cells)):
            continue
        if column is None:
            yield number, _only_url(cells)
        elif column >= len(cells) or not cells[column].strip():
            yield number, InputError("its URL column is empty")
        elif _url_column([cells[column]]) is None:  # Joined files repeat their header.
            yield number, cells[column]


def _find_header(lines: list[str]) -> tuple[int, str, int | None]:
    """The first line of data, the separator if there are columns, and the column of URLs."""
    fallback: tuple[int, str, int | None] = (0, "", None)
    for at, line in enumerate(lines[:_TITLE_LINES]):
        separator = max(_SEPARATORS, key=line.count)
        cells = [cell.strip(' "\n') for cell in line.split(separator)]
        if _is_blank(line) and not (line.startswith("#") and len(cells) > 1):
            if at and not _is_blank(lines[at - 1]) and not fallback[1]:
                fallback = (at + 1, "", None)  # A title, set off by a blank line.
            continue
        if any(map(_URL_START.match, cells)):
            return fallback
        if (column := _url_column(cells)) is not None and not line.startswith("# "):
            return (at + 1, separator, column) if len(cells) > 1 else (at + 1, "", None)
        if len(list(filter(None, cells))) > 1 and not line.startswith("#"):
            below = lines[at + 1 : at + 2]
            if below and below[0].count(separator) >= len(cells) - 1:
                fallback = (at + 1, separator, None)
    return 0, "", None


def _only_url(cells: list[str]) -> str | InputError:
    filled = [cell.strip(" <>") for cell in cells if cell.strip()]
    urls = [cell for cell in filled if "://" in cell[:8]] or list(filter(_URL_START.match, filled))
    if len(urls) > 1:
        return InputError("it has several URLs: name the column of seeds 'url'")
    return (urls or filled)[0]
