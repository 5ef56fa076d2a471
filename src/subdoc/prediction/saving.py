"""Writes a table or a model, which appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

from subdoc.errors import InputError, MissingExtra, StorageError


def require(feature: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtra(feature, "train")


@contextmanager
def replacing(output: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Enter it before the work: a path that cannot be written is then refused at once."""
    target = Path(output).expanduser().resolve()
    try:
        _check_replaceable(target)
        partial = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.partial")
        file = partial.open("xb")
    except OSError as error:
        raise InputError(f"cannot write to {output}: {error.strerror}") from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise StorageError(f"cannot write to {output}: {error.strerror or error}") from error
    finally:
        partial.unlink(missing_ok=True)


def _check_replaceable(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write to {target}: it is not a plain file")
    for path in {target, Path(str(target).removesuffix("-wal").removesuffix("-shm"))}:
        if path.is_file():
            with path.open("rb") as file:
                if file.read(16) == b"SQLite format 3\0":
                    raise InputError(f"{target} is a database, and will not be overwritten")
