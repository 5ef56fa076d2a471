"""What every kind of archive has in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, NamedTuple, Protocol, TypeVar
from urllib.parse import urlsplit

from subdoc.errors import ArchiveTrouble, CaptureRefused, PageExcluded, SubdocError
from subdoc.urls import host_of, is_private
from subdoc.warc.captures import Arrival, Outcome, clean_url, normal_digest
from subdoc.warc.http import Headers, inflate

T = TypeVar("T")

# Few enough that a listing of a huge site costs the archive little before we give it up.
ROWS_A_REPLY = 20_000
_TIMESTAMP = re.compile(r"/(\d{8,14})(?:[a-z]{2}_)?/")


class UrlRejected(SubdocError):
    """An archive will not look a URL up, and asking again would not help."""


class NoListingHere(ArchiveTrouble):
    """Listings are not where this kind of archive keeps them. The address may be wrong."""


class Reply(NamedTuple):
    url: str
    status: int
    headers: Headers
    payload: bytes  # As it was sent, perhaps compressed.
    cut: bool = False
    unsized: bool = False  # It stated no length, so only its content can show that it was cut.

    @property
    def is_capture(self) -> bool:
        """Whether the status is the archived site's, and not the archive's."""
        return "memento-datetime" in self.headers

    @property
    def is_exclusion(self) -> bool:
        said = self.headers.get("x-archive-wayback-runtime-error", "") + self.start()
        return self.status == 451 or bool(
            re.search("AccessControlException|has been excluded from the", said)
        )

    def start(self) -> str:
        """Enough text to know one of the archive's own pages by."""
        try:
            content = inflate(self.payload, self.headers.get("content-encoding", "")).content
        except CaptureRefused:
            return ""
        return content[:500_000].decode(errors="replace")


class Ask(Protocol):
    """Sends a request until `read` accepts the reply without raising ArchiveTrouble."""

    async def __call__(
        self, url: str, read: Callable[[Reply], T], *, headers: Headers | None = None
    ) -> T: ...


class Query(NamedTuple):
    url: str
    prefix: bool = False
    since: datetime | None = None
    pages_only: bool = False  # One good capture of each page will do.
    resume_key: str | None = None  # From an earlier listing that was not finished.


@dataclass(slots=True)
class Listed(Arrival):
    urlkey: str = ""  # The page that the archive files it under.


class Rows(NamedTuple):
    """One reply's part of a listing."""

    captures: list[Listed]
    more: bool = False
    resume_key: str = ""


class Archive(ABC):
    kind: ClassVar[str]
    lists_prefixes: ClassVar[bool] = True
    lists_sites: ClassVar[bool] = True  # Under a prefix, each page's rows come all together.

    def __init__(self, url: str) -> None:
        self.url = url
        self.name = url if self.kind == "wayback" else f"{self.kind}+{url}"

    @abstractmethod
    def list_captures(self, ask: Ask, query: Query) -> AsyncGenerator[Rows]:
        """Raises PageExcluded or UrlRejected. If the last part has `more`, the rest is lost."""

    def may_ask(self, url: str) -> bool:
        return origin_of(url) == origin_of(self.url)

    def may_hear_of(self, page_url: str) -> bool:
        return is_private(self.url) or not is_private(page_url)


def origin_of(url: str) -> str:
    """Raises ValueError if `url` has no usable host."""
    parts, host = urlsplit(url), host_of(url)
    port = "" if parts.port in (None, {"http": 80, "https": 443}.get(parts.scheme)) else parts.port
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port and f':{port}'}"


def with_modifier(link: str, modifier: str) -> str:
    """A replay link that asks for the bytes as captured (`id_`), or for a page to look at (``)."""
    return _TIMESTAMP.sub(rf"/\1{modifier}/", link, count=1)


def timestamp_in(link: str) -> str:
    found = _TIMESTAMP.search(link)
    return found[1] if found else ""


def listed(
    url: str,
    at: datetime,
    link: str,
    mime: str = "",
    status: str = "",
    digest: str = "",
    length: str = "",
    urlkey: str = "",
) -> Listed:
    """A capture that is known only from its row. `-` stands for a value that the index lacks."""
    mime = "".join(filter(str.isprintable, mime[:200]))
    return Listed(
        urlkey=urlkey,
        url=clean_url(url),
        listed_at=at,
        digest=normal_digest("".join(filter(str.isprintable, digest))),
        evidence=link,
        outcome=Outcome.LISTED,
        status=int(status) if re.fullmatch("[1-5][0-9][0-9]", status) else None,
        headers={"content-type": mime} if "/" in mime else {},
        length=int(length) if re.fullmatch("[0-9]{1,15}", length) else None,
    )


def listing_lines(reply: Reply, is_whole: Callable[[str], object] = bool) -> list[str]:
    """Only a whole reply with status 200 is a listing. No other shows that there is no capture."""
    if reply.status != 200:
        if reply.is_exclusion:
            raise PageExcluded
        if reply.status in (400, 414):
            raise UrlRejected
        if reply.status in (404, 405) or 300 <= reply.status < 400:
            raise NoListingHere(f"it answers a listing with HTTP {reply.status}")
        raise ArchiveTrouble(f"HTTP {reply.status}")
    content, broken = inflate(reply.payload, reply.headers.get("content-encoding", ""))
    lines = [line.strip() for line in content.decode("utf-8-sig", "replace").split("\n")]
    if broken or (reply.unsized and lines[-1] and not is_whole(lines[-1])):
        raise ArchiveTrouble("a listing breaks off")
    return lines


def not_a_listing(reply: Reply) -> SubdocError:
    return PageExcluded() if reply.is_exclusion else ArchiveTrouble("its reply is not a listing")
