"""Telling opposite advice apart, which sentence vectors cannot: "use pnpm" and "use npm"."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from knight.language import cues
from knight.language.fillers import cue_words, is_filler, language_of_advice, spaced
from knight.language.terms import fold, stem
from knight.workspace.patterns import regex

_TOKEN = regex(r"\w+(?:['’]\w+)?[+#]*|[,;:.!?](?=\s|$)|[—–(]")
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
    poles: frozenset[tuple[str, int]]
    names: frozenset[str]
    """Numbers, and words with a capital inside the sentence."""


@lru_cache(maxsize=20_000)
def stance_of(text: str) -> Stance:
    """Read one piece of advice, or a statement."""
    tokens, language = _TOKEN.findall(spaced(text, in_pairs=True)), language_of_advice(text)
    words = [re.sub("['’]", "", fold(token)) or "-" for token in tokens]
    choosing, liking, ends = (
        cue_words("CHOOSING", language),
        cue_words("LIKING", language),
        _poles(language),
    )
    wanted, avoided, means, poles, choice = list[str](), list[str](), set(), set(), ""
    for clause, negated in _clauses(words, language):
        for at, word in enumerate(clause):
            if word in ends and not negated:
                poles.add(ends[word])
            if is_filler(word, language) or word in choosing or word in liking:
                continue
            (avoided if negated else wanted).append(stem(word))
            if at and clause[at - 1] in cue_words("MEANS", language):
                means.add(stem(word))
            if not (negated or choice) and choosing.intersection(clause[max(0, at - 3) : at]):
                choice = "-" if word in ends else stem(word)  # a pole has its own test
    names = {
        stem(fold(token))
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


@cache
def _poles(language: str) -> dict[str, tuple[str, int]]:
    """The scale of each word that is at an end of one, and which end."""
    scales = cues.cues("stance.SCALES")
    return {
        word: (scale, side)
        for code in (cues.ENGLISH, language)
        for scale, sides in scales.get(code, {}).items()
        for side, words in enumerate(sides)
        for word in fold(words).split()
    }


def _clauses(words: list[str], language: str) -> list[tuple[list[str], bool]]:
    """Runs of words, each with whether it is negated."""
    runs: list[tuple[list[str], bool]] = [([], False)]
    compares = any(word.startswith("prefer") for word in words)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        is_answer = word == "no" and following in ("i", "we", "use", "please", "always")
        if not word[0].isalnum() or word in cue_words("CONTRASTS", language) or is_answer:
            runs.append(([], False))
        elif word == "nicht" and not following[:1].isalnum():  # German may negate at the end.
            runs[-1] = runs[-1][0], True
        elif word in cue_words("NEGATIONS", language) or (word == "over" and compares):
            runs.append(([], True))
        else:
            runs[-1][0].append(word)
    # "Never push without testing" and "don't skip tests" are for something, not against it.
    conditions = cue_words("CONDITIONS", language)
    return [(run, negated and conditions.isdisjoint(run)) for run, negated in runs]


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


def targets_differ(one: Stance, other: Stance) -> bool:
    """Whether each says "this, not that" of another thing: "pnpm, not npm" and "pnpm check, not
    pnpm test"."""
    own, others = (set(it.avoided).difference(it.wanted) for it in (one, other))
    alike = own.union(*map(rivals_of, own))
    is_contrast = all((one.wanted, other.wanted, own, others))
    return is_contrast and alike.isdisjoint(others) and one.wanted != other.wanted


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
