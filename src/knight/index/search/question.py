"""A question as ranking reads it: weighted terms, identifiers and the days it names."""

import datetime as dt
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knight.index.embedding.embedder import Floats, Sense
from knight.index.search.corpus import Corpus
from knight.index.search.spelling import correction
from knight.index.store.passages import CONTEXT, SECTION, TITLE
from knight.index.store.rows import Ints, among, number_of
from knight.language.cues import ENGLISH, pattern
from knight.language.dates import Period, find_periods
from knight.language.identify import is_guess
from knight.language.terms import fold, is_unspaced, query_terms, stem, terms, words
from knight.workspace.patterns import regex

MAX_CORRECTIONS = 2
MAX_LOOKUPS = 128
MAX_TERMS = 32
"""Of a longer question's terms, the rarest are kept."""
ABSENT_PAIR, LOOSE_CHARACTER = 0.25, 0.5
"""The share of its weight that each of these keeps, in a script without spaces."""
VAGUE_QUESTION = {False: 0.22, True: 0.36}
"""A question this near to made-up words is not understood, by whether the model is multilingual."""

_IDENTIFIER = regex(
    r"[^\W\d]\d|\d[^\W\d]{3}|\w-\d|(?<!\d)(?!(?:19|20)\d\d(?!\d))\d{4}"  # Digits, but not a year.
    r"|\w(?:_|::|@)\w|\w\w[./]\w\w|[a-z][A-Z]"
)


class Question(NamedTuple):
    """What is asked, less its operators."""

    text: str
    language: str
    terms: list[str]
    """Empty in a search by meaning alone. A word that occurs nowhere is already completed."""
    meaning: Sense | None
    """None in a search by keyword alone."""


class Term(NamedTuple):
    """A term of the question, and the rows that hold it."""

    text: str
    rows: Ints
    counts: Ints
    headed: Ints
    """The rows that have it in a title or heading just above."""
    weight: float
    """Its inverse document frequency."""

    @property
    def occurs(self) -> bool:
        """Whether any visible note has it."""
        return bool(len(self.rows) or len(self.headed))


class Reading:
    """A question read against one corpus."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self.meaning = meaning = question.meaning
        self.scan = meaning and corpus.scan(lambda: meaning.vector)
        self._language = None if is_guess(question.text, question.language) else question.language
        self.by_keyword = bool(question.terms)
        self.passages = max(corpus.shared.count, 1)
        self._rows, self._postings = corpus.rows, corpus.postings
        self._mean_length = corpus.shared.mean_length
        self.rarest = self._idf(0)
        """The weight of a term that occurs nowhere."""

        periods = find_periods(question.text, corpus.view.now)
        self.periods = list(periods.values())
        self.asks_when = bool(periods or pattern("dates.ASKS_WHEN").search(question.text))
        self.mentions = _rows_naming(corpus, self.periods)
        """The rows that spell out one of the days asked about."""
        self._date_terms = set(terms(" ".join(periods)))

        wanted = (question.terms or query_terms(question.text, question.language))[:MAX_LOOKUPS]
        found = [self._term(corpus, text) for text in wanted]
        if self.by_keyword:
            found = self._segmented(corpus, found)
        # Other languages have too many forms of a word to tell a new one from a slip.
        if self.meaning and self.by_keyword and question.language == ENGLISH:
            found = self._respelled(corpus, found, question.text, self.meaning)
        self.terms = sorted(found, key=lambda term: (not term.occurs, -term.weight))[:MAX_TERMS]
        headed = self.by_keyword and any(len(term.headed) for term in self.terms)
        self._sections = corpus.postings(SECTION).rows if headed else np.zeros(0, np.intp)
        self.weights: Floats = np.array([term.weight for term in self.terms], np.float32)
        self.mass = max(float(self.weights.sum()), 1e-6)
        share = len(self._date_terms.intersection(wanted)) / max(len(wanted), 1)
        # "What should I cook today" is less about today's note than about food.
        over = all(period.last.toordinal() < corpus.view.today for period in self.periods)
        self.date_stress = (1 if over else 0.5) + 2 * share**2
        """How much the date counts: most when it is all of the question."""

        names = _identifiers(question.text) - self._date_terms if self.by_keyword else set()
        is_name = np.array([term.text in names for term in self.terms], np.float32)
        self.identifiers: Floats = is_name * np.sqrt(self.weights / self.mass)
        """For each term: 0, or for an identifier how much of the question rests on it."""

    @cached_property
    def vagueness(self) -> float:
        """How near the model puts the question to made-up words."""
        if not self.meaning:
            return 0
        traits = self.meaning.traits
        return float(traits.rescaled(self.meaning.vector @ traits.nonsense))

    @property
    def is_understood(self) -> bool:
        """Whether the model's similarities count. A known language is taken at its word."""
        if not self.meaning:
            return False
        return bool(self._language) or self.vagueness < VAGUE_QUESTION[self.meaning.multilingual]

    def translated(self, rows: Ints) -> Floats:
        """1 for a passage in another language than the question, where few words can match."""
        if not self._language:
            return np.zeros(len(rows), np.float32)
        return np.asarray(self._rows.language[rows] != number_of(self._language), np.float32)

    def relative_lengths(self, rows: Ints) -> Floats:
        """1 for a passage of the usual length."""
        return self._rows.length.take(rows).astype(np.float32) / self._mean_length

    def headings(self, rows: Ints) -> Floats:
        """For each row and term, 1 if its note's title or its nearest heading has the term."""
        found = np.zeros((len(rows), len(self.terms)), np.float32)
        if len(self._sections):
            notes = self._rows.note[rows]
            above = self._sections[self._sections.searchsorted(rows, "right") - 1]
            under = (above <= rows) & (self._rows.note[above] == notes)
            for at, term in enumerate(self.terms):
                if len(term.headed):
                    titled = self._rows.note[self._postings(TITLE + term.text).rows]
                    found[:, at] = under & among(above, term.headed) | among(notes, np.sort(titled))
        return found

    def closeness(self, rows: Ints) -> Floats:
        """1 in a note of a day asked about. People write things up late, so later days count."""
        days = self._rows.day[rows]
        best = np.zeros(len(days), np.float32)
        for first, last in self.periods:
            late, early = days - last.toordinal(), first.toordinal() - days
            near = np.exp(-np.maximum(late / 7, early / 2).clip(0, 50))
            np.maximum(best, np.where((late > 0) | (early > 0), 0.75 * near, 1), out=best)
        return best

    def _term(self, corpus: Corpus, text: str) -> Term:
        rows, counts = corpus.postings(text)
        headed = corpus.postings(CONTEXT + text).rows
        weight = self._idf(max(len(rows), len(headed)))
        # "Last Tuesday" is matched to a note's date, so its words say little more.
        return Term(text, rows, counts, headed, weight / 4 if text in self._date_terms else weight)

    def _segmented(self, corpus: Corpus, found: list[Term]) -> list[Term]:
        """Where words are not spaced, let the notes tell which pairs of characters are words.

        A pair that no note has probably spans two words, so its characters stand in for it.
        """
        unspaced = [term for term in found if is_unspaced(term.text)]
        absent = {t.text: t for t in unspaced if len(t.text) == 2 and not t.occurs}
        placed = "".join(term.text for term in unspaced if term.text not in absent)
        loose = dict.fromkeys(c for pair in absent for c in pair if c not in placed)
        return [
            *(term for term in found if term.text not in absent),
            *(term._replace(weight=term.weight * ABSENT_PAIR) for term in absent.values()),
            *(
                term._replace(weight=term.weight * LOOSE_CHARACTER)
                for term in (self._term(corpus, character) for character in loose)
            ),
        ]

    def _respelled(
        self, corpus: Corpus, found: list[Term], text: str, meaning: Sense
    ) -> list[Term]:
        """Correct the words that neither the notes nor the model's vocabulary have."""
        by_text = {term.text: term for term in found}
        familiar = {fold(w) for w, span in meaning.words.items() if span.stop == span.start + 1}
        absent = {term.text for term in found if not term.occurs}
        odd = [w for w in dict.fromkeys(words(text)) if w not in familiar and stem(w) in absent]
        for word in odd[:MAX_CORRECTIONS]:
            if meant := correction(corpus, word):
                by_text.pop(stem(word), None)
                by_text[meant] = self._term(corpus, meant)
        return list(by_text.values())

    def _idf(self, count: int) -> float:
        return float(np.log(1 + (self.passages - count + 0.5) / (count + 0.5)))


def _identifiers(text: str) -> set[str]:
    """Terms that mean only themselves: `E4021`, `max_retries`, or a question of one word."""
    chunks = text.split()
    alone = len(words(text)) == 1 or (len(chunks) == 1 and text.isascii())
    names = (chunk for chunk in chunks if alone or _IDENTIFIER.search(chunk))
    return {max(found, key=len) for name in names if (found := terms(fold(name)))}


def _rows_naming(corpus: Corpus, periods: list[Period]) -> Ints:
    found = [np.zeros(0, np.intp)]
    for first, last in periods[:4]:
        days = (last - first).days + 1
        for offset in range(days if days <= 31 else 0):
            name = (first + dt.timedelta(offset)).isoformat()
            found += [corpus.postings(name).rows, corpus.postings(CONTEXT + name).rows]
    return np.concatenate(found)
