"""HTML to blocks: the pieces of text between block tags, or two `<br>` in a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, filterfalse, groupby, repeat, takewhile
from operator import sub

from w3lib.encoding import html_to_unicode

from subdoc.timestamping.limits import MIN_CHARS, MarkupGuard, check_counts, parse

BLOCK_TAGS = (
    "p", "li", "td", "tr", "div", "dd", "dt", "dl", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6",
    "pre", "th", "table", "address", "article", "aside", "blockquote", "body", "caption", "center",
    "col", "colgroup", "details", "dialog", "dir", "fieldset", "figcaption", "figure", "footer",
    "form", "frameset", "head", "header", "hgroup", "hr", "html", "legend", "listing", "main",
    "menu", "nav", "optgroup", "option", "search", "section", "select", "summary", "tbody", "tfoot",
    "thead",
)  # fmt: skip
HIDDEN_TAGS = [
    "script", "style", "noscript", "template", "title", "iframe", "noframes", "noembed", "textarea",
]  # fmt: skip


def _any_tag(names: Iterable[str]) -> str:
    """A pattern that branches letter by letter, which `re` matches twice as fast as a list."""
    branches = [
        f"[{first}{first.upper()}]{_any_tag(name[1:] for name in group)}" if first else r"[\s/>]"
        for first, group in groupby(sorted(names), key=lambda name: name[:1])
    ]
    return f"(?:{'|'.join(branches)})"


# Our marks are control characters that pass through the parser as text. A page's own become spaces.
_SEGMENT_END, _BLOCK_END, _LINE_END = "\x1d", "\x1e", "\x1f"
_MARK_REFERENCE = re.compile(rb"&#(?:0*+(?:29|30|31)(?!\d)|x0*+1[def](?![\da-f]));?", re.I)

_WIDE_SPACES = "".join(filter(str.isspace, map(chr, range(0x80, 0x3001))))
_ASCII_SPACES = bytes.maketrans(b"\t\n\v\f\r\x1c\x1f", b" " * 7)
_ASCII_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1C), 0x7F])
_WIDE_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")  # In UTF-8, where it is quicker to find.
_SPACES = re.compile("   *")  # With `{2,}`, the engine cannot skip to the first two.

_CELL = f"{_BLOCK_END}<hR><tD "  # The rule ends any <svg> that was left open.
_BLOCK_TAG = re.compile(f"<(?=/?+{_any_tag(BLOCK_TAGS)})".encode())
_LINE_BREAK = re.compile(f"<(?=/?+{_any_tag(['br'])})".encode())
_BLANK_LINE = re.compile(rf"{_LINE_END}[^\S{_SEGMENT_END}{_BLOCK_END}{_LINE_END}]*+{_LINE_END}")
# Cuts fall before the commonest block tags, and not in comments or scripts. This is only a good
# guess: the parser has the last word.
_SEGMENT = re.compile(
    rb""".[^<]*+
    (?: <(?: [^pPlLdDhHtTsSnN!<]
           | !--(?:[^-]++|-(?!->))*+
           | (?i:(?:no)?script)(?:[^<]++|<(?!/(?i:(?:no)?script)))*+
           | (?!(?i:p|li|div|dt|h[1-6]|t[rd])[\s>])
         ) [^<]*+
    )*+""",
    re.X | re.S,
)
# Ends the tag, comment or hidden element in which a body broke off, and adds to the open block.
_BREAK_OFF = "x\"'>-->" + "".join(f"</{tag}>" for tag in HIDDEN_TAGS) + "x"
_SEGMENTS_AT_ONCE = 10_000
_MAX_REMEMBERED_BYTES = 30_000_000


def decode(body: bytes, content_type: str | None) -> str:
    """The page's markup, less any toolbar that an archive added."""
    return _without_banners(_without_toolbars(html_to_unicode(content_type, body)[1]))


def _without_toolbars(html: str) -> str:
    # A page that was restored from the archive, and then archived again, has two.
    page, *inserts = html.split("<!-- BEGIN WAYBACK TOOLBAR INSERT -->")
    ends = (insert.rpartition("<!-- END WAYBACK TOOLBAR INSERT -->") for insert in inserts)
    return "".join([page, *(after for _, _, after in ends)])


def _without_banners(html: str) -> str:
    """Remove a toolbar that has lost its comments, and the banner of OpenWayback and Archive-It."""
    if '<div id="wm-' not in html:
        return html
    kept, start, depth = [], 0, 0
    for tag in re.finditer(r'</div|<div( id="wm-(?:ipp|disclaim))?', html, re.I):
        if depth:
            depth += -1 if tag[0][1] == "/" else 1
            start = tag.start()
        elif tag[1]:
            kept.append(html[start : tag.start()])
            depth = 1
    return "".join(kept if depth else [*kept, html[start:]])


class Splitter:
    """Splits the versions of one page, parsing the markup that they share only once."""

    def __init__(self) -> None:
        self._blocks_of: dict[bytes, list[str]] = {}
        self._remembered_bytes = 0
        self._segments: list[bytes] = []  # Of the last version.
        self._guard = MarkupGuard()

    def split(self, html: str, *, truncated: bool = False) -> list[str]:
        """Raises CaptureRefused for markup past the limits."""
        if truncated:  # Half a block would pass for an edit. Keep it only if it is all there is.
            return self.split(html + _BREAK_OFF)[:-1] or self.split(html)
        if self._remembered_bytes > _MAX_REMEMBERED_BYTES:
            self._blocks_of, self._remembered_bytes = {}, 0
        markup = html.encode(errors="ignore")
        segments = self._segments = _cut(markup, self._segments)
        unseen = list(dict.fromkeys(filterfalse(self._blocks_of.__contains__, segments)))
        self._guard.check(markup, unseen=b"".join(unseen))
        if self._learn(unseen):
            blocks = list(chain.from_iterable(map(self._blocks_of.__getitem__, segments)))
        else:
            blocks = split(html)
        check_counts(blocks)
        return blocks

    def _learn(self, segments: list[bytes]) -> bool:
        """Fails if a cut fell in an attribute, a hidden element or <xmp>, where tags are text."""
        found: list[str] = []
        for start in range(0, len(segments), _SEGMENTS_AT_ONCE):
            check_counts(found)  # A page that is far past a limit is not read to its end.
            batch = segments[start : start + _SEGMENTS_AT_ONCE]
            text = _marked_text([*batch, b"<p>"])
            *texts, _ = _collapse(text).split(_SEGMENT_END)
            if len(texts) != len(batch) or _CELL in text:
                return False
            blocks = list(map(_blocks, texts))
            found += chain.from_iterable(blocks)
            self._blocks_of.update(zip(batch, blocks, strict=True))
            self._remembered_bytes += sum(map(len, batch))
        return True


def opening(blocks: Iterable[str], *, paragraphs: int = 4) -> Iterator[str]:
    """The blocks up to the end of the first few paragraphs."""
    for block in blocks:
        yield block
        paragraphs -= len(block) >= MIN_CHARS
        if not paragraphs:
            return


def _cut(markup: bytes, last: list[bytes]) -> list[bytes]:
    """Cut markup into segments. Those that begin and end the last version too need no search."""
    starts = accumulate(map(len, last), initial=0)
    shared = sum(takewhile(bool, map(markup.startswith, last, starts)))
    head = last[: max(0, shared - 1)]  # The last one shared may have grown.
    start = sum(map(len, head))
    backwards = last[: len(head) : -1]
    ends = accumulate(map(len, backwards), sub, initial=len(markup))
    shared = sum(takewhile(bool, map(markup.endswith, backwards, repeat(start), ends)))
    tail = last[len(last) - shared :]
    return head + _SEGMENT.findall(markup, start, len(markup) - sum(map(len, tail))) + tail


def split(html: str) -> list[str]:
    """The blocks of markup that is known to be within the limits."""
    text = _marked_text([html.encode(errors="ignore")])
    return _blocks(_collapse(text.replace(_CELL, "<")))


def _marked_text(segments: list[bytes]) -> str:
    """The visible text, with a mark between segments and at each block tag and line break.

    Every block tag becomes a cell of one table row. The parser then closes whatever each block
    left open, so a block reads the same wherever it stands.
    """
    row = b"\x1d".join([segment.replace(b"\x1d", b" ") for segment in segments])
    row = _MARK_REFERENCE.sub(b" ", row.replace(b"\x1e", b" ").replace(b"\x1f", b" "))
    row = _BLOCK_TAG.sub(_CELL.encode(), _LINE_BREAK.sub(b"\x1f<", row))
    tree = parse(b"<table><td>" + row)
    tree.strip_tags(HIDDEN_TAGS)
    return _BLANK_LINE.sub(_BLOCK_END, tree.text())


def _blocks(marked_text: str) -> list[str]:
    return list(filter(None, map(str.strip, marked_text.split(_BLOCK_END))))


def _collapse(marked_text: str) -> str:
    """Single spaces, and no control characters but the marks that end segments and blocks."""
    for space in _WIDE_SPACES:  # All these passes are quicker than one by a pattern.
        marked_text = marked_text.replace(space, " ")
    encoded = marked_text.encode().translate(_ASCII_SPACES, delete=_ASCII_CONTROLS)
    while control := _WIDE_CONTROL.search(encoded):  # A list of them all could fill the memory.
        encoded = encoded.replace(control[0], b"")
    return _SPACES.sub(" ", encoded.decode())
