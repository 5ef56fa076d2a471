"""A user's text file, perhaps gzipped, as lines."""

import gzip
import io
import sys
import zlib
from pathlib import Path

from w3lib.encoding import html_to_unicode

from subdoc.errors import InputError


def read_lines(path: Path) -> list[str]:
    """Lines with their ends. `-` is standard input."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    text = html_to_unicode(None, data)[1]
    if "\0" in text:
        raise InputError(f"{path} is not a text file: save it as CSV or plain text, in UTF-8")
    return io.StringIO(text, newline=None).readlines()
