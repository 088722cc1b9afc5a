"""Which turns the notes already hold, read from their marks. Hooks and import both ask here."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from knight.conversations.conversation_notes import (
    NO_PROMPT,
    Mark,
    conversation_key,
    list_notes,
    marks_in,
    months_in,
)
from knight.workspace.conventions import DELETED_TURNS
from knight.workspace.text import read_text

_RECENT_MONTHS = 3

# From the surest likeness to the loosest. Hooks are not always told a turn's id, and what they
# are told of its reply may differ from the transcript.
_LIKENESSES: tuple[Callable[[Mark, bool], object], ...] = (
    lambda mark, _: mark.id,
    lambda mark, _: (mark.prompt, mark.reply),
    lambda mark, _: mark.prompt,
    lambda mark, stored: mark.reply if not stored or mark.prompt == NO_PROMPT else None,
)


class StoredTurns:
    """The marks of conversation notes, and of turns that were deleted or left out."""

    def __init__(self, root: Path, only: str = "") -> None:
        self._root, self._only = root, only
        self._read: dict[str, tuple[int, int]] = {}
        self._known: set[int] = set()
        self._live: dict[str, list[Mark]] = {}
        self._last: dict[str, Mark] = {}
        for line in (read_text(root / DELETED_TURNS) or "").splitlines():
            if line.endswith(only):
                self._take(line.rpartition(" ")[2], marks_in(line))

    @classmethod
    def of(cls, root: Path, key: str) -> Self:
        """The recent marks of one conversation, which are all that a hook needs."""
        stored = cls(root, key)
        stored._read_months(months_in(root)[-_RECENT_MONTHS:])
        return stored

    def refresh(self, months: Iterable[str]) -> None:
        """Take in what any process has written: at first all of it, then in these months.

        Call it under the writer's lock, or it may see turns of a plan that is then taken back.
        """
        self._read_months(months if self._read else months_in(self._root))

    def add(self, key: str, mark: Mark) -> None:
        """Count a turn as stored."""
        self._known.update(_identities(key, mark))

    def missing(self, key: str, marks: list[Mark]) -> list[int]:
        """The positions of the marks whose turns are not stored.

        A turn that was captured live stands for one imported turn only, so the same words said
        twice and captured once leave one to add. Asking again gives the same answer.
        """
        left = {at: m for at, m in enumerate(marks) if m.imported or not self._repeats(key, m)}
        for number, likeness in enumerate(_LIKENESSES):
            free: dict[object, list[Mark]] = {}
            for stored in self._live.get(key, []):
                free.setdefault(likeness(stored, True), []).append(stored)
            for at, mark in [item for item in left.items() if item[1].imported]:
                if number and not self._known.isdisjoint(_identities(key, mark)):
                    del left[at]
                elif alike := free.get(likeness(mark, False)):
                    self._live[key].remove(alike.pop(0))
                    self.add(key, left.pop(at))
        return list(left)

    def _repeats(self, key: str, mark: Mark) -> bool:
        """Whether an import, or another hook, has already stored a turn that just ended."""
        prompts = [other.prompt for other in self._live.get(key, []) if other.id == mark.id]
        if mark.id != "-" and not self._known.isdisjoint(_identities(key, mark)):
            # A message sent while the agent works can share the id of the turn that it joins.
            return not prompts or mark.prompt in (*prompts, NO_PROMPT)
        last = self._last.get(key)
        if not last or last.reply != mark.reply or mark.prompt not in (last.prompt, NO_PROMPT):
            return False
        # With no id from the agent, only the words can tell.
        return mark.id == "-" or (mark.invented and last.imported)

    def _read_months(self, months: Iterable[str]) -> None:
        for path in list_notes(self._root, months, self._only):
            full = os.path.join(self._root, path)
            size, count = self._read.get(path, (-1, 0))
            if not os.path.isfile(full) or (now := os.path.getsize(full)) == size:
                continue
            marks, key = marks_in(read_text(Path(full)) or ""), conversation_key(path) or ""
            self._read[path] = now, len(marks)
            self._take(key, marks[count:])

    def _take(self, key: str, marks: list[Mark]) -> None:
        for mark in marks:
            self.add(key, mark)
            self._last[key] = mark
            if not mark.imported:
                self._live.setdefault(key, []).append(mark)


def _identities(key: str, mark: Mark) -> tuple[int, int]:
    """A turn is known by its id in its conversation, and by id and words in a fork of that."""
    return hash((key, mark.id)), hash((mark.id, mark.prompt))
