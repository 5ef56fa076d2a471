"""The real sites' histories, unpacked once into a scratch folder."""

import subprocess
import sys
from collections import defaultdict
from functools import cached_property
from itertools import count

from subdoc.demo.index import Capture
from subdoc.urls import page_key
from subdoc.warc.files import read_file
from tests.support.outside import SHARED

__all__ = ["RECIPE", "SHARED", "Corpus"]
RECIPE = SHARED / "tools" / "recipe.py"


class Corpus:
    def __init__(self, scratch):
        self.scratch = scratch
        self._numbers = count()

    def new_path(self, suffix):
        return self.scratch / f"{next(self._numbers)}{suffix}"

    @cached_property
    def warcs(self):
        unpack = [sys.executable, SHARED / "tools" / "unpack_sites.py", self.scratch / "sites"]
        subprocess.run(unpack, check=True, stdout=subprocess.DEVNULL)
        return sorted((self.scratch / "sites").glob("*.warc.gz"))

    @cached_property
    def histories(self):
        """Each page's captures, oldest first."""
        pages = defaultdict(list)
        for path in self.warcs:
            for a in read_file(path):
                headers = {"Content-Type": a.headers["content-type"]}
                pages[page_key(a.url)].append(Capture(a.url, a.listed_at, a.body, 200, headers))
        return [sorted(captures, key=lambda capture: capture.at) for captures in pages.values()]
