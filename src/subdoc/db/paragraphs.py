"""A dating as table rows, in which each paragraph keeps the id that it had."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from subdoc.db.bulk import insert_rows
from subdoc.db.histories import StoredDocument
from subdoc.db.models import Paragraph, Wording
from subdoc.times import iso
from subdoc.timestamping.dating import Dating
from subdoc.timestamping.lineages import Lineage
from subdoc.timestamping.ticking import is_ticking
from subdoc.timestamping.wording import wording_key

# Each document numbers its own paragraphs, so that workers need not agree on ids.
_IDS_PER_DOCUMENT = 10_000_000
_PARAGRAPH_COLUMNS = (
    "id", "document_id", "position", "short", "first_capture_id", "first_seen", "absent_at",
    "unread_before", "wording_seen", "boilerplate", "merged", "last_wording",
)  # fmt: skip
_WORDING_COLUMNS = (
    "paragraph_id", "number", "text", "change", "absent_at", "first_seen", "last_seen", "ended_at",
    "ticking", "found_in", "removed_in",
)  # fmt: skip


class StoredWording(NamedTuple):
    paragraph_id: int
    text: str
    first_seen: datetime
    absent_at: datetime | None
    ended_at: datetime | None
    found_in: int | None
    removed_in: int | None


def load_wordings(connection: Connection, document: StoredDocument) -> list[StoredWording]:
    if document.last_paragraph_id is None:
        return []
    query = (
        select(*(getattr(Wording, name) for name in StoredWording._fields))
        .join(Paragraph)
        .where(Paragraph.document_id == document.id)
        .order_by(Wording.paragraph_id, Wording.number)
    )
    return list(map(StoredWording._make, connection.execute(query)))


def recognise(dating: Dating, stored: list[StoredWording]) -> dict[Lineage, int]:
    """The id under which each lineage is stored, for those that are.

    Older captures may arrive later, so a lineage is known by its wordings and not by its birth.
    """
    if not stored:
        return {}
    holders: defaultdict[object, list[int]] = defaultdict(list)
    for paragraph_id, text, first_seen, *_ in reversed(stored):
        key = wording_key(text)
        holders[key, first_seen].append(paragraph_id)
        holders[key, None].append(paragraph_id)
    ids: dict[Lineage, int] = {}
    taken: set[int] = set()
    # Where a new capture joins two lineages or parts one, the block still on the page has the id.
    lineages = dict.fromkeys([*(block.lineage for block in dating.blocks), *dating.lineages])
    for same_start in (True, False):
        for lineage in lineages:
            for stay in reversed(lineage.stays):
                start = dating.windows[stay.first].capture.at if same_start else None
                candidates = [] if lineage in ids else holders[wording_key(stay.text), start]
                while candidates and lineage not in ids:
                    if (paragraph_id := candidates.pop()) not in taken:
                        ids[lineage] = paragraph_id
                        taken.add(paragraph_id)
    return ids


class _Discoveries:
    """Which run learned of each change. A change that is stored already keeps its run."""

    def __init__(self, stored: list[StoredWording], run_id: int | None) -> None:
        self._run_id = run_id
        self._known: defaultdict[tuple[int, str, bool], list[int | None]] = defaultdict(list)
        for w in reversed(stored):
            if w.absent_at:
                self._known[w.paragraph_id, wording_key(w.text), True].append(w.found_in)
            if w.ended_at:
                self._known[w.paragraph_id, wording_key(w.text), False].append(w.removed_in)

    def run(self, paragraph_id: int, text: str, *, came: bool) -> int | None:
        runs = self._known and self._known.get((paragraph_id, wording_key(text), came))
        return runs.pop() if runs else self._run_id


@dataclass
class ParagraphRows:
    """The paragraphs and wordings of several documents, on their way to the database."""

    paragraphs: list[tuple[Any, ...]] = field(default_factory=list)
    wordings: list[tuple[Any, ...]] = field(default_factory=list)

    def add(
        self,
        document: StoredDocument,
        dating: Dating,
        stored: list[StoredWording],
        *,
        min_chars: int,
        run_id: int | None,
    ) -> int:
        """Add one document's rows. Returns the highest id that it has ever given out."""
        ids = recognise(dating, stored)
        learned_in = _Discoveries(stored, run_id).run
        last_id = document.last_paragraph_id or document.id * _IDS_PER_DOCUMENT
        times = [iso(window.capture.at) for window in dating.windows]
        absences = [window.absent_at and iso(window.absent_at) for window in dating.windows]
        births = [
            (window.capture.id, times[at], absences[at], window.unread_before)
            for at, window in enumerate(dating.windows)
        ]
        blocks = {block.lineage: block for block in dating.blocks}
        long = [block.lineage for block in dating.blocks if len(block.text) >= min_chars]
        positions = dict(zip(long, range(len(long)), strict=True))

        for lineage in dating.lineages:
            if (id_ := ids.get(lineage)) is None:
                id_ = last_id = last_id + 1
            block, final = blocks.get(lineage), lineage.stays[-1]
            text = block.text if block else final.text
            self.paragraphs.append((
                id_, document.id, positions.get(lineage), len(text) < min_chars,
                *births[lineage.born], times[dating.worded[final.wording]],
                bool(block and block.boilerplate), lineage.merged, len(lineage.stays),
            ))  # fmt: skip
            for number, stay in enumerate(lineage.stays, start=1):
                absent_at, ended = absences[stay.first], stay.ended
                self.wordings.append((
                    id_, number, text if stay is final else stay.text, str(stay.change),
                    absent_at, times[stay.first],
                    ended and times[stay.last], ended and times[ended],
                    number > 1 and is_ticking(lineage, number - 1),
                    absent_at and learned_in(id_, stay.text, came=True),
                    ended and learned_in(id_, stay.text, came=False),
                ))  # fmt: skip
        return last_id

    def insert(self, connection: Connection) -> None:
        insert_rows(connection, Paragraph, _PARAGRAPH_COLUMNS, self.paragraphs)
        insert_rows(connection, Wording, _WORDING_COLUMNS, self.wordings)


def delete_paragraphs(connection: Connection, document_ids: Collection[int]) -> None:
    if document_ids:
        own = Paragraph.document_id.in_(document_ids)
        paragraphs = select(Paragraph.id).where(own)
        connection.execute(delete(Wording).where(Wording.paragraph_id.in_(paragraphs)))
        connection.execute(delete(Paragraph).where(own))
