"""Which turns the notes already hold, read from their marks."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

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

# From the surest likeness to the loosest. Hooks are not always told a turn's id, and what they
# are told of its reply may differ from the transcript.
_LIKENESSES: tuple[Callable[[Mark, bool], object], ...] = (
    lambda mark, _: mark.id,
    lambda mark, _: (mark.prompt, mark.reply),
    lambda mark, _: mark.prompt,
    lambda mark, stored: mark.reply if not stored or mark.prompt == NO_PROMPT else None,
)


class StoredTurns:
    """The marks of every conversation note, in a few dozen bytes a turn."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._read: dict[str, tuple[int, int]] = {}
        self._known: set[int] = set()
        self._live: dict[str, list[Mark]] = {}
        for line in (read_text(root / DELETED_TURNS) or "").splitlines():
            self._take(line.rpartition(" ")[2], marks_in(line))

    def refresh(self, months: Iterable[str]) -> None:
        """Take in what any process has written: at first all of it, then in these months.

        Call it under the writer's lock, or it may see turns of a plan that is then taken back.
        """
        for path in list_notes(self._root, months if self._read else months_in(self._root)):
            full = os.path.join(self._root, path)
            size, count = self._read.get(path, (-1, 0))
            if not os.path.isfile(full) or (now := os.path.getsize(full)) == size:
                continue
            marks, key = marks_in(read_text(Path(full)) or ""), conversation_key(path) or ""
            self._read[path] = now, len(marks)
            self._take(key, marks[count:])

    def add(self, key: str, mark: Mark) -> None:
        """Count a turn as stored."""
        self._known.update(_identities(key, mark))

    def missing(self, key: str, marks: list[Mark]) -> list[int]:
        """The positions of the marks whose turns are not stored.

        A turn that was captured live stands for one turn only, so the same words said twice and
        captured once leave one to add. Asking again about the same marks gives the same answer.
        """
        left = dict(enumerate(marks))
        for number, likeness in enumerate(_LIKENESSES):
            free: dict[object, list[Mark]] = {}
            for stored in self._live.get(key, []):
                free.setdefault(likeness(stored, True), []).append(stored)
            for at, mark in list(left.items()):
                if number and not self._known.isdisjoint(_identities(key, mark)):
                    del left[at]
                elif alike := free.get(likeness(mark, False)):
                    self._live[key].remove(alike.pop(0))
                    self.add(key, left.pop(at))
        return list(left)

    def _take(self, key: str, marks: list[Mark]) -> None:
        for mark in marks:
            self.add(key, mark)
            if not mark.imported:
                self._live.setdefault(key, []).append(mark)


def _identities(key: str, mark: Mark) -> tuple[int, int]:
    """A turn is known by its id in its conversation, and by id and words in a fork of that."""
    return hash((key, mark.id)), hash((mark.id, mark.prompt))
