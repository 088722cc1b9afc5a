"""Text to search terms: folded, stemmed, and whole where punctuation is part of a name."""

import threading
import unicodedata
from functools import cache, lru_cache
from itertools import chain

from Stemmer import Stemmer

from knight.language import en
from knight.language.cues import ENGLISH, cues, word_set
from knight.language.identify import language_of
from knight.language.spelling import fold as fold
from knight.workspace.patterns import regex

STOP_WORDS = frozenset(en.STOP_WORDS.split())
"""Those of English. They are indexed, and never stemmed, but seldom looked up."""

MAX_TERM = 80
OWN_STEM = "~"
"""Opens a term of `own_stems`, before the code of its language."""

# Scripts that are written without spaces, and Hangul, whose particles join their word.
_UNSPACED = regex(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0002ebef]+)"
)
_WORD = r"(?:[^\W_]|[\u0900-\u0963\u0970-\u0dff])++(?:(?:\+\+|#)(?!\w))?"
_WORDS = regex(_WORD)
_NAMES = regex(rf"{_WORD}(?:(?:[-./@]|_++|::?){_WORD})*+")
_HUMPS = regex(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_HAS_HUMP = regex(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")

_stemming = threading.Lock()


def terms(text: str, language: str = ENGLISH) -> list[str]:
    """Every term of a text, with repeats: `max_retries` gives itself, `max` and `retri`.

    These are the same in any language, so a word is found as written whatever its note is taken
    for. A text in another language has the terms of `own_stems` besides.
    """
    found = list(chain.from_iterable(map(_terms_of, text.split())))
    return found + [own for _, own in own_stems(text, language)]


def own_stems(text: str, language: str) -> list[tuple[str, str]]:
    """Each word's term, with the term that all its forms share in a language other than English."""
    if language == ENGLISH or language not in cues("STEMMER"):
        return []
    idle = word_set("STOP_WORDS", language)
    # The stemmers need the accents that `fold` takes off.
    found = _WORDS.findall(unicodedata.normalize("NFC", text).lower())
    return [_own_stem(word, language) for word in found if word not in idle and not word.isdigit()]


def content_terms(text: str, language: str | None = None) -> list[str]:
    """The distinct terms that carry a subject, in order: no stop word of the text's language.

    A run of a script without spaces gives its pairs of characters, or itself if it is only one.
    """
    idle = _idle_terms(language or language_of(text))
    found = dict.fromkeys(terms(text))
    pairs = {term for term in found if len(term) == 2 and is_unspaced(term)}
    # A character is left to its pairs, unless each of them joins it to a stop word.
    covered = {letter for pair in pairs if pair in idle or idle.isdisjoint(pair) for letter in pair}
    return [
        term
        for term in found
        if not (term in idle or term in covered or (term in pairs and not idle.isdisjoint(term)))
    ]


def query_terms(text: str, language: str | None = None) -> list[str]:
    """The distinct terms worth looking up, in order. Stop words are, where there are no others."""
    return content_terms(text, language) or list(dict.fromkeys(terms(text)))


def is_unspaced(term: str) -> bool:
    """Whether a term is a character, or a pair, of a script that does not mark off its words."""
    return _UNSPACED.match(term) is not None


def is_courtesy(text: str) -> bool:
    """Whether a text is only thanks, assent or a greeting, in any language."""
    return _courtesies().issuperset(content_terms(text))


def words(text: str) -> list[str]:
    """The folded words in order, unstemmed, for matching phrases. Each ideograph is a word."""
    return _WORDS.findall(_UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", fold(text)))


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """The term of one folded word."""
    if word in STOP_WORDS:
        return word
    with _stemming:
        stemmed: str = _stemmer(ENGLISH).stemWord(word[:MAX_TERM])
    return word if stemmed in STOP_WORDS else stemmed


@cache
def _idle_terms(language: str) -> frozenset[str]:
    """The terms of a language's stop words. Those of English turn up in any language's notes."""
    return STOP_WORDS | {stem(fold(word)) for word in word_set("STOP_WORDS", language)}


@cache
def _stemmer(language: str) -> Stemmer:
    return Stemmer(cues("STEMMER")[language], 0)


@lru_cache(maxsize=1 << 14)
def _own_stem(word: str, language: str) -> tuple[str, str]:
    with _stemming:
        stemmed: str = _stemmer(language).stemWord(word[:MAX_TERM])
    return stem(fold(word)), f"{OWN_STEM}{language}{fold(stemmed)}"


@cache
def _courtesies() -> frozenset[str]:
    return frozenset(terms(" ".join(word_set("COURTESIES"))))


@lru_cache(maxsize=1 << 14)
def _terms_of(chunk: str) -> tuple[str, ...]:
    found: list[str] = []
    text = fold(chunk)
    if not text.isascii():
        pieces = _UNSPACED.split(text)
        for run in pieces[1::2]:
            found += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
        text = " ".join(pieces[::2])
    for name in _NAMES.findall(text):
        if name.isalnum():
            found.append(stem(name))
        else:
            parts = _WORDS.findall(name)
            found += map(stem, parts)
            if len(parts) > 1 and len(name) <= MAX_TERM:
                found.append(name)
    if len(chunk) <= MAX_TERM and _HAS_HUMP.search(chunk):
        for word in filter(_HAS_HUMP.search, _WORDS.findall(chunk)):
            found += (stem(hump.lower()) for hump in _HUMPS.findall(word))
    return tuple(found)
