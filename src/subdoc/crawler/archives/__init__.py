"""The dialects that archives speak. They build requests and read replies, but send nothing."""

from urllib.parse import urlsplit

from subdoc.crawler.archives.commoncrawl import CommonCrawl
from subdoc.crawler.archives.dialect import Archive, origin_of
from subdoc.crawler.archives.memento import Memento
from subdoc.crawler.archives.pywb import Pywb
from subdoc.crawler.archives.wayback import Wayback
from subdoc.errors import InputError
from subdoc.urls import without_credentials

DEFAULT_ARCHIVE = "https://web.archive.org"
_KINDS: dict[str, type[Archive]] = {
    dialect.kind: dialect for dialect in (Wayback, Pywb, Memento, CommonCrawl)
}


def parse_archive(text: str) -> Archive:
    """Read `[KIND+]URL`."""
    scheme, separator, rest = text.strip().partition("://")
    kind, _, scheme = scheme.lower().rpartition("+")
    url = f"{scheme}{separator}{rest}"
    if url != without_credentials(url):
        raise InputError("an archive's URL is stored and shown, so it cannot hold a password")
    if kind and kind not in _KINDS:
        raise InputError(f"{kind!r} is not a kind of archive: choose from {', '.join(_KINDS)}")
    try:
        parts = urlsplit(url)
        if scheme not in ("http", "https") or parts.query or not url.isprintable():
            raise ValueError
        return _KINDS[kind or Wayback.kind](origin_of(url) + parts.path.rstrip("/"))
    except ValueError:
        raise InputError(
            f"{text!r} is not an archive: write [KIND+]URL, as in pywb+http://localhost:8080/mine"
        ) from None
