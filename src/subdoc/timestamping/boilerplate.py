"""Which blocks the markup shows to be navigation, a footer or a notice."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from subdoc.timestamping.blocks import BLOCK_TAGS, HIDDEN_TAGS, split

_LANDMARKS = (
    "nav, footer, header, aside, dialog, [role=navigation], [role=contentinfo], [role=banner],"
    " [role=complementary], [role=search], [role=dialog], [role=alertdialog], [role=menu]"
)
_CONTENT = "main, article, [role=main]"
_NAMED = re.compile(
    r"(?:^|[^a-z])(?:"
    r"(?:top|bottom|left|right|side|main|site|page|global|sub|head|foot)?"
    r"(?:nav|navi|navbar|navigation|navheader|navfooter|menu|menubar|footer|foot|sidebar)"
    r"|breadcrumbs?|masthead|copyright|pagination|pager|toc|skiplink|skip-link"
    r"|(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|notice|consent|popup|dialog|message|modal|law)"
    r"|onetrust|cookiebot"
    r")(?:$|[^a-z])"
)
# Such a class describes what a wrapper has, and not what it is.
_WRAPPER = re.compile(r"(?:has|with|no|without)[-_]\S+|\S+[-_](?:open|closed|visible|hidden)\b")
_SMALL_PRINT = re.compile(
    r"©|\(c\) ?\d{4}|\bcopyright\b.{0,20}\d{4}|all rights reserved|\$(?:Id|Date|OpenBSD):"
    r"|\blast (?:modified|updated?|changed|revised)\b|\b(?:powered|hosted|generated) by\b"
    r"|\b(?:site|we) uses? cookies\b.*\b(?:accept|agree|continu|consent)",
    re.I,
)
_MAX_SMALL_PRINT_CHARS = 400
_LAST_BLOCKS = 6
_MAX_LABEL_CHARS = 25  # A menu's links are labels; a list of articles has titles.
_BLOCKS = frozenset(BLOCK_TAGS)


def find_boilerplate(html: str, blocks: list[str]) -> list[bool]:
    """A flag for each of `blocks`, which were split from `html`."""
    tree = LexborHTMLParser(html, scripting=True)
    tree.strip_tags(HIDDEN_TAGS)
    page_chars = sum(map(len, blocks))
    regions = {node.mem_id: node for node in (*_marked_regions(tree, page_chars), *_menus(tree))}
    outermost = [
        node for node in regions.values() if not any(a.mem_id in regions for a in _ancestors(node))
    ]
    inside = Counter(split("<p>".join(node.html or "" for node in outermost)))
    everywhere = Counter(blocks)
    # Text that the content has too, as with a heading and its line in the contents, is content.
    flags = [block in inside and inside[block] >= everywhere[block] for block in blocks]
    for at in range(max(1, len(blocks) - _LAST_BLOCKS), len(blocks)):
        if len(blocks[at]) <= _MAX_SMALL_PRINT_CHARS and _SMALL_PRINT.search(blocks[at]):
            flags[at] = True
    return flags


def _marked_regions(tree: LexborHTMLParser, page_chars: int) -> Iterator[LexborNode]:
    content = {node.mem_id for node in tree.css(_CONTENT)}
    for node in tree.css(_LANDMARKS):
        # An article's own header and asides are part of it.
        own = node.tag in ("header", "aside") and any(
            a.mem_id in content or a.tag == "section" for a in _ancestors(node)
        )
        if not own and not _holds_the_page(node, page_chars, share=0.9):
            yield node
    for node in tree.css(":is(div, td, table, tr, ul, p, section, span):is([id], [class])"):
        attributes = node.attrs
        named = _is_named(attributes.get("class")) or _is_named(attributes.get("id"))
        if named and not _holds_the_page(node, page_chars, share=0.5):
            yield node


@lru_cache(maxsize=4096)
def _is_named(names: str | None) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", (names or "")[:300]).lower()
    # An id of many words is a heading's anchor, as in "using-the-file-menu".
    return any(
        _NAMED.search(name) and name.count("-") < 3 for name in _WRAPPER.sub("", words).split()
    )


def _holds_the_page(node: LexborNode, page_chars: int, *, share: float) -> bool:
    """An unclosed or loosely named element can swallow the content."""
    chars = len(node.text(strip=True))
    if chars > _MAX_SMALL_PRINT_CHARS and chars > share * page_chars:
        return 2 * _linked_chars(node) < chars
    return chars > 0.2 * page_chars and node.css_first(_CONTENT) is not None


def _menus(tree: LexborHTMLParser) -> Iterator[LexborNode]:
    """Blocks made of short links and little else, as in the bars and columns of table layouts."""
    links: Counter[int] = Counter()
    holders: dict[int, LexborNode] = {}
    for link in tree.tags("a"):
        node = link.parent
        while node is not None and node.tag not in _BLOCKS:
            node = node.parent
        if node is not None:
            links[node.mem_id] += 1
            holders[node.mem_id] = node
    for key, count in links.items():
        if count >= 3 and holders[key].tag not in ("pre", "dd", "dt"):
            letters = _letters(holders[key].text())
            if letters <= _MAX_LABEL_CHARS * count and _linked_chars(holders[key]) >= 0.8 * letters:
                yield holders[key]


def _linked_chars(node: LexborNode) -> int:
    return _letters("".join(link.text() for link in node.css("a[href]")))


def _letters(text: str) -> int:
    return len(re.sub(r"\W+", "", text))


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent
