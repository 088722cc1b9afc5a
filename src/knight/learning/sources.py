"""Gathering a workspace's evidence. Only what people and agents recorded is read, never the
rules, MEMORY.md, a projection or the heartbeat's log, so Knight does not feed on its own output."""

import fnmatch
import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from knight.learning import promotion
from knight.learning.evidence import PREFERENCE, Evidence, from_conversation, from_reflections
from knight.learning.reflections import Stored
from knight.notes.model import Note
from knight.notes.parse import parse_note
from knight.workspace import conventions
from knight.workspace.listing import Scanner, unreadable
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.secrets import has_mark, redact
from knight.workspace.text import decode

MOST_STATEMENTS = 5_000
"""So many of the newest statements are read from conversations, and as many from other notes."""

_FOR_RULES = ("correction", PREFERENCE)
_FOR_MEMORY = ("fact", "decision", PREFERENCE)
_HAS_STATEMENT = re.compile(rf"\[(?:{'|'.join(_FOR_RULES + _FOR_MEMORY)})\] ")


def gather(
    workspace: Workspace, reflections: list[Stored], listener: Listener
) -> tuple[list[Evidence], list[Evidence]]:
    """The evidence for rules, and the evidence for long-term memory."""
    scanner, now = Scanner(workspace), workspace.now()
    conversations = scanner.files_under(f"{conventions.CONVERSATIONS_DIR}/", ".md")
    daily = scanner.files_under("memory/", ".md", deep=False)
    dated = [
        *fnmatch.filter(daily, "memory/????-??-??*"),
        *scanner.files_under(scanner.logs, ".md"),
    ]
    spoken = (
        item
        for note in _notes(scanner, conversations, listener, _HAS_STATEMENT)
        for item in from_conversation(note, now.tzinfo, now.date())
        if item.category in _FOR_RULES + _FOR_MEMORY and not has_mark(item.advice)
    )
    written = (
        item
        for note in _notes(scanner, dated, listener)
        for item in promotion.from_note(note, now.tzinfo, now.date())
    )
    said, noted = list(islice(spoken, MOST_STATEMENTS)), list(islice(written, MOST_STATEMENTS))
    return (
        [*from_reflections(reflections), *(item for item in said if item.category in _FOR_RULES)],
        [*noted, *(item for item in said if item.category in _FOR_MEMORY)],
    )


def _notes(
    scanner: Scanner, paths: list[str], listener: Listener, holding: re.Pattern[str] | None = None
) -> Iterator[Note]:
    """Notes as the secret filter shows them, newest name first."""
    for name in sorted(paths, key=posixpath.basename, reverse=True):
        try:
            text = decode(scanner.file_of(name).read_bytes())
        except OSError as error:
            listener.warn(unreadable(name, error))
            continue
        if not conventions.is_generated(text) and (holding is None or holding.search(text)):
            yield parse_note(name, redact(text).text)
