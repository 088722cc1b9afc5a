"""The words of a lesson, and which of them say nothing about its subject."""

import re
from functools import cache

from knight.language import cues
from knight.language.spelling import fold

_HAN = "\u3400-\u9fff"
_CUES = ("NEGATIONS", "CONTRASTS", "CHOOSING", "LIKING", "CONDITIONS", "MEANS", "COMMONPLACE")


def is_filler(word: str, language: str = cues.ENGLISH) -> bool:
    """Whether a folded word carries no subject in a text of that language."""
    return word in _fillers(language)


@cache
def cue_words(name: str, language: str) -> frozenset[str]:
    """The folded words of a cue of the topic `stance`. English ones turn up in any language."""
    lists = cues.cues(f"stance.{name}")
    return frozenset(fold(f"{lists[cues.ENGLISH]} {lists.get(language, '')}").split())


def spaced(text: str) -> str:
    """Chinese text with spaces around each cue, and the rest in words of two characters."""
    if not re.search(f"[{_HAN}]", text):
        return text
    return _chinese_word().sub(r" \g<0> ", re.sub("[，。；：！？、]", ", ", text))


@cache
def _fillers(language: str) -> frozenset[str]:
    common = (" ".join(cues.word_set("STOP_WORDS", code)) for code in (cues.ENGLISH, language))
    return frozenset(fold(" ".join(common)).split()) | cue_words("COMMONPLACE", language)


@cache
def _chinese_word() -> re.Pattern[str]:
    ends = " ".join(end for scale in cues.cues("stance.SCALES")["zh"].values() for end in scale)
    known = {word for name in _CUES for word in cue_words(name, "zh")} | set(ends.split())
    cue = "|".join(sorted((w for w in known if not w.isascii()), key=lambda w: (-len(w), w)))
    return re.compile(f"{cue}|[的了在把]|[{_HAN}](?:(?!{cue}|[的了在把])[{_HAN}])?")
