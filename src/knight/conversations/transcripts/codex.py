"""Codex: a JSON Lines "rollout" per session. Its events hold what the user saw and typed."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations.conversation import Conversation
from knight.conversations.imported_files import MemoryFile
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject
from knight.workspace.text import dig

NAME = "codex"


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The transcripts and memory files under its settings folder."""
    for pattern in ("AGENTS.md", "AGENTS.override.md", "memories/*.md"):
        yield from (MemoryFile(NAME, path) for path in sorted(home.glob(pattern)))
    for pattern in ("archived_sessions/**/*.jsonl", "sessions/**/*.jsonl"):
        yield from sorted(home.glob(pattern))


def recognises(record: JsonObject) -> bool:
    """Whether a line is from one of its transcripts."""
    return "payload" in record and record.get("type") in ("session_meta", "event_msg")


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said in a transcript; nothing, if it is a subagent's."""
    conversation, turn = None, ""
    for record in records:
        payload, time = record.get("payload"), read.moment(record.get("timestamp"))
        if record.get("type") == "session_meta" and conversation is None:
            if dig(payload, "source", "subagent"):
                return
            session = read.string(payload, "id") or read.string(payload, "session_id")
            conversation = Conversation(NAME, session or path.stem, read.folder_at(payload, "cwd"))
        kind = read.string(payload, "item", "type") or read.string(payload, "type")
        if kind.endswith("_call") and conversation:
            yield Message(conversation, "tool", "", time)
        if record.get("type") != "event_msg" or dig(payload, "type") == "item_started":
            continue
        conversation = conversation or Conversation(NAME, path.stem[-36:])
        turn = read.string(payload, "turn_id") or turn
        # Earlier versions wrote `user_message` and `agent_message` events in place of items.
        text = read.words(dig(payload, "item", "content")) or read.string(payload, "message")
        if kind in ("UserMessage", "user_message"):
            yield Message(conversation, "user", text, time, turn)
        elif kind in ("AgentMessage", "agent_message"):
            yield Message(conversation, "agent", text, time)
