"""Bodies, each compressed against one base for its page, so that any one reads back in two steps."""

import hashlib
from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, func, select

from subdoc.db.bulk import insert_rows
from subdoc.db.models import Body
from subdoc.warc.http import zstd


def body_hash(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:20]


def store_bodies(connection: Connection, bodies: Mapping[int, Mapping[bytes, bytes]]) -> None:
    """Store each page's bodies by hash. The pages must be locked."""
    stored: set[tuple[int, bytes]] = set()
    bases: dict[int, bytes] = {}
    for page_id, hash_, base_hash in connection.execute(
        select(Body.page_id, Body.hash, Body.base_hash)
        .where(Body.page_id.in_(bodies))
        .order_by(func.length(Body.packed))
    ):
        stored.add((page_id, hash_))
        if base_hash is None:
            bases[page_id] = hash_

    rows = []
    for page_id, contents in bodies.items():
        new = {hash_: body for hash_, body in contents.items() if (page_id, hash_) not in stored}
        if not new:
            continue
        base = b""
        if base_hash := bases.get(page_id):
            query = select(Body.packed).where(Body.page_id == page_id, Body.hash == base_hash)
            base = zstd.decompress(connection.execute(query).scalar_one())
        typical = sorted(new, key=lambda hash_: len(new[hash_]))[len(new) * 2 // 3]
        if 2 * len(base) < len(new[typical]) or not base:  # The page has outgrown its base.
            base_hash, base = typical, new.pop(typical)
            rows.append((page_id, base_hash, None, zstd.compress(base)))
        if new:
            packer = zstd.ZstdCompressor(zstd_dict=_dictionary(base).as_digested_dict)
            rows += [
                (page_id, hash_, base_hash, packer.compress(content, packer.FLUSH_FRAME))
                for hash_, content in new.items()
            ]
    insert_rows(connection, Body, ("page_id", "hash", "base_hash", "packed"), rows)


def _dictionary(base: bytes) -> zstd.ZstdDict:
    # The padding meets zstd's minimum size, and keeps a body from passing for a trained dictionary.
    return zstd.ZstdDict(bytes(8) + base, is_raw=True)


class Bodies(Mapping[bytes, bytes]):
    """A page's bodies by hash, each unpacked when it is asked for."""

    def __init__(self, packed: dict[bytes, tuple[bytes | None, bytes]]) -> None:
        self._packed = packed
        self._bases: dict[bytes, zstd.ZstdDict] = {}

    def borrow(self, hash_: bytes, lender: "Bodies") -> None:
        """Take in one body of another page."""
        self._packed.setdefault(hash_, (None, zstd.compress(lender[hash_], 1)))

    def __getitem__(self, hash_: bytes) -> bytes:
        base_hash, packed = self._packed[hash_]
        if base_hash is None:
            return zstd.decompress(packed)
        if base_hash not in self._bases:
            self._bases[base_hash] = _dictionary(self[base_hash])
        return zstd.decompress(packed, self._bases[base_hash])

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


def load_bodies(connection: Connection, page_id: int) -> Bodies:
    query = select(Body.hash, Body.base_hash, Body.packed).where(Body.page_id == page_id)
    return Bodies({hash_: (base, packed) for hash_, base, packed in connection.execute(query)})
