"""What ranking reads: passages by row, their terms and their vectors, for one search."""

import copy
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.embedder import Floats
from knight.index.embedding.scan import Scan
from knight.index.embedding.vectors import NOT_EMBEDDED, Vectors, unit_vectors
from knight.index.graph.resolver import Resolver
from knight.index.store.database import BUCKET_ROWS, EACH, each
from knight.index.store.passages import CONTEXT
from knight.index.store.rows import Ints, Mask, Rows, among
from knight.index.store.view import NoteRef, View
from knight.language.cues import ENGLISH
from knight.language.identify import is_guess, same_script
from knight.language.terms import fold, own_stems

MAX_COMPLETIONS = 40


class Postings(NamedTuple):
    """The visible rows that hold a term, ascending, and how often each does."""

    rows: Ints
    counts: Ints


class Text(NamedTuple):
    """A passage as it is shown."""

    start_line: int
    end_line: int
    content: str
    headings: str
    """Those above it, outermost first, one a line."""


class Corpus:
    """A note's passages have consecutive rows. `rows.note`, `.length` and `.day` go by row.

    Row numbers depend on the order in which files were saved, so no score may depend on them.
    """

    def __init__(self, view: View, rows: Rows, vectors: Vectors | None, history: bool) -> None:
        self.view = view
        self.rows = rows
        self.shared = rows.visible(view.audience, 0 if history else view.today, view.unseen())
        self.visible: Mask = self.shared.mask
        """The rows that exist for this caller: statistics are taken over them. Never change it."""
        self._vectors = vectors
        self.in_buckets = f"bucket IN ({', '.join(map(str, range(len(rows) // BUCKET_ROWS + 1)))})"
        """A query on `postings` needs this condition to use its index."""
        self._postings: dict[str, Postings] = {}
        self._forms: dict[str, set[str]] = {}

    def with_vectors(self, vectors: Vectors) -> Corpus:
        """The same passages, as one model has embedded them."""
        other = copy.copy(self)
        other._vectors = vectors
        return other

    def inflect(self, question: str, language: str) -> None:
        """Let the terms of a question also find the other forms of its words.

        A few words may be misread, so any of the notes' languages may be meant, unless the
        question is plainly English.
        """
        if language == ENGLISH and not is_guess(question, language):
            return
        for code in self.rows.languages:
            if same_script(code, language):
                for term, own in own_stems(question, code):
                    self._forms.setdefault(term, set()).add(own)

    def postings(self, term: str) -> Postings:
        """Where a term occurs."""
        if term not in self._postings:
            word = term.lstrip(CONTEXT)
            forms = term, *(term.removesuffix(word) + it for it in self._forms.get(word, ()))
            self._postings[term] = Postings(*self.shared.postings(forms, self._read_postings))
        return self._postings[term]

    def _read_postings(self, term: str, *forms: str) -> tuple[Ints, Ints]:
        repeated = self._stored(term)
        for form in forms:
            if len(more := self._stored(form)):
                repeated = np.sort(np.concatenate([repeated[~among(repeated, more)], more]))
        repeated = repeated[self.visible.take(repeated)]
        edges = np.ones(len(repeated) + 1, np.bool_)
        np.not_equal(repeated[1:], repeated[:-1], out=edges[1:-1])
        starts = np.flatnonzero(edges)
        return repeated.take(starts[:-1]).astype(np.intp), starts[1:] - starts[:-1]

    def frequency(self, term: str, exact_up_to: int) -> int:
        """How many rows hold a term. Far past `exact_up_to`, it is only an estimate."""
        if term not in self._postings:
            sql = (
                f"SELECT total(length(rows)) / 4 FROM postings WHERE {self.in_buckets} AND term = ?"
            )
            if (stored := int(self.view.db.value(sql, term))) > 2 * exact_up_to:
                return stored
        return len(self.postings(term).rows)

    def completions(self, prefix: str, limit: int = MAX_COMPLETIONS) -> list[str]:
        """The shortest terms that start with a prefix and occur in a visible row."""
        sql = (
            f"SELECT DISTINCT term FROM postings WHERE {self.in_buckets} AND term >= ? AND term < ?"
        )
        found = []
        starting = sorted(self.view.db.column(sql, prefix, prefix + "\U0010ffff"))
        for term in sorted(starting, key=len):
            if len(self.postings(term).rows):
                found.append(term)
                if len(found) == limit:
                    break
        return found

    def scan(self, query: Callable[[], Floats]) -> Scan | None:
        """Start to find roughly the rows nearest to a vector. `vectors` tells exactly."""
        return Scan(self._vectors, query, self.rows.key) if self._vectors else None

    def vectors(self, rows: Ints, dimensions: int) -> Floats:
        """The rows' unit vectors; zeros for one that is not embedded yet."""
        if not len(rows):
            return np.zeros((0, dimensions), np.float32)
        return unit_vectors([vector or bytes(dimensions) for vector, _ in self._load(rows)])

    def codes(self, rows: Ints) -> list[bytes]:
        """Each row's `Encoded.codes`; empty for one that is not embedded yet."""
        return [codes for _, codes in self._load(rows)]

    def texts(self, rows: Iterable[int]) -> dict[int, Text]:
        """The passages at these rows."""
        sql = f"SELECT row, {', '.join(Text._fields)} FROM passages WHERE row IN {EACH}"
        return {row: Text(*rest) for row, *rest in self.view.db.execute(sql, each(map(int, rows)))}

    def owner(self, row: int) -> int:
        """The id of the note that a row belongs to."""
        return int(self.rows.note[row])

    def notes(self, rows: Ints) -> dict[int, NoteRef]:
        """The notes that these rows belong to, by id."""
        wanted = each(set(self.rows.note[rows].tolist()))
        return {note.id: note for note in self.view.notes(f"n.id IN {EACH}", wanted)}

    def named(self, text: str) -> list[NoteRef]:
        """The notes whose title, alias, permalink, path or file name this is."""
        resolver = Resolver(self.view)
        found = resolver.identify(text) + resolver.named(f"folded:{fold(text.strip())}")
        return [note for note in dict.fromkeys(found) if self.view.sees(note)]

    def _stored(self, term: str) -> NDArray[np.int32]:
        sql = f"SELECT rows FROM postings WHERE {self.in_buckets} AND term = ? ORDER BY bucket"
        return np.frombuffer(b"".join(self.view.db.column(sql, term)), np.int32)

    def _load(self, rows: Ints) -> list[tuple[bytes, bytes]]:
        if not self._vectors:
            return [NOT_EMBEDDED] * len(rows)
        return self._vectors.recall(self.rows.key[rows].tolist())
