"""Small page histories, and WARC files of them."""

import io
from datetime import UTC, datetime

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

URL = "http://example.org/page"
A = "The harbour ferry leaves from the north pier every hour between dawn and dusk."
B = "Bicycles travel free of charge, provided that their owners carry them aboard."
C = "In rough weather a replacement bus runs along the coast road to the lighthouse."


def year(number):
    """The moment at which that year's capture is made."""
    return datetime(number, 6, 1, 12, tzinfo=UTC)


def html(*paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<html><body>{body}</body></html>".encode()


def write_warc(path, captures):
    """Write (url, time, body) tuples, or (url, time, body, status), with an independent writer."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, at, body, *status in captures:
            headers = [("Content-Type", "text/html"), ("Content-Length", str(len(body)))]
            record = writer.create_warc_record(
                url,
                "response",
                payload=io.BytesIO(body),
                http_headers=StatusAndHeaders(f"{(status or [200])[0]} -", headers, "HTTP/1.1"),
                warc_headers_dict={"WARC-Date": f"{at:%Y-%m-%dT%H:%M:%SZ}"},
            )
            writer.write_record(record)
    return path
