"""Reads dates back out: `blame`, `export`, `status` and `changes`, and how they are written."""
