"""Which blocks the markup shows to be navigation, a footer or a notice."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from subdoc.timestamping.blocks import BLOCK_TAGS, HIDDEN_TAGS, opening, split
from subdoc.timestamping.limits import parse

_LANDMARKS = (
    "nav, footer, header, aside, dialog, [role]:is([role=navigation], [role=contentinfo],"
    " [role=banner], [role=complementary], [role=search], [role=dialog], [role=alertdialog],"
    " [role=menu])"
)
_CONTENT = "main, article, [role=main]"
_NAMEABLE = frozenset(("div", "td", "table", "tr", "ul", "ol", "p", "section", "span", "form"))
_BLOCKS = frozenset(BLOCK_TAGS)
# Lexbor moves text in no cell out of its table, copying all that it has moved so far each time.
_STRAY_TEXT = re.compile(r"(<(?:/[tT][rdhRDH]|[tT][rR](?:\s[^<>]*+)?)>)\s*+[^<]++")

_FURNITURE = re.compile(
    r"(?<![a-z])(?:"
    r"(?:top|bottom|left|right|side|main|site|page|global|sub|head|foot)?"
    r"(?:nav|navi|navbar|navigation|navheader|navfooter|menu|menubar|footer|foot|sidebar)"
    r"|breadcrumbs?|masthead|pagination|pager|toc|skip-?link|widget-area|modal|comment-?form"
    r"|(?:cookies?|consent|gdpr)-?(?:banner|bar|notice|consent|popup|dialog|message|modal|law)"
    r"|comment-respond|onetrust|cookiebot"
    r")(?![a-z])"
)
# These also name sections of prose, such as "sharing" in a privacy policy.
_FURNITURE_IF_LINKS = re.compile(
    r"(?<![a-z])(?:related|recommend|teaser|trending|popular|most-?(?:read|viewed)|recent|widget"
    r"|shar(?:e|ing)|social|tags|newsletter|subscri|more-(?:news|stories|articles)|read-?more)"
)
# Such a class says what an element has or is about, and not what it is.
_DESCRIPTION = re.compile(
    r"(?:has|with|no|without|tag|category)-|.*-(?:open|closed|visible|hidden)$"
)

_BREADCRUMBS = re.compile(r"you are here\b|(?:home|top|start)\w{0,5} ?[>»›/→] ?\w", re.I)
_COOKIE_NOTICE = re.compile(
    r"(?:.{0,60}(?:site|seite|sitio|we|wir|nous) )?(?:uses?|verwende[tn]|nutz(?:t|en)|utili\w+)"
    r" (?:\w+ )?cookies\b.*(?:accept|acept|agree|continu|consent|einverstanden|stimm|akzept)",
    re.I,
)
_SMALL_PRINT = re.compile(
    r".*(?:©|\(c\) ?\d{4}|\bcopyright\W+(?:\S+ ){0,2}\d{4}|all rights reserved|\$(?:Id|Date): )"
    r"|(?:.{0,30} )?last (?:modified|updated?|changed|revised)\b.{0,70}$"
    r"|(?:(?:this )?(?:web ?)?(?:site|page) (?:is |was )?|proudly |.{0,100}[|·•] ?)?"
    r"(?:powered|hosted|generated|designed|maintained) (?:and \w+ )?by\b",
    re.I,
)
_MAX_SMALL_PRINT_CHARS = 400
_EDGE_BLOCKS = 50
_MAX_LABEL_CHARS = 25  # A menu's links are labels; a list of articles has titles.
# Each element that is weighed costs a reading of all its text, so only the outer ones are.
_MAX_NESTING = 8


def find_boilerplate(html: str, blocks: list[str]) -> list[bool]:
    """A flag for each of `blocks`, which were split from `html`."""
    tree = parse(_STRAY_TEXT.sub(r"\1", html))
    tree.strip_tags(HIDDEN_TAGS)
    page_chars = sum(map(len, blocks))
    regions = _outer([*_landmarks(tree, page_chars), *_named(tree, page_chars), *_menus(tree)], 1)
    inside = Counter(split("<p>".join(node.html or "" for node in regions)))
    everywhere = Counter(blocks)
    # Text that the content has too, as with a heading and its line in the contents, is content.
    found = {block for block, count in inside.items() if count >= everywhere[block]}
    found |= _small_print(blocks)
    return [block in found for block in blocks]


def _small_print(blocks: list[str]) -> set[str]:
    """What its wording gives away, at the top or the bottom of a page."""
    top, bottom = blocks[:_EDGE_BLOCKS], blocks[:0:-1][:_EDGE_BLOCKS]
    return {
        block
        for edge, wording in ((top, _BREADCRUMBS), (bottom, _SMALL_PRINT))
        for block in opening(edge)
        if len(block) <= _MAX_SMALL_PRINT_CHARS
        and (wording.match(block) or _COOKIE_NOTICE.match(block))
    }


def _landmarks(tree: LexborHTMLParser, page_chars: int) -> Iterator[LexborNode]:
    content = {node.mem_id for node in tree.css(_CONTENT)}
    sections = _Ancestors(lambda node: node.mem_id in content or node.tag == "section")
    for node in _outer(tree.css(_LANDMARKS), _MAX_NESTING):
        if node.tag in ("header", "aside") and sections.nearest(node) is not None:
            continue  # An article's own header and asides are part of it.
        if node.tag == "header" and node.css_first("a[href]") is None:
            continue  # Just a heading.
        if not _holds_the_page(node, page_chars, share=0.9):
            yield node


def _named(tree: LexborHTMLParser, page_chars: int) -> Iterator[LexborNode]:
    named, names_of = [], {}
    for node in tree.css("[class], [id]"):
        if node.tag in _NAMEABLE:
            given = f"{node.attrs.get('class') or ''} {node.id or ''}"
            if names := _telling_names(given[:300]):
                named.append(node)
                names_of[node.mem_id] = names
    for node in _outer(named, _MAX_NESTING):
        if _FURNITURE.search(names_of[node.mem_id]):
            if not _holds_the_page(node, page_chars, share=0.5):
                yield node
        elif (letters := _letters(node)) < page_chars / 2 and (
            _has_linked_letters(node, letters / 2) or _is_sign_up(node, letters)
        ):
            yield node


@lru_cache(maxsize=4096)
def _telling_names(names: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+|--+", "-", names).lower()
    return " ".join(
        name
        for name in words.split()
        # An id of many words is a heading's anchor, as in "using-the-file-menu".
        if name.count("-") < 3 and not _DESCRIPTION.match(name)
        if _FURNITURE.search(name) or _FURNITURE_IF_LINKS.search(name)
    )


def _holds_the_page(node: LexborNode, page_chars: int, *, share: float) -> bool:
    """An unclosed or loosely named element can swallow the content."""
    chars = len(node.text(strip=True))
    if chars > _MAX_SMALL_PRINT_CHARS and chars > share * page_chars:
        return not _has_linked_letters(node, chars / 2)
    return chars > 0.2 * page_chars and node.css_first("main, [role=main], article h1") is not None


def _is_sign_up(node: LexborNode, letters: int) -> bool:
    return letters < _MAX_SMALL_PRINT_CHARS and node.css_first("input") is not None


def _menus(tree: LexborHTMLParser) -> Iterator[LexborNode]:
    """Blocks made of short links and little else, as in the bars and columns of table layouts."""
    blocks = _Ancestors(lambda node: node.tag in _BLOCKS)
    holders = [node for node in map(blocks.nearest, tree.tags("a")) if node is not None]
    links = Counter(node.mem_id for node in holders)
    for node in _outer((node for node in holders if links[node.mem_id] >= 3), _MAX_NESTING):
        if node.tag not in ("pre", "dd", "dt"):
            letters = _letters(node)
            is_labels = letters <= _MAX_LABEL_CHARS * links[node.mem_id]
            if is_labels and _has_linked_letters(node, 0.8 * letters):
                yield node


def _has_linked_letters(node: LexborNode, least: float) -> bool:
    return any(so_far >= least for so_far in accumulate(map(_letters, node.css("a[href]"))))


def _letters(node: LexborNode) -> int:
    return len(re.sub(r"\W+", "", node.text()))


def _outer(nodes: Iterable[LexborNode], levels: int) -> list[LexborNode]:
    """Each of the nodes once, unless it lies within `levels` of the others."""
    distinct = {node.mem_id: node for node in nodes}
    if len(distinct) <= levels:
        return list(distinct.values())
    others = _Ancestors(lambda node: node.mem_id in distinct)
    return [n for n in distinct.values() if len(list(islice(others.all(n), levels))) < levels]


class _Ancestors:
    """Finds ancestors of one kind. It climbs no path twice, so depth does not multiply the time."""

    def __init__(self, is_wanted: Callable[[LexborNode], bool]) -> None:
        self._is_wanted = is_wanted
        self._above: dict[int, LexborNode | None] = {}

    def nearest(self, node: LexborNode) -> LexborNode | None:
        climbed = []
        found = node.parent
        while found is not None and not self._is_wanted(found):
            if (key := found.mem_id) in self._above:
                found = self._above[key]
                break
            climbed.append(key)
            found = found.parent
        for key in climbed:
            self._above[key] = found
        return found

    def all(self, node: LexborNode) -> Iterator[LexborNode]:
        found = self.nearest(node)
        while found is not None:
            yield found
            found = self.nearest(found)
