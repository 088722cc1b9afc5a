"""Telling which language a text is in, by its script and its stop words."""

import re
from collections import Counter
from functools import cache

from knight.language.cues import ENGLISH, codes, cues, word_set

UNKNOWN = "xx"
"""The code of a language that has no module."""

_SAMPLE = 2000
_LATIN = "a-z\u00c0-\u024f\u1e00-\u1eff"
_BETWEEN_WORDS = str.maketrans(dict.fromkeys(",;?!¿¡'’„“”«»،؟।", " "))
_LETTERS_TO_A_WORD = 1.25
"""Another script leads with this many letters for each Latin word. Its writers use many Latin
names and commands, and English writers few of its words."""
_WORDS_TO_A_VOTE = 12
"""In a longer run of words, one stop word is chance."""
_ACCENTED = 0.2
"""A text with no English stop word is not English if this share of its words has an accent."""


def language_of(text: str, default: str = ENGLISH) -> str:
    """The code of a text's language, or `default` if the text has its script and no other sign."""
    sample = text[:_SAMPLE].lower()
    rivals = _written_in(sample)
    if len(rivals) < 2:
        return rivals[0] if rivals else UNKNOWN
    found = _words(sample)
    accented = 0 if sample.isascii() else sum(map(_is_accented, found))
    if default == ENGLISH == rivals[0] and accented < 2 and _foreign_words().isdisjoint(found):
        return ENGLISH
    leader = default if default in rivals else rivals[0]
    votes = _votes(found)
    best = max(rivals, key=votes.__getitem__)
    if leader == ENGLISH and not votes[ENGLISH] and accented >= max(2, len(found) * _ACCENTED):
        return best if votes[best] else UNKNOWN
    # Another language needs a clear lead, since "die", "a" and "no" are words of several.
    chance = 0 if best == ENGLISH else max(1, len(found) / _WORDS_TO_A_VOTE)
    return best if votes[best] > max(votes[leader], chance) else leader


def is_guess(text: str, code: str) -> bool:
    """Whether nothing speaks for what `language_of` said, as when it gave its default."""
    return code not in cues("SCRIPT") and not _votes(_words(text[:_SAMPLE].lower()))[code]


def possible_languages(text: str) -> list[str]:
    """The likeliest language, then any other of which a short or mixed text has some sign."""
    sample = text[:_SAMPLE].lower()
    signs = [code for code, _ in _votes(_words(sample) & _foreign_words()).most_common()]
    if not sample.isascii():
        signs += [code for code, own in cues("SCRIPT").items() if re.search(f"[{own}]", sample)]
    return list(dict.fromkeys([language_of(text), *signs]))


def code_of(name: str) -> str:
    """The code for a language as a user names it: `de`, `zh-CN`, `German` or `中文`."""
    given: list[str] = re.findall(r"[^\W\d_]+", name.lower()) or [ENGLISH]
    if given[0] in codes():
        return given[0]
    named = (code for code in codes() if any(w in given for w in word_set("NAMES", code)))
    return next(named, UNKNOWN)


def same_script(code: str, other: str) -> bool:
    """Whether two languages are written with the same letters."""
    return cues("SCRIPT").get(code) == cues("SCRIPT").get(other)


def _words(sample: str) -> set[str]:
    """Only words that stand alone count, which leaves out the parts of paths and identifiers."""
    return set(sample.translate(_BETWEEN_WORDS).replace(". ", " ").removesuffix(".").split())


def _is_accented(word: str) -> bool:
    return word.isalpha() and not word.isascii() and word[0] < "\u0250"


def _votes(found: set[str]) -> Counter[str]:
    """How many stop words of each language there are. One with a special letter counts twice."""
    found = {word for word in found if len(word) > 1 or not word.isascii()}
    votes = Counter[str]()
    for code in codes():
        if shared := found & word_set("STOP_WORDS", code):
            votes[code] = sum(1 if word.isascii() else 2 for word in shared)
    return votes


def _written_in(sample: str) -> list[str]:
    """The languages that use the sample's main script."""
    other = "" if sample.isascii() else re.sub(rf"[\W\d_{_LATIN}]+", "", sample)
    if len(other) < 2 or len(other) <= _LETTERS_TO_A_WORD * len(re.findall(f"[{_LATIN}]+", sample)):
        return _latin_languages()
    scripts = cues("SCRIPT")
    counts = {script: len(re.findall(f"[{script}]", other)) for script in scripts.values()}
    # Japanese has all the characters of Chinese and more, so the narrowest script that fits wins.
    fitting = max(counts, key=lambda script: (counts[script], -len(script)))
    if 2 * counts[fitting] <= len(other):
        return []
    return [code for code, script in scripts.items() if script == fitting]


@cache
def _latin_languages() -> list[str]:
    return [code for code in codes() if code not in cues("SCRIPT")]


@cache
def _foreign_words() -> frozenset[str]:
    return word_set("STOP_WORDS") - word_set("STOP_WORDS", ENGLISH)
