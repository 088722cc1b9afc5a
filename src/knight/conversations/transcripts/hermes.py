"""Hermes: one SQLite database. Its hooks are handed the same messages."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations import speakers
from knight.conversations.calls import ToolCall
from knight.conversations.conversation import Author, Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, MemoryFile
from knight.workspace.text import dig, json_or_none

NAME = "hermes"
TABLE = "sessions"

_SESSIONS = "SELECT * FROM sessions ORDER BY started_at"
_MESSAGES = "SELECT * FROM messages WHERE session_id = ? ORDER BY id"


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The database and memory files under its settings folder."""
    yield from (MemoryFile(NAME, path) for path in sorted(home.glob("memories/*.md")))
    yield from home.glob("state.db")


def database_messages(db: sqlite3.Connection) -> Iterator[Message]:
    """What was said and done in every session but subagents'."""
    db.row_factory = sqlite3.Row
    for session in map(dict, db.execute(_SESSIONS).fetchall()):
        fields = {"extra": {"platform": session.get("source")}}
        if speakers.is_subagent(fields):
            continue
        conversation = Conversation(NAME, str(session["id"]), read.folder_at(session, "cwd"))
        rows = map(dict, db.execute(_MESSAGES, (session["id"],)))
        # A row that is neither active nor compacted was rewound.
        kept = (row for row in rows if row.get("active") != 0 or row.get("compacted"))
        for message in said(conversation, kept, speakers.stated_author(fields)):
            yield message._replace(branch=read.string(session, "git_branch"))


def said(
    conversation: Conversation, entries: Iterable[JsonObject], author: Author = Author.USER
) -> Iterator[Message]:
    """The messages among entries in the form of OpenAI's chat API."""
    started: dict[str, object] = {}
    for entry in entries:
        role, content = entry.get("role"), entry.get("content")
        base = Message(conversation, "tool", time=read.moment(entry.get("timestamp")))
        if role == "user" and not entry.get("observed"):
            # Compaction copies messages to new rows, and their times go with them.
            name = str(entry.get("timestamp") or "")
            yield base._replace(
                role="user", text=read.prompt_words(content), id=name, author=author
            )
        elif role == "assistant":
            yield base._replace(role="agent", text=read.words(content))
            calls = entry.get("tool_calls")
            for call in read.objects(json_or_none(calls) if isinstance(calls, str) else calls):
                started[read.string(call, "id")] = call.get("function")
                yield base
        elif role == "tool" and (function := started.pop(read.string(entry, "tool_call_id"), None)):
            yield base._replace(call=_call(function, read.words(content)))


def _call(function: object, content: str) -> ToolCall:
    result = read.parse_object(content)
    error = read.string(result, "error")
    return ToolCall(
        read.string(function, "name"),
        read.parse_object(dig(function, "arguments")),
        read.outcome("failed" if error else "", result.get("exit_code")),
        error or read.string(result, "output") or content,
    )
