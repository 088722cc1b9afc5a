"""Copilot CLI: a JSON Lines file of events per session."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations import speakers
from knight.conversations.calls import ToolCall
from knight.conversations.conversation import Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, MemoryFile
from knight.workspace.text import dig

NAME = "copilot"


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The transcripts and instruction files under its settings folder."""
    for pattern in ("copilot-instructions.md", "instructions/**/*.instructions.md"):
        yield from (MemoryFile(NAME, path) for path in sorted(home.glob(pattern)))
    yield from sorted(home.glob("session-state/*/events.jsonl"))


def recognises(record: JsonObject) -> bool:
    """Whether a line is from one of its transcripts."""
    return "data" in record and record.get("type") in ("session.start", "user.message")


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said and done in a transcript. Of subagents, only their edits are taken."""
    base = Message(Conversation(NAME, path.parent.name), "tool")
    started: dict[str, object] = {}
    for record in records:
        kind, data = record.get("type"), record.get("data")
        base = base._replace(time=read.moment(record.get("timestamp")))
        is_own = not speakers.is_subagent(record)
        if kind == "tool.execution_start":
            started[read.string(data, "toolCallId")] = data
        elif kind == "tool.execution_complete":
            call = _call(started.pop(read.string(data, "toolCallId"), None), data)
            if is_own or call.files:
                yield base._replace(call=call)
        elif not is_own:
            continue
        elif kind in ("session.start", "session.resume", "session.context_changed"):
            context = dig(data, "context") or data
            session = read.string(data, "sessionId") or base.conversation.session
            folder = read.folder_at(context, "cwd") or base.conversation.folder
            conversation = Conversation(NAME, session, folder)
            base = base._replace(conversation=conversation, branch=read.string(context, "branch"))
        elif kind == "user.message" and not read.string(data, "source").startswith("skill"):
            name = read.string(data, "messageId") or read.string(record, "id")
            author = speakers.stated_author(read.parse_object(data))
            text = read.string(data, "content")
            yield base._replace(role="user", text=text, id=name, author=author)
        elif kind == "assistant.message":
            yield base._replace(role="agent", text=read.string(data, "content"))
            if dig(data, "toolRequests"):
                yield base


def _call(start: object, end: object) -> ToolCall:
    # A command that exits with an error still counts as the tool's success.
    status = "" if dig(end, "success") else read.string(end, "error", "code") or "failed"
    status = status if status in ("", "rejected") else "failed"
    return ToolCall(
        read.string(start, "toolName"),
        read.parse_object(dig(start, "arguments")),
        read.outcome(status, dig(end, "shellExecution", "exitCode")),
        read.string(end, "error", "message") or read.string(end, "result", "content"),
    )
