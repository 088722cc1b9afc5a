"""Claude Code: a JSON Lines file per session, in a folder per project."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations.conversation import Conversation
from knight.conversations.imported_files import MemoryFile
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject
from knight.workspace.text import dig

NAME = "claude"

_NOT_SAID = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The transcripts and memory files under its settings folder."""
    for pattern in ("CLAUDE.md", "rules/**/*.md"):
        yield from (MemoryFile(NAME, path) for path in sorted(home.glob(pattern)))
    for project in sorted(home.glob("projects/*/")):
        transcripts = sorted(project.glob("*.jsonl"))
        if memories := sorted(project.glob("memory/**/*.md")):
            folder = _folder_of(transcripts) or Path(project.name.replace("-", "/"))
            yield from (MemoryFile(NAME, path, folder) for path in memories)
        yield from transcripts


def recognises(record: JsonObject) -> bool:
    """Whether a line is from one of its transcripts."""
    return "sessionId" in record and "type" in record


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said in a transcript, without subagents' conversations."""
    conversation = None
    for record in records:
        kind = record.get("type")
        if kind not in ("user", "assistant", "attachment") or any(map(record.get, _NOT_SAID)):
            continue
        session = read.string(record, "sessionId") or path.stem
        content, time = dig(record, "message", "content"), read.moment(record.get("timestamp"))
        text = read.words(content)
        # The folder can change during a session; each turn belongs where it began.
        begins = kind == "user" and text and not text.startswith("<")
        if conversation is None or conversation.session != session or begins:
            conversation = Conversation(NAME, session, read.folder_at(record, "cwd"))
        if kind == "assistant":
            if dig(record, "message", "model") != "<synthetic>":
                yield Message(conversation, "agent", text, time)
            if any(block.get("type") == "tool_use" for block in read.objects(content)):
                yield Message(conversation, "tool", "", time)
            continue
        if dig(record, "attachment", "type") == "queued_command":  # typed while the agent worked
            text = read.words(dig(record, "attachment", "prompt"))
        if text:
            name = read.string(record, "promptId") or read.string(record, "uuid")
            yield Message(conversation, "user", text, time, name)


def _folder_of(transcripts: list[Path]) -> Path | None:
    """A project's folder name spells `/` and `-` alike, so the transcripts have to tell."""
    for path in transcripts:
        if os.access(path, os.R_OK) and path.is_file():
            with read.as_text(path.open("rb")) as text:
                for record in read.objects_in_lines(text, "", lambda _: None):
                    if folder := read.folder_at(record, "cwd"):
                        return folder
    return None
