"""What is known of every passage, as arrays in memory that follow the stored chunks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knight.index.store.database import CHUNK_ROWS, Database, count_languages

type Ints = NDArray[np.intp]
type Mask = NDArray[np.bool_]

RECORD_TYPE = np.dtype(
    [
        *(("key", "<i8"), ("note", "<i4"), ("day", "<i4"), ("saved", "<u4"), ("until", "<i4")),
        *(("length", "<u2"), ("audience", "<u2"), ("language", "<u2"), ("embed", "?")),
    ]
)
"""`update.RECORD`, as numpy reads it."""

_MOST_KEPT, _OVERHEAD = 1 << 20, 32
"""So many postings are kept between searches. A term counts as some more than it has."""


def among(rows: NDArray[np.integer], ascending: NDArray[np.integer]) -> Mask:
    """Which of some rows are in a sorted array."""
    if not len(ascending):
        return np.zeros(rows.shape, np.bool_)
    return np.asarray(ascending.take(ascending.searchsorted(rows), mode="clip") == rows)


def number_of(code: str) -> int:
    """A language's code as `Rows.language` has it."""
    return int.from_bytes(code.encode(), "little")


def grown[T: np.generic](array: NDArray[T], size: int) -> NDArray[T]:
    """An array with zeros added up to a size. Their memory is not touched."""
    if len(array) == size:
        return array
    larger = np.zeros(size, array.dtype)
    larger[: len(array)] = array
    return larger


class Visible:
    """The rows that exist for one caller, and what searches have worked out about them."""

    def __init__(self, rows: Rows, mask: Mask) -> None:
        self._rows, self.mask = rows, mask
        self.count = int(np.count_nonzero(mask))
        self._postings: dict[tuple[str, ...], tuple[Ints, Ints]] = {}
        self._kept = 0

    def postings(
        self, forms: tuple[str, ...], read: Callable[..., tuple[Ints, Ints]]
    ) -> tuple[Ints, Ints]:
        """What `read` gives for a term's forms. One prompt's searches share most of their terms."""
        if forms not in self._postings:
            if self._kept > _MOST_KEPT:
                self._postings, self._kept = {}, 0
            self._postings[forms] = found = read(*forms)
            self._kept += len(found[0]) + _OVERHEAD
        return self._postings[forms]

    @cached_property
    def mean_length(self) -> float:
        """In terms; at least 1."""
        return max(float(self._rows.length.sum(where=self.mask)) / max(self.count, 1), 1)


class Rows:
    """One array for each field, indexed by row. A dead or unused row has note 0."""

    def __init__(self) -> None:
        self.epoch = 0
        """Rows keep their meaning for as long as this stays the same."""
        self._clear()

    def _clear(self) -> None:
        self.version = -1
        self.key = np.zeros(0, np.int64)
        self.note = np.zeros(0, np.int32)
        self.day = np.zeros(0, np.int32)
        """The ordinal of the note's date, or 0."""
        self.saved = np.zeros(0, np.uint32)
        self.until = np.zeros(0, np.int32)
        self.length = np.zeros(0, np.uint16)
        self.audience = np.zeros(0, np.uint16)
        self.language = np.zeros(0, np.uint16)
        """The two letters of a language's code, as one number."""
        self.embed = np.zeros(0, np.bool_)
        """Whether the row is worth a vector."""
        self.languages: dict[str, int] = {}
        """See `count_languages`."""
        self._written_in: dict[frozenset[str], Mask] = {}
        self._visible: tuple[object, Visible] | None = None

    def __len__(self) -> int:
        return len(self.note)

    def follow(self, db: Database) -> None:
        """Load the chunks that changed since the last call."""
        epoch, version, used = db.execute("SELECT epoch, version, next_row FROM state").fetchone()
        if epoch != self.epoch or version < self.version:
            self.epoch = epoch
            self._clear()
        if version == self.version:
            return
        fields = RECORD_TYPE.names or ()
        for field in fields:
            setattr(self, field, grown(getattr(self, field), -(-used // CHUNK_ROWS) * CHUNK_ROWS))
        for number, data in db.chunks_since("rows", self.version):
            records, start = np.frombuffer(data, RECORD_TYPE), number * CHUNK_ROWS
            for field in fields:
                getattr(self, field)[start : start + CHUNK_ROWS] = records[field]
            self._visible, self._written_in = None, {}
        self.version, self.languages = version, count_languages(db)

    def written_in(self, codes: Iterable[str]) -> Mask:
        """The rows in any of some languages. Do not change it."""
        if (wanted := frozenset(codes)) not in self._written_in:
            found = self._written_in[wanted] = np.zeros(len(self), np.bool_)
            for code in wanted:
                found |= self.language == number_of(code)
        return self._written_in[wanted]

    def of_notes(self, notes: Ints | Sequence[int]) -> Mask:
        """The rows of the notes with these ids."""
        chosen = np.zeros(int(self.note.max(initial=0)) + 1, np.bool_)
        numbers = np.asarray(notes, np.intp)
        chosen[numbers[numbers < len(chosen)]] = True
        return chosen.take(self.note)

    def visible(self, audience: int, day: int, unseen: list[int]) -> Visible:
        """The live rows for an audience that were not superseded by a day, less some notes'."""
        key = audience, day, unseen
        if not self._visible or self._visible[0] != key:
            mask = (self.audience >= audience) & (self.until > day)
            self._visible = key, Visible(self, mask & ~self.of_notes(unseen) if unseen else mask)
        return self._visible[1]
