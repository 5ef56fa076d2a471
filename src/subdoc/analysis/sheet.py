"""Lines for a person to read: wrapped and coloured on a terminal, plain and whole elsewhere."""

import os
import re
from collections.abc import Iterator
from typing import TextIO

from rich.cells import cell_len, chop_cells
from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from subdoc.analysis.text import inert

_MIN_TEXT_CELLS = 20
_LINK = re.compile(r"https?://[!-~]+")


class Painted(str):
    """Inert text in a style, which knows how many cells it takes."""

    cells: int


class Sheet:
    """Every string that it is given is made inert, and none is read as markup."""

    def __init__(self, file: TextIO) -> None:
        console = Console(file=file)
        self._file = file
        self._colours = None if console.no_color else COLOR_SYSTEMS.get(console.color_system or "")
        # In a pipe a paragraph is one line, so that grep finds it together with its dates.
        self._width = console.width if file.isatty() or "COLUMNS" in os.environ else None
        self.bar = "▌" if self._colours and console.encoding.startswith("utf") else "|"

    def paint(self, text: str, style: str = "", link: str = "") -> Painted:
        shown = text = inert(text)
        if self._colours and style:
            look = Style.parse(style)
            look = look.update_link(link) if _LINK.fullmatch(link) else look
            shown = look.render(text, color_system=self._colours)
        painted = Painted(shown)
        painted.cells = cell_len(text)
        return painted

    def line(self, *parts: str) -> None:
        """Write one line, never wrapped, so that a link in it can be copied."""
        self._file.write("".join(self._painted(parts)).rstrip(" ") + "\n")

    def block(self, *gutter: str, text: str, style: str = "", edge: str = "") -> None:
        """Write `text` beside a gutter. `edge` runs down between the two."""
        *margin, edge = self._painted((*gutter, edge))
        indent = sum(part.cells for part in margin)
        lines = [inert(text)]
        if self._width:
            lines = list(_wrap(lines[0], max(self._width - indent - edge.cells, _MIN_TEXT_CELLS)))
        for number, line in enumerate(lines):
            self.line(*([" " * indent] if number else margin), edge, self.paint(line, style))

    def _painted(self, parts: tuple[str, ...]) -> list[Painted]:
        return [part if isinstance(part, Painted) else self.paint(part) for part in parts]


def _wrap(text: str, width: int) -> Iterator[str]:
    """Break at spaces, and anywhere in a run with none, as in Japanese or a long link."""
    line, used = "", 0
    for word in text.split(" "):
        size = cell_len(word)
        if not line and size <= width:
            line, used = word, size
        elif used + 1 + size <= width:
            line, used = f"{line} {word}", used + 1 + size
        elif size <= width:
            yield line
            line, used = word, size
        else:
            *whole, line = chop_cells(f"{line} {word}".lstrip(" "), width)
            yield from whole
            used = cell_len(line)
    yield line
