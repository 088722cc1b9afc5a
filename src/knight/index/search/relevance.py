"""Telling whether a passage bears on a question, or only happens to be the nearest.

Each kind of model has a logistic regression, and keywords alone have a third, so that 0.5 is the
threshold for all of them. `benchmarks/fit_relevance.py` fits the weights.
"""

import numpy as np

from knight.index.embedding.embedder import Floats
from knight.index.search.question import Reading
from knight.index.search.signals import Signals, weigh

ENGLISH_MODEL = {
    "base": -5.3,
    "meaning": 24.0,
    "meaning_around": 6.2,
    "meaning_by_length": -3.0,
    "words": 7.0,
    "words_around": 0.0,
    "keywords_squared": 7.0,
    "date": 7.5,
    "length": -0.4,
    "corpus_size": -1.2,
}
MULTILINGUAL_MODEL = {
    "base": -4.4,
    "meaning": 17.2,
    "meaning_around": 5.3,
    "meaning_by_length": -4.9,
    "words": 7.5,
    "words_around": 0.0,
    "keywords_squared": 12.2,
    "date": 2.5,
    "length": -0.7,
    "translated": 0.8,
    "vague": -4.7,
    "corpus_size": -1.2,
}
KEYWORDS = {
    "base": -1.3,
    "keywords_squared": 3.4,
    "bm25_near": 11.0,
    "date": 3.5,
    "length": -1.6,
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
