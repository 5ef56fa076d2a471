"""What the spider sends down the item pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from subdoc.crawler.archives.replay import Played, Wanted
from subdoc.db.queue import Unlisted
from subdoc.warc.captures import Arrival


@dataclass
class ListedCaptures:
    """Captures that one reply brought, by page. A live page's comes already read."""

    captures: Mapping[Unlisted, Sequence[Arrival]] = field(repr=False)


@dataclass
class FetchedCapture:
    page_id: int
    wanted: Wanted = field(repr=False)
    played: Played = field(repr=False)
