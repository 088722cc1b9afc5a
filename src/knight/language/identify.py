"""Telling which language a text is in, by its script and its stop words."""

import re
from collections import Counter
from functools import cache

from knight.language.cues import ENGLISH, codes, cues
from knight.language.spelling import fold

UNKNOWN = "und"
"""The code of a text whose script no language's module claims."""

_SAMPLE = 2000
_LATIN = "a-z\u00c0-\u024f\u1e00-\u1eff"
_LATIN_WORD = 5
"""A Latin word counts as this many letters of another script would, divided by `_FOREIGN_LEAD`."""
_FOREIGN_LEAD = 4
"""Writers of other scripts use many Latin names and commands, and English writers few of theirs."""


def language_of(text: str, default: str = ENGLISH) -> str:
    """The code of a text's language, or `default` if it is in Latin letters and gives no sign."""
    sample = fold(text[:_SAMPLE])
    rivals = _written_in(sample)
    if not rivals:
        return UNKNOWN
    if len(rivals) == 1:
        return rivals[0]
    votes = _votes(sample)
    leader = default if default in rivals else rivals[0]
    # Another language needs a clear lead, since "die", "a" and "no" are words of several.
    best = max(rivals, key=votes.__getitem__)
    return best if votes[best] > max(votes[leader], leader == ENGLISH) else leader


def possible_languages(text: str) -> list[str]:
    """The likeliest language, then any other of which a short or mixed text has some sign."""
    sample = fold(text[:_SAMPLE])
    signs = [code for code, _ in _votes(sample, stop_words(ENGLISH)).most_common()]
    if not sample.isascii():
        signs += [code for code, own in cues("SCRIPT").items() if re.search(f"[{own}]", sample)]
    return list(dict.fromkeys([language_of(text), *signs]))


@cache
def stop_words(code: str) -> frozenset[str]:
    """A language's commonest words, folded."""
    return frozenset(fold(cues("STOP_WORDS").get(code, "")).split())


def _votes(sample: str, ignored: frozenset[str] = frozenset()) -> Counter[str]:
    """How many distinct stop words of each language a text has."""
    found = dict.fromkeys(re.findall(r"[^\W\d_]+", sample))
    return Counter(code for w in found if w not in ignored for code in _speakers().get(w, ()))


def _written_in(sample: str) -> list[str]:
    """The languages that use the sample's main script."""
    other = "" if sample.isascii() else re.sub(rf"[\W\d_{_LATIN}]+", "", sample)
    scripts = cues("SCRIPT")
    if _FOREIGN_LEAD * len(other) <= _LATIN_WORD * len(re.findall(f"[{_LATIN}]+", sample)):
        return [code for code in codes() if code not in scripts]
    counts = {script: len(re.findall(f"[{script}]", other)) for script in set(scripts.values())}
    most = max(counts.values())
    # Japanese has all the characters of Chinese and more, so the narrowest script that fits wins.
    fitting = min((script for script, count in counts.items() if count == most), key=len)
    return [code for code in scripts if scripts[code] == fitting and 2 * most > len(other)]


@cache
def _speakers() -> dict[str, list[str]]:
    """The languages of which each word is a stop word."""
    found: dict[str, list[str]] = {}
    for code in cues("STOP_WORDS"):
        for word in stop_words(code):
            found.setdefault(word, []).append(code)
    return found
