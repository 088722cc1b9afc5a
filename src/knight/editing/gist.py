"""Telling by its words whether a line says a fact, with no model and without the fact's text.

A gist has a short digest of each of the fact's words and never the words, so it can be kept after
the fact itself has been purged.
"""

import re
from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple, Self

from knight.language.claims import MAX_SENTENCE, Claim, claims_in, read_claim, subject_terms
from knight.language.cues import word_set
from knight.language.terms import content_terms, terms
from knight.notes.facts import claim
from knight.workspace.conventions import RECORD_MARK
from knight.workspace.patterns import regex
from knight.workspace.secrets import without_marks
from knight.workspace.text import digest, well_formed

_DIGITS = 3
"""Of each word's digest. About a dozen words of a language share one, so it names none."""
_DIGITS_ALONE = 6
"""For a fact of one word, where a chance match would have nothing to correct it."""
_MOST = 0.75
_SHORT = 4
"""In a long line, so few words can meet by chance. So they must share a sentence."""
_SENTENCE_END = regex(r"(?<=[^\W\d_]{3}[.!?])\s+|(?<=[。！？])")
_QUESTION = regex(r"(?:, | [-–—] |; |，)[^,.!?;，。]*+[?？]")
_SPEAKER = regex(r"^[\w.-]+: (?:• )?| \(User\)$")
_RECORD = regex(r"\s|<!--|- (?:Pasted|Plan|Program|Refused|Asked|Changed|Failed|Left): ")
_REPLY = regex(r"- (?!User: )[\w-]+: ")
_CODE = regex(r"`[^`]* [^`]*`")
_OPENING = 2
"""How many lines of a reply may be its acknowledgement."""
_MARKUP = regex(r"\\(?=\W)|\*\*")

Digests = frozenset[str]


def spoken(line: str) -> str:
    """The words of a line of a conversation, without its markup or the name of who said it."""
    return _MARKUP.sub("", _SPEAKER.sub("", claim(line)))


def is_prose(line: str) -> bool:
    """Whether a line is the user's or the agent's words, rather than code or a record of work."""
    return bool(line) and not _RECORD.match(line)


def is_users(line: str) -> bool:
    """Whether a line is the user's words. Those of an imported file count as theirs."""
    return is_prose(line) and not _REPLY.match(line)


def sentences(text: str) -> list[str]:
    """A line's sentences."""
    return [part for part in _SENTENCE_END.split(text) if part.strip()]


def assertions(text: str) -> tuple[Claim, ...]:
    """What a text asserts, also in the lead-in to a question: "I moved to Graz, any tips?"."""
    return claims_in(_QUESTION.sub(".", text))


def is_bookkeeping(line: str) -> bool:
    """Whether a line is one of the marks by which an import knows what is stored already."""
    return line.startswith((f"{RECORD_MARK}turn ", f"{RECORD_MARK}lines "))


class Gist(NamedTuple):
    """What a fact is known by. Words are held as digests."""

    words: Digests
    required: Digests = frozenset()
    """Its names and numbers. A line without them says something else."""
    pairs: Digests = frozenset()
    """Its words that stand side by side, joined by a hyphen."""
    subjects: Digests = frozenset()
    """Such as where someone lives, which can be told in quite other words."""
    unless: Digests = frozenset()
    """The new words of the fact that superseded it. A line with them announces the change."""
    common: bool = False
    """Whether its words come up so often that a line must assert it, and little else, to say it."""

    @classmethod
    def of_fact(cls, fact: str, successor: str = "", user: str = "") -> Self | None:
        """None if a fact has no word to be known by. The `user`'s name is none: they said "I"."""
        titles = word_set("person.USER")
        unspaced = "|".join(title for title in titles if not title.isascii())
        said = _read(re.sub(unspaced, "", without_marks(fact)), user)
        own = set(terms(" ".join([user, *filter(str.isascii, titles)])))
        # The parts of "GitHub" are terms too, but not of the line that has "github".
        own |= set(terms(fact)) - set(terms(fact.lower()))
        words = set(said.words) - own
        if len(words) < 3:  # Then even "use" and "like" matter.
            words |= {term for term in content_terms(said.text) if len(term) > 1} - own
        if not words:
            return None
        required = set(said.values) - own
        if said.subjects or said.tastes:
            required |= set(said.holder.split()) & words
        new = _read(successor, user)
        unless = (new.values - words - own) or set(content_terms(successor)) - words - own
        size = _DIGITS if len(words) > 1 else _DIGITS_ALONE
        return cls(
            _digests(words, size),
            _digests(required, size),
            frozenset("-".join(_digest(word, size) for word in pair) for pair in said.pairs),
            _digests(said.subjects if said.values - own and not said.left else (), size),
            _digests(unless, size) - _digests(words, size),
        )

    @classmethod
    def of_name(cls, name: str) -> Self | None:
        """The gist of all that is said about a person or subject."""
        words = set(content_terms(name))
        found = _digests(words, _DIGITS if len(words) > 1 else _DIGITS_ALONE)
        return cls(found, found) if found else None

    def said_in(
        self, lines: list[str], known: Collection[int] = (), related: Collection[int] = ()
    ) -> list[int]:
        """The positions of the lines of one turn that say the fact, besides those `known` to.

        Once one line says it, less is enough for another, since a reply seldom repeats it all.
        So is being `related` in meaning.
        """
        places = [at for at, line in enumerate(lines) if not is_bookkeeping(line)]
        said = {*known, *(at for at in places if self.is_said_on(lines[at]))}
        if self.common:
            # The rest of the turn is likely to be work, in which the same words keep coming up.
            replies = [at for at in places if is_prose(lines[at]) and not is_users(lines[at])]
            places = replies[:_OPENING] if any(is_users(lines[at]) for at in said) else []
        if said:
            said.update(at for at in places if at in related or self._is_repeated_on(lines[at]))
        return sorted(said)

    def is_said_on(self, line: str) -> bool:
        """Whether a line of a conversation says the fact, with nothing around it to go by."""
        if not self.is_said_by(text := spoken(line)):
            return False
        if not is_prose(line):
            return self.share(text) == 1 and not self.common
        return not self.common or any(
            self.is_said_by(said.text) and self._is_the_point_of(said, is_users(line))
            for said in assertions(text if is_users(line) else _CODE.sub("", text))
        )

    def is_said_by(self, text: str) -> bool:
        """Whether a text has the fact's words, or its subject and its names."""
        heard = self._heard(text)
        if not (heard & self.words and self.required <= heard) or self.is_ended_by(text):
            return False
        whole = [text] if len(self.words) > _SHORT else []
        return any(map(self._is_stated_by, dict.fromkeys([*sentences(text), *whole])))

    def share(self, text: str) -> float:
        """How many of the fact's words a text has, from 0 to 1."""
        return len(self._heard(text) & self.words) / len(self.words)

    def is_named_in(self, text: str) -> bool:
        """Whether a text has all of the fact's names and numbers."""
        return self.required <= self._heard(text)

    def is_ended_by(self, text: str) -> bool:
        """Whether a text tells of the change that superseded the fact."""
        return 2 * len(self._heard(text) & self.unless) > len(self.unless)

    def is_about_another(self, sentence: str) -> bool:
        """Whether a sentence says the like of someone or something else."""
        said, heard = _read(sentence), self._heard(sentence)
        if (said.personal or said.subjects) and self._digests(said.holder.split()) - self.words:
            return True
        # The billing service is not the search service.
        mine = [pair.split("-") for pair in self.pairs]
        theirs = [[_digest(word, self._size) for word in pair] for pair in said.pairs]
        return any(
            head == other_head and first not in heard and other not in self.words
            for first, head in mine
            for other, other_head in theirs
            if head not in self.required
        )

    def _is_stated_by(self, sentence: str) -> bool:
        if not self.is_named_in(sentence):
            return False
        if self.required == self.words:
            return True
        # Without a name to go by, the one word that is missing may be the point of it.
        enough = _MOST if self.required or len(self.words) > 2 * _SHORT else 1
        if self.share(sentence) >= enough and len(self.words) > 1:
            return not self.is_about_another(sentence)
        for said in assertions(sentence) if self.subjects or len(self.words) == 1 else ():
            if len(self.words) == 1:
                fits = self.share(sentence) and (said.personal or len(said.words) < 3)
            else:
                is_kept = self.required.isdisjoint(self._digests(said.left))
                fits = is_kept and not self.subjects.isdisjoint(self._digests(said.subjects))
            if fits and not self.is_about_another(sentence):
                return True
        return False

    def _is_the_point_of(self, said: Claim, by_user: bool) -> bool:
        if not self.subjects.isdisjoint(self._digests(said.subjects)):
            return True
        part = len(self._digests(said.words) & self.words) / len(said.words)
        return part >= (0.3 if by_user and (said.personal or said.rule) else 0.7)

    def _is_repeated_on(self, line: str) -> bool:
        if self.is_ended_by(text := spoken(line)):
            return False

        def repeats(sentence: str) -> bool:
            named = self._heard(sentence) & self.required
            is_half = self.share(sentence) >= 0.5 and (named or not self.required)
            is_enough = is_half or (named and named == self.required and not self.common)
            return bool(is_enough) and not self.is_about_another(sentence)

        return any(map(repeats, sentences(text)))

    @property
    def _size(self) -> int:
        return len(next(iter(self.words)))

    def _digests(self, words: Iterable[str]) -> Digests:
        return _digests(words, self._size)

    def _heard(self, text: str) -> Digests:
        quoted = re.findall(r"(?<=['\"`‘“])[^\s'\"`‘’“”]+?(?=[.,]?['\"`’”])", text.casefold())
        return self._digests({*terms(text), *quoted})


def says_no_more(text: str, fact: str, user: str) -> bool:
    """Whether a text that says a fact says nothing besides, and does not deny it."""
    theirs, ours = (_read(each, user) for each in (text, fact))
    known = {*terms(f"{fact} {user}"), *chain(*map(subject_terms, ours.subjects))}
    numbers = {word for word in terms(text) if word.isdigit()}
    is_alike = (theirs.left, bool(theirs.tastes)) == (ours.left, bool(ours.tastes))
    return is_alike and len(sentences(text)) == 1 and theirs.words | numbers <= known


def _read(sentence: str, user: str = "") -> Claim:
    return read_claim(sentence[: 4 * MAX_SENTENCE].replace("’", "'"), user)


def _digest(word: str, size: int) -> str:
    return digest(well_formed(word).encode())[:size]


def _digests(words: Iterable[str], size: int) -> Digests:
    return frozenset(_digest(word, size) for word in words)
