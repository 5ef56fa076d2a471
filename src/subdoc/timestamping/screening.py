"""Sorts a page's captures into its versions and those that prove nothing.

A capture is judged by itself and by the good captures before it. Later ones have a say only once
they are good themselves, so nothing after a reference can change which captures count.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urljoin

from subdoc.errors import CaptureRefused
from subdoc.timestamping.blocks import Splitter, decode
from subdoc.timestamping.captures import Capture, Version
from subdoc.timestamping.limits import MIN_CHARS
from subdoc.timestamping.notices import Flaw, notice_in
from subdoc.timestamping.wording import wording_key
from subdoc.urls import page_key, same_page

_MAX_NOTICE_CHARS = 600  # The most prose of its own that a notice has.
_MAX_SHELL_CHARS = 200
_MAX_NOTICE_BLOCKS = 300
_CUT = "\ufdd0"  # A non-character, to find where a truncated body stops.
_REFRESH = re.compile(
    r"""<meta\b(?=[^<>]{0,500}\brefresh\b)[^<>]{0,500}?url\s*=\s*['"]?([^'">\s]+)""", re.I
)
_EMPTY_MOUNT = re.compile(
    r"""<div\s[^<>]{0,200}\bid=['"]?(?:root|app|__next|__nuxt|react-root)\b[^<>]{0,200}>\s*</div"""
    r"|<app-root\b"
)


def is_html(content_type: str | None) -> bool:
    """Whether a type may be a web page. Many old captures state no type, or nonsense."""
    kind = (content_type or "").partition(";")[0].strip().lower()
    return "html" in kind or "/" not in kind or kind == "warc/revisit"


class Screen:
    """Takes a page's captures oldest first."""

    def __init__(self, bodies: Mapping[bytes, bytes]) -> None:
        self.versions: list[Version] = []
        self.flaws: dict[Capture, str] = {}
        self._bodies = bodies
        self._splitter = Splitter()
        self._read: dict[tuple[bytes, str | None, bool], tuple[list[str], Flaw | None]] = {}
        self._whole: list[str] = []  # The blocks of the last good capture that was not cut off.
        self._suspects: list[Version] = []  # Taken for notices, before there was a page to compare.

    def add(self, capture: Capture, *, vouched_for: bool = False) -> None:
        """A capture that is `vouched_for` is the page whatever it says, if it has any text."""
        if flaw := _flaw_in_head(capture):
            self.flaws[capture] = flaw
            return
        try:
            blocks, flaw = self._split(capture)
        except CaptureRefused as refusal:
            self.flaws[capture] = str(refusal)
            return
        version = Version(capture, blocks)
        if vouched_for and blocks:
            flaw = None
        elif not flaw and (flaw := _notice(blocks, self._whole)) and not self.versions:
            self._suspects.append(version)
        if flaw:
            self.flaws[capture] = flaw
            return
        self._acquit_suspects(blocks)
        self._drop_stand_in(blocks)
        self.versions.append(version)
        if not capture.truncated:
            self._whole = blocks

    def _split(self, capture: Capture) -> tuple[list[str], Flaw | None]:
        if capture.body is None:
            return [], Flaw.EMPTY
        key = (capture.body, capture.content_type, capture.truncated)
        if key not in self._read:
            html = decode(self._bodies[capture.body], capture.content_type)
            if html.startswith("%PDF-") or "\0\0" in html[:512]:
                return [], Flaw.NOT_HTML
            blocks = self._splitter.split(html + _CUT if capture.truncated else html)
            if capture.truncated and blocks and blocks[-1].endswith(_CUT):
                # Half a block would pass for an edit. Keep it only if it is all there is.
                blocks = blocks[:-1] or list(filter(None, [blocks[-1][:-1].rstrip()]))
            self._read[key] = blocks, _flaw_in_markup(html, blocks, capture.url)
        return self._read[key]

    def _acquit_suspects(self, blocks: list[str]) -> None:
        """What read like a notice was the page after all, if the page still says the same."""
        for suspect in self._suspects:
            said = [block for block in suspect.blocks if notice_in(block)]
            if _share_kept(said, blocks) > 0.5:
                del self.flaws[suspect.capture]
                self.versions.append(suspect)
        self._suspects = []

    def _drop_stand_in(self, after: list[str]) -> None:
        """Set aside a few unrelated words that replaced the page until it came back as it was.

        This catches the notices whose phrases or language we do not know.
        """
        if not self.versions or not _is_brief(self.versions[-1].blocks, after):
            return
        start = len(self.versions) - 1
        while start > 0 and _is_brief(self.versions[start - 1].blocks, after):
            start -= 1
        if start == 0:
            return
        before, between = self.versions[start - 1].blocks, self.versions[start:]
        if _share_kept(before, after) >= 0.5 and not any(
            _share_kept(_prose(before), v.blocks) or _share_kept(_prose(v.blocks), after)
            for v in between
        ):
            self.flaws.update((version.capture, Flaw.STAND_IN) for version in between)
            del self.versions[start:]


def _flaw_in_head(capture: Capture) -> Flaw | None:
    if capture.status in (404, 410):
        return Flaw.NOT_FOUND
    if 300 <= capture.status < 400 and capture.status != 304:
        return _redirect(capture.url, capture.location)
    if not 200 <= capture.status < 300:
        return Flaw.HTTP_ERROR
    return None if is_html(capture.content_type) else Flaw.NOT_HTML


def _redirect(url: str, location: str | None) -> Flaw:
    """A redirect of unknown target may be from http to https, so it does not show a page gone."""
    with suppress(ValueError):
        if location and not same_page(urljoin(url, location), page_key(url)):
            return Flaw.REDIRECT
    return Flaw.SELF_REDIRECT


def _flaw_in_markup(html: str, blocks: list[str], url: str) -> Flaw | None:
    if not _is_under(blocks, _MAX_SHELL_CHARS):
        return None
    if (refresh := _REFRESH.search(html)) and "<noscript" not in html[: refresh.start()][-200:]:
        flaw = _redirect(url, refresh[1])
        if flaw is Flaw.REDIRECT:  # A page may well reload itself.
            return flaw
    if not blocks:
        return Flaw.SCRIPT_SHELL if "<script" in html else Flaw.EMPTY
    if not _prose(blocks) and _EMPTY_MOUNT.search(html):
        return Flaw.SCRIPT_SHELL
    return None


def _notice(blocks: list[str], before: list[str]) -> Flaw | None:
    """A notice has a stock phrase, little prose of its own, and has displaced the page."""
    if len(blocks) > _MAX_NOTICE_BLOCKS:
        return None
    known = set(before)
    own = [block for block in blocks if block not in known]
    if not _is_under(_prose(own), _MAX_NOTICE_CHARS + 400):
        return None
    if before and _share_kept(_prose(before) or before, blocks, exactly=True) > 0.7:
        return None
    kinds = [notice_in(block) for block in own]
    rest = _prose([block for block, kind in zip(own, kinds, strict=True) if not kind])
    # A shell's "please enable JavaScript" also turns up in challenges, which say more.
    found = min(filter(None, kinds), key=lambda kind: kind is Flaw.SCRIPT_SHELL, default=None)
    limit = _MAX_NOTICE_CHARS if found in (Flaw.FOR_SALE, Flaw.CHALLENGE) else _MAX_SHELL_CHARS
    return found if _is_under(rest, limit) else None


def _prose(blocks: list[str]) -> list[str]:
    return [block for block in blocks if len(block) >= MIN_CHARS]


def _is_under(blocks: list[str], chars: int) -> bool:
    return len(blocks) < chars and sum(map(len, blocks)) < chars


def _is_brief(blocks: list[str], page: list[str]) -> bool:
    return _is_under(blocks, _MAX_NOTICE_CHARS) and 3 * sum(map(len, blocks)) < sum(map(len, page))


def _share_kept(blocks: list[str], later: list[str], *, exactly: bool = False) -> float:
    """The share of the text of `blocks` that `later` has too."""
    key = str if exactly else wording_key
    kept = set(map(key, later))
    return sum(len(b) for b in blocks if key(b) in kept) / (sum(map(len, blocks)) or 1)
