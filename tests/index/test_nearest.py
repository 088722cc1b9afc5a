"""The scan of sign bits finds what sorting every row would."""

from types import SimpleNamespace

import numpy as np
import pytest

from knight.index.embedding.scan import Scan
from knight.index.embedding.vectors import pack_signs
from knight.index.store.database import CHUNK_ROWS


@pytest.mark.parametrize("share", [1, 0.3, 0.01, 0.001])
@pytest.mark.parametrize("seed", range(3))
def test_the_nearest_allowed_rows_come_with_their_ties(seed, share):
    random, size, count = np.random.default_rng(seed), 3 * CHUNK_ROWS, 24
    matrix, query = random.normal(size=(size, 384)), random.normal(size=384)
    embedded, allowed = random.random(size) < 0.9, random.random(size) < share
    chunks = list(enumerate(pack_signs(part).T for part in np.split(matrix, 3)))
    vectors = SimpleNamespace(embedded=embedded, every_sign=lambda: chunks)

    found = Scan(vectors, lambda: query, np.arange(size)).nearest(allowed, count)

    usable = np.flatnonzero(embedded & allowed)
    distances = ((matrix[usable] > 0) != (query > 0)).sum(1)
    limit = np.sort(distances)[: count + 1].max()
    assert found.tolist() == usable[distances <= limit].tolist()
