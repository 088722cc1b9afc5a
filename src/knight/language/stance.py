"""Telling opposite advice apart, which sentence vectors cannot: "use pnpm" and "use npm"."""

import re
from functools import lru_cache
from typing import NamedTuple

from knight.language.fillers import is_filler
from knight.language.terms import stem

_TOKEN = re.compile(r"\w+(?:['’]\w+)?[+#]*|[,;:.!?](?=\s|$)|[—–(]")
_NEGATING = """not never no dont doesnt cant cannot shouldnt wont isnt avoid avoids stop dislike
dislikes hate hates instead rather"""
_NEGATIONS = frozenset(_NEGATING.split())
_CHOOSING = frozenset(["use", "uses", "using", "prefer", "prefers", "preferred"])
_LIKING = frozenset(["like", "likes", "love", "loves", "want", "wants"])
_CONDITIONS = frozenset(["without", "unless", "until", "before", "forget", "skip", "omit"])
_MEANS = frozenset(["with", "in", "via", "as"])
_SCALES = (
    ("short shorter brief concise terse succinct", "long longer detailed verbose thorough"),
    ("formal", "informal casual"),
    ("before", "after"),
    ("more", "less fewer"),
    ("dark", "light"),
    ("morning mornings", "afternoon afternoons evening evenings"),
    ("enable", "disable"),
    ("metric celsius", "imperial fahrenheit"),
)
_POLES = {
    word: (scale, side)
    for scale, sides in enumerate(_SCALES)
    for side, words in enumerate(sides)
    for word in words.split()
}
# A project has one of each, so advice that names one is never advice for another.
_RIVALS = tuple(
    frozenset(map(stem, names.split()))
    for names in ("npm pnpm yarn bun", "pip uv poetry conda", "tabs spaces", "jest vitest mocha")
)


class Stance(NamedTuple):
    """What a sentence is for and against, as stems in their order."""

    wanted: tuple[str, ...]
    avoided: tuple[str, ...]
    choice: str
    """What it says to use or prefer, if it does."""
    means: frozenset[str]
    """Words after `with`, `in`, `via` or `as`."""
    poles: frozenset[tuple[int, int]]
    names: frozenset[str]
    """Numbers, and words with a capital inside the sentence."""


@lru_cache(maxsize=20_000)
def stance_of(text: str) -> Stance:
    """Read one piece of advice, or a statement."""
    tokens = _TOKEN.findall(text)
    words = [re.sub("['’]", "", token.casefold()) for token in tokens]
    wanted, avoided, means, poles, choice = list[str](), list[str](), set(), set(), ""
    for clause, negated in _clauses(words):
        for at, word in enumerate(clause):
            if word in _POLES and not negated:
                poles.add(_POLES[word])
            if is_filler(word) or word in _CHOOSING or word in _LIKING:
                continue
            (avoided if negated else wanted).append(stem(word))
            if at and clause[at - 1] in _MEANS:
                means.add(stem(word))
            if not (negated or choice) and _CHOOSING.intersection(clause[max(0, at - 3) : at]):
                choice = "-" if word in _POLES else stem(word)  # a pole has its own test
    names = {
        stem(token.casefold())
        for before, token in zip([".", *tokens], tokens, strict=False)
        if token[0].isdigit() or (token[0].isupper() and before[0].isalnum())
    }
    return Stance(
        tuple(wanted),
        tuple(avoided),
        choice.strip("-"),
        frozenset(means),
        frozenset(poles),
        frozenset(names.intersection(wanted + avoided)),
    )


def _clauses(words: list[str]) -> list[tuple[list[str], bool]]:
    """Runs of words, each with whether it is negated."""
    runs: list[tuple[list[str], bool]] = [([], False)]
    compares = any(word.startswith("prefer") for word in words)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        is_answer = word == "no" and following in ("i", "we", "use", "please", "always")
        if not word[0].isalnum() or word == "but" or is_answer:
            runs.append(([], False))
        elif word in _NEGATIONS or (word == "over" and compares):
            runs.append(([], True))
        else:
            runs[-1][0].append(word)
    # "Never push without testing" and "don't skip tests" are for something, not against it.
    return [(run, negated and _CONDITIONS.isdisjoint(run)) for run, negated in runs]


def opposed(one: Stance, other: Stance) -> bool:
    """Whether two pieces of advice cannot be one lesson, however alike they read."""
    if _forbids(one, other) or _forbids(other, one):
        return True
    is_agreed = one.choice in other.wanted or other.choice in one.wanted
    if one.choice and other.choice and not is_agreed:
        return True
    only_one, only_other = set(one.wanted) - set(other.wanted), set(other.wanted) - set(one.wanted)
    if any(only_one & rivals and only_other & rivals for rivals in _RIVALS):
        return True
    if is_one_word_off(one, other) and only_one <= one.means and only_other <= other.means:
        return True
    is_one_subject = len(only_one) + len(only_other) <= 3
    flipped = {(scale, 1 - side) for scale, side in one.poles - other.poles}
    return is_one_subject and not flipped.isdisjoint(other.poles - one.poles)


def is_one_word_off(one: Stance, other: Stance) -> bool:
    """Whether two sentences are the same but for one word: "likes tea" and "likes coffee"."""
    own, others = set(one.wanted), set(other.wanted)
    return len(own - others) == 1 == len(others - own) and not one.poles & other.poles


def names_differ(one: Stance, other: Stance) -> bool:
    """Whether each statement has a name or number that the other lacks, and so is another fact."""
    return bool(
        one.names.difference(other.wanted, other.avoided)
        and other.names.difference(one.wanted, one.avoided)
    )


def _forbids(one: Stance, other: Stance) -> bool:
    """Whether one is against just what the other is for."""
    against = set(one.avoided).difference(one.wanted, other.avoided)
    shared = against.intersection(other.wanted)
    if not shared:
        return False
    urged = [word for word in other.wanted if word not in one.wanted]
    if shared == set(urged):
        return True
    act = one.avoided[0]
    if act in (urged[0], other.choice):
        return act in shared and (shared == against or len(shared) > 1)
    # "Mask tokens in logs" is not for what "never log tokens" is against; a choice would be.
    return shared == against and bool(one.choice or other.choice)


def rivals_of(word: str) -> list[str]:
    """The stems of the tools that a project would use in place of this one."""
    return sorted(rival for rivals in _RIVALS if word in rivals for rival in rivals - {word})
