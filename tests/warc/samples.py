"""Records written byte by byte, including those that no proper writer would make."""

import gzip
from pathlib import Path

from subdoc.errors import DamagedFile
from subdoc.warc.captures import sha1_digest
from subdoc.warc.files import read_file
from tests.support.pages import URL, year


def stamp(number):
    return f"{year(number):%Y-%m-%dT%H:%M:%SZ}"


def head(fields, end="\r\n"):
    lines = (f"{name}: {value}{end}" for name, value in fields.items() if value is not None)
    return ("".join(lines) + end).encode(errors="surrogateescape")


def http(body, status=200, headers=None):
    fields = {"Content-Type": "text/html"} | (headers or {})
    return f"HTTP/1.1 {status} -\r\n".encode() + head(fields) + body


def record(block, at=2004, url=URL, kind="response", fields=None):
    usual = {
        "WARC-Type": kind,
        "WARC-Target-URI": url,
        "WARC-Date": stamp(at),
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(block),
    }
    return b"WARC/1.0\r\n" + head(usual | (fields or {})) + block + b"\r\n\r\n"


def response(body, at=2004, url=URL, status=200, headers=None):
    return record(http(body, status, headers), at, url)


def revisit(at, url=URL, *, of_body=None, of_year=None, of_url=None, block=b""):
    fields = {
        "WARC-Payload-Digest": of_body and f"sha1:{sha1_digest(of_body)}",
        "WARC-Refers-To-Date": of_year and stamp(of_year),
        "WARC-Refers-To-Target-URI": of_url,
    }
    return record(block, at, url, "revisit", fields)


def arc(*pages):
    """The records of an ARC file of (url, year, body) tuples."""
    info = b"1 0 Sample\nURL IP-address Archive-date Content-type Archive-length\n"
    records = [b"filedesc://sample.arc 0.0.0.0 20040101000000 text/plain %d\n" % len(info) + info]
    for url, at, body in pages:
        line = f"{url} 192.0.2.1 {year(at):%Y%m%d%H%M%S} text/html {len(http(body))}\n"
        records.append(line.encode() + http(body))
    return [each + b"\n" for each in records]


def clueweb09(id_, body, url=URL, date="Tue, 13 Jan 2009 18:05:10 GMT", length_error=0):
    headers = {"Content-Type": "text/html; charset=utf-8", "Content-Encoding": "gzip", "Date": date}
    block = head(headers | {"Content-Length": len(body)}, "\n") + body + b"\n\n"
    fields = {
        "WARC-Type": "response",
        "WARC-Target-URI": url,
        "WARC-Date": "2009-03-65T08:43:19-0800",
        "WARC-TREC-ID": id_,
        "Content-Type": "application/http;msgtype=response",
        "Content-Length": len(block) + length_error,
    }
    return b"WARC/0.18\n" + head(fields, "\n") + block


def clueweb12(id_, body, url=URL):
    return record(http(body), 2012, url, fields={"WARC-TREC-ID": id_})


def clueweb22(id_, body, url=URL):
    fields = {"ClueWeb22-ID": id_, "WARC-Date": "2022-08-24T00:45:10.1234567Z"}
    return record(body, url=url, fields=fields)


def zipped(records):
    return b"".join(gzip.compress(each, mtime=0) for each in records)


def save(name, *records):
    """Write a file, with a gzip member for each record if its name calls for that."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(records) if path.suffix == ".gz" else b"".join(records))
    return path


def read(path):
    """A file's captures, and the messages about its damage."""
    items = list(read_file(Path(path)))
    damage = [item for item in items if isinstance(item, DamagedFile)]
    return [item for item in items if item not in damage], list(map(str, damage))
