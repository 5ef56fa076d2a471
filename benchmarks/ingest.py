"""`subdoc ingest` of the real sites, against the paper's method."""

import sys

from benchmarks.corpus import RECIPE
from benchmarks.measuring import SUBDOC, measure, median, report


def run(corpus):
    def ingest(**options):
        return measure(SUBDOC, "ingest", *corpus.warcs, "--db", corpus.new_path(".db"), **options)

    before = [ingest() for _ in range(3)]
    recipe = measure(sys.executable, RECIPE, *corpus.warcs)
    ours = median([*before, ingest(), ingest()])
    for clock in ("wall", "cpu"):
        theirs, own = getattr(recipe, clock), getattr(ours, clock)
        report(
            f"speed, by {clock} time ({own:.2f} s against {theirs:.1f} s)", f"{theirs / own:.1f}x"
        )
    report("peak memory", f"{ingest(memory=True).megabytes:.0f} MB")

    measure(SUBDOC, "ingest", *corpus.warcs, "--db", db := corpus.new_path(".db"))
    stored = sum(path.stat().st_size for path in db.parent.glob(f"{db.name}*"))
    given = sum(path.stat().st_size for path in corpus.warcs)
    report(f"database against input ({stored / 1e6:.1f} MB)", f"{stored / given:.2f}x")
