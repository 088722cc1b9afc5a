"""Telling whether a passage bears on a question, or only happens to be the nearest.

Each kind of model has a logistic regression, and keywords alone have a third, so that 0.5 is the
threshold for all of them. `benchmarks/fit_relevance.py` fits the weights.
"""

import numpy as np

from knight.index.embedding.embedder import Floats
from knight.index.search.question import Reading
from knight.index.search.signals import Signals, weigh

ENGLISH_MODEL = {
    "base": -6.5,
    "meaning": 20.1,
    "meaning_around": 7.7,
    "meaning_by_length": -4.6,
    "words": 1.1,
    "words_around": 10.6,
    "keywords_squared": 5.8,
    "bm25_near": 1.2,
    "date": 4.0,
    "length": -1.3,
    "corpus_size": -1.2,
}
MULTILINGUAL_MODEL = {
    "base": -4.9,
    "meaning": 14.3,
    "meaning_around": 5.1,
    "meaning_by_length": -2.0,
    "words": 8.5,
    "keywords_squared": 1.7,
    "bm25_near": 5.4,
    "date": 5.9,
    "length": -1.9,
    "translated": 1.9,
    "vague": -5.2,
    "corpus_size": -1.2,
}
KEYWORDS = {
    "base": -1.1,
    "keywords_squared": 5.3,
    "bm25_near": 10.2,
    "date": 4.1,
    "length": -1.5,
    "corpus_size": -0.7,
}
RULES = {"name": 30.0, "identifier": 4.0, "groundless": -4.0}
SIZES = (100, 10_000)
"""The more passages, the better the best chance match. Beyond these counts that is not modelled."""


def inputs_of(reading: Reading, signals: Signals) -> Signals:
    """What the regressions weigh: the signals of ranking, and a few that follow from them."""
    ones = np.ones_like(signals["meaning"])
    return signals | {
        "base": ones,
        "corpus_size": ones * np.float32(np.log(np.clip(reading.passages, *SIZES))),
        "vague": ones * reading.vagueness,
        # A long passage is somewhat near to many questions, and shares a word with many.
        "meaning_by_length": signals["meaning"] * signals["length"],
        "keywords_squared": signals["keywords"] ** 2,
        "groundless": ones * (signals["understood"] + signals["keywords"] + signals["date"] == 0),
    }


def relevance(reading: Reading, signals: Signals) -> Floats:
    """From 0 to 1. Where the model could not read the question or the passage, keywords decide."""
    inputs = inputs_of(reading, signals)
    model = (
        MULTILINGUAL_MODEL if reading.meaning and reading.meaning.multilingual else ENGLISH_MODEL
    )
    odds = np.where(inputs["understood"], weigh(inputs, model), weigh(inputs, KEYWORDS))
    odds += weigh(inputs, RULES)
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), np.float32)
