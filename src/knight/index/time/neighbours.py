"""The few statements that are worth comparing with a claim, chosen before any is parsed."""

import math
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.embedder import Floats
from knight.index.search.candidates import best
from knight.index.search.corpus import Corpus
from knight.index.store.rows import Ints, Mask
from knight.index.time.calibration import calibration_of
from knight.index.time.statements import Statement, Statements
from knight.language.claims import Claim, may_tell_of_change, subject_terms

if TYPE_CHECKING:
    from knight.index.embedding.embeddings import Embeddings

BY_WORDS, NEWEST, BY_MEANING = 12, 8, 10
"""How many passages are chosen in each way."""
READ = 8
"""How many of those are parsed, which takes most of the time."""
RECENT = 16_000
"""So many of the newest dated passages can be found by meaning alone."""
COMMON = 5_000
"""A term in more passages than this finds none."""

_SOME, _MUCH = 0.2, 0.35
"""Shares of a claim's words, by weight."""


class Neighbour(NamedTuple):
    """A statement, and its cosine with the one in hand if both have vectors."""

    statement: Statement
    cosine: float | None


class Neighbours:
    """Finds statements by rare words and by meaning, in a time that hardly grows with the index."""

    def __init__(self, corpus: Corpus, statements: Statements, meaning: Embeddings | None) -> None:
        self._corpus, self._statements = corpus, statements
        self._vectors = meaning.vectors if meaning else None
        self.calibration = calibration_of(meaning.model if meaning else None)
        # Among a few passages, every word is rare.
        self._passages = max(corpus.shared.count, 1000)
        self.weight = cache(self._weight)
        self._frequency = cache(partial(corpus.frequency, exact_up_to=COMMON))

    def vector(self, statement: Statement) -> Floats | None:
        """A statement's vector, if it has one."""
        vector = self._corpus.vectors(np.array([statement.row]), 1)[0]
        return vector if vector.any() else None

    def of(
        self,
        statement: Statement,
        claim: Claim,
        days: range,
        asked: frozenset[str],
        *,
        later: bool = True,
    ) -> tuple[list[Neighbour], float]:
        """The user's statements from some days that are like a claim, and `Setting.crowd`.

        As a `later` word, an undated one must tell of a change, since a file is saved long after
        its lines were written.
        """
        corpus, vector = self._corpus, self.vector(statement)

        def is_wanted(rows: Ints) -> Mask:
            day = corpus.rows.day[rows]
            is_in_time = ((day >= days.start) & (day < days.stop)) | (day == 0)
            # The lines of an undated note are in no order of time.
            is_apart = (
                rows != statement.row
                if statement.day
                else corpus.rows.note[rows] != statement.note.id
            )
            return np.asarray(is_in_time & is_apart)

        share_of = self._by_words(claim, is_wanted, asked, BY_WORDS)
        chosen = [*share_of]
        if vector is not None and not any(it.words & claim.names for it in claim.tastes):
            chosen += [row for row in self._by_meaning(statement, days) if row not in share_of]
        cosines = self._cosines(chosen, vector)
        related, close = self.calibration.related, self.calibration.close

        def promise(row: int) -> float:
            return share_of.get(row, 0) + cosines.get(row, related)

        def is_worth_reading(it: Statement) -> bool:
            is_alike = share_of.get(it.row, 0) >= _MUCH or cosines.get(it.row, 0) >= close + 0.1
            if not later:
                return it.own
            if not it.day:
                return it.own and is_alike and it.may_announce
            return it.own and (is_alike or may_tell_of_change(it.text))

        chosen = [r for r in chosen if share_of.get(r, 0) >= _SOME or cosines.get(r, 0) >= related]
        read: list[Statement] = []
        for it in self._statements.at(sorted(chosen, key=promise, reverse=True)):
            # Of many that say much the same, the newest matters however low it ranks.
            is_newer = share_of.get(it.row, 0) >= _MUCH and all(it.order > r.order for r in read)
            if (len(read) < READ or is_newer) and is_worth_reading(it):
                read.append(it)
        crowd = sum(sorted(cosines.values(), reverse=True)[3:8]) / 5
        return [Neighbour(it, cosines.get(it.row)) for it in read], crowd

    def among(
        self, claim: Claim, vector: Floats | None, allowed: Mask, count: int
    ) -> list[Neighbour]:
        """About twice `count` allowed passages that are like a claim. It scans every vector."""
        rows = {*self._by_words(claim, allowed.__getitem__, frozenset(), count)}
        if vector is not None and (scan := self._corpus.scan(lambda: vector)):
            rows.update(scan.nearest(allowed, count).tolist())
        cosines = self._cosines(sorted(rows), vector)
        return [Neighbour(it, cosines.get(it.row)) for it in self._statements.at(sorted(rows))]

    def _cosines(self, rows: list[int], vector: Floats | None) -> dict[int, float]:
        if vector is None or not rows:
            return {}
        cosines = (self._corpus.vectors(np.array(rows), len(vector)) @ vector).tolist()
        return {row: cosine for row, cosine in zip(rows, cosines, strict=True) if cosine}

    def _by_words(
        self, claim: Claim, is_wanted: Callable[[Ints], Mask], asked: frozenset[str], count: int
    ) -> dict[int, float]:
        """The best and the newest rows with a claim's terms, and the share that each has."""
        corpus, key = self._corpus, self._corpus.rows.key
        liked = {word for taste in claim.tastes for word in taste.words}
        weights = {
            term: self.weight(term) * (1 + 4 * (term in liked) + (term in claim.names | asked))
            for term in claim.words
        }
        total = sum(weights.values()) or 1
        for subject in claim.subjects:
            for term in subject_terms(subject):
                weights[term] = max(weights.get(term, 0), _MUCH * total)
        lists = {t: corpus.postings(t).rows for t in weights if 0 < self._frequency(t) <= COMMON}
        if not lists:
            return {}
        every = np.concatenate(list(lists.values()))
        each = np.repeat([weights[term] / total for term in lists], list(map(len, lists.values())))
        inside = is_wanted(every)
        order = np.argsort(every[inside], kind="stable")
        repeated = every[inside][order]
        starts = np.flatnonzero(np.diff(repeated, prepend=-1))
        rows, shares = (
            repeated[starts],
            np.add.reduceat(each[inside][order], starts).astype(np.float32),
        )
        top = best(rows, shares, count, key)
        good = rows[shares >= 0.5 * shares.max(initial=0)]
        top = np.concatenate(
            [top, best(good, corpus.rows.day[good].astype(np.float32), NEWEST, key)]
        )
        return dict(zip(top.tolist(), shares[rows.searchsorted(top)].tolist(), strict=True))

    def _by_meaning(self, statement: Statement, days: range) -> list[int]:
        if not (self._vectors and self._vectors.embedded[statement.row] and self._recent):
            return []
        rows, day, signs = self._recent
        own = self._vectors.signs(np.array([statement.row]))
        agreement = -np.add.reduce(np.bitwise_count(signs ^ own), 0, np.int16).astype(np.float32)
        inside = (day >= days.start) & (day < days.stop) & (rows != statement.row)
        nearest = best(rows[inside], agreement[inside], BY_MEANING, self._corpus.rows.key)
        return list(map(int, nearest))

    @cached_property
    def _recent(self) -> tuple[Ints, NDArray[np.int32], NDArray[np.uint64]] | None:
        """The newest dated rows that have a vector, their days, and their sign bits."""
        assert self._vectors
        day = self._corpus.rows.day
        rows = np.flatnonzero(self._corpus.visible & self._vectors.embedded & (day > 0))
        if len(rows) > RECENT:
            days = day[rows]
            rows = rows[days >= np.partition(days, -RECENT)[-RECENT]]
        return (rows, day[rows], self._vectors.signs(rows)) if len(rows) else None

    def _weight(self, term: str) -> float:
        """How rare a term is, from 0 to 1."""
        count = min(max(self._frequency(term), 1), self._passages)
        return math.log(1 + self._passages / count) / math.log(1 + self._passages)
