"""Text to search terms: folded, stemmed, and whole where punctuation is part of a name."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

_STOP_WORDS = """a about above after again all am an and any are as at be because been before being
below between both but by can could d did do does doing down during each few for from further had
has have having he her here hers herself him himself his how i if in into is it its itself just ll
m me more most my myself no nor not of off on once only or other our ours out over own re s same
she should so some such t than that the their theirs them then there these they this those through
to too under until up ve very was we were what when where which while who whom why will with would
you your yours"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
"""Indexed, and never stemmed, but used only when a query has nothing else."""

MAX_TERM = 80

# Scripts that are written without spaces, and Hangul, whose particles join their word.
_UNSPACED = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0002ebef]+)"
)
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b-\u200d]")
_PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'")
_WORD = r"(?:[^\W_]|[\u0900-\u0963\u0970-\u0dff])++(?:(?:\+\+|#)(?!\w))?"
_WORDS = re.compile(_WORD)
_NAMES = re.compile(rf"{_WORD}(?:(?:[-./@]|_++|::?){_WORD})*+")
_HUMPS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_HAS_HUMP = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")

_stemmer = Stemmer("english", 0)
_stemming = threading.Lock()


def fold(text: str) -> str:
    """Text without case, accents or differences of width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def terms(text: str) -> list[str]:
    """Every term of a text, with repeats: `max_retries` gives itself, `max` and `retri`."""
    return list(chain.from_iterable(map(_terms_of, text.split())))


def query_terms(text: str) -> list[str]:
    """The distinct terms worth looking up, in order."""
    found = dict.fromkeys(terms(text))
    paired = {
        letter for term in found if len(term) == 2 and _UNSPACED.match(term) for letter in term
    }
    useful = [term for term in found if term not in STOP_WORDS and term not in paired]
    return useful or list(found)


def words(text: str) -> list[str]:
    """The folded words in order, unstemmed, for matching phrases. Each ideograph is a word."""
    return _WORDS.findall(_UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", fold(text)))


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """The term of one folded word."""
    if word in STOP_WORDS:
        return word
    with _stemming:
        stemmed: str = _stemmer.stemWord(word[:MAX_TERM])
    return word if stemmed in STOP_WORDS else stemmed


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
