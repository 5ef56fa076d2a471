"""Short commands, against a bare import of the libraries that each needs."""

import sys

from benchmarks.measuring import SUBDOC, measure, median, report

BLAME_NEEDS = (
    "typer, rich.console, sqlalchemy.orm, sqlalchemy.dialects.sqlite, sqlite3, rapidfuzz.process,"
    " selectolax.lexbor, w3lib.encoding"
)


def run(corpus):
    measure(SUBDOC, "ingest", *corpus.warcs, "--db", db := corpus.new_path(".db"))
    by_size = sorted(corpus.histories, key=lambda history: sum(len(c.body) for c in history))
    usual = by_size[len(by_size) // 2][0].url
    for name, arguments, libraries in [
        ("--help", ["--help"], "typer"),
        (
            "blame --offline, of the median page",
            ["blame", "--offline", usual, "--db", db],
            BLAME_NEEDS,
        ),
    ]:
        pairs = [
            (measure(SUBDOC, *arguments), measure(sys.executable, "-c", f"import {libraries}"))
            for _ in range(15)
        ]
        ours, bare = (median(costs).wall for costs in zip(*pairs, strict=True))
        report(f"{name} ({ours:.2f} s)", f"{ours / bare:.2f}x")
