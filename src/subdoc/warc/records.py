"""Cuts a WARC or ARC file into records.

warcio stops at ClueWeb09's first record, and FastWARC drops every second one without a word.
"""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from subdoc.errors import DamagedFile
from subdoc.timestamping.limits import MAX_BYTES
from subdoc.warc.http import MAX_HEAD_BYTES, Headers, parse_headers
from subdoc.warc.stream import BREAKS_OFF, Place, Stream

_MAX_BLOCK_BYTES = MAX_BYTES + MAX_HEAD_BYTES
_MAX_FAULTS = 10_000

_NOT_BLANK = re.compile(rb"[^\0\r\n \xef\xbb\xbf]")
_VERSION_LINE = re.compile(rb"WARC/\d\.\d{1,2} *\r?\n")
_WARC_HEAD = re.compile(
    # ClueWeb09 has blank lines inside URLs, so only one after the length ends a head.
    _VERSION_LINE.pattern
    + rb"(?:(?!WARC/|(?i:content-length)).*\n)*+(?:(?!WARC/)[^\r\n].*\n)++\r?\n"
)
_WARC_END = re.compile(rb"\r?\n\r?\n|[\r\n]*(?:WARC/|\Z)")
_CLUEWEB09_LINE = re.compile(rb"WARC/0\.18\r?\nWARC-")
_ARC_LINE = re.compile(
    rb"(?m)^(\w{1,20}:.{0,4000}?) [^ \n]{1,99} (\d{8,14}) (.{0,999}) (\d{1,15})\r?\n"
)


class Record(NamedTuple):
    place: Place
    headers: Headers
    block: bytes  # Only its start, if it is oversized.
    oversized: bool = False


def is_web_archive(stream: Stream) -> bool:
    return stream.peek(64).lstrip(b"\xef\xbb\xbf\r\n").startswith((b"WARC/", b"filedesc://"))


def read_records(
    file: IO[bytes], start: int = 0, end: int | None = None
) -> Iterator[Record | DamagedFile]:
    """Yield each sound record in a range of a file, and each stretch of damage between them."""
    stream = Stream(file, start, end)
    is_arc = _ARC_LINE.match(stream.peek(1 << 13))
    read, first_line = (_arc_record, _ARC_LINE) if is_arc else (_warc_record, _VERSION_LINE)
    faults = 0
    recovering = False
    while faults < _MAX_FAULTS:
        stream.read_up_to(first_line if recovering else _NOT_BLANK)
        place = stream.place()
        try:
            if stream.peek(1):
                yield read(stream, place)
                recovering = False
            elif damage := stream.damage:
                stream.resume()
                raise DamagedFile(damage)
            else:
                return
        except DamagedFile as fault:
            if not recovering:
                yield DamagedFile(f"{fault} at {place}")
            faults, recovering = faults + 1, True
    yield DamagedFile(f"it is too damaged to be read past {stream.place()}")


def _warc_record(stream: Stream, place: Place) -> Record:
    head = _head(stream, _WARC_HEAD)
    headers = parse_headers(head)
    declared = headers.get("content-length", "")
    if not re.fullmatch("[0-9]{1,15}", declared):
        raise DamagedFile("a record has no length")
    length = int(declared)
    if head.startswith(b"WARC/0.18") and (
        "warc-trec-id" in headers or headers.get("warc-type") == "warcinfo"
    ):
        # ClueWeb09's lengths are a little off, so only the next record shows where one ends.
        block = stream.read_up_to(_CLUEWEB09_LINE, keep=_MAX_BLOCK_BYTES + 1)
        if len(block) > _MAX_BLOCK_BYTES:
            return Record(place, headers, block[:MAX_HEAD_BYTES], oversized=True)
        cut = stream.reaches_end_of_file and len(block) < length - 100
        if not stream.peek(1) and (stream.damage or cut):
            raise DamagedFile(stream.damage or BREAKS_OFF)
        return Record(place, headers, block)
    # Looking ahead first means that a wrong length costs no record but its own.
    if length <= _MAX_BLOCK_BYTES and not _WARC_END.match(stream.peek(9, after=length)):
        raise DamagedFile("a record is not the length that it declares")
    return _record(stream, place, headers, length)


def _arc_record(stream: Stream, place: Place) -> Record:
    fields = _ARC_LINE.findall(_head(stream, _ARC_LINE).replace(b"\0", b"?"))[0]
    url, date, content_type, length = (field.decode(errors="backslashreplace") for field in fields)
    if url.startswith("filedesc:"):  # Writers disagree on what its length counts.
        return Record(place, {"warc-type": "warcinfo"}, stream.read_up_to(_ARC_LINE))
    headers = {
        "warc-type": "response",
        "warc-target-uri": url,
        "warc-date": date,
        "content-type": content_type.split(" ")[0],
    }
    return _record(stream, place, headers, int(length))


def _head(stream: Stream, pattern: re.Pattern[bytes]) -> bytes:
    if head := stream.take(pattern, MAX_HEAD_BYTES):
        return head
    stream.skip(1)
    raise DamagedFile("it has text that is no whole record")


def _record(stream: Stream, place: Place, headers: Headers, length: int) -> Record:
    oversized = length > _MAX_BLOCK_BYTES
    block = stream.peek(MAX_HEAD_BYTES if oversized else length)
    if not (oversized or len(block) == length) or not stream.skip(length):
        raise DamagedFile(stream.damage or BREAKS_OFF)
    return Record(place, headers, block, oversized)
