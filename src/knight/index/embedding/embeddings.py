"""The half of an index that needs numpy: loading the model, and keeping passages embedded."""

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from knight.errors import BusyError
from knight.index.embedding.embedder import Embedder, Encoded, Floats
from knight.index.embedding.model import Model
from knight.index.embedding.vectors import Vectors, quantise, unit_vectors
from knight.index.store.database import EACH, Database, each, hash64
from knight.index.store.passages import prose
from knight.index.store.rows import Ints, Mask, Rows
from knight.language.cues import ENGLISH
from knight.workspace.lock import locked

if TYPE_CHECKING:
    from knight.index.store.connection import Store

STEP_TEXTS = 256
STEP_ROWS = 4096
"""A step looks at more rows than it embeds: after a move or an edit most have a vector already."""
SMALL_BACKLOG = 400
"""A search embeds this many waiting passages, about a second's work. Of more, it takes a few."""
FEW = 16
LEAST = 4
"""How many of the newest are embedded even when waiting for the model used up the time."""


class Embeddings:
    """One model's vectors for an index. The model runs outside every lock."""

    def __init__(self, store: Store, rows: Rows, model: Model) -> None:
        self._store, self._rows, self.model = store, rows, model
        self.vectors = Vectors(store.db, model.identity)
        self.encoded = 0
        """How many passages this process has run through the model."""
        self._waiting: Ints = np.zeros(0, np.intp)
        self._loading = threading.Lock()
        self._embedder: Embedder | None = None
        self._lock_path = store.db.path.with_name("embedding.lock")

    @property
    def embedder(self) -> Embedder:
        """The model, loaded on first use."""
        return self.load()

    def load(self) -> Embedder:
        """Start to load the model, unless that has been done."""
        with self._loading:
            self._embedder = self._embedder or Embedder(self.model)
            return self._embedder

    def follow(self, db: Database) -> Ints:
        """Catch up with the stored index, and return the rows that are waiting for a vector."""
        self._rows.follow(db)
        if self.vectors.follow(self._rows):
            self._waiting = np.flatnonzero(self._wanted() > self.vectors.embedded)
        return self._waiting

    def waiting_notes(self, db: Database) -> set[int]:
        """The ids of the notes of the last rows that wait for a vector."""
        waiting = self.follow(db)[-STEP_ROWS:]
        return set(self._rows.note[waiting].tolist())

    def warm(self) -> None:
        """Have all that a search needs in memory."""
        self.load()
        self._store.read(lambda db: (self.follow(db), self.vectors.every_sign()))

    def readable(self) -> Mask:
        """The rows in a language that the model reads."""
        return self._rows.written_in(filter(self.model.reads, {ENGLISH, *self._rows.languages}))

    def backlog(self) -> tuple[int, int]:
        """How many passages wait for a vector, and how many there are."""
        return self._store.read(
            lambda db: (len(self.follow(db)), int(np.count_nonzero(self._wanted())))
        )

    def work(self, wait: float = 0) -> int:
        """Embed the newest waiting passages, unless another process is at it. Returns how many."""
        try:
            with locked(self._lock_path, wait):
                return self._step(STEP_ROWS, STEP_TEXTS, None)
        except BusyError:
            return 0

    def top_up(self, deadline: float | None) -> None:
        """Do as much before a search as it can afford, so that what was just saved is found."""
        waiting = self._store.read(lambda db: len(self.follow(db)))
        try:
            if 0 < waiting <= SMALL_BACKLOG:
                self._step(waiting, None, deadline)
            elif waiting:
                with locked(self._lock_path, 0):  # Whoever holds it takes the newest first too.
                    self._step(STEP_ROWS, FEW, deadline)
        except BusyError:
            return

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors for any texts, cached beside those of passages."""
        keys = list(map(hash64, texts))
        known = self._store.read(lambda _: self.vectors.load(keys))
        stored = {key: vector for key, (vector, _) in known.items()}
        if missing := {
            key: text for key, text in zip(keys, texts, strict=True) if key not in known
        }:
            encoded = self._encode(missing, None)
            self._store.write(lambda _: self.vectors.store(encoded))
            stored |= {key: quantise(found.vector) for key, found in encoded.items()}
        return unit_vectors([stored[key] for key in keys]) if keys else np.zeros((0, 0), np.float32)

    def _wanted(self) -> Mask:
        if all(map(self.model.reads, self._rows.languages)):
            return self._rows.embed
        return self._rows.embed & self.readable()

    def _step(self, count: int, most: int | None, deadline: float | None) -> int:
        """Give up to `count` rows their vectors, running the model on at `most` so many texts."""

        def choose(db: Database) -> tuple[int, Ints, list[int], dict[int, str]]:
            rows = self.follow(db)
            if self.model.multilingual and len(rows) > count:  # English may have its own model.
                foreign = rows[~self._rows.written_in([ENGLISH])[rows]]
                rows = foreign if len(foreign) else rows
            if len(rows) > count:
                age = self._rows.saved[rows].astype(np.int64) * len(self._rows) + rows
                rows = rows[np.argpartition(-age, count)[:count]]
            rows = rows[np.lexsort((rows, self._rows.saved[rows]))[::-1]]
            keys = self._rows.key[rows].tolist()
            known = self.vectors.load(keys)
            new = {
                key: row for key, row in zip(keys, rows.tolist(), strict=True) if key not in known
            }
            chosen = dict(list(new.items())[:most])
            sql = f"SELECT row, content, text FROM passages WHERE row IN {EACH}"
            texts = {row: t or prose(c) for row, c, t in db.execute(sql, each(chosen.values()))}
            return self._rows.epoch, rows, keys, {key: texts[row] for key, row in chosen.items()}

        def keep(db: Database) -> None:
            self.vectors.store(encoded)
            if db.value("SELECT epoch FROM state") == epoch:
                self.vectors.attach(rows, keys)

        epoch, rows, keys, texts = self._store.read(choose)
        if len(rows):
            encoded = self._encode(texts, deadline)
            self._store.write(keep, 0.02 if deadline else 1)
        return len(rows)

    def _encode(self, texts: dict[int, str], deadline: float | None) -> dict[int, Encoded]:
        keys, encoded = list(texts), dict[int, Encoded]()
        size = 2 if deadline else STEP_TEXTS
        for start in range(0, len(keys), size):
            if deadline and start >= LEAST and time.monotonic() > deadline:
                break
            part = keys[start : start + size]
            encoded |= zip(part, self.embedder.passages([texts[key] for key in part]), strict=True)
        self.encoded += len(encoded)
        return encoded
