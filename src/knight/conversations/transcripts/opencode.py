"""OpenCode: one SQLite database, or the JSON that `opencode export` prints for a session."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from knight.conversations.conversation import Conversation
from knight.conversations.imported_files import MemoryFile
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject
from knight.workspace.text import dig

NAME = "opencode"

_SESSIONS = "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The database and instruction file on this machine."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    yield from (MemoryFile(NAME, path) for path in home.glob("AGENTS.md"))
    yield from sorted(data.glob("opencode/opencode*.db"))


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


def database_messages(path: Path) -> Iterator[Message]:
    """What was said in every session of a database, which is opened for reading only."""
    # Even a reader creates a write-ahead log's files; with no log, nobody is writing.
    access = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    with closing(sqlite3.connect(f"{path.as_uri()}?{access}", uri=True)) as db:
        for session, directory in db.execute(_SESSIONS).fetchall():
            conversation = Conversation(NAME, str(session), read.folder_at(directory))
            for name, data in db.execute(_MESSAGES, (session,)):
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
            is_tool = part.get("type") == "tool"
            yield Message(conversation, "tool" if is_tool else "agent", read.words(part), time)
