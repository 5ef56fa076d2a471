"""Records to captures, ready to be stored."""

import base64
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from urllib.parse import quote

from subdoc.errors import CaptureRefused, DamagedFile
from subdoc.times import parse_http_date, parse_timestamp, to_utc
from subdoc.timestamping.screening import is_html
from subdoc.urls import MAX_URL_CHARS, page_key, without_credentials
from subdoc.warc.http import TOO_LARGE, Headers, parse_response, read_body
from subdoc.warc.records import Record

# ClueWeb09's own dates are impossible and weeks late, and a server's clock may be wrong.
_CLUEWEB09_START = datetime(2009, 1, 1, tzinfo=UTC)
_CLUEWEB09_END = datetime(2009, 2, 28, 23, 59, 59, tzinfo=UTC)
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|\xff\xfe<|\xfe\xff\0<")


class Outcome(StrEnum):
    """How far the reading of a capture has come."""

    LISTED = "listed"
    PLANNED = "planned"  # It is in the batch that is being fetched.
    READ = "read"
    REVISIT = "revisit"  # A record that points to another for its body.
    UNPLAYABLE = "unplayable"
    REFUSED = "refused"


@dataclass(slots=True)
class Arrival:
    """A capture as it comes from a file, a listing or a replay."""

    url: str
    listed_at: datetime
    digest: str
    evidence: str
    outcome: Outcome
    status: int | None = None
    headers: Headers = field(default_factory=dict)
    body: bytes | None = None
    truncated: bool = False
    reason: str | None = None
    served_at: datetime | None = None
    refers_to_key: str | None = None
    refers_to_at: datetime | None = None
    clueweb_id: str | None = None

    def take_body(self, payload: bytes, framing: Headers) -> None:
        """Decode `payload` as the `framing` headers describe it."""
        try:
            self.body, truncated = read_body(payload, framing)
            self.truncated = self.truncated or truncated
        except CaptureRefused as refusal:
            self.outcome, self.reason = Outcome.REFUSED, str(refusal)


def to_arrival(record: Record, source: str) -> Arrival | None:
    """The capture in a record, or None if it cannot be of a web page.

    Raises DamagedFile if it is of one, but has no usable URL or date.
    """
    fields = record.headers
    kind = fields.get("warc-type", "").lower()
    url = clean_url(fields.get("warc-target-uri", ""))
    if kind not in ("response", "resource", "revisit") or not re.match("https?://", url, re.I):
        return None
    status, headers, payload = (
        parse_response(record.block) if kind != "resource" else (200, {}, b"")
    )
    if not headers and kind != "revisit":
        payload = payload or record.block
        if "application/http" not in (stated := fields.get("content-type", "")):
            headers = {"content-type": stated}
    clueweb_id = clueweb_id_of(record)
    if clueweb_id and "html" not in headers.get("content-type", "") and _MARKUP.match(payload):
        headers["content-type"] = "text/html"
    if status == 200 and not is_html(headers.get("content-type")) and not clueweb_id:
        return None

    try:
        page_key(url)
        at = _fetch_date(fields, headers, clueweb_id)
    except (ValueError, OverflowError):
        raise DamagedFile(
            f"the record at offset {record.offset} has no valid URL or date"
        ) from None
    arrival = Arrival(
        url,
        at,
        digest=normal_digest(fields.get("warc-payload-digest", "")),
        evidence=f"{source}#offset={record.offset}",
        outcome=Outcome.READ,
        status=status,
        headers=headers,
        served_at=at,
        clueweb_id=clueweb_id,
    )
    if kind == "revisit" or status == 304:
        return _as_revisit(arrival, fields)
    arrival.digest = arrival.digest or sha1_digest(payload)
    arrival.truncated = (
        status == 206 or "warc-truncated" in fields or "warc-segment-number" in fields
    )
    if record.oversized:
        arrival.outcome, arrival.reason = Outcome.REFUSED, TOO_LARGE
    elif 200 <= status < 300:
        arrival.take_body(payload, headers)
        untyped = "/" not in headers.get("content-type", "")
        if untyped and arrival.body and b"<" not in arrival.body[:1024] and not clueweb_id:
            return None
    return arrival


def clueweb_id_of(record: Record) -> str | None:
    return record.headers.get("warc-trec-id") or record.headers.get("clueweb22-id")


def _as_revisit(arrival: Arrival, fields: Headers) -> Arrival:
    arrival.outcome = Outcome.REVISIT
    if arrival.status == 304 or not arrival.headers:
        arrival.status = None  # The original's holds.
    if arrival.status is None and arrival.digest == sha1_digest(b""):
        arrival.digest = ""  # That is the digest of the empty 304, not of the page.
    with suppress(ValueError, OverflowError):
        arrival.refers_to_at = _parse_date(fields.get("warc-refers-to-date", ""))
        named = clean_url(fields.get("warc-refers-to-target-uri", "")) or arrival.url
        arrival.refers_to_key = page_key(named)
    return arrival


def _fetch_date(fields: Headers, headers: Headers, clueweb_id: str | None) -> datetime:
    if clueweb_id and clueweb_id.startswith("clueweb09"):
        served = parse_http_date(headers.get("date"))
        return served if served and _CLUEWEB09_START <= served <= _CLUEWEB09_END else _CLUEWEB09_END
    return _parse_date(fields.get("warc-date", ""))


def _parse_date(text: str) -> datetime:
    return parse_timestamp(text) if text.isdigit() else to_utc(datetime.fromisoformat(text))


def clean_url(url: str) -> str:
    """A recorded URL without wget's brackets, credentials, or characters that cannot be shown."""
    url = without_credentials(url.strip("<>"))[:MAX_URL_CHARS]
    if url.isprintable() and " " not in url:
        return url
    return "".join(c if c.isprintable() and c != " " else quote(c, errors="replace") for c in url)


def normal_digest(digest: str) -> str:
    """SHA-1 digests in base 32 with no label, as archives list them; others as they come."""
    value = digest.removeprefix("sha1:").strip("-")[:200]
    if re.fullmatch("[0-9a-fA-F]{40}", value):
        return base64.b32encode(bytes.fromhex(value)).decode()
    return value


def sha1_digest(payload: bytes) -> str:
    return base64.b32encode(hashlib.sha1(payload, usedforsecurity=False).digest()).decode()
