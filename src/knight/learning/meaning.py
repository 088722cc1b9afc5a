"""Short texts as vectors whose product says whether they teach the same thing.

Half of a vector is the sentence's and half the sum of its words', each embedded alone: the first
follows the topic, the second finds "backup" in "snapshot". Where no model can read a text, each
of its stems has a random vector, so that the product measures shared wording.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from knight.index.embedding.download import NoModelError
from knight.language.fillers import language_of_advice, subject_terms, subject_words
from knight.learning.grouping import Vectors

if TYPE_CHECKING:
    from knight.index.embedding.embeddings import Embeddings

# What these share is what any text has in a given model, and is taken out of every vector.
_UNRELATED = """thing time way good work place part case day point group number house water music
red run idea city animal"""
_WORDING_WIDTH = 768


class Bars(NamedTuple):
    """How alike two texts must be to count as the same."""

    lesson: float
    rule: float
    """A lesson's evidence, and a rule that covers it."""
    fact: float


_BY_WORDING = Bars(0.35, 0.5, 0.6)
_ENGLISH = Bars(0.38, 0.45, 0.68)
_MULTILINGUAL = Bars(0.45, 0.5, 0.73)
"""The last two let through as many wrong pairs as those of the English model do."""


class Meaning:
    """Vectors by the embedding model where there is one, else by wording."""

    def __init__(self, models: Callable[[], Sequence[Embeddings]]) -> None:
        """`models` gives those in use, the one that reads most first. It is asked only at need."""
        self._models = cache(models)

    def suited_to(self, texts: Iterable[str]) -> Meaning:
        """The same with the English model if that reads all these texts, since it groups better."""
        others = self._models()[1:]
        if others and all(others[0].model.reads(language_of_advice(text)) for text in texts):
            return Meaning(lambda: others)
        return self

    @cached_property
    def _common(self) -> Vectors | None:
        with suppress(NoModelError):
            for embeddings in self._models():
                return _unit(embeddings.embed(_UNRELATED.split()).mean(axis=0))
        return None

    @property
    def bars(self) -> Bars:
        """The bars for these vectors."""
        if self._common is None:
            return _BY_WORDING
        return _MULTILINGUAL if self._models()[0].model.multilingual else _ENGLISH

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A vector for each text."""
        if self._common is None:
            return _by_wording(texts, _WORDING_WIDTH)
        found = np.zeros((len(texts), 2 * len(self._common)), np.float32)
        unread = [not self._models()[0].model.reads(language_of_advice(text)) for text in texts]
        if foreign := [at for at, flag in enumerate(unread) if flag]:
            found[foreign] = _by_wording([texts[at] for at in foreign], found.shape[1])
        if known := [at for at, flag in enumerate(unread) if not flag]:
            chosen, half = [texts[at] for at in known], len(self._common)
            found[known, :half] = self._embedded(chosen)
            found[known, half:] = _summed(chosen, subject_words, self._embedded)
        _unit(found)
        found[foreign] *= (self.bars.fact / _BY_WORDING.fact) ** 0.5  # Wording has lower bars.
        return found

    def _embedded(self, texts: Sequence[str]) -> Vectors:
        vectors = self._models()[0].embed(texts)
        assert self._common is not None
        return _unit(vectors - (vectors @ self._common)[:, None] * self._common)


def _by_wording(texts: Sequence[str], width: int) -> Vectors:
    def noise(stems: Sequence[str]) -> Vectors:
        data = b"".join(hashlib.shake_128(stem.encode()).digest(width // 8 + 1) for stem in stems)
        bits = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(len(stems), -1)
        return bits[:, :width].astype(np.float32) * 2 - 1

    return _summed(texts, subject_terms, noise)


def _summed(
    texts: Sequence[str],
    split: Callable[[str], list[str]],
    vectors_of: Callable[[Sequence[str]], Vectors],
) -> Vectors:
    """The direction of each text's words together. Numbers are details, and are left out."""
    rows: dict[str, int] = {}
    chosen = []
    for text in texts:
        words = [w for w in split(text) if not w[0].isdigit()] or [text]
        chosen.append([rows.setdefault(word, len(rows)) for word in words])
    table = vectors_of(list(rows))
    return _unit(np.array([table[some].sum(axis=0) for some in chosen]))


def _unit(vectors: Vectors) -> Vectors:
    vectors /= np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors
