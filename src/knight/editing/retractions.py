"""The record of what was forgotten or superseded, which keeps it out of turns stored later.

A waiting prompt or an old transcript can still hold a fact after its notes have lost it. The
record has a short digest of each of the fact's words and never the words, so a purge can leave it.
"""

import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from knight.language.terms import STOP_WORDS, stem, words
from knight.notes import facts
from knight.workspace.conventions import RECORD_MARK
from knight.workspace.plan import Plan
from knight.workspace.secrets import without_marks
from knight.workspace.text import digest, json_lines, read_text, well_formed

RETRACTED = "memory/.retracted"

_DIGITS = 3
"""Of each word's digest. About a dozen words of a language share one, so it names none."""
_DIGITS_ALONE = 6
"""For a fact of one word, where a chance match would have nothing to correct it."""
_SHORT = 4
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?])\s|[。！？]")
_SPEAKERS = frozenset(("user", "assistant"))
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,:] )[A-Z]\w*|\w*\d\w*")


class Retraction(NamedTuple):
    """A fact that stopped holding at `time`. One without `words` stands for its whole scope."""

    time: datetime
    scope: str
    """A digest of the scope; empty for everywhere, which covers every repository."""
    words: frozenset[str] = frozenset()
    required: frozenset[str] = frozenset()
    """Its names and numbers. A line without them says something else."""
    unless: frozenset[str] = frozenset()
    """The new words of the fact that superseded it. A line with them announces the change."""
    superseded: bool = False

    @classmethod
    def of_fact(
        cls, fact: str, scope: str, time: datetime, successor: str = "", user: str = ""
    ) -> Self | None:
        """The retraction of a fact; None if it has no word to be known by.

        The `user`'s name is not among its words, since they said "I".
        """
        claim = without_marks(fact)
        found = _stems(claim) - _stems(user)
        if not found:
            return None
        digits = _DIGITS if len(found) > 1 else _DIGITS_ALONE
        unless = (_names(successor) - found) or (_stems(successor) - _stems(claim))
        said, required, fresh = (
            _digests(part, digits) for part in (found, _names(claim) & found, unless)
        )
        return cls(time, _scope_digest(scope), said, required, fresh - said, bool(successor))

    @classmethod
    def of_name(cls, name: str, time: datetime) -> Self | None:
        """The retraction of all that was said about a person or subject."""
        found = cls.of_fact(name, "", time)
        return found._replace(required=found.words) if found else None

    @classmethod
    def of_scope(cls, scope: str, time: datetime) -> Self:
        """The retraction of all that was said in a repository."""
        return cls(time, _scope_digest(scope))

    def said_in(self, lines: list[str], *, known: bool = False) -> list[int]:
        """The positions of the lines of one turn that say the fact.

        Once one line says it, or the turn is `known` to, half of its words are enough for another,
        since a reply seldom repeats them all.
        """
        digits = len(next(iter(self.words)))
        size = len(self.words)
        enough = max(min(size, 2), size * (0.6 if self.required else 0.75))

        def heard(text: str) -> frozenset[str]:
            return _digests(_stems(text), digits)

        def says_it(part: frozenset[str]) -> bool:
            return len(part & self.words) >= enough and self.required <= part

        shared = {
            at: found & self.words
            for at, line in enumerate(lines)
            if 2 * len((found := heard(line)) & self.unless) <= len(self.unless)
            and not is_bookkeeping(line)
        }
        # In a long line, a short fact's words can meet by chance. So they must share a sentence.
        if not known and not any(
            size > _SHORT or any(says_it(heard(part)) for part in _SENTENCE_END.split(lines[at]))
            for at, found in shared.items()
            if says_it(found)
        ):
            return []
        return [
            at
            for at, part in shared.items()
            if 2 * len(part) >= size and (part & self.required or not self.required)
        ]


class Retractions:
    """A workspace's retractions. Each applies only to what was said before it."""

    def __init__(self, retractions: Iterable[Retraction]) -> None:
        self._all = list(retractions)

    @classmethod
    def read(cls, root: Path) -> Self:
        """The record as it stands. A damaged row is passed over."""
        found = []
        text = io.StringIO(read_text(root / RETRACTED) or "")
        for _, row in json_lines(text, RETRACTED, lambda _: None):
            with suppress(KeyError, ValueError):
                time = datetime.fromisoformat(str(row["time"])).astimezone()
                said, required, unless = (
                    frozenset(str(row.get(key, "")).split())
                    for key in ("words", "required", "unless")
                )
                scope, superseded = str(row.get("scope", "")), bool(row.get("superseded"))
                found.append(Retraction(time, scope, said, required, unless, superseded))
        return cls(found)

    def bars(self, scope: str, said: datetime | None) -> bool:
        """Whether all that was said in a repository by that time has been forgotten."""
        return any(each.scope and not each.words for each in self._since(scope, said))

    def strike(self, turn: str, scope: str, said: datetime | None) -> str:
        """The lines of a turn, less the forgotten ones and with the superseded ones marked."""
        lines = turn.split("\n")
        for retraction in self._since(scope, said):
            found = retraction.said_in(lines) if retraction.words else []
            for at in reversed(found):
                if not retraction.superseded:
                    del lines[at]
                elif lines[at].startswith("- "):
                    lines[at] = facts.ended(lines[at], said and said.date(), retraction.time.date())
        return "\n".join(lines)

    def _since(self, scope: str, said: datetime | None) -> list[Retraction]:
        scopes = ("", _scope_digest(scope))
        return [
            each
            for each in self._all
            if each.scope in scopes and (said is None or said.astimezone() <= each.time)
        ]


def is_bookkeeping(line: str) -> bool:
    """Whether a line is one of the marks by which an import knows what is stored already."""
    return line.startswith((f"{RECORD_MARK}turn ", f"{RECORD_MARK}lines "))


def plan_retractions(plan: Plan, retractions: Iterable[Retraction | None]) -> None:
    """Add to the record, in the plan that takes the facts out, so that one undo reverses both."""
    rows = dict.fromkeys(map(_row, filter(None, retractions)))
    if rows:
        plan.append(RETRACTED, "".join(rows), why="so that an import leaves it out")


def _row(retraction: Retraction) -> str:
    values = {
        key: " ".join(sorted(value)) if isinstance(value, frozenset) else value
        for key, value in retraction._asdict().items()
        if value
    }
    return json.dumps(values | {"time": retraction.time.isoformat()}) + "\n"


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text)} - STOP_WORDS - _SPEAKERS


def _names(text: str) -> set[str]:
    return _stems(" ".join(_NAME_OR_NUMBER.findall(text)))


def _digests(stems: set[str], digits: int) -> frozenset[str]:
    return frozenset(digest(well_formed(each).encode())[:digits] for each in stems)


def _scope_digest(scope: str) -> str:
    return digest(scope.encode())[:12] if scope else ""
