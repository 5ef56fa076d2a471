"""What dating is given: a page's captures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Capture(NamedTuple):
    """One archived copy of a page."""

    id: int
    at: datetime
    url: str
    status: int
    body: bytes | None  # A key into `History.bodies`.
    content_type: str | None = None
    location: str | None = None
    truncated: bool = False


class Unread(NamedTuple):
    """A capture that is known to exist, but was skipped or would not play."""

    at: datetime
    digest: str


@dataclass(frozen=True)
class History:
    """All that is known of one page."""

    captures: Sequence[Capture]  # Oldest first.
    bodies: Mapping[bytes, bytes]
    unread: Sequence[Unread] = ()


class Version(NamedTuple):
    """A capture that shows the page itself, and its blocks of text in reading order."""

    capture: Capture
    blocks: list[str]
