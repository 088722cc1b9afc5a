"""OpenCode: one SQLite database, or the JSON that `opencode export` prints for a session."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations.calls import ToolCall
from knight.conversations.conversation import Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, MemoryFile
from knight.workspace.text import dig

NAME = "opencode"
TABLE = "session"

_SESSIONS = "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_RECENT = """SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC
LIMIT 200"""
_RECENT_PROMPTS = 3
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The database and instruction file on this machine."""
    yield from (MemoryFile(NAME, path) for path in home.glob("AGENTS.md"))
    yield from databases()


def databases() -> list[Path]:
    """Its databases on this machine: one for each release channel that was used."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return sorted(data.glob("opencode/opencode*.db"))


def sessions(home: Path) -> Iterator[Conversation]:
    """Where it has worked."""
    for path in databases():
        with read.open_database(path) as db:
            yield from _sessions(db)


def recognises(record: JsonObject) -> bool:
    """Whether a document is an exported session."""
    return isinstance(record.get("info"), dict) and "messages" in record


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said in exported sessions, other than subagents'."""
    for record in records:
        session = read.string(record, "info", "id") or path.stem
        conversation = Conversation(NAME, session, read.folder_at(record, "info", "directory"))
        if not dig(record, "info", "parentID"):
            for entry in read.objects(record, "messages"):
                yield from _said(conversation, entry.get("info"), read.objects(entry, "parts"))


def database_messages(db: sqlite3.Connection) -> Iterator[Message]:
    """What was said and done in every session but subagents'."""
    for conversation in _sessions(db):
        yield from _rows(db, conversation, db.execute(_MESSAGES, (conversation.session,)))


def recent_messages(path: Path, conversation: Conversation) -> list[Message]:
    """The last few turns of one session."""
    with read.open_database(path) as db:
        rows = db.execute(_RECENT, (conversation.session,)).fetchall()
        prompts = [
            at for at, row in enumerate(rows) if dig(read.parse_object(row[1]), "role") == "user"
        ]
        end = prompts[:_RECENT_PROMPTS][-1] + 1 if prompts else 0
        return list(_rows(db, conversation, reversed(rows[:end])))


def _sessions(db: sqlite3.Connection) -> list[Conversation]:
    rows = db.execute(_SESSIONS)
    return [Conversation(NAME, str(session), read.folder_at(folder)) for session, folder in rows]


def _rows(
    db: sqlite3.Connection, conversation: Conversation, rows: Iterable[tuple[str, str]]
) -> Iterator[Message]:
    for name, data in rows:
        parts = (read.parse_object(part) for (part,) in db.execute(_PARTS, (name,)))
        yield from _said(conversation, read.parse_object(data) | {"id": name}, parts)


def _said(
    conversation: Conversation, info: object, parts: Iterable[JsonObject]
) -> Iterator[Message]:
    time = read.moment(dig(info, "time", "created"))
    if dig(info, "role") == "user":
        if text := read.words(list(parts)):
            yield Message(conversation, "user", text, time, read.string(info, "id"))
    elif dig(info, "summary") is not True:  # A summary is what compaction wrote.
        for part in parts:
            if part.get("type") == "tool":
                yield Message(conversation, "tool", "", time, call=_call(part))
            else:
                yield Message(conversation, "agent", read.words(part), time)


def _call(part: JsonObject) -> ToolCall | None:
    state = part.get("state")
    if dig(state, "status") not in ("completed", "error"):
        return None
    return ToolCall(
        read.string(part, "tool"),
        read.parse_object(dig(state, "input")),
        read.outcome(dig(state, "status"), dig(state, "metadata", "exit")),
        read.string(state, "error") or read.string(state, "output"),
    )
