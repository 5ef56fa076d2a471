"""HTML to blocks: the pieces of text between block tags, or two `<br>` in a row."""

import re
from itertools import chain, filterfalse

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from subdoc.timestamping.limits import NestingGuard, check_paragraph_count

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

# Control characters that pass through the parser as text.
_SEGMENT_END, _BLOCK_END, _LINE_END = "\x1d", "\x1e", "\x1f"
_CELL = f"{_BLOCK_END}<hR><tD "
# Spelling out both cases lets the regex engine skip on the first letter; IGNORECASE does not.
_BLOCK_NAMES = re.sub("[a-z]", lambda c: f"[{c[0]}{c[0].upper()}]", "|".join(BLOCK_TAGS))
_BLOCK_TAG = re.compile(rf"<(?=/?+(?![aA][ >])(?:{_BLOCK_NAMES})[\s/>])", re.A)
_LINE_BREAK = re.compile(r"<(?=/?br[\s/>])", re.I | re.A)
_BLANK_LINE = re.compile(rf"{_LINE_END}[^\S{_SEGMENT_END}{_BLOCK_END}{_LINE_END}]*+{_LINE_END}")
# Cuts fall before the commonest block tags, and not in comments or scripts. This is only a good
# guess: the parser has the last word.
_SEGMENT = re.compile(
    r"""(?s).(?:[^<]++
        | <(?![pPlLdDhHtTsS!])
        | <!--(?:[^-]++|-(?!->))*+
        | <script(?:[^<]++|<(?!/script))*+
        | <(?!(?i:p|li|div|dt|h[1-6]|tr)[ >])
    )*+""",
    re.X | re.A,
)
_MAX_REMEMBERED_CHARS = 30_000_000


def decode(body: bytes, content_type: str | None) -> str:
    """The page's markup, less any toolbar that the Wayback Machine added."""
    html = html_to_unicode(content_type, body)[1]
    before, toolbar, rest = html.partition("<!-- BEGIN WAYBACK TOOLBAR INSERT -->")
    return before + rest.partition("<!-- END WAYBACK TOOLBAR INSERT -->")[2] if toolbar else html


class Splitter:
    """Splits the versions of one page, parsing the markup that they share only once."""

    def __init__(self) -> None:
        self._blocks_of: dict[str, list[str]] = {}
        self._remembered_chars = 0
        self._guard = NestingGuard()

    def split(self, html: str) -> list[str]:
        """Raises CaptureRefused for markup past the limits."""
        if self._remembered_chars > _MAX_REMEMBERED_CHARS:
            self._blocks_of, self._remembered_chars = {}, 0
        segments = _SEGMENT.findall(html)
        unseen = list(filterfalse(self._blocks_of.__contains__, segments))
        markup = _SEGMENT_END.join([*unseen, ""])
        self._guard.check(html, unseen=markup)
        *texts, rest = _marked_text(markup).split(_SEGMENT_END)
        if len(texts) == len(unseen) and not rest:
            self._blocks_of.update(zip(unseen, map(_blocks, texts), strict=True))
            self._remembered_chars += len(markup)
            blocks = list(chain.from_iterable(map(self._blocks_of.__getitem__, segments)))
        else:  # A cut fell in an attribute or a hidden element, so the segments do not stand alone.
            blocks = split(html)
        check_paragraph_count(blocks)
        return blocks


def split(html: str) -> list[str]:
    """The blocks of markup that is known to be within the limits."""
    return _blocks(_marked_text(html))


def _marked_text(html: str) -> str:
    """The visible text, with a mark at each block tag and line break.

    Every block tag becomes a cell of one table row. The parser then closes whatever each block
    left open, so a block reads the same wherever it stands.
    """
    row = _LINE_BREAK.sub(f"{_LINE_END}<", _BLOCK_TAG.sub(_CELL, html))
    tree = LexborHTMLParser(f"<table><td>{row}", scripting=True)
    tree.strip_tags(HIDDEN_TAGS)
    text = tree.text().replace(_CELL, "<")  # In <xmp>, tags are text.
    return _BLANK_LINE.sub(_BLOCK_END, text)


def _blocks(marked_text: str) -> list[str]:
    return [" ".join(words) for words in map(str.split, marked_text.split(_BLOCK_END)) if words]
