"""Load a page, date it, write it; and the commands that need no network."""
