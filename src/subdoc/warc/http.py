"""Archived HTTP responses. Their headers often lie, so the bytes decide how a body is read."""

import re
import sys
import zlib
from typing import NamedTuple

import brotli

from subdoc.errors import CaptureRefused
from subdoc.timestamping.limits import MAX_BYTES, TOO_LARGE

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Headers = dict[str, str]  # Names are in lower case.

MAX_HEAD_BYTES = 1 << 18

_STATUS_LINE = re.compile(rb"\s{0,4}HTTP/[\d.]+ +(\d{3})", re.I)
_INTERIM_RESPONSES = re.compile(rb"(?:HTTP/[\d.]+ 1\d\d.*\n(?:[^\r\n].*\n)*+\r?\n)+(?=HTTP/)")
_HEADER_LINE = re.compile(rb"[\w-]+: ")
_FOLD = re.compile(r"\n[ \t]+")
_HEAD_END = re.compile(rb"\n\r?\n")
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]{0,200})?\r?\n")
_TEXT = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]|\xff\xfe<|\xfe\xff\0<|[\t\n\r -~]{16}|\Z")
_MAX_GZIP_MEMBERS = 400


class Body(NamedTuple):
    content: bytes
    truncated: bool


def parse_headers(head: bytes) -> Headers:
    """Of a repeated header, the last value that is not blank."""
    text = head.decode(errors="backslashreplace").replace("\0", "")
    headers: Headers = {}
    for line in _FOLD.sub(" ", text.replace("\r\n", "\n")).split("\n"):
        name, colon, value = line.partition(":")
        if colon and (value := value.strip()):
            headers[name.strip().lower()] = value
    return headers


def parse_response(block: bytes) -> tuple[int, Headers, bytes]:
    """Status, headers and payload. ClueWeb may omit the status line, or the whole head."""
    if interim := _INTERIM_RESPONSES.match(block):
        block = block[interim.end() :]
    status = _STATUS_LINE.match(block)
    if not status and not _HEADER_LINE.match(block):
        return 200, {}, block
    end = _HEAD_END.search(block, 4, MAX_HEAD_BYTES)
    head, payload = (block[: end.start()], block[end.end() :]) if end else (block, b"")
    if status:
        head = head.lstrip().partition(b"\n")[2]
    return int(status[1]) if status else 200, parse_headers(head[:MAX_HEAD_BYTES]), payload


def read_body(payload: bytes, headers: Headers) -> Body:
    """Undo chunking and compression. Raises CaptureRefused past the size limit."""
    chunked = "chunked" in headers.get("transfer-encoding", "").lower()
    unchunked = _unchunk(payload) if chunked else Body(payload, truncated=False)
    content, broken = inflate(unchunked.content, headers.get("content-encoding", ""))
    declared = headers.get("content-length", "")
    # The declared length may count the bytes before or after decompression.
    expected = int(declared) if re.fullmatch("[0-9]{1,15}", declared) and not chunked else 0
    short = max(len(payload), len(content)) < expected
    return Body(content, unchunked.truncated or broken or short)


def _unchunk(payload: bytes) -> Body:
    """Many writers store the body already joined, and leave the header as it was."""
    if not _CHUNK_SIZE.match(payload):
        return Body(payload, truncated=False)
    content = bytearray()
    at = 0
    while line := _CHUNK_SIZE.match(payload, at):
        if not (size := int(line[1], 16)):
            return Body(bytes(content), truncated=False)
        at = line.end() + size
        content += payload[line.end() : at]
    return Body(bytes(content), truncated=payload[at:].strip() != b"0")


def inflate(data: bytes, encoding: str) -> Body:
    """Decompress, twice if need be. Raises CaptureRefused past the size limit."""
    whole = True
    for layer in range(2):
        named = encoding.lower() if layer == 0 and not _TEXT.match(data) else ""
        try:
            if data.startswith(b"\x1f\x8b") or "deflate" in named:
                data, ended = _inflate_zlib(data)
            elif data.startswith(b"\x28\xb5\x2f\xfd"):
                frame = zstd.ZstdDecompressor()
                data, ended = frame.decompress(data, MAX_BYTES + 1), frame.eof
            elif "br" in named:
                stream = brotli.Decompressor()
                data = stream.process(data, output_buffer_limit=MAX_BYTES + 1)
                ended = stream.is_finished()
            else:
                break
        except (zlib.error, zstd.ZstdError, brotli.error):
            return Body(b"", truncated=True)
        whole = whole and ended
        if len(data) > MAX_BYTES:
            break
    if len(data) > MAX_BYTES:
        raise CaptureRefused(TOO_LARGE)
    return Body(data, truncated=not whole)


def _inflate_zlib(data: bytes) -> tuple[bytes, bool]:
    # "deflate" is sent both with its zlib wrapper and without.
    wrapped = data[0] == 0x1F or (data[0] & 15 == 8 and int.from_bytes(data[:2]) % 31 == 0)
    content = b""
    for _ in range(_MAX_GZIP_MEMBERS):
        stream = zlib.decompressobj(47 if wrapped else -15)
        content += stream.decompress(data, MAX_BYTES + 1 - len(content))
        data = stream.unused_data
        if not data.startswith(b"\x1f\x8b") or len(content) > MAX_BYTES:
            return content, stream.eof
    return content, False
