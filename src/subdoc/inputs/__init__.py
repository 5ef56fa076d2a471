"""The files that users keep: lists, CSV, JSON lines and qrels."""
