"""Ratios of subdoc to its peers and to itself, each from one run. See docs/benchmarks.md."""
