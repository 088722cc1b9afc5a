"""Finding the repository of conversation notes from Knight 1.0, which only name a folder.

A name is resolved among the folders that this machine has registered. That alone would give the
notes of one `api` to another that happened to be opened first, so every folder in the agents' own
records is registered, and a note whose session is in those records is given its repository.
"""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from knight.conversations import pending
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import conversation_key, list_notes, months_in
from knight.errors import RefusedError
from knight.notes.frontmatter import read_frontmatter
from knight.notes.scopes import scope_line
from knight.workspace.location import Workspace
from knight.workspace.plan import Plan
from knight.workspace.repositories import Repository, checkout_top, register
from knight.workspace.scope import KEY, Known, stated_scope
from knight.workspace.text import decode, newline_of, with_newline
from knight.workspace.writer import Writer

_NOTES_IN_A_PLAN = 200


def place_older_notes(writer: Writer, home_of: Callable[[str], Path], *, every: bool) -> None:
    """Write its repository into each such note, or only where the name would not lead there."""
    workspace = writer.workspace
    older = dict(_older_notes(workspace))
    if not older:
        return
    sessions = list(_sessions(workspace, home_of))
    repositories = {folder: register(workspace, folder) for folder in {s.folder for s in sessions}}
    folders = {session.key: session.folder for session in sessions}
    known, found = Known(workspace), []
    for path, (name, scope) in older.items():
        folder = folders.get(conversation_key(path) or "")
        if folder is None or (repository := repositories[folder]) is None:
            continue
        # A session may have moved, so its folder must also have the name that the note gives.
        names = (repository.name, (checkout_top(folder) or folder).name)
        if name in names and (every or known.resolve(scope) != repository.id):
            found.append((path, repository))
    for start in range(0, len(found), _NOTES_IN_A_PLAN):
        batch = found[start : start + _NOTES_IN_A_PLAN]
        writer.commit("place older conversations", partial(_stamp, batch), automatic=True)


def _older_notes(workspace: Workspace) -> Iterator[tuple[str, tuple[str, str]]]:
    """The path of each, with its folder's name and the scope that stands for that name."""
    for path in list_notes(workspace.root, months_in(workspace.root)):
        with suppress(OSError), open(workspace.root / path, "rb") as file:
            head = decode(file.read(2048))
            if not re.search(rf"(?m)^{KEY}:", head):
                values = read_frontmatter(head).values
                if scope := stated_scope(workspace, path, values):
                    yield path, (str(values.get("project")), scope)


def _sessions(workspace: Workspace, home_of: Callable[[str], Path]) -> Iterator[Conversation]:
    from knight.conversations.transcripts import claude, codex, gemini, opencode

    yield from (record.conversation for record in pending.live(workspace))
    for reader in (claude, codex, gemini, opencode):
        with suppress(OSError, sqlite3.Error):
            yield from reader.sessions(home_of(reader.NAME))


def _stamp(notes: list[tuple[str, Repository]], plan: Plan) -> None:
    for path, repository in notes:
        with suppress(RefusedError):  # It cannot be rewritten without damage.
            text = plan.read_text(path) or ""
            frontmatter = read_frontmatter(text)
            if frontmatter.present and KEY not in frontmatter.values:
                line = with_newline(scope_line(repository.id), newline_of(text))
                plan.write_text(path, text[: frontmatter.end] + line + text[frontmatter.end :])
