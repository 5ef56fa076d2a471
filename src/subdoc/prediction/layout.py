"""Where each block stands in the markup: its element, its depth and its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from subdoc.timestamping.blocks import split

ELEMENTS = ("", "p", "li", "dt", "dd", "td", "pre", "blockquote", "heading")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = ("ul", "ol", "dl")
_HOLDERS = frozenset((*_LISTS, "div", "section", "table", "blockquote", "article", "main"))
_TAG = re.compile(
    r"(<(/?+)(a|p|li|div|td|h[1-6]|d[tdl]|[uo]l|pre|table|blockquote|section|article|main|time)"
    r"(?=[\s>])([^<>]{0,2000}+)>)",
    re.I,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_MARK = "\ue0f7"  # For private use, so the parser takes it for text.
_MARKED = re.compile(f"{_MARK}([0-9]{{1,7}});")


@dataclass(slots=True)
class Place:
    """A block's place, which is that of its first letter."""

    element: str = ""  # One of ELEMENTS.
    heading_level: int = 0
    depth: int = 0
    list_depth: int = 0
    holder: int = 0  # Numbers the list, table or division that holds it.
    article: int = 0  # Numbers the outermost <article>; 0 outside any.
    in_main: bool = False
    attributes: str = ""  # Of its element.
    linked_letters: int = 0
    links: list[str] = field(default_factory=list)  # The attributes of each <a>.
    times: list[str] = field(default_factory=list)  # And of each <time>.


def attributes_of(tag: str) -> dict[str, str]:
    return {name.lower(): unescape(a or b or c) for name, a, b, c in _ATTRIBUTE.findall(tag)}


def find_places(html: str, blocks: list[str]) -> list[Place]:
    """A place for each of `blocks`, which were split from `html`."""
    places: list[Place] = []
    nesting = _Nesting()
    ends = iter(map(_letters, blocks))
    room = 0  # The letters of the last block placed that are still to come.
    for closes, name, attributes, letters in _tags_and_text(html):
        nesting.take(closes, name, attributes)
        while letters:
            if not room:
                if not (room := next(ends, 0)):
                    return places
                places.append(nesting.place())
            taken = min(room, letters)
            nesting.fill(places[-1], taken)
            room, letters = room - taken, letters - taken
    return places + [Place() for _ in ends]


def _tags_and_text(html: str) -> Iterator[tuple[bool, str, str, int]]:
    """Each visible tag, and the letters up to the next.

    Tags are numbered in the text and sent through the splitter, so both see the same letters.
    """
    parts = _TAG.split(html.replace(_MARK, "?"))
    marked = zip(parts[1::5], parts[5::5], strict=True)
    page = parts[0] + "".join([f"{_MARK}{n};{tag}{text}" for n, (tag, text) in enumerate(marked)])
    lead, *pieces = _MARKED.split("".join(split(page)).replace(" ", ""))
    yield False, "", "", len(lead)
    for number, text in zip(map(int, pieces[::2]), pieces[1::2], strict=True):
        closes, name, attributes = parts[5 * number + 2 : 5 * number + 5] or ("", "", "")
        yield bool(closes), name.lower(), attributes, len(text)


def _letters(block: str) -> int:
    return len(block) - block.count(" ")


class _Nesting:
    """The open elements, as far as tags alone tell: old pages close few of them."""

    def __init__(self) -> None:
        self._holders: list[int] = []
        self._open = dict.fromkeys(_HOLDERS, 0)
        self._opened = self._articles = 0
        self._element = self._attributes = ""
        self._in_link = False
        self._links: list[str] = []
        self._times: list[str] = []

    def take(self, closes: bool, name: str, attributes: str) -> None:
        if name == "a":
            self._in_link = not closes and "href" in attributes.lower()
            if self._in_link:
                self._links.append(attributes)
        elif name == "time":
            if not closes:
                self._times.append(attributes)
        else:
            self._in_link, self._links = False, []
            self._element, self._attributes = ("", "") if closes else (name, attributes)
            if name in _HOLDERS:
                self._nest(closes, name)

    def _nest(self, closes: bool, name: str) -> None:
        if not closes:
            self._articles += name == "article" and not self._open[name]
            self._open[name] += 1
            self._opened += 1
            self._holders.append(self._opened)
        elif self._open[name]:
            self._open[name] -= 1
            self._holders.pop()

    def place(self) -> Place:
        level, open_ = _HEADINGS.get(self._element, 0), self._open
        return Place(
            "heading" if level else self._element if self._element in ELEMENTS else "",
            level,
            len(self._holders),
            open_["ul"] + open_["ol"] + open_["dl"],
            self._holders[-1] if self._holders else 0,
            self._articles if open_["article"] else 0,
            bool(open_["main"] or open_["article"]),
            self._attributes,
        )

    def fill(self, place: Place, letters: int) -> None:
        """Give a block the next few letters, and the links and times that began with them."""
        if self._in_link:
            place.linked_letters += letters
        if self._links or self._times:
            place.links += self._links
            place.times += self._times
            self._links, self._times = [], []
