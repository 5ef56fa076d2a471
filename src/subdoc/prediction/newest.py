"""The newest version of each page in HTML and WARC files, with no database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from subdoc.errors import InputError
from subdoc.inputs.text import read_bytes
from subdoc.jobs.ingesting import sound
from subdoc.prediction.snapshots import Snapshot
from subdoc.timestamping.captures import Capture
from subdoc.timestamping.limits import MAX_BYTES, TOO_LARGE
from subdoc.timestamping.screening import Screen
from subdoc.urls import page_key
from subdoc.warc.captures import Arrival, Outcome
from subdoc.warc.files import check_file, is_archive_name, read_file

_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz")


class Files(NamedTuple):
    pages: list[Path]
    archives: list[Path]


def sort_files(paths: Iterable[Path]) -> Files:
    """Expand folders, and tell web archives from single pages by what they hold."""
    files = Files([], [])
    for named in paths:
        found = [named]
        if named.is_dir():
            found = sorted(p for p in named.rglob("*") if p.is_file() and _is_wanted(p.name))
            if not found:
                raise InputError(f"{named} holds no HTML, WARC, ARC or WACZ file")
        elif str(named) != "-" and not named.exists():
            raise InputError(f"{named}: No such file or directory")
        for path in found:
            try:
                check_file(path)
                files.archives.append(path)
            except InputError:
                files.pages.append(path)
    return Files(list(dict.fromkeys(files.pages)), list(dict.fromkeys(files.archives)))


def _is_wanted(name: str) -> bool:
    return is_archive_name(name) or (name.lower().endswith(_HTML_SUFFIXES) and name[:2] != "._")


def read_page_file(path: Path, at: datetime) -> Snapshot:
    """Raises InputError unless the file is HTML within the size limit."""
    body = read_bytes(path, MAX_BYTES)
    if len(body) > MAX_BYTES:
        raise InputError(f"{path}: {TOO_LARGE}")
    start = body[:100_000]
    is_binary = start.startswith((b"%PDF", b"PK\x03\x04")) or b"\0\0" in start[:512]
    if start.lstrip().startswith((b"From: <Saved by", b"MIME-Version:")):
        raise InputError(f"{path} is an MHTML package: save the page as HTML")
    if start.lstrip().startswith((b"WARC/", b"filedesc://")):
        raise InputError("a web archive is read twice, so it must be a file and not a pipe")
    if is_binary or b"<" not in start:
        raise InputError(f"{path} is neither HTML nor a WARC, ARC or WACZ file")
    return Snapshot(None, body, {}, at)


class _Candidate(NamedTuple):
    """A capture that may be its page's newest version. The best sorts last."""

    whole: bool
    at: datetime
    digest: str
    evidence: str  # Of the record that holds the body, which a revisit's does not.


def newest_versions(archives: list[Path], skipped: list[str]) -> Iterator[Snapshot]:
    """Each page's newest good capture, and every ClueWeb record. Only one body is held at a time.

    The files are read once for their dates, and again for the bodies. Where the newest captures
    prove to be notices, each further reading goes twice as far back.
    """
    waiting = _candidates(archives, skipped)
    depth = 1
    while waiting:
        tried = {page: candidates[-depth:] for page, candidates in waiting.items()}
        wanted = {c.evidence: page for page, candidates in tried.items() for c in candidates}
        unseen = {page: {c.evidence for c in candidates} for page, candidates in tried.items()}
        best: dict[str, tuple[_Candidate, Snapshot]] = {}
        for arrival in (a for path in archives for a in sound(read_file(path), [])):
            if (page := wanted.pop(arrival.evidence, None)) is None:
                continue
            own = max(c for c in tried[page] if c.evidence == arrival.evidence)
            if (page not in best or own > best[page][0]) and _is_good(arrival):
                body = arrival.body or b""
                best[page] = (
                    own,
                    Snapshot(arrival.url, body, arrival.headers, own.at, not own.whole),
                )
            unseen[page].remove(arrival.evidence)
            if not unseen[page] and page in best:
                del waiting[page]
                yield best.pop(page)[1]
        waiting = {page: older for page, all_ in waiting.items() if (older := all_[:-depth])}
        depth *= 2


def _candidates(archives: list[Path], skipped: list[str]) -> dict[str, list[_Candidate]]:
    pages: defaultdict[str, list[_Candidate]] = defaultdict(list)
    revisits = []
    for path in archives:
        damage: list[str] = []
        for a in sound(read_file(path), damage):
            page = a.clueweb_id or page_key(a.url)
            if a.body:
                pages[page].append(_Candidate(not a.truncated, a.listed_at, a.digest, a.evidence))
            elif a.outcome == Outcome.REVISIT and a.status in (None, 200):
                revisits.append((page, a.listed_at, a.digest, a.refers_to_at))
            elif a.reason:
                damage.append(f"{a.url} is {a.reason}")
        skipped += [f"{path}: {fault}" for fault in damage]
    for page, at, digest, named_at in revisits:
        originals = (c for c in pages.get(page, ()) if digest == c.digest or named_at == c.at)
        if original := next(originals, None):
            pages[page].append(original._replace(at=at))
    return {page: sorted(candidates) for page, candidates in pages.items()}


def _is_good(arrival: Arrival) -> bool:
    content_type = arrival.headers.get("content-type")
    screen = Screen({b"": arrival.body or b""})
    capture = Capture(0, arrival.listed_at, arrival.url, 200, b"", content_type)
    screen.add(capture._replace(truncated=arrival.truncated), vouched_for=bool(arrival.clueweb_id))
    return bool(screen.versions)
