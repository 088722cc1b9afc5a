"""Comparing a vector's signs with those of every passage."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.embedder import Floats
from knight.index.embedding.model import NoModelError
from knight.index.embedding.runtime import Pending
from knight.index.embedding.vectors import Vectors, pack_signs
from knight.index.store.database import CHUNK_ROWS
from knight.index.store.rows import Ints, Mask

_FAR = 0xFFFF
_MOST_ROUNDS = 4
_WORTH_A_THREAD = 16
"""In chunks."""


class Scan:
    """In a large index it runs in a thread, while the caller looks up keywords.

    `keys` names each row's text, so that a line repeated in every note crowds out no other.
    """

    def __init__(self, vectors: Vectors, query: Callable[[], Floats], keys: Ints) -> None:
        self._embedded, self._keys = vectors.embedded, keys
        chunks = vectors.every_sign()

        def measure() -> NDArray[np.uint16]:
            return _distances(chunks, query(), len(keys))

        is_large = len(chunks) > _WORTH_A_THREAD
        self._distances = Pending(measure, NoModelError).result if is_large else cache(measure)

    def nearest(self, allowed: Mask, count: int) -> Ints:
        """About `count` allowed rows whose signs agree best with the query's, in row order."""
        usable = allowed & self._embedded
        if np.count_nonzero(usable) <= count:
            return np.flatnonzero(usable)
        distance = np.where(usable, self._distances(), _FAR)
        found: list[Ints] = []
        texts = 0
        while texts < count // 4 and len(found) < _MOST_ROUNDS:
            # Each column's least distance is a different row's, so enough rows are within this.
            least = distance.reshape(-1, CHUNK_ROWS).min(0)
            bound = min(int(np.partition(least, count)[count]), _FAR - 1)
            rows = np.flatnonzero(distance <= bound)
            rows = rows[np.argsort(distance[rows], kind="stable")]
            # Ties at the limit are kept, so that the choice does not depend on the order of rows.
            # Only a text that is repeated hundreds of times gives more than there is room for.
            rows = rows[distance[rows] <= distance[rows[: count + 1]].max(initial=0)]
            found.append(rows[: 4 * count])
            texts += len(set(self._keys[found[-1]].tolist()))
            distance[rows] = _FAR
        return np.sort(np.concatenate(found))


def _distances(
    chunks: list[tuple[int, NDArray[np.uint64]]], query: Floats, size: int
) -> NDArray[np.uint16]:
    words = pack_signs(query[None]).T
    distances = np.zeros((size // CHUNK_ROWS, CHUNK_ROWS), np.uint16)
    differing = np.empty((len(words), CHUNK_ROWS), np.uint64)
    for number, signs in chunks:
        np.bitwise_xor(signs, words, out=differing)
        np.add.reduce(np.bitwise_count(differing), 0, np.uint16, out=distances[number])
    return distances.ravel()
