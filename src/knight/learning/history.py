"""Conversation notes as learning reads them: filtered, without what was superseded, as turns."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from knight.conversations.conversation_notes import conversation_key
from knight.conversations.turn_reader import StoredTurn, read_turns
from knight.workspace.location import Workspace

type Filter = Callable[[str], str]
"""Gives a file's text after the secret filter."""


class Talk(NamedTuple):
    """One note of a conversation."""

    path: str
    scope: str
    turns: list[StoredTurn]

    @property
    def conversation(self) -> str:
        """The same for all the notes of one conversation."""
        return conversation_of(self.path)


def conversation_of(path: str) -> str:
    """What names the conversation that a note is part of."""
    return conversation_key(path) or path


def day_of(path: str) -> date | None:
    """The day in a conversation note's name."""
    try:
        return date.fromisoformat(path.rpartition("/")[2][:10])
    except ValueError:
        return None


def moment(workspace: Workspace, path: str, clock: time) -> datetime:
    """The latest that a turn can have begun: the end of its minute, or when its note was saved."""
    latest = clock.replace(second=59, microsecond=999_999)
    when = datetime.combine(day_of(path) or date(1970, 1, 2), latest, workspace.zone())
    when = when if when.tzinfo else when.astimezone()
    with suppress(OSError):
        if 0 < (early := when.timestamp() - os.path.getmtime(workspace.root / path)) < 60:
            return when - timedelta(seconds=early)
    return when


def turns_in(workspace: Workspace, path: str, text: str) -> list[StoredTurn]:
    """The turns in a note's filtered text."""
    if re.search(r"\]\s+@\w{0,12}:?[\[(]", text):  # Most notes need no Markdown parser.
        from knight.notes.facts import without_superseded

        text = without_superseded(path, text, workspace.now().date())
    return read_turns(text)
