"""Real data that is not ours to ship. Tests read it in place, and skip where it is absent."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("SUBDOC_SHARED") or Path(__file__).parents[3] / "shared")


def shared(name):
    if not (path := SHARED / name).exists():
        pytest.skip(f"{name} is not in the folder that SUBDOC_SHARED names")
    return path
