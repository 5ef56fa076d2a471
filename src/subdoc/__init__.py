"""git blame for the web: when each paragraph of a page first appeared.

Each command is one call here, and `docs/api.md` describes them. A name is imported on first use.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from subdoc.errors import (
    DatabaseError,
    InputError,
    MissingExtra,
    StorageError,
    SubdocError,
    WorkRemains,
)

__all__ = [
    "Blame", "Change", "DatabaseError", "DatedParagraph", "DocumentStatus", "InputError",
    "MissingExtra", "Progress", "RemovedParagraph", "Rows", "StorageError", "SubdocError",
    "Summary", "Tour", "WorkRemains", "blame", "changes", "crawl", "demo", "export", "forget",
    "ingest", "redate", "status",
]  # fmt: skip

_HOMES = {
    "analysis.blame": ("Blame", "blame"),
    "analysis.changes": ("changes",),
    "analysis.export": ("export",),
    "analysis.rows": ("Rows",),
    "analysis.status": ("status",),
    "crawler.crawling": ("crawl",),
    "db.views": ("Change", "DatedParagraph", "DocumentStatus", "RemovedParagraph"),
    "demo.tour": ("Tour",),
    "jobs.forgetting": ("forget",),
    "jobs.ingesting": ("ingest",),
    "jobs.redating": ("redate",),
    "jobs.reporting": ("Progress", "Summary"),
}

if TYPE_CHECKING:
    from subdoc.analysis.blame import Blame, blame
    from subdoc.analysis.changes import changes
    from subdoc.analysis.export import export
    from subdoc.analysis.rows import Rows
    from subdoc.analysis.status import status
    from subdoc.crawler.crawling import crawl
    from subdoc.db.views import Change, DatedParagraph, DocumentStatus, RemovedParagraph
    from subdoc.demo.tour import Tour, demo
    from subdoc.jobs.forgetting import forget
    from subdoc.jobs.ingesting import ingest
    from subdoc.jobs.redating import redate
    from subdoc.jobs.reporting import Progress, Summary

    __version__: str
else:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name == "demo":
            return import_module("subdoc.demo")
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"subdoc.{home}"), name)
        raise AttributeError(f"module 'subdoc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


class _Demo(ModuleType):
    """`subdoc.demo` names both a subpackage and a call, so the subpackage can be called."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        return import_module("subdoc.demo.tour").demo(*args, **options)


class _Package(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        if name == "demo" and isinstance(value, ModuleType):  # Importing a subpackage binds it.
            value.__class__ = _Demo
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
