"""A file's bytes, inflated if they are gzipped, as sound stretches with damage between them."""

import re
from collections import deque
from collections.abc import Iterator
from typing import IO, NamedTuple

from isal import isal_zlib

BREAKS_OFF = "it breaks off"
_CORRUPT = "its compressed data is corrupt"
_GZIP_MAGIC = b"\x1f\x8b\x08"
_PADDING = b"\0\r\n"
_READ_BYTES = 1 << 15
_PIECE_BYTES = 1 << 20
_HELD_BYTES = 16  # More than the line ends that follow a record.
_READS_RESCANNED = 4
_LONGEST_MATCH = 1 << 13


class Place(NamedTuple):
    """An offset in a file. If a gzip member starts there, `inflated` counts on inside it."""

    offset: int
    inflated: int = 0

    def __str__(self) -> str:
        return f"offset={self.offset}" + (f"&inflated={self.inflated}" if self.inflated else "")


class _Piece(NamedTuple):
    data: bytes
    member: int | None = None  # The offset of the gzip member that it starts, if it starts one.
    damage: str | None = None  # What is wrong after it.


class Stream:
    """Reads up to the next damage as if the file ended there. `resume` then goes on."""

    def __init__(self, file: IO[bytes], start: int = 0, end: int | None = None) -> None:
        self.damage: str | None = None
        self.reaches_end_of_file = end is None
        source = _Source(file, start, end)
        self._pieces = _inflate(source) if source.rest.startswith(_GZIP_MAGIC) else _copy(source)
        self._buffer = bytearray()
        self._position = start
        self._members: deque[tuple[int, int]] = deque()  # Position, and offset in the file.

    def resume(self) -> None:
        self._drop(len(self._buffer))
        self.damage = None

    def place(self) -> Place:
        if not self._members:
            return Place(self._position)
        position, offset = self._members[0]
        return Place(offset, self._position - position)

    def peek(self, size: int, *, after: int = 0) -> bytes:
        while len(self._buffer) < after + size and self._fill():
            pass
        return bytes(memoryview(self._buffer)[after : after + size])

    def skip(self, size: int) -> bool:
        """Pass over `size` bytes, if there are that many."""
        while size > len(self._buffer):
            size -= self._drop(len(self._buffer))
            if not self._fill():
                return False
        self._drop(size)
        return True

    def take(self, pattern: re.Pattern[bytes], limit: int) -> bytes | None:
        """Read what `pattern` matches here, within `limit` bytes."""
        while not (found := pattern.match(self._buffer, 0, limit)):
            if len(self._buffer) >= limit or not self._fill(at_least=len(self._buffer)):
                return None
        taken = bytes(found[0])
        self._drop(len(taken))
        return taken

    def read_up_to(self, pattern: re.Pattern[bytes], keep: int = 0) -> bytes:
        """Move to the next match, or to the end. Returns the first `keep` bytes on the way."""
        kept = b""
        while True:
            found = pattern.search(self._buffer)
            size = found.start() if found else max(0, len(self._buffer) - _LONGEST_MATCH)
            if ended := not found and not self._fill(at_least=_LONGEST_MATCH):
                size = len(self._buffer)
            kept += self.peek(min(size, keep - len(kept)))
            self._drop(size)
            if found or ended:
                return kept

    def _fill(self, at_least: int = 0) -> bool:
        size = len(self._buffer)
        while not self.damage and (piece := next(self._pieces, None)):
            if piece.member is not None and piece.data:
                self._members.append((self._position + len(self._buffer), piece.member))
            self._buffer += piece.data
            self.damage = piece.damage
            if len(self._buffer) > size + at_least:
                break
        self._drop(0)
        return len(self._buffer) > size

    def _drop(self, size: int) -> int:
        del self._buffer[:size]
        self._position += size
        while len(self._members) > 1 and self._members[1][0] <= self._position:
            self._members.popleft()
        return size


class _Source:
    """A range of a file. `rest` is what has been read from it and not yet used."""

    def __init__(self, file: IO[bytes], start: int, end: int | None) -> None:
        self.rest = b""
        self._file, self._read_to, self._end = file, start, end
        if start:
            file.seek(start)
        self.read_more()

    @property
    def offset(self) -> int:
        return self._read_to - len(self.rest)

    def read_more(self) -> bytes:
        left = _READ_BYTES if self._end is None else self._end - self._read_to
        more = self._file.read(min(left, _READ_BYTES))
        self.rest += more
        self._read_to += len(more)
        return more


def _copy(source: _Source) -> Iterator[_Piece]:
    while source.rest or source.read_more():
        data, source.rest = source.rest, b""
        yield _Piece(data)


def _inflate(source: _Source) -> Iterator[_Piece]:
    while source.rest or source.read_more():
        if not source.rest.startswith(_GZIP_MAGIC) and _skip_to_member(source):
            yield _Piece(b"", damage=_CORRUPT if source.rest else BREAKS_OFF)
        if source.rest:
            yield from _inflate_member(source)


def _skip_to_member(source: _Source) -> bool:
    """Returns whether more than padding was skipped."""
    junk = False
    while (start := source.rest.find(_GZIP_MAGIC)) < 0:
        junk = junk or bool(source.rest[:-2].strip(_PADDING))
        source.rest = source.rest[-2:]
        if not source.read_more():
            start = len(source.rest)
            break
    skipped, source.rest = source.rest[:start], source.rest[start:]
    return junk or bool(skipped.strip(_PADDING))


def _inflate_member(source: _Source) -> Iterator[_Piece]:
    """A member's last bytes wait for its checksum, so that a corrupt record is never whole."""
    member: int | None = source.offset
    inflater = isal_zlib.decompressobj(wbits=31)
    held = b""
    # Corrupt data can pass for sound well into the next members, so those are looked at again.
    recent = deque([source.rest[1:]], maxlen=_READS_RESCANNED)
    while True:
        try:
            data = inflater.decompress(source.rest, _PIECE_BYTES)
        except isal_zlib.error:  # type: ignore[misc]  # Its stub types the class as an instance.
            source.rest = b"".join(recent)
            yield _Piece(b"", damage=_CORRUPT)
            return
        source.rest = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        held += data
        if inflater.eof:
            yield _Piece(held, member)
            return
        if not data:
            if not (more := source.read_more()):
                source.rest = b"".join(recent)
                yield _Piece(held[:-_HELD_BYTES], member, BREAKS_OFF)
                return
            recent.append(more)
        if len(held) > _READ_BYTES:
            yield _Piece(held[:-_HELD_BYTES], member)
            held, member = held[-_HELD_BYTES:], None
