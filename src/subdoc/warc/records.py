"""Cuts a WARC or ARC file into records.

warcio stops at ClueWeb09's first record, and FastWARC drops every second one without a word.
"""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from subdoc.errors import DamagedFile
from subdoc.timestamping.limits import MAX_BYTES
from subdoc.warc.http import MAX_HEAD_BYTES, Headers, parse_headers
from subdoc.warc.stream import Stream

_VERSION_LINE = re.compile(rb"WARC/\d+\.\d+\s*")
_ARC_LINE = re.compile(rb"(\w+:.*?) \S+ (\d{8,14}) (.*) (\d+)\s*")
_CLUEWEB09 = b"WARC/0.18"
_MAX_BLOCK_BYTES = MAX_BYTES + MAX_HEAD_BYTES


class Record(NamedTuple):
    offset: int
    headers: Headers
    block: bytes  # Only its start, if it is oversized.
    oversized: bool = False


def is_web_archive(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf\r\n").startswith((b"WARC/", b"filedesc://"))


def read_records(file: IO[bytes]) -> Iterator[Record | DamagedFile]:
    """Yield each sound record, and each stretch of damage between them."""
    reader = _Reader(Stream(file))
    damaged = False
    while True:
        try:
            record = reader.next(after_damage=damaged)
        except DamagedFile as damage:
            if not damaged:
                yield DamagedFile(f"{damage} at or after the record at offset {reader.offset}")
            damaged = True
            continue
        if record is None:
            return
        damaged = False
        yield record


class _Reader:
    def __init__(self, stream: Stream) -> None:
        self.offset = 0
        self._stream = stream
        self._line = b""  # A first line that was met while reading the record before.
        self._is_arc = False

    def next(self, *, after_damage: bool) -> Record | None:
        while line := self._line or self._stream.readline(MAX_HEAD_BYTES):
            self._line = b""
            self._is_arc = self._is_arc or line.startswith(b"filedesc://")
            if _VERSION_LINE.fullmatch(line.removeprefix(b"\xef\xbb\xbf")):
                self.offset = self._stream.offset_of(self._stream.tell() - len(line))
                return self._warc_record(line)
            if self._is_arc and (fields := _ARC_LINE.fullmatch(line[:4096])):
                self.offset = self._stream.offset_of(self._stream.tell() - len(line))
                return self._arc_record(fields)
            if line.strip(b"\0\r\n ") and not after_damage:
                raise DamagedFile("it has text that is no record")
        return None

    def _warc_record(self, version: bytes) -> Record:
        loose = version.startswith(_CLUEWEB09)
        head = bytearray()
        while len(head) < MAX_HEAD_BYTES and (line := self._stream.readline(MAX_HEAD_BYTES)):
            # ClueWeb09 has blank lines inside URLs, and always ends its head with the length.
            if line.isspace() and (not loose or b"\ncontent-length:" in head.lower()):
                break
            head += line
        else:
            raise DamagedFile("it breaks off")
        headers = parse_headers(bytes(head))
        length = headers.get("content-length", "")
        if not re.fullmatch("[0-9]{1,15}", length):
            raise DamagedFile("a record has no length")
        if loose and ("warc-trec-id" in headers or headers.get("warc-type") == "warcinfo"):
            return self._record_up_to_next(headers, int(length))
        return self._record(headers, int(length))

    def _arc_record(self, fields: re.Match[bytes]) -> Record:
        url, date, content_type, length = (f.decode(errors="replace") for f in fields.groups())
        if url.startswith("filedesc:"):  # Writers disagree on what its length counts.
            while self._stream.readline(MAX_HEAD_BYTES).strip():
                pass
            self._skip_arc_metadata()
            return Record(self.offset, {"warc-type": "warcinfo"}, b"")
        headers = {
            "warc-type": "response",
            "warc-target-uri": url,
            "warc-date": date,
            "content-type": content_type.split(" ")[0],
        }
        return self._record(headers, int(length))

    def _skip_arc_metadata(self) -> None:
        while line := self._stream.readline(MAX_HEAD_BYTES):
            if _ARC_LINE.fullmatch(line[:4096]):
                self._line = line
                return

    def _record(self, headers: Headers, length: int) -> Record:
        kept = length if length <= _MAX_BLOCK_BYTES else MAX_HEAD_BYTES
        block = self._stream.read(kept)
        if len(block) + self._stream.skip(length - kept) < length:
            raise DamagedFile("it breaks off")
        if not self._is_arc and self._stream.peek(1)[:1] not in b"\r\n":
            raise DamagedFile("a record is not the length that it declares")
        return Record(self.offset, headers, block, oversized=kept < length)

    def _record_up_to_next(self, headers: Headers, length: int) -> Record:
        """ClueWeb09's lengths are a little off, so only the next record shows where one ends."""
        block = bytearray()
        size = 0
        while line := self._stream.readline(MAX_HEAD_BYTES):
            if line.rstrip() == _CLUEWEB09:
                self._line = line
                break
            size += len(line)
            if size <= _MAX_BLOCK_BYTES:
                block += line
        if not line and size < length - 100:
            raise DamagedFile("it breaks off")
        return Record(self.offset, headers, bytes(block[:length]), size > _MAX_BLOCK_BYTES)
