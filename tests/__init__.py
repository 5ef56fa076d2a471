"""Without this file, the `tests` package that waybackpy installs would shadow ours."""
