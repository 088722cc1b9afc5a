"""One model's vectors: a byte a dimension by text, and a bit a dimension by row.

The bits of all rows are scanned in memory. The bytes are read only for the nearest few.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.embedder import Encoded, Floats
from knight.index.store.database import CHUNK_ROWS, EACH, Database, each
from knight.index.store.rows import Ints, Mask, Rows, grown

PREFIX, FLAGS = "vectors_", "flags_of_"
NOT_EMBEDDED = b"", b""

_MOST_HELD = 1 << 14


class Vectors:
    """A chunk of signs has its rows' bits, one 64-bit word at a time. It is read when needed.

    A chunk of flags, with the same number, tells which of those rows have been embedded.
    """

    def __init__(self, db: Database, identity: str) -> None:
        self._db = db
        self.name = PREFIX + identity
        self._flags = FLAGS + self.name
        self._seen = (0, -1)
        self._signs: dict[int, NDArray[np.uint64] | None] = {}
        self._held: dict[int, tuple[bytes, bytes]] = {}
        self.embedded: Mask = np.zeros(0, np.bool_)

    def follow(self, rows: Rows) -> bool:
        """Take in what has changed since the last call. False if the index is as it was."""
        epoch, version = self._seen
        if self._seen == (rows.epoch, rows.version):
            return False
        if epoch != rows.epoch or version > rows.version:
            self._signs, self._held, self.embedded, version = {}, {}, np.zeros(0, np.bool_), -1
        self.embedded = grown(self.embedded, len(rows))
        for number, data in self._db.chunks_since(self._flags, version):
            start = number * CHUNK_ROWS
            self.embedded[start : start + CHUNK_ROWS] = np.frombuffer(data, np.bool_)
            self._signs[number] = None
        self._seen = rows.epoch, rows.version
        return True

    def every_sign(self) -> list[tuple[int, NDArray[np.uint64]]]:
        """The number and the signs of each chunk."""
        return [(number, self._chunk(number)) for number in self._signs]

    def signs(self, rows: Ints) -> NDArray[np.uint64]:
        """The sign bits of ascending rows, a column for each. They must be embedded."""
        chunks = np.split(rows, np.flatnonzero(np.diff(rows // CHUNK_ROWS)) + 1)
        return np.hstack([self._chunk(it[0] // CHUNK_ROWS)[:, it % CHUNK_ROWS] for it in chunks])

    def load(self, keys: Sequence[int]) -> dict[int, tuple[bytes, bytes]]:
        """The vector and token codes of each of these texts that has been embedded."""
        if not self._db.value("SELECT 1 FROM sqlite_master WHERE name = ?", self.name):
            return {}
        sql = f"SELECT key, vector, codes FROM {self.name} WHERE key IN {EACH}"
        return {key: (vector, codes) for key, vector, codes in self._db.execute(sql, each(keys))}

    def recall(self, keys: Sequence[int]) -> list[tuple[bytes, bytes]]:
        """What `load` gives, in order. A text's vector never changes, so searches share them."""
        if len(self._held) > _MOST_HELD:
            self._held = {}
        if missing := [key for key in keys if key not in self._held]:
            self._held |= self.load(missing)
        return [self._held.get(key, NOT_EMBEDDED) for key in keys]

    def store(self, encoded: Mapping[int, Encoded]) -> None:
        """Keep texts' vectors, inside a write transaction."""
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {self.name} (key INTEGER PRIMARY KEY, vector, codes)"
        )
        self._db.many(
            f"REPLACE INTO {self.name} VALUES (?, ?, ?)",
            ((key, quantise(found.vector), found.codes()) for key, found in encoded.items()),
        )

    def attach(self, rows: Ints, keys: Sequence[int]) -> None:
        """Give rows the signs of their texts' stored vectors, inside a write transaction."""
        stored = self.load(keys)
        rows = rows[[key in stored for key in keys]]
        if not len(rows):
            return
        words = pack_signs(unit_vectors([stored[key][0] for key in keys if key in stored]))
        numbers, places = np.divmod(rows, CHUNK_ROWS)
        for number in set(numbers.tolist()):
            here = numbers == number
            flags = self._db.chunk(self._flags, number, CHUNK_ROWS)
            signs = self._db.chunk(self.name, number, CHUNK_ROWS * 8 * words.shape[1])
            np.frombuffer(flags, np.bool_)[places[here]] = True
            _signs_in(signs)[:, places[here]] = words[here].T
            self._db.put_chunk(self._flags, number, flags)
            self._db.put_chunk(self.name, number, signs)

    def _chunk(self, number: int) -> NDArray[np.uint64]:
        if (signs := self._signs[number]) is None:
            signs = self._signs[number] = _signs_in(self._db.chunk(self.name, int(number), 0))
        return signs


def quantise(vector: Floats) -> bytes:
    """A vector's direction in a byte a dimension."""
    return bytes(np.rint(vector * (127 / max(float(np.abs(vector).max()), 1e-9))).astype(np.int8))


def unit_vectors(stored: Sequence[bytes]) -> Floats:
    """Stored vectors as the rows of a matrix."""
    matrix = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), -1).astype(np.float32)
    matrix /= np.sqrt(np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1))[:, None]
    return matrix


def pack_signs(vectors: Floats) -> NDArray[np.uint64]:
    """A bit for each dimension of each vector, in whole 64-bit words."""
    bits = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 64), np.bool_)
    bits[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(bits, axis=1).view(np.uint64)


def _signs_in(chunk: bytes | bytearray) -> NDArray[np.uint64]:
    return np.frombuffer(chunk, np.uint64).reshape(-1, CHUNK_ROWS)
