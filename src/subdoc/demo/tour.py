"""`demo`: crawls the sample archive with the real crawler, and suggests what to try next."""

import os
import shlex
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import NamedTuple

from subdoc.analysis.blame import Blame, blame
from subdoc.crawler.crawling import crawl
from subdoc.demo import sample
from subdoc.demo.archive import WaybackServer
from subdoc.errors import InputError, SubdocError
from subdoc.jobs.reporting import Progress, Summary, no_progress

_MAX_WAIT_SECONDS = 10  # An archive in this process that does not answer never will.
_OLDEST = "SELECT first_seen, text FROM dated_paragraphs ORDER BY first_seen LIMIT 5"
_DATED_TEXT = '{"id": "telescope", "text": "It was cleaned last spring.", "date": "2019-02-04"}'


class Tour(NamedTuple):
    db: Path
    url: str  # The sample's main page.
    summary: Summary
    paragraphs: Blame
    suggestions: list[tuple[str, str]]  # What a shell command shows, and the command.


def demo(folder: str | os.PathLike[str] | None = None, *, progress: Progress = no_progress) -> Tour:
    """Date a made-up site from an archive on loopback.

    The database is left in a new folder inside `folder`, which by default is the temporary one.
    """
    db = _new_folder(folder) / "demo.db"
    with WaybackServer(sample.captures()) as archive:
        summary = crawl(
            sample.PAGES,
            db=db,
            archive=archive.url,
            list_rate=0,
            fetch_rate=0,
            max_wait=_MAX_WAIT_SECONDS,
            progress=progress,
        )
    if summary.pending:  # No later run could finish it, since the archive has stopped.
        raise SubdocError(f"the sample archive could not be crawled: {summary.trouble}")
    paragraphs = blame(sample.HOME, db=db, offline=True)
    return Tour(db, sample.HOME, summary, paragraphs, _suggestions(db))


def _new_folder(inside: str | os.PathLike[str] | None) -> Path:
    parent = Path(inside or tempfile.gettempdir()).expanduser().absolute()
    try:
        if not parent.exists():
            parent.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix="subdoc-demo-", dir=parent))
    except OSError as error:
        raise InputError(f"cannot make a folder in {parent}: {error.strerror}") from None


def _suggestions(db: Path) -> list[tuple[str, str]]:
    def subdoc(*arguments: str) -> str:
        return shlex.join([*_program(), *arguments, "--db", str(db)])

    return [
        ("Every page: one is gone, and one was never archived", subdoc("status")),
        ("What was added, edited, removed and restored", subdoc("changes")),
        (
            "The page as it stood in 2010, when the archive caught only an outage notice",
            subdoc("blame", sample.HOME, "--offline", "--at", "2010-12-31"),
        ),
        (
            "A page that was captured only once, dated by a model instead",
            subdoc("blame", sample.LOGBOOK, "--offline"),
        ),
        ("The same estimates for every such page, kept in SQL", subdoc("predict")),
        (
            "The dates in a text",
            f"{shlex.join(['echo', _DATED_TEXT])} | {shlex.join([*_program(), 'timex', '-'])}",
        ),
        ("Every dated paragraph, for a spreadsheet", subdoc("export", "--format", "csv")),
        ("The oldest paragraphs, in SQL", shlex.join([*_sql_shell(), str(db), _OLDEST])),
    ]


def _program() -> list[str]:
    """How to run this copy of subdoc, whose environment may not be on the user's PATH."""
    installed = shutil.which("subdoc", path=sysconfig.get_path("scripts"))
    if not installed:
        return [sys.executable, "-m", "subdoc"]
    return ["subdoc" if installed == shutil.which("subdoc") else installed]


def _sql_shell() -> list[str]:
    if shutil.which("sqlite3"):
        return ["sqlite3"]
    rows = "sqlite3.connect(sys.argv[1]).execute(sys.argv[2])"
    return [sys.executable, "-c", f"import sqlite3, sys; [print(*row) for row in {rows}]"]
