"""The limits on one capture, and the guard that keeps Lexbor within them."""

import re

from selectolax.lexbor import LexborHTMLParser

from subdoc.errors import CaptureRefused

MAX_BYTES = 20_000_000
MAX_PARAGRAPHS = 50_000
MAX_TAGS = 1_000_000
MAX_DEPTH = 2_000
MIN_CHARS = 50

# Lexbor's time grows with tags times depth, and its memory with tags times unclosed formatting
# tags, which HTML reopens in every block. Below these sizes, neither product can hurt.
_HARMLESS_TAGS = 15_000
_HARMLESS_REOPENINGS = 250_000
_MAX_TAGS_TIMES_DEPTH = 200_000_000

_FORMATTING_TAG = re.compile(
    r"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/][^>]{0,200}", re.I | re.A
)
_WINDOW = re.compile(r"(?:[^<]*+<){1,250}+[^>]{0,2000}+>?")
_PROBE = "\"'>--></script></style></textarea></title></template><wbr id=subdoc-probe>"


def check_paragraph_count(blocks: list[str]) -> None:
    if len(blocks) > MAX_PARAGRAPHS and sum(len(b) >= MIN_CHARS for b in blocks) > MAX_PARAGRAPHS:
        raise CaptureRefused(f"over {MAX_PARAGRAPHS:,} paragraphs")


class NestingGuard:
    """Refuses a page's versions that would take Lexbor minutes or gigabytes."""

    def __init__(self) -> None:
        self._formatting_tags: set[str] = set()

    def check(self, html: str, *, unseen: str) -> None:
        """`unseen` is the part of `html` that no version checked before had."""
        tags = html.count("<")
        if tags > MAX_TAGS:
            raise CaptureRefused(f"over {MAX_TAGS:,} tags")
        self._formatting_tags.update(_FORMATTING_TAG.findall(unseen))
        if tags > _HARMLESS_TAGS or tags * len(self._formatting_tags) > _HARMLESS_REOPENINGS:
            _rehearse(html)


def _rehearse(html: str) -> None:
    """Parse a few tags at a time, each window inside the elements that the last one left open.

    Counting tags would not do: only the parser knows which end tags it ignores.
    """
    open_tags: list[str] = []
    work = reopened = start = 0
    while window := _WINDOW.match(html, start):
        start = window.end()
        tags = window[0].count("<")
        tree = LexborHTMLParser("".join(open_tags) + window[0] + _PROBE)
        if len(open_tags) > 30:
            reopened += max(0, len(tree.css("*")) - len(open_tags) - tags)
        node = tree.css_first("#subdoc-probe")
        open_tags = []
        while node is not None and (node := node.parent) is not None and node.is_element_node:
            # Formatting tags are reopened one by one only if their attributes differ.
            open_tags.append(f"<{node.tag} a={len(open_tags) if node.attributes else 0}>")
        open_tags.reverse()
        work += len(open_tags) * tags
        if (
            len(open_tags) > MAX_DEPTH
            or work > _MAX_TAGS_TIMES_DEPTH
            or reopened > _HARMLESS_REOPENINGS
        ):
            raise CaptureRefused("nested too deeply")
