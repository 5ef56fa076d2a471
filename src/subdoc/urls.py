"""Page keys, and which URLs may be sent to an archive."""

import ipaddress
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, unquote_to_bytes, urlsplit

from subdoc.errors import InputError

_USERINFO = re.compile(r"^((?:[a-z][a-z0-9+.-]*://)?)[^/?#]*@", re.IGNORECASE)
_REPLAY_LINK = re.compile(
    r"^(?:(?:https?:/+)?(?:(?:web|wayback|www)\.)?archive\.org/web/"
    r"(?:[0-9*]{1,14}[a-z_*]*/|(?=https?:/)))+(?:(https?):/+)?",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"[a-z][a-z0-9+-]*://", re.IGNORECASE)
_PADDING = " \t\r\n\xa0\u3000\u200b\u200e\u200f\ufeff"
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_UNDECODED = re.compile("[\ufffd\ud800-\udfff]")
_PASSWORD = re.compile(r":(?!//)[^@]*@")
_BARE_HOST = re.compile(r"localhost|\d+(\.\d+){3}|.*:.*|.*\.[a-z][a-z0-9-]+")
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f.]*:[0-9a-f:.]+")
_SESSION_IN_QUERY = re.compile(
    r"(?:jsessionid|phpsessid|sid)=[0-9a-z]{32}|aspsessionid[a-z]{8}=[a-z]{24}"
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[0-9a-z]{32}$")
_PRIVATE_SUFFIXES = (
    ".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".home", ".corp",
    ".home.arpa",
)  # fmt: skip
_UNESCAPED = "!\"$&'()*+,/:;<=>?@[\\]^`{|}"
MAX_URL_CHARS = 2000
MAX_KEY_CHARS = 2600  # PostgreSQL cannot index a longer one.


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """A page's only identity, spelled as the Wayback Machine's index spells it.

    It ignores scheme, case, `www`, credentials, default ports, fragments, session ids, the order
    of query parameters and a trailing slash. Raises ValueError if `url` has no usable host.
    """
    parts = urlsplit(url)
    host = re.sub(r"^www[0-9]*\.(?=.*\.)", "", host_of(url))
    key = ",".join(reversed(host.split(".")))
    if parts.port not in (None, 80, 443):
        key += f":{parts.port}"
    segments: list[str] = []
    for segment in _SESSION_IN_PATH.sub("", _one_spelling(parts.path)).split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    parameters = sorted(
        (p for p in _one_spelling(parts.query).split("&") if not _SESSION_IN_QUERY.fullmatch(p)),
        key=lambda parameter: parameter.split("=", 1),
    )
    query = "&".join(filter(None, parameters))
    return f"{key})/{'/'.join(segments)}{'?' * bool(query)}{query}"


def same_page(url: str, key: str) -> bool:
    try:
        return page_key(url) == key
    except ValueError:
        return False


def is_under(key: str, prefix: str) -> bool:
    """Whether a page lies under a seed such as `example.org/docs/*`, which leaves out `/docs2`."""
    start = page_key(prefix.removesuffix("*"))
    if prefix.endswith("/*") and not start.endswith("/"):
        return key == start or key.startswith((f"{start}/", f"{start}?"))
    return key.startswith(start)


def _one_spelling(part: str) -> str:
    raw = unquote_to_bytes(part)
    for _ in range(2):  # Links that were escaped more than once are common.
        raw = unquote_to_bytes(raw)
    return quote(raw, safe=_UNESCAPED).lower()


def host_of(url: str) -> str:
    """The host in lower-case ASCII. Raises ValueError if there is none."""
    host = (urlsplit(url).hostname or "").strip(".")
    if not host.isascii():
        import idna

        host = idna.encode(host, uts46=True).decode()
    if not _HOST.fullmatch(host):
        raise ValueError("no valid host")
    return host


def without_credentials(url: str) -> str:
    return _USERINFO.sub(r"\1", url)


def is_private(url: str) -> bool:
    """Whether the host means something only on the user's own network. Nothing is looked up."""
    host = host_of(url)
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_global
    # No public name ends in a number, but shorthand addresses such as 127.1 do.
    shorthand = re.search(r"\.(\d+|0x[0-9a-f]*)$", host)
    return "." not in host or host.endswith(_PRIVATE_SUFFIXES) or bool(shorthand)


def may_lead_to(source: str, target: str) -> bool:
    """Whether a reply from `source` may send us to `target`: never from public to private."""
    try:
        is_web = urlsplit(target).scheme in ("http", "https")
        return is_web and (is_private(source) or not is_private(target))
    except ValueError:
        return False


def parse_url(text: str) -> str:
    """Read a page's address as a person writes it: perhaps with no scheme, or as a Wayback link."""
    url = _REPLAY_LINK.sub(lambda link: f"{link[1] or 'http'}://", text.strip(_PADDING))
    full = url if _SCHEME.match(url) else f"http://{url.removeprefix('//')}"
    if problem := _problem(full, url):
        shown = _PASSWORD.sub(":***@", without_credentials(url[:MAX_URL_CHARS]))
        raise InputError(f"{shown[:200]!r} {problem}")
    return full.partition("#")[0].rstrip(_PADDING)


def _problem(url: str, written: str) -> str | None:
    if len(url) > MAX_URL_CHARS:
        return f"is over {MAX_URL_CHARS:,} characters long"
    if _UNDECODED.search(url):
        return "has bytes that are not UTF-8: save it as UTF-8, or write them as %XX"
    if _CONTROL.search(url):
        return "has control characters"
    if not url.lower().startswith(("http://", "https://")) or written.startswith("mailto:"):
        return "is not an http or https URL"
    if url != without_credentials(url):
        return "has a user name or password, which must not reach an archive"
    try:
        if len(page_key(url)) > MAX_KEY_CHARS:
            return f"is over {MAX_KEY_CHARS:,} characters long once escaped"
    except ValueError:
        return "is not a URL"
    parts = urlsplit(url)
    # With no scheme to vouch for it, a word or a number is not taken for a host.
    plausible = url == written or parts.port or _BARE_HOST.fullmatch(host_of(url))
    return None if plausible and not parts.netloc.endswith(":") else "is not a URL"
