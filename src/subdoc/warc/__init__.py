"""WARC, ARC, WACZ and ClueWeb files to captures."""
