"""Opens web archive files by what they hold, whatever they are named."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import IO

from subdoc.errors import DamagedFile, InputError
from subdoc.warc.captures import Arrival, clueweb_id_of, to_arrival
from subdoc.warc.records import is_web_archive, read_records
from subdoc.warc.stream import Stream

_WARC_SUFFIXES = (".warc", ".warc.gz", ".arc", ".arc.gz")
# ClueWeb files are named for the middle of their ids: en0000/00.warc.gz, 0000tw-00.warc.gz.
_CLUEWEB_FILE = re.compile(r"([a-z]{2}[a-z0-9]{2}\d\d|\d{4}[a-z]{2})[-/](\d\d)\.warc(?:\.gz)?$")


def find_files(paths: Iterable[Path], clueweb_ids: Set[str] | None = None) -> Iterator[Path]:
    """Expand folders, and leave out files whose names show that they hold none of the ids."""
    wanted = {tuple(id_.split("-")[1:3]) for id_ in clueweb_ids or ()}
    for named in paths:
        found = [named]
        if named.is_dir():
            suffixes = (*_WARC_SUFFIXES, ".wacz")
            found = sorted(p for p in named.rglob("*") if p.name.endswith(suffixes))
            if not found:
                raise InputError(f"{named} holds no WARC, ARC or WACZ file")
        for path in found:
            name = _CLUEWEB_FILE.search(path.absolute().as_posix())
            if clueweb_ids is None or not name or name.groups() in wanted:
                yield path


def source_name(path: Path) -> str:
    return str(path.resolve()).encode(errors="backslashreplace").decode()


def check_file(path: Path) -> None:
    """Raise InputError unless `path` is a WARC, ARC or WACZ file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file, so evidence could not point into it")
        with path.open("rb") as file:
            if is_web_archive(Stream(file).read(20)):
                return
        if _members(path):
            return
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (DamagedFile, zipfile.BadZipFile):
        pass
    raise InputError(f"{path} is not a WARC, ARC or WACZ file")


def read_file(path: Path, clueweb_ids: Set[str] | None = None) -> Iterator[Arrival | DamagedFile]:
    """Stream a file's captures of web pages, and any damage met on the way."""
    source = source_name(path)
    try:
        if members := _members(path):
            with zipfile.ZipFile(path) as package:
                for name in members:
                    with package.open(name) as member:
                        yield from _read(member, f"{source}/{name}", clueweb_ids)
        else:
            with path.open("rb") as file:
                yield from _read(file, source, clueweb_ids)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        yield DamagedFile(f"it cannot be read to its end ({error})")


def _members(path: Path) -> list[str]:
    """The WARC files in a WACZ package."""
    with path.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            return []
    with zipfile.ZipFile(path) as package:
        return sorted(name for name in package.namelist() if name.lower().endswith(_WARC_SUFFIXES))


def _read(
    file: IO[bytes], source: str, clueweb_ids: Set[str] | None
) -> Iterator[Arrival | DamagedFile]:
    for record in read_records(file):
        if isinstance(record, DamagedFile):
            yield record
            continue
        if clueweb_ids is not None and clueweb_id_of(record) not in clueweb_ids:
            continue
        try:
            if arrival := to_arrival(record, source):
                yield arrival
        except DamagedFile as damage:
            yield damage
