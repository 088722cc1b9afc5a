"""The term that a mistyped word was probably meant to be."""

from string import ascii_lowercase

from knight.index.search.corpus import Corpus
from knight.index.store.database import EACH, each
from knight.index.store.passages import CONTEXT
from knight.language.terms import stem

LENGTHS = range(5, 21)
"""Shorter words are one slip away from too many others."""


def correction(corpus: Corpus, word: str) -> str | None:
    """The commonest visible term that is one slip of the keyboard from a folded word."""
    if len(word) not in LENGTHS or not (word.isascii() and word.isalpha()):
        return None
    guesses = {stem(guess) for guess in _slips(word)}
    sql = f"SELECT DISTINCT term FROM postings WHERE {corpus.in_buckets} AND term IN {EACH}"
    found = corpus.view.db.column(sql, each([*guesses, *(CONTEXT + guess for guess in guesses)]))
    count, term = max(((len(corpus.postings(term).rows), term) for term in found), default=(0, ""))
    return term.removeprefix(CONTEXT) if count else None


def _slips(word: str) -> set[str]:
    """A letter dropped, added, changed or swapped with the next. The first is seldom wrong."""
    found = set()
    for at in range(1, len(word)):
        start, end = word[:at], word[at:]
        found |= {start + end[1:], start + end[1:2] + end[0] + end[2:]}
        found |= {start + letter + rest for letter in ascii_lowercase for rest in (end, end[1:])}
    return found
