"""How much of a prompt's subject a text has, with rare words counting for more."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from knight.index.search.corpus import Corpus
from knight.language.terms import terms


class Overlap(NamedTuple):
    """The terms that a text shares with a subject."""

    share: float
    """Their part of the subject's weight, from 0 to 1."""
    evidence: float
    """Their weight, where a term that occurs only once in the user's notes weighs about 1."""


class Subject:
    """Some terms, weighted by how rare they are in a corpus. Use it while that is open."""

    def __init__(self, corpus: Corpus, wanted: Iterable[str]) -> None:
        self._corpus, self._terms = corpus, frozenset(wanted)

    @cached_property
    def _weights(self) -> dict[str, float]:
        passages = max(self._corpus.shared.count, 1)
        counts = {term: len(self._corpus.postings(term).rows) for term in self._terms}
        return {
            term: math.log(1 + passages / (1 + count)) / math.log(1 + passages)
            for term, count in counts.items()
        }

    def overlap(self, text: str) -> Overlap:
        """What a text has of these terms."""
        shared: Collection[str] = self._terms.intersection(terms(text))
        if not shared:
            return Overlap(0, 0)
        evidence = math.fsum(self._weights[term] for term in shared)
        return Overlap(evidence / math.fsum(self._weights.values()), evidence)
