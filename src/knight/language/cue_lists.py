"""Matching a long list of expressions, without compiling those that cannot match.

Compiling every cue of a change takes longer than the rest of recall, and a sentence has the
letters of only a few.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from knight.workspace.patterns import regex

_SEPARATOR = regex(r", |\s*\n\s*")
_INNERMOST_GROUP = regex(r"\([^()]*\)")
_NOT_LITERAL = regex(r"\[[^\]]*\]|\\.|\{[^}]*\}|.(?=[?*{])|[?*+.^$]")


class CueList:
    """Expressions separated by a comma and a space or by a line break, matched as whole words."""

    def __init__(self, lists: Iterable[str]) -> None:
        listed = (entry for text in lists for entry in _SEPARATOR.split(text) if entry)
        self.entries = list(dict.fromkeys(listed))
        self._anchored = [(_anchor(entry), entry) for entry in self.entries]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where they match, from left to right and without overlap."""
        found = (match.span() for it in self._patterns(text) for match in it.finditer(text))
        spans: list[tuple[int, int]] = []
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end))
        return spans

    def occurs(self, text: str) -> bool:
        """Whether one matches anywhere."""
        return any(pattern.search(text) for pattern in self._patterns(text))

    def end(self, text: str, start: int = 0) -> int:
        """Where one ends that matches at `start`, or 0."""
        found = (pattern.match(text, start) for pattern in self._patterns(text))
        return next((match.end() for match in found if match), 0)

    def _patterns(self, text: str) -> Iterator[re.Pattern[str]]:
        return map(_compiled, [entry for anchor, entry in self._anchored if anchor in text])


def _anchor(entry: str) -> str:
    """The longest run of letters that every match has."""
    while "(" in entry:
        entry = _INNERMOST_GROUP.sub("\0", entry)
    return max(_NOT_LITERAL.sub("\0", entry).split("\0"), key=len)


@cache
def _compiled(entry: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w(?=\w))(?:{entry})(?!\w)" if entry.isascii() else entry)
