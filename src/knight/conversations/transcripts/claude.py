"""Claude Code: a JSON Lines file per session, in a folder per project."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations import speakers
from knight.conversations.calls import ToolCall
from knight.conversations.conversation import Author, Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, MemoryFile
from knight.workspace.text import dig

NAME = "claude"

_NOT_SAID = ("isCompactSummary", "isApiErrorMessage")
_SUBAGENT_BYTES = 1 << 21


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The transcripts and memory files under its settings folder."""
    for pattern in ("CLAUDE.md", "rules/**/*.md"):
        yield from (MemoryFile(NAME, path) for path in sorted(home.glob(pattern)))
    for project in sorted(home.glob("projects/*/")):
        if memories := sorted(project.glob("memory/**/*.md")):
            folder = _folder_of(project)
            yield from (MemoryFile(NAME, path, folder) for path in memories)
        yield from sorted(project.glob("*.jsonl"))


def sessions(home: Path) -> Iterator[Conversation]:
    """Where it has worked. A folder whose transcripts it has cleared away has no session."""
    for project in sorted(home.glob("projects/*/")):
        folder = _folder_of(project)
        for session in [path.stem for path in project.glob("*.jsonl")] or [""]:
            yield Conversation(NAME, session, folder)


def recognises(record: JsonObject) -> bool:
    """Whether a line is from one of its transcripts."""
    return "sessionId" in record and "type" in record


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said and done in a transcript. Of subagents, only their edits are taken."""
    calls, tree = _Calls(), _Tree()
    for record in records:
        kind, content = record.get("type"), dig(record, "message", "content")
        tree.follow(record)
        if kind not in ("user", "assistant", "attachment") or any(map(record.get, _NOT_SAID)):
            continue
        session = read.string(record, "sessionId") or path.stem
        conversation = Conversation(NAME, session, read.folder_at(record, "cwd"))
        branch = read.string(record, "gitBranch").removeprefix("HEAD")
        base = Message(conversation, "tool", time=read.moment(record.get("timestamp")))
        base = base._replace(branch=branch)
        if record.get("isSidechain"):
            yield from (base._replace(call=call) for call in calls.ended(record) if call.files)
            continue
        for call in (*_edits_of_subagent(record, path), *calls.ended(record)):
            yield base._replace(call=call)
        if kind == "assistant":
            if dig(record, "message", "model") != "<synthetic>":
                yield base._replace(role="agent", text=read.words(content))
            if any(block.get("type") == "tool_use" for block in read.objects(content)):
                yield base
            continue
        text, author = _prompt(record)
        if text and not (record.get("isMeta") and author is Author.USER):
            if taken_back := tree.add_prompt(record):
                yield base._replace(role="rewind", taken_back=taken_back)
            name = read.string(record, "promptId") or read.string(record, "uuid")
            yield base._replace(role="user", text=text, id=name, author=author)


class _Calls:
    """Pairs each call with its result, which comes in a later record."""

    def __init__(self) -> None:
        self._open: dict[str, JsonObject] = {}

    def ended(self, record: JsonObject) -> Iterator[ToolCall]:
        for block in read.objects(record, "message", "content"):
            if block.get("type") == "tool_use":
                self._open[read.string(block, "id")] = block
            elif call := self._open.pop(read.string(block, "tool_use_id") or "-", None):
                name, output = read.string(call, "name"), read.words(block.get("content"))
                if name == "AskUserQuestion" and (given := dig(record, "toolUseResult", "answers")):
                    output = json.dumps({"answers": given}, default=str)
                arguments = read.parse_object(call.get("input"))
                yield ToolCall(
                    name, arguments, "failed" if block.get("is_error") else "worked", output
                )


class _Tree:
    """Rewinding removes nothing from the file: the next prompt takes an earlier one's parent."""

    def __init__(self) -> None:
        self._prompts = 0
        self._before: dict[str, int] = {}
        """For the parent of each prompt, how many prompts came before that one."""
        self._linked = False

    def follow(self, record: JsonObject) -> None:
        parent = read.string(record, "parentUuid")
        self._linked |= bool(parent)
        # Notices may be written between the point of a rewind and the prompt that follows it.
        is_notice = record.get("type") in ("attachment", "system") or record.get("isMeta")
        if is_notice and parent and parent in self._before:
            self._before[read.string(record, "uuid")] = self._before[parent]

    def add_prompt(self, record: JsonObject) -> int:
        """How many earlier prompts this one takes back."""
        parent, taken_back = read.string(record, "parentUuid"), 0
        if record.get("type") == "user" and "parentUuid" in record:
            if parent in self._before and self._linked:
                taken_back = max(self._prompts - self._before[parent], 0)
            self._prompts -= taken_back
            self._before[parent] = self._prompts
        self._prompts += 1
        return taken_back


def _prompt(record: JsonObject) -> tuple[str, Author]:
    attachment = read.parse_object(record.get("attachment"))
    if attachment.get("type") == "queued_command":  # typed while the agent worked
        text = read.words(attachment.get("prompt"))
        return text, speakers.stated_author({"origin": attachment.get("origin")})
    blocks = read.objects(record, "message", "content")
    if any(block.get("type") == "tool_result" for block in blocks):
        return read.words(blocks), Author.USER
    return read.prompt_words(dig(record, "message", "content")), speakers.stated_author(record)


def _edits_of_subagent(record: JsonObject, path: Path) -> Iterator[ToolCall]:
    name = read.string(record, "toolUseResult", "agentId")
    file = path.parent / path.stem / "subagents" / f"agent-{name}.jsonl" if name.isalnum() else None
    if file and os.path.isfile(file):
        calls = _Calls()
        for entry in read.last_objects(file, _SUBAGENT_BYTES)[0]:
            yield from (call for call in calls.ended(entry) if call.files)


def _folder_of(project: Path) -> Path:
    """A project's name spells all punctuation alike, so its transcripts or the disk must tell."""
    first = None
    for path in sorted(project.glob("*.jsonl"))[:20]:
        folders = (read.folder_at(record, "cwd") for record in read.first_objects(path))
        if folder := next(filter(None, folders), None):
            if _spelt(folder) == project.name:
                return folder
            first = first or folder
    found = list(_folders_spelt(Path("/"), project.name))
    return found[0] if len(found) == 1 else first or read.unknown_folder(NAME, project.name)


def _folders_spelt(parent: Path, name: str) -> Iterator[Path]:
    for child in os.listdir(parent) if os.access(parent, os.R_OK) else ():
        spelling = _spelt(parent / child)
        if f"{name}-".startswith(f"{spelling}-") and os.path.isdir(parent / child):
            yield from (
                [parent / child] if spelling == name else _folders_spelt(parent / child, name)
            )


def _spelt(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))
