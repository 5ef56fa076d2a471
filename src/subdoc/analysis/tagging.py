"""`timex`: the temporal expressions in a file of texts."""

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from subdoc.analysis.rows import Rows
from subdoc.errors import InputError
from subdoc.inputs.texts import Text, read_texts
from subdoc.timex.tagger import tag

if TYPE_CHECKING:
    from subdoc.analysis.sheet import Sheet


class Expression(NamedTuple):
    """`start` and `end` count characters of the text with that `id`. `end` is exclusive."""

    id: str | int
    start: int
    end: int
    text: str
    type: str
    value: str
    earliest: datetime | None
    latest: datetime | None


def timex(file: str | os.PathLike[str]) -> Rows[Expression]:
    """Tag JSON lines of `id`, `text` and `date`. Unusable lines are named in `skipped`."""
    entries = list(read_texts(Path(file)))
    texts = [entry for entry in entries if isinstance(entry, Text)]
    skipped = [str(entry) for entry in entries if isinstance(entry, InputError)]
    if skipped and not texts:
        raise InputError(skipped[0])

    def read() -> Iterator[Expression]:
        for id_, text, date in texts:
            for e in tag(text, date):
                yield Expression(id_, e.start, e.end, e.text, e.type, e.value, e.earliest, e.latest)

    return Rows(Expression, read, _table, None, "jsonl", skipped=skipped, inputs=[Path(file)])


def _table(sheet: "Sheet", rows: Iterable[Expression]) -> None:
    for number, row in enumerate(rows):
        if not number:
            sheet.line(
                sheet.paint(f"{'Id':12} {'Characters':13} {'Type':8} {'Value':20} Text", "bold")
            )
        span = f"{row.start}-{row.end}"
        gutter = f"{row.id!s:12} ", sheet.paint(f"{span:13} {row.type:8} ", "dim")
        sheet.block(
            *gutter, sheet.paint(f"{row.value:20} ", "cyan"), text=" ".join(row.text.split())
        )
