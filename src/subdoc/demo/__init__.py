"""The sample archive, and the tour that crawls it."""
