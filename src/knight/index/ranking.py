"""Ordering passages for a question."""

from typing import NamedTuple

import numpy as np

from knight.index.corpus import Corpus
from knight.index.embedder import Encoded
from knight.index.passages import CONTEXT
from knight.index.rows import Mask

CANDIDATES = 200


class Question(NamedTuple):
    """What is asked, less its operators."""

    text: str
    terms: list[str]
    """Empty in a search by meaning alone. A word that occurs nowhere is already completed."""
    meaning: Encoded | None
    """None in a search by keyword alone."""


class Hit(NamedTuple):
    """`score` orders one search's hits. `relevance`, from 0 to 1, compares across searches."""

    row: int
    score: float
    relevance: float


def rank(corpus: Corpus, question: Question, allowed: Mask, limit: int) -> list[Hit]:
    """The best allowed passages, best first: at least `limit` where so many match."""
    keyword = _keyword_scores(corpus, question.terms) * allowed
    for note in corpus.named(question.text):
        keyword[note.first_row] += 2 * allowed[note.first_row]
    rows = np.flatnonzero(keyword)
    count = max(limit, CANDIDATES)
    if len(rows) > count:
        rows = rows[np.argpartition(-keyword[rows], count)[:count]]
    scores = keyword[rows]
    if question.meaning:
        vector = question.meaning.vector
        rows = np.union1d(rows, corpus.nearest(vector, allowed, count))
        scores = 0.5 * keyword[rows] + corpus.vectors(rows, len(vector)) @ vector
    return [
        Hit(int(rows[at]), float(scores[at]), min(max(float(scores[at]), 0), 1))
        for at in np.argsort(-scores)[:limit]
    ]


def _keyword_scores(corpus: Corpus, terms: list[str]) -> np.ndarray:
    """BM25, as a share of the question's whole weight."""
    scores = np.zeros(len(corpus.rows), np.float32)
    total = max(np.count_nonzero(corpus.visible), 1)
    average = max(corpus.rows.length.sum(where=corpus.visible) / total, 1)
    weights = 1e-9
    for term in terms:
        rows, counts = corpus.postings(term)
        weight = np.log(1 + (total - len(rows) + 0.5) / (len(rows) + 0.5))
        norm = 0.3 + 0.9 * corpus.rows.length[rows] / average
        scores[rows] += weight * 2.2 * counts / (counts + norm)
        scores[corpus.postings(CONTEXT + term).rows] += weight / 2
        weights += weight
    return scores / weights
