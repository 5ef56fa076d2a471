"""Bytes to blocks of text, blocks to lineages, lineages to dates. No network, no database."""
