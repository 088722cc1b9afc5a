"""The words of a lesson, and which of them say nothing about its subject."""

import re
from functools import cache, lru_cache

from knight.language import cues
from knight.language.identify import language_of
from knight.language.spelling import fold
from knight.language.terms import content_terms

_HAN = "\u3400-\u9fff"
_CUES = ("NEGATIONS", "CONTRASTS", "CHOOSING", "LIKING", "CONDITIONS", "MEANS", "COMMONPLACE")


@lru_cache(maxsize=20_000)
def language_of_advice(text: str) -> str:
    """A text's language. Advice is short and full of commands, so its cues count as well."""
    if (language := language_of(text)) != cues.ENGLISH:
        return language
    words = set(_words(text)) - _own_cues(cues.ENGLISH)
    signs = (code for code in cues.cues("stance.NEGATIONS") if words & _own_cues(code))
    return next(signs, language)


def subject_words(text: str) -> list[str]:
    """The folded words that carry a text's subject."""
    language = language_of_advice(text)
    cue = _own_cues(language) if language == "zh" else ()
    return [word for word in _words(text) if not (is_filler(word, language) or word in cue)]


def subject_terms(text: str) -> list[str]:
    """The same words as the stems by which two texts are compared."""
    language = language_of_advice(text)
    return [term for word in subject_words(text) for term in content_terms(word, language)]


def is_filler(word: str, language: str = cues.ENGLISH) -> bool:
    """Whether a folded word carries no subject in a text of that language."""
    return word in _fillers(language)


@cache
def cue_words(name: str, language: str) -> frozenset[str]:
    """The folded words of a cue of the topic `stance`. English ones turn up in any language."""
    lists = cues.cues(f"stance.{name}")
    return frozenset(fold(f"{lists[cues.ENGLISH]} {lists.get(language, '')}").split())


def spaced(text: str, *, in_pairs: bool = False) -> str:
    """Chinese text with spaces around each cue; `in_pairs`, also after every second character."""
    if not re.search(f"[{_HAN}]", text):
        return text
    return _chinese_word(in_pairs).sub(r" \g<0> ", re.sub("[，。；：！？、]", ", ", text))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:\+\+|#)?", fold(spaced(text)))


@cache
def _own_cues(language: str) -> frozenset[str]:
    """Cues that show a language. The shortest in Latin letters are also English words."""
    names = ("NEGATIONS", "CHOOSING", "COMMONPLACE")
    words = (word for name in names for word in cue_words(name, language))
    return frozenset(word for word in words if len(word) > 3 or not word.isascii())


@cache
def _fillers(language: str) -> frozenset[str]:
    common = (" ".join(cues.word_set("STOP_WORDS", code)) for code in (cues.ENGLISH, language))
    return frozenset(fold(" ".join(common)).split()) | cue_words("COMMONPLACE", language)


@cache
def _chinese_word(in_pairs: bool) -> re.Pattern[str]:
    ends = " ".join(end for scale in cues.cues("stance.SCALES")["zh"].values() for end in scale)
    known = {word for name in _CUES for word in cue_words(name, "zh")} | set(ends.split())
    cue = "|".join(sorted((w for w in known if not w.isascii()), key=lambda w: (-len(w), w)))
    cue, more = f"{cue}|[的了在把]", "?" if in_pairs else "*"
    return re.compile(f"{cue}|[{_HAN}](?:(?!{cue})[{_HAN}]){more}")
