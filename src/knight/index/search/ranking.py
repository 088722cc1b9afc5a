"""Ordering passages for a question.

A weighted sum of signals gives the log of a passage's odds of being the answer.
`benchmarks/fit_ranking.py` fits the weights; docs/search-quality.md says what each one earns.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.embedder import Floats
from knight.index.search.candidates import best, candidates
from knight.index.search.corpus import Corpus, Text
from knight.index.search.question import Question, Reading
from knight.index.search.relevance import relevance
from knight.index.search.signals import Pool, Signals, measure, read, token_spans, weigh
from knight.index.store.passages import headline_term
from knight.index.store.rows import Ints, Mask
from knight.language.terms import words

__all__ = ["Hit", "Question", "rank"]

ROUND = 64
"""Passages are ranked this many at a time, so the first pages are the same whatever the limit."""
MAX_NAME = 300
MAX_NAMESAKES = 5
_HALF_WAY = 10
"""The sum whose score is half way from 0.5 to 1."""

WEIGHTS = {
    "words": 2.8,
    "words_before": 5.2,
    "words_around": 9.6,
    "bm25_near": 1.8,
    "label": 1.5,
    "meaning": 2.1,
    "meaning_around": 3.5,
    "topic": 6.5,
    "time": 1.8,
    "first_person": 0.7,
    "asks": -0.6,
    "note_size": -1.4,
}
MULTILINGUAL_WEIGHTS = {
    "words": 2.7,
    "words_before": 6.2,
    "words_around": 3.5,
    "bm25_near": 3.6,
    "label": 2.4,
    "meaning": 2.6,
    "meaning_around": 2.4,
    "topic": 3.4,
    "paraphrase": 12.2,
    "time": 1.7,
    "first_person": 0.2,
    "asks": -0.5,
    "note_size": -0.4,
}
"""This model's sentence vectors are weaker, and its token states match words across languages."""
RULES = {"name": 100.0, "identifier": 20.0, "date": 6.0}
"""Not fitted: what a question names exactly counts for more than anything that resembles it."""


class Hit(NamedTuple):
    """`score` orders one search's hits, and `relevance` compares across searches. Both are 0-1."""

    row: int
    score: float
    relevance: float


class Finalists(NamedTuple):
    """The best candidates of one round, with everything that was measured of them."""

    rows: Ints
    texts: list[Text]
    signals: Signals
    inputs: Signals
    """The signals as they are weighted: scaled by how literally the notes word the question."""


def rank(corpus: Corpus, question: Question, allowed: Mask, limit: int) -> list[Hit]:
    """The best allowed passages, best first: at least `limit` where so many match."""
    reading = Reading(corpus, question)
    named = _named_rows(corpus, question.text, allowed)
    hits: list[Hit] = []
    quoted: set[tuple[int, int, str]] = set()
    lowest = np.inf
    while found := finalists(corpus, reading, allowed, named):
        scores = order(corpus.rows.note[found.rows], weigh(found.inputs, _weights(reading)))
        scores -= max(scores.max() + 1 - lowest, 0)
        lowest = float(scores.min())
        scores = 0.5 + 0.5 * scores / (np.abs(scores) + _HALF_WAY)
        chances = relevance(reading, found.signals)
        for at in np.argsort(-scores, kind="stable").tolist():
            row, text = int(found.rows[at]), found.texts[at]
            # The pieces of one long line are quoted as that line, once.
            if (lines := (int(corpus.rows.note[row]), text.start_line, text.content)) not in quoted:
                quoted.add(lines)
                hits.append(Hit(row, float(scores[at]), float(chances[at])))
        if len(hits) >= limit:
            break
        allowed = allowed.copy()
        allowed[found.rows] = False
        named = named[allowed[named]]
    return hits


# OpenBLAS now and then flags an invalid value in the product of small, finite arrays.
@np.errstate(invalid="ignore")
def finalists(corpus: Corpus, reading: Reading, allowed: Mask, named: Ints) -> Finalists | None:
    """Measure the candidates, and read the text of the best. None if nothing matches."""
    rows = candidates(corpus, reading, allowed, named, ROUND)
    if not len(rows):
        return None
    signals = measure(corpus, reading, Pool(corpus, rows))
    signals["name"] = (rows[:, None] == named).any(1).astype(np.float32)
    literal = _literalness(reading, signals["keywords_near"])
    eligible = allowed[rows]
    if not reading.meaning:
        eligible &= (
            signals["keywords"] + signals["name"] + (signals["date"] >= reading.date_stress) > 0
        )
    scores = weigh(_gated(signals, literal), _weights(reading))
    chosen = best(np.flatnonzero(eligible), scores[eligible], ROUND, corpus.rows.key[rows])
    if not len(chosen):
        return None
    rows = rows[chosen]
    by_row = corpus.texts(rows)
    texts = [by_row[row] for row in rows.tolist()]
    signals = {name: values[chosen] for name, values in signals.items()}
    signals |= read(reading, texts)
    return Finalists(rows, texts, signals, _gated(signals, literal))


def log_odds(score: float) -> float:
    """A hit's `score` as the weighted sum that it came from. Only differences mean anything."""
    signed = 2 * score - 1
    return _HALF_WAY * signed / max(1 - abs(signed), 1e-6)


def order(notes: NDArray[np.integer], scores: Floats) -> Floats:
    """Final scores. A note's best passage carries the odds of all the note's passages together."""
    same_note = notes[:, None] == notes
    together = np.logaddexp.reduce(np.where(same_note, scores, -np.inf), axis=1)
    leads = np.where(same_note, scores, -np.inf).argmax(1) == np.arange(len(scores))
    return np.where(leads, together, scores)


def _weights(reading: Reading) -> dict[str, float]:
    multilingual = reading.meaning and reading.meaning.multilingual
    return (MULTILINGUAL_WEIGHTS if multilingual else WEIGHTS) | RULES


def _literalness(reading: Reading, coverage: Floats) -> float:
    """From 0, when no passages share enough of the question's words to go by them, up to 1."""
    if not reading.meaning:
        return 1
    if not reading.by_keyword:
        return 0.5
    # Several rare words together are a match, however much else a long question says.
    covered = float(coverage.max()) * max(reading.mass / (8 * reading.rarest), 1)
    foreign = 1 - 2 * len(token_spans(reading, reading.meaning)) / len(reading.terms)
    literal = min(max((covered - 0.25) / 0.2, foreign, 0), 1)
    return literal if reading.is_understood or not covered else 1


def _gated(signals: Signals, literal: float) -> Signals:
    scale = {"topic": 1 - literal, "date": 1, "identifier": 1, "name": 1}
    gated = {name: values * scale.get(name, literal) for name, values in signals.items()}
    return gated | {"paraphrase": signals["words"] * (1 - literal)}


def _named_rows(corpus: Corpus, text: str, allowed: Mask) -> Ints:
    """The start of each note whose title, alias or path the question is, else whose top heading.

    Two rows, since the first may be only its frontmatter.
    """
    notes = corpus.named(text) if len(text) <= MAX_NAME else []
    if not notes and words(text):
        headed = corpus.postings(headline_term(text)).rows
        # A heading that many notes share names none of them.
        notes = list(corpus.notes(headed).values()) if 0 < len(headed) <= MAX_NAMESAKES else []
    rows = []
    for note in notes[: ROUND // 2]:
        own = np.flatnonzero(allowed[note.first_row : note.first_row + note.rows])
        rows += (note.first_row + own[:2]).tolist()
    return np.array(rows, np.intp)
