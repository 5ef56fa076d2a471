"""A file's bytes, inflated if they are gzipped, with the offset at which each record starts."""

import io
from collections import deque
from typing import IO, Any

from isal import isal_zlib

from subdoc.errors import DamagedFile

GZIP_MAGIC = b"\x1f\x8b\x08"
_CHUNK = 1 << 16
_BUFFER = 1 << 18


class Stream(io.BufferedReader):
    """Reading raises DamagedFile at a broken gzip member, and can then go on with the next."""

    def __init__(self, file: IO[bytes]) -> None:
        self._inflater = _Inflater(file)
        super().__init__(self._inflater, _BUFFER)

    def offset_of(self, position: int) -> int:
        """Where in the file a member starts at `position`; failing that, `position` itself."""
        members = self._inflater.members
        while members and members[0][0] < position:
            members.popleft()
        return members[0][1] if members and members[0][0] == position else position

    def skip(self, size: int) -> int:
        """Pass over `size` bytes, and return how many there were."""
        left = size
        while left and (skipped := len(self.read(min(left, _BUFFER)))):
            left -= skipped
        return size - left


class _Inflater(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self.members: deque[tuple[int, int]] = deque(maxlen=64)  # Position, and offset in the file.
        self._file = file
        self._input = file.read(_CHUNK)
        self._consumed = len(self._input)
        self._position = 0
        self._gzipped = self._input.startswith(GZIP_MAGIC)
        self._member: Any = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._gzipped:
            data = self._inflate(len(buffer))
        else:
            self._input = self._input or self._file.read(len(buffer))
            data, self._input = self._input[: len(buffer)], self._input[len(buffer) :]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _inflate(self, size: int) -> bytes:
        while self._member or self._find_member():
            try:
                data: bytes = self._member.decompress(self._input, size)
            except isal_zlib.error:
                self._member, self._input = None, self._input[1:]
                raise DamagedFile("its compressed data is corrupt") from None
            if self._member.eof:
                self._member, self._input = None, self._member.unused_data
            else:
                self._input = self._member.unconsumed_tail
                if not data and not self._refill():
                    self._member, self._input = None, b""
                    raise DamagedFile("it breaks off")
            if data:
                return data
        return b""

    def _find_member(self) -> bool:
        skipped = False
        while (start := self._input.find(GZIP_MAGIC)) < 0:
            skipped = skipped or bool(self._input.strip(b"\0\r\n"))
            self._input = self._input[-2:]
            if not self._refill():
                self._input = b""
                if skipped:
                    raise DamagedFile("it breaks off")
                return False
        skipped = bool(self._input[:start].strip(b"\0\r\n")) or (skipped and start > 1)
        self._input = self._input[start:]
        self.members.append((self._position, self._consumed - len(self._input)))
        self._member = isal_zlib.decompressobj(wbits=31)
        if skipped:
            raise DamagedFile("its compressed data is corrupt")
        return True

    def _refill(self) -> bool:
        more = self._file.read(_CHUNK)
        self._input += more
        self._consumed += len(more)
        return bool(more)
