"""What a sentence claims: about whom and what, with which values, and whether it is a change."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from knight.language.cue_lists import CueList
from knight.language.cues import ENGLISH, cues, word_set
from knight.language.identify import language_of
from knight.language.terms import content_terms, fold, terms
from knight.workspace.patterns import regex

MAX_SENTENCE = 400
MAX_SENTENCES = 8
_SHORT, _PARSED = 250, 2

_SENTENCE_END = regex(
    r"(?<=[.!?])(?<!\b[DM]r\.)(?<! [A-Z]\.)(?<!\bMrs\.)(?<!\.\w\.)\s+"
    r"|(?<=[。！？])|\n"
)
_UNSPACED = "\u3400"
"""From here on, a token may be a whole clause."""
_TOKEN = regex(
    r"""(?<!\w)['"`‘“](?P<quoted>[^\s'"`‘’“”]{1,40}?)[.,]?['"`’”](?!\w)"""
    r"|(?:\b[djlmnst]')?(?P<word>[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+(?:[.:/@-]\w+)*[+#]*)(?:'\w+)?|[,;:.!?()—–，。]"
)
_CLAUSE_END = regex(
    r"[,;:!?()—–，。]|(?<! \w)\.(?!\w)| - "
    r"|\b(?:but|because|so|although|though|when|while|aber|pero|mais)\b"
)
_MAIN_CLAUSE_END = regex(r";|, (?:but|so|and) ")
_LEFT_END = regex(rf"{_CLAUSE_END.pattern}|\b(?:to|for|with|into|and|zu|auf|nach)\b")
_ADDRESSED = regex(
    r"(?:(?<=^\w\w )|(?<=^\w\w\w )|(?<=^Yeah )|(?<=^Thanks )|(?<=, ))[A-Z][a-z]+(?:!|,(?! [A-Z]\w))"
)
"""The name of whoever is spoken to, as in "Thanks, Ann!"."""
_SUBJECT = regex(
    r"([A-Z]\w+)(?: [A-Z]\w+| and [A-Z]\w+)?(?:'s \w+)? (?:now |just |also |has |have )?"
    r"(?:is|was|are|went|got|broke|left|took|quit|[a-z]+(?:s|ed))\b"
)


class Taste(NamedTuple):
    """Something liked or disliked."""

    words: frozenset[str]
    against: bool


class Claim(NamedTuple):
    """One sentence. All words are terms, as the index has them."""

    text: str
    words: frozenset[str]
    """Those that carry its subject."""
    pairs: frozenset[tuple[str, str]]
    """The words that stand side by side."""
    parts: tuple[frozenset[str], ...]
    """The words of each clause that has a value: two in "tabs for Go and spaces for Python"."""
    names: frozenset[str]
    values: frozenset[str]
    """Names, numbers and quoted words."""
    left: frozenset[str]
    """What it denies or leaves behind: Vim in "I switched from Vim to Helix"."""
    reached: frozenset[str]
    """The words that stand where the outcome of a change does: Helix in that sentence."""
    tastes: tuple[Taste, ...]
    holder: str
    """Whom or what it is about; empty for the speaker, and where that is not clear."""
    subjects: frozenset[str]
    """Keys of `change.SUBJECTS`."""
    personal: bool
    changes: bool
    plainly: bool
    """Whether its word for a change is one that is seldom used for anything else."""
    prefers: bool
    """Whether its taste is for one thing over others, so that another can take its place."""
    rule: bool
    adds: bool
    """Whether it can be true beside another of its form, as one allergy is beside another."""
    passing: bool
    """Whether it tells how something was on one occasion."""
    predicate: frozenset[str]
    """Where it tells how something is, the words after the verb."""
    acts: bool
    """Whether it tells of something that has been done."""
    relative: bool
    """Whether `holder` is a relative, friend or colleague of the speaker."""
    language: str

    @property
    def can_change(self) -> bool:
        """Whether it says how something is, and is not only talk or the story of one occasion."""
        if self.subjects or self.tastes or self.rule or self.changes:
            return True
        return bool(self.values or self.personal or len(self.words) <= 6) and not self.passing

    @property
    def frame(self) -> frozenset[str]:
        """What stays the same when only the value changes."""
        return self.words - self.values


def claims_in(text: str, user: str = "", about: frozenset[str] | None = None) -> tuple[Claim, ...]:
    """The sentences that assert something: no question, guess or order for the moment.

    `user` is the user's name, by which notes may speak of them. Of a long text, `about` keeps only
    the sentences that have the most of those terms, which saves parsing the others.
    """
    sentences = _sentences(text)
    if about is not None and len(text) > _SHORT:
        shared = {it: len(about.intersection(terms(it))) for it in sentences}
        chosen = sorted(filter(shared.get, sentences), key=lambda it: -shared[it])
        sentences = chosen[:_PARSED] or sentences[:1]
    return tuple(claim for it in sentences if (claim := _claim(it, user)))


@lru_cache(maxsize=1 << 13)
def _sentences(text: str) -> list[str]:
    return [it.strip() for it in _SENTENCE_END.split(text.replace("’", "'"))[:MAX_SENTENCES]]


@lru_cache(maxsize=1 << 14)
def _claim(sentence: str, user: str) -> Claim | None:
    sentence = _certain_part(sentence) if len(sentence) <= MAX_SENTENCE else ""
    claim = read_claim(sentence, user) if _asserts(sentence) else None
    return claim if claim and claim.words else None


def read_claim(sentence: str, user: str = "") -> Claim:
    """Read one sentence, whatever its mood."""
    low = _folded(sentence)
    language = language_of(sentence)
    changes, hints = _cue("CHANGE", "LASTING").spans(low), _cue("HINT").spans(low)
    tastes = [span for span in _cue("TASTE").spans(low) if _is_taste(low, span[0])]
    leaves = [_reach(low, end, _LEFT_END) for _, end in _cue("LEAVES").spans(low)]
    ended = _cue("ENDED").spans(low)
    leaves += [(0, start) for start, _ in ended[:1]]
    objects = {_reach(low, end, _CLAUSE_END): set[str]() for _, end in tastes}
    cue_spans = changes + hints + tastes + _cue("ASIDE").spans(low)
    run: list[str] = []
    parts = [(False, set[str]())]
    names, values, left, reached, predicate = (set[str]() for _ in range(5))
    states = [(end, len(low)) for _, end in _cue("STATES").spans(low)]
    tokens = list(_TOKEN.finditer(sentence))
    for token in tokens:
        at, word = token.start(), token["word"] or ""
        is_name = word != word.lower() and word[0].isalpha() and (at > 0 or not word.istitle())
        found = [fold(token["quoted"])] if token["quoted"] else _terms_of(word, language)
        if not found or (_within(at, cue_spans) and word < _UNSPACED and not is_name):
            run.append("")
            if token[0] in _joiners() and not parts[-1][1].isdisjoint(values | names):
                parts.append((token[0] in word_set("change.PURPOSE"), set()))
            continue
        run += found
        parts[-1][1].update(found)
        if is_name and _ADDRESSED.match(sentence, at):
            continue
        if is_name or token["quoted"] or re.search(r"[a-z][./@][a-z]", word):
            names.update(found)
        elif re.search(r"\d", word) or word.lower() in word_set("change.NUMBERS"):
            values.update(found)
        if low[:at].endswith(_leads()):
            reached.update(found)
        if _within(at, states):
            predicate.update(found)
        if _within(at, leaves):
            left.update(found)
        for span, liked in objects.items():
            liked.update(found if _within(at, [span]) else ())
    words, relative = frozenset(filter(None, run)), _relative(sentence, low)
    personal, quotes = _cue("SELF").occurs(low), any(token["quoted"] for token in tokens)
    return Claim(
        sentence,
        words,
        frozenset(pair for pair in pairwise(run) if all(pair)),
        _clauses(parts, values | names),
        frozenset(names),
        frozenset(values | names),
        frozenset(left),
        frozenset(reached),
        _tastes(
            [
                (liked, _is_against(low, start))
                for (start, _), liked in zip(tastes, objects.values(), strict=True)
            ],
            names,
            words,
        ),
        relative or _named_holder(sentence, low, user),
        frozenset(name for name, pattern in _subjects() if pattern.occurs(low)),
        personal=personal,
        changes=bool(changes or ended or hints),
        plainly=bool(changes or ended),
        prefers=bool(tastes and _cue("PREFERS").occurs(low)),
        rule=_cue("RULE", "LASTING").occurs(low) or (quotes and not personal),
        adds=_cue("ADDS").occurs(low),
        passing=_cue("PASSING").occurs(low),
        predicate=frozenset(predicate),
        acts=_cue("ACTS").occurs(low),
        relative=bool(relative),
        language=language,
    )


@lru_cache(maxsize=1 << 13)
def may_tell_of_change(text: str) -> bool:
    """A quick test, which any text passes that has a claim of a change or of something done."""
    cue = _cue("CHANGE", "LASTING", "HINT", "ENDED", "ACTS")
    return bool(cue.occurs(_folded(text[: 2 * MAX_SENTENCE].replace("’", "'"))))


def is_personal(text: str) -> bool:
    """Whether a text speaks of its speaker."""
    return _cue("SELF").occurs(_folded(text))


def asks_about_the_past(question: str) -> bool:
    """Whether a question wants what used to hold. "What did we decide?" wants what holds now."""
    return bool(_cue("PAST").occurs(_folded(question[:MAX_SENTENCE].replace("’", "'"))))


def leans_back(text: str) -> bool:
    """Whether a text has a word that points to what was said before."""
    return bool(_cue("POINTS_BACK").occurs(_folded(text)))


@cache
def subject_terms(subject: str) -> frozenset[str]:
    """The terms of which a statement on one of `change.SUBJECTS` is likely to have one."""
    return frozenset(
        term
        for language, words in cues("change.SUBJECT_WORDS").items()
        for term in content_terms(words.get(subject, ""), language)
    )


def _certain_part(sentence: str) -> str:
    """A sentence up to the first of its main clauses that is a guess or a plan."""
    low = _folded(sentence)
    unsure = _cue("UNSURE", "INTENDS").spans(low)
    if unsure and _cue("RULE", "LASTING").occurs(low):
        unsure = _cue("UNSURE").spans(low)
    if not unsure:
        return sentence
    ends = [end.start() for end in _MAIN_CLAUSE_END.finditer(sentence, 0, unsure[0][0])]
    return sentence[: max(ends, default=0)]


def _asserts(sentence: str) -> bool:
    if len(sentence) < 3 or sentence.endswith(("?", "？", ":")):
        return False
    low = _folded(sentence)
    while opening := _cue("OPENING").end(low):
        low = low[opening:].lstrip(" ,")
    if _cue("ORDER").end(low):
        return bool(_cue("RULE").occurs(low) or _cue("CHANGE", "LASTING").occurs(low))
    # "That's funny, I used to live there" goes on to say something.
    return not _cue("REMARK").end(low) or any(
        _cue(*kinds).occurs(low) and _cue("SELF").occurs(low)
        for kinds in (("CHANGE", "LASTING"), ("TASTE",))
    )


def _relative(sentence: str, low: str) -> str:
    for start, end in _cue("OTHER").spans(low)[:1]:
        is_named = _cue("NAMING").end(low, end + 1) or re.match(r" ist? [A-Z]", sentence[end:])
        if not is_named and not any(own < start for own, _ in _cue("SELF").spans(low)):
            return " ".join(_terms_of(low[start:end])[-1:]) or low[start:end]
    return ""


def _named_holder(sentence: str, low: str, user: str) -> str:
    named = _SUBJECT.match(sentence)
    if (
        not named
        or fold(named[1]) in fold(user).split()
        or _cue("CHANGE", "HINT", "NO_NAME").end(low)
    ):
        return ""
    return " ".join(_terms_of(named[1]))


def _is_taste(low: str, start: int) -> bool:
    """Whether someone does the liking: not so in "a loving home", or the "like" of a comparison."""
    if not low[start].isascii() or _cue("OWN_TASTE").end(low, start):
        return True
    before = re.sub(r"'(?!t)\w+", "", low[:start]).split()
    while before and _cue("BETWEEN").end(before[-1]) and not _cue("LIKER").end(before[-1]):
        before.pop()
    has_liker = not start or bool(before and _cue("LIKER").end(before[-1]) == len(before[-1]))
    return has_liker and not _cue("NO_TASTE").end(low, start)


def _clauses(parts: list[tuple[bool, set[str]]], values: set[str]) -> tuple[frozenset[str], ...]:
    """A part without a value goes with the one before, unless it only gives the purpose."""
    found: list[frozenset[str]] = []
    for is_purpose, words in parts:
        if found and not is_purpose and words.isdisjoint(values):
            found[-1] |= words
        elif not words.isdisjoint(values):
            found.append(frozenset(words))
    return tuple(found)


def _tastes(
    objects: list[tuple[set[str], bool]], names: set[str], words: frozenset[str]
) -> tuple[Taste, ...]:
    """Each object by its names, or else by its words. "I like them" is about the other words."""
    found = [
        Taste(frozenset(liked & names or liked - _generic()), against) for liked, against in objects
    ]
    if objects and (others := names.difference(*(liked for liked, _ in objects))):
        found.append(Taste(frozenset(others), objects[-1][1]))
    if objects and not any(taste.words for taste in found):
        found = [Taste(words - _generic(), objects[-1][1])]
    return tuple(taste for taste in found if taste.words)


@cache
def _generic() -> frozenset[str]:
    return frozenset(content_terms(" ".join(word_set("change.GENERIC")), ENGLISH))


def _is_against(low: str, start: int) -> bool:
    clause = _CLAUSE_END.split(low[:start])[-1]
    return bool(_cue("DISLIKE").end(low, start)) != _cue("LEAVES").occurs(clause)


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
def _joiners() -> frozenset[str]:
    return word_set("change.JOINS") | word_set("change.PURPOSE") | {";", ","}


@cache
def _leads() -> tuple[str, ...]:
    return tuple(f" {word} " for word in word_set("change.LEADS_TO"))


@cache
def _cue(*kinds: str) -> CueList:
    return CueList(entries for kind in kinds for entries in cues(f"change.{kind}").values())


@cache
def _subjects() -> list[tuple[str, CueList]]:
    tables = cues("change.SUBJECTS")
    return [(name, CueList(t.get(name, "") for t in tables.values())) for name in tables[ENGLISH]]
