import argparse
import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import age_model, bisection, crawl, ingest, scaling, startup, timex
from benchmarks.corpus import SHARED, Corpus

BENCHMARKS = {
    module.__name__.rpartition(".")[2]: module
    for module in (ingest, scaling, startup, crawl, bisection, timex, age_model)
}

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; all by default")
names = parser.parse_args().names or list(BENCHMARKS)
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark {unknown.pop()}")

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
with TemporaryDirectory() as scratch:
    corpus = Corpus(Path(scratch))
    for name in names:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        if name != "scaling" and not SHARED.exists():
            print("  skipped: SUBDOC_SHARED names no folder with the real sites")
        else:
            BENCHMARKS[name].run(corpus)
