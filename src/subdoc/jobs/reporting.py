"""What a long job tells its caller, during the work and after it."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Called with the name of a phase, how much of it is done, and out of how much.
Progress = Callable[[str, int, int], None]


def no_progress(phase: str, done: int, total: int) -> None:
    pass


@dataclass
class Summary:
    """What one run did."""

    run_id: int
    pages: int = 0  # Pages whose dates were worked out.
    captures: int = 0  # Captures newly read.
    listings: int = 0  # Listing requests sent.
    pending: int = 0  # Pages or files that another run must finish.
    trouble: str | None = None  # Why they were left.
    skipped: list[str] = field(default_factory=list)  # Unusable input, each named with its cause.
