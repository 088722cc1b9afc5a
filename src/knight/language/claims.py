"""What a sentence claims: about whom and what, with which values, and whether it is a change."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from knight.language.cues import cues, word_set
from knight.language.identify import language_of
from knight.language.terms import content_terms, fold

MAX_SENTENCE = 400
MAX_SENTENCES = 8

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\.\w\.)\s+|(?<=[。！？])|\n")
_UNSPACED = "\u3400"
"""From here on, a token may be a whole clause."""
_TOKEN = re.compile(
    r"""(?<!\w)['"`‘“](?P<quoted>[^\s'"`‘’“”]{1,40}?)[.,]?['"`’”](?!\w)"""
    r"|(?:\b[djlmnst]')?(?P<word>[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+(?:[.:/@-]\w+)*[+#]*)(?:'\w+)?|[,;:.!?()—–，。]"
)
_CLAUSE_END = re.compile(
    r"[,;:!?()—–，。]|\.(?!\w)| - |\b(?:but|because|so|although|though|when|while|aber|pero|mais)\b"
)
_LEFT_END = re.compile(rf"{_CLAUSE_END.pattern}|\b(?:to|for|with|into|and|zu|auf|nach)\b")
_SUBJECT = re.compile(
    r"([A-Z]\w+)(?: [A-Z]\w+| and [A-Z]\w+)?(?:'s \w+)? (?:now |just |also |has |have )?"
    r"(?:is|was|are|went|got|broke|left|took|quit|[a-z]+(?:s|ed))\b"
)


class Claim(NamedTuple):
    """One sentence. All words are terms, as the index has them."""

    text: str
    words: frozenset[str]
    """Those that carry its subject."""
    pairs: frozenset[tuple[str, str]]
    """The words that stand side by side."""
    names: frozenset[str]
    values: frozenset[str]
    """Names, numbers and quoted words."""
    left: frozenset[str]
    """What it denies or leaves behind: Vim in "I switched from Vim to Helix"."""
    liked: frozenset[str]
    """What it states a taste for or against."""
    holder: str
    """Whom or what it is about; empty for the speaker, and where that is not clear."""
    subjects: frozenset[str]
    """Keys of `change.SUBJECTS`."""
    personal: bool
    changes: bool
    plainly: bool
    """Whether its word for a change is one that is seldom used for anything else."""
    rule: bool
    adds: bool
    """Whether it can be true beside another of its form, as one allergy is beside another."""

    @property
    def frame(self) -> frozenset[str]:
        """What stays the same when only the value changes."""
        return self.words - self.values


@lru_cache(maxsize=1 << 13)
def claims_in(text: str, user: str = "") -> tuple[Claim, ...]:
    """The sentences that assert something: no question, guess or order for the moment.

    `user` is the user's name, by which notes may speak of them.
    """
    sentences = [s.strip() for s in _SENTENCE_END.split(text.replace("’", "'"))][:MAX_SENTENCES]
    found = (read_claim(s, user) for s in sentences if _asserts(s))
    return tuple(claim for claim in found if claim.words)


def read_claim(sentence: str, user: str = "") -> Claim:
    """Read one sentence, whatever its mood."""
    low = _folded(sentence)
    aside = _cue("ASIDE").search(low)
    language = language_of(sentence)
    changes = [m.span() for m in _cue("CHANGE", "LASTING").finditer(low)]
    hints = [m.span() for m in _cue("HINT").finditer(low)]
    tastes = [m.span() for m in _cue("TASTE").finditer(low) if _is_taste(low, m)]
    leaves = [_reach(low, m.end(), _LEFT_END) for m in _cue("LEAVES").finditer(low)]
    if ended := _cue("ENDED").search(low):
        leaves.append((0, ended.start()))
    objects = [_reach(low, end, _CLAUSE_END) for _, end in tastes]
    cue_spans = changes + hints + tastes + ([aside.span()] if aside else [])
    run: list[str] = []
    names, values, left, liked = set[str](), set[str](), set[str](), set[str]()
    for token in _TOKEN.finditer(sentence):
        at, word = token.start(), token["word"] or ""
        is_name = word != word.lower() and word[0].isalpha() and (at > 0 or not word.istitle())
        found = [fold(token["quoted"])] if token["quoted"] else _terms_of(word, language)
        if not found or (_within(at, cue_spans) and word < _UNSPACED and not is_name):
            run.append("")
            continue
        run += found
        if is_name or token["quoted"] or re.search(r"[a-z][./@][a-z]", word):
            names.update(found)
        elif re.search(r"\d", word):
            values.update(found)
        if _within(at, leaves):
            left.update(found)
        if _within(at, objects):
            liked.update(found)
    words = frozenset(filter(None, run))
    return Claim(
        sentence,
        words,
        frozenset(pair for pair in pairwise(run) if all(pair)),
        frozenset(names),
        frozenset(values | names),
        frozenset(left),
        frozenset((liked | names or words) if tastes else ()),
        _holder(sentence, low, user),
        frozenset(name for name, pattern in _subjects() if pattern.search(low)),
        personal=bool(_cue("SELF").search(low)),
        changes=bool(changes or ended or hints),
        plainly=bool(changes or ended),
        rule=bool(_cue("RULE").search(low)),
        adds=bool(_cue("ADDS").search(low)),
    )


def asks_about_the_past(question: str) -> bool:
    """Whether a question wants what used to hold. "What did we decide?" wants what holds now."""
    return bool(_cue("PAST").search(_folded(question[:MAX_SENTENCE].replace("’", "'"))))


def leans_back(text: str) -> bool:
    """Whether a text has a word that points to what was said before."""
    return bool(_cue("POINTS_BACK").search(_folded(text)))


@cache
def subject_terms(subject: str) -> frozenset[str]:
    """The terms of which a statement on one of `change.SUBJECTS` is likely to have one."""
    return frozenset(
        term
        for language, words in cues("change.SUBJECT_WORDS").items()
        for term in content_terms(words.get(subject, ""), language)
    )


def _asserts(sentence: str) -> bool:
    if not 2 < len(sentence) <= MAX_SENTENCE or sentence.endswith(("?", "？", ":")):
        return False
    low = _folded(sentence)
    if _cue("UNSURE").search(low):
        return False
    while opening := _cue("OPENING").match(low):
        low = low[opening.end() :].lstrip(" ,")
    if _cue("ORDER").match(low):
        return bool(_cue("RULE").search(low) or _cue("CHANGE", "LASTING").search(low))
    # "That's funny, I used to live there" goes on to say something.
    return not _cue("REMARK").match(low) or any(
        _cue(*kinds).search(low) and _cue("SELF").search(low)
        for kinds in (("CHANGE", "LASTING"), ("TASTE",))
    )


def _holder(sentence: str, low: str, user: str) -> str:
    other, own = _cue("OTHER").search(low), _cue("SELF").search(low)
    is_named = other and (
        _cue("NAMING").match(low, other.end() + 1)
        or re.match(r" ist? [A-Z]", sentence[other.end() :])
    )
    if other and not is_named and not (own and own.start() < other.start()):
        return " ".join(_terms_of(other[0])[-1:]) or other[0]
    named = _SUBJECT.match(sentence)
    if not named or fold(named[1]) in fold(user).split() or _cue("CHANGE", "HINT").match(low):
        return ""
    return " ".join(_terms_of(named[1]))


def _is_taste(low: str, cue: re.Match[str]) -> bool:
    """Not the "like" of a comparison, which has no one before it who does the liking."""
    return cue[0] != "like" or bool(
        re.search(r"\b(?:i|we|to|don't|not|do|still|also|\w+ly) $", low[: cue.start()])
    )


def _reach(low: str, start: int, end: re.Pattern[str]) -> tuple[int, int]:
    """From a cue to the next end, past a preposition that comes before any word of substance."""
    for found in end.finditer(low, start + 1):
        between = low[start : found.start()].split()
        if _CLAUSE_END.match(found[0]) or any(map(_terms_of, between)):
            return start, found.start()
    return start, len(low)


def _within(at: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= at < end for start, end in spans)


def _folded(text: str) -> str:
    """Folded letter by letter, so that a place in it is the same place in the text."""
    return text.lower() if text.isascii() else "".join((fold(c) or c)[0] for c in text)


@lru_cache(maxsize=1 << 14)
def _terms_of(word: str, language: str = "en") -> list[str]:
    if fold(word) in word_set("change.PLAIN"):
        return []
    return [t for t in content_terms(word, language) if len(t) > 1 or not t.islower()]


@cache
def _cue(*kinds: str) -> re.Pattern[str]:
    return _any_of(entries for kind in kinds for entries in cues(f"change.{kind}").values())


@cache
def _subjects() -> list[tuple[str, re.Pattern[str]]]:
    tables = cues("change.SUBJECTS")
    return [(name, _any_of(t.get(name, "") for t in tables.values())) for name in tables["en"]]


def _any_of(lists: Iterable[str]) -> re.Pattern[str]:
    listed = [entry for text in lists for entry in re.split(r", |\s*\n\s*", text) if entry]
    spaced = "|".join(entry for entry in listed if entry.isascii())
    return re.compile("|".join([rf"\b(?:{spaced})(?!\w)", *(e for e in listed if not e.isascii())]))
