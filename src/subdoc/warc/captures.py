"""Records to captures, ready to be stored."""

import base64
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from urllib.parse import quote

from subdoc.errors import CaptureRefused, DamagedFile
from subdoc.times import parse_http_date, parse_timestamp, to_utc
from subdoc.timestamping.limits import TOO_LARGE
from subdoc.timestamping.screening import is_html
from subdoc.urls import MAX_KEY_CHARS, page_key, without_credentials
from subdoc.warc import clueweb
from subdoc.warc.http import Headers, parse_response, read_body
from subdoc.warc.records import Record

_WEB_URL = re.compile(r"https?://", re.I)
_REPLAY_LINK = re.compile(r"(?:https?://web\.archive\.org)?/web/\d{14}(?:[a-z]{2}_)?/(?=https?://)")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|\xff\xfe<|\xfe\xff\0<")
_UTF8_HTML = "text/html; charset=utf-8"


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
    refers_to_key: str | None = None  # The page of a revisit's original, if it is another.
    refers_to_at: datetime | None = None
    clueweb_id: str | None = None
    length: int | None = None  # Of the archive's record, as listed.
    source: str = ""  # The file that holds it.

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
    url = fields.get("warc-target-uri", "").strip("<>")
    if kind not in ("response", "resource", "revisit") or not _WEB_URL.match(url):
        return None
    clueweb_id = clueweb.id_in(fields)
    status, headers, payload = _response(record, kind, clueweb_id)
    if 200 <= status < 300 and not is_html(headers.get("content-type")) and not clueweb_id:
        return None
    replayed_at = None
    if link := _REPLAY_LINK.match(url):
        # A saved replay is a capture of the page that it shows, or else the archive's own answer.
        if not (replayed_at := parse_http_date((fields | headers).get("memento-datetime"))):
            return None
        url = url[link.end() :]
        if "location" in headers:
            headers["location"] = _REPLAY_LINK.sub("", headers["location"], count=1)

    try:
        url = _page_url(url)
        at = replayed_at or _fetch_date(fields, headers, clueweb_id)
    except (ValueError, OverflowError):
        if kind != "revisit" and not payload:
            return None
        raise DamagedFile(f"a record has no usable URL or date at {record.place}") from None
    arrival = Arrival(
        url,
        at,
        digest=normal_digest(fields.get("warc-payload-digest", "")),
        evidence=f"{source}#{record.place}",
        outcome=Outcome.READ,
        status=status,
        headers=headers,
        served_at=at,
        clueweb_id=clueweb_id,
        source=source,
    )
    if kind == "revisit" or status == 304:
        return _as_revisit(arrival, fields)
    return _with_body(arrival, record, payload)


def _response(record: Record, kind: str, clueweb_id: str | None) -> tuple[int, Headers, bytes]:
    """Status, headers and payload, whether or not the record has an HTTP head."""
    if "clueweb22-id" in record.headers:
        return 200, {"content-type": _UTF8_HTML}, record.block
    headers: Headers
    status, headers, payload = (
        (200, {}, record.block) if kind == "resource" else parse_response(record.block)
    )
    stated = record.headers.get("content-type", "")
    if not headers and kind != "revisit" and "application/http" not in stated:
        headers["content-type"] = stated
    if clueweb_id and "html" not in headers.get("content-type", "") and _MARKUP.match(payload):
        _, semicolon, parameters = headers.get("content-type", "").partition(";")
        headers["content-type"] = f"text/html{semicolon}{parameters}"
    return status, headers, payload


def _with_body(arrival: Arrival, record: Record, payload: bytes) -> Arrival | None:
    arrival.digest = arrival.digest or sha1_digest(payload)
    arrival.truncated = arrival.status == 206 or (
        "warc-truncated" in record.headers or "warc-segment-number" in record.headers
    )
    if record.oversized:
        arrival.outcome, arrival.reason = Outcome.REFUSED, TOO_LARGE
    elif 200 <= (arrival.status or 0) < 300:
        arrival.take_body(payload, arrival.headers)
    if not arrival.body:
        return arrival
    content_type = arrival.headers.get("content-type", "")
    if not arrival.clueweb_id:
        return arrival if "/" in content_type or b"<" in arrival.body[:1024] else None
    if arrival.clueweb_id.startswith("clueweb09-en") and is_html(content_type):
        arrival.body = clueweb.mend_english_09(arrival.body)
        arrival.headers["content-type"] = _UTF8_HTML
    return arrival


def _as_revisit(arrival: Arrival, fields: Headers) -> Arrival:
    arrival.outcome = Outcome.REVISIT
    if arrival.status == 304 or not arrival.headers:
        arrival.status = None  # The original's holds.
    if arrival.status is None and arrival.digest == sha1_digest(b""):
        arrival.digest = ""  # That is the digest of the empty 304, not of the page.
    with suppress(ValueError, OverflowError):
        named = page_key(_page_url(fields.get("warc-refers-to-target-uri", arrival.url)))
        arrival.refers_to_at = _parse_date(fields.get("warc-refers-to-date", ""))
        arrival.refers_to_key = None if named == page_key(arrival.url) else named
    return arrival


def _fetch_date(fields: Headers, headers: Headers, clueweb_id: str | None) -> datetime:
    if clueweb_id and clueweb_id.startswith("clueweb09"):
        return clueweb.fetch_date_in_09(headers)
    return _parse_date(fields.get("warc-date", ""))


def _parse_date(text: str) -> datetime:
    moment = parse_timestamp(text) if text.isdigit() else to_utc(datetime.fromisoformat(text))
    if not 1970 < moment.year < 3000:  # An unset clock would make everything look ancient.
        raise ValueError(f"no capture dates from {moment.year}")
    return moment


def _page_url(recorded: str) -> str:
    """Raises ValueError if no page can be stored under it."""
    if len(recorded) > MAX_KEY_CHARS or len(page_key(url := clean_url(recorded))) > MAX_KEY_CHARS:
        raise ValueError("too long a URL")
    return url


def clean_url(url: str) -> str:
    """A recorded URL without wget's brackets, credentials, or characters that cannot be shown."""
    url = url.strip("<>")[:MAX_KEY_CHARS]
    if "@" in url:
        url = without_credentials(url)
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
