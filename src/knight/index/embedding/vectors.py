"""One model's vectors: a byte a dimension by text, and a bit a dimension by row.

The bits of all rows are scanned in memory. The bytes are read only for the nearest few.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.embedder import Encoded, Floats
from knight.index.store.database import CHUNK_ROWS, EACH, Database, each
from knight.index.store.rows import Ints, Mask, Rows

PREFIX = "vectors_"
NOT_EMBEDDED = b"", b""

_FAR = 0xFFFF
_MOST_ROUNDS = 4
_MOST_HELD = 1 << 14


class Vectors:
    """A chunk holds a flag for each row, then the rows' sign bits, one 64-bit word at a time."""

    def __init__(self, db: Database, identity: str) -> None:
        self._db = db
        self.name = PREFIX + identity
        self._seen = (0, -1)
        self._signs: dict[int, NDArray[np.uint64]] = {}
        self._held: dict[int, tuple[bytes, bytes]] = {}
        self.embedded: Mask = np.zeros(0, np.bool_)

    def follow(self, rows: Rows) -> None:
        """Load the chunks that changed since the last call."""
        epoch, version = self._seen
        if epoch != rows.epoch or version > rows.version:
            self._signs, self._held, self.embedded, version = {}, {}, np.zeros(0, np.bool_), -1
        if missing := len(rows) - len(self.embedded):
            self.embedded = np.concatenate([self.embedded, np.zeros(missing, np.bool_)])
        for number, data in self._db.chunks_since(self.name, version):
            start = number * CHUNK_ROWS
            self.embedded[start : start + CHUNK_ROWS] = np.frombuffer(data, np.bool_, CHUNK_ROWS)
            self._signs[number] = _signs_in(data)
        self._seen = rows.epoch, rows.version

    def nearest(self, query: Floats, allowed: Mask, count: int, keys: Ints) -> Ints:
        """About `count` allowed rows whose signs agree best with the query's, in row order.

        `keys` names each row's text, so that a line repeated in every note crowds out no other.
        """
        usable = allowed & self.embedded
        if np.count_nonzero(usable) <= count:
            return np.flatnonzero(usable)
        words = _pack(query[None]).T
        distance = np.zeros(len(usable), np.uint16)
        for number, signs in self._signs.items():
            part = distance[number * CHUNK_ROWS : (number + 1) * CHUNK_ROWS]
            np.add.reduce(np.bitwise_count(signs ^ words), 0, np.uint16, out=part)
        distance[~usable] = _FAR

        def within(limit: int) -> int:
            """Distances are small numbers, so a few counts are quicker than a partition."""
            return int(np.count_nonzero(distance <= limit))

        found: list[Ints] = []
        texts = 0
        while texts < count // 4 and len(found) < _MOST_ROUNDS:
            # Ties at the limit are kept, so that the choice does not depend on the order of rows.
            # Only a text that is repeated hundreds of times gives more than there is room for.
            limit = bisect_right(range(64 * len(words)), count, key=within)
            rows = np.flatnonzero(distance <= limit)
            found.append(rows[np.argsort(distance[rows], kind="stable")[: 4 * count]])
            texts += len(set(keys[found[-1]].tolist()))
            distance[rows] = _FAR
        return np.sort(np.concatenate(found))

    def signs(self, rows: Ints) -> NDArray[np.uint64]:
        """The sign bits of ascending rows, a column for each. They must be embedded."""
        chunks = np.split(rows, np.flatnonzero(np.diff(rows // CHUNK_ROWS)) + 1)
        return np.hstack([self._signs[it[0] // CHUNK_ROWS][:, it % CHUNK_ROWS] for it in chunks])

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
        words = _pack(unit_vectors([stored[key][0] for key in keys if key in stored]))
        numbers, places = np.divmod(rows, CHUNK_ROWS)
        for number in set(numbers.tolist()):
            data = self._db.chunk(self.name, number, CHUNK_ROWS * (1 + 8 * words.shape[1]))
            here = numbers == number
            np.frombuffer(data, np.bool_, CHUNK_ROWS)[places[here]] = True
            _signs_in(data)[:, places[here]] = words[here].T
            self._db.put_chunk(self.name, number, data)


def quantise(vector: Floats) -> bytes:
    """A vector's direction in a byte a dimension."""
    return bytes(np.rint(vector * (127 / max(float(np.abs(vector).max()), 1e-9))).astype(np.int8))


def unit_vectors(stored: Sequence[bytes]) -> Floats:
    """Stored vectors as the rows of a matrix."""
    matrix = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), -1).astype(np.float32)
    matrix /= np.sqrt(np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1))[:, None]
    return matrix


def _pack(vectors: Floats) -> NDArray[np.uint64]:
    bits = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 64), np.bool_)
    bits[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(bits, axis=1).view(np.uint64)


def _signs_in(chunk: bytes | bytearray) -> NDArray[np.uint64]:
    return np.frombuffer(chunk, np.uint64, offset=CHUNK_ROWS).reshape(-1, CHUNK_ROWS)
