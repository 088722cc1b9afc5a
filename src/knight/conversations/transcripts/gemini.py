"""Gemini CLI: a header, then messages that later lines replace or patch."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations.calls import ToolCall
from knight.conversations.conversation import Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, MemoryFile
from knight.workspace.text import dig, digest, read_text

NAME = "gemini"

_WINDOW = 200  # Only recent messages are rewritten, so older ones need not stay in memory.


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The transcripts and memory files under its settings folder."""
    yield from (MemoryFile(NAME, path) for path in home.glob("GEMINI.md"))
    for path in sorted(home.glob("tmp/*/memory/*.md")):
        yield MemoryFile(NAME, path, _folder_of(path, path.parts[-3]))
    for pattern in ("tmp/*/chats/session-*.json", "tmp/*/chats/session-*.jsonl"):
        yield from sorted(home.glob(pattern))


def sessions(home: Path) -> Iterator[Conversation]:
    """Where it has worked."""
    for path in home.glob("tmp/*/chats/session-*.jsonl"):
        yield _conversation(next(read.first_objects(path), {}), path)


def recognises(record: JsonObject) -> bool:
    """Whether a line is a transcript's header, or a document is a whole one of the older kind."""
    return "sessionId" in record and "projectHash" in record


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said in a transcript; nothing, if it is a subagent's."""
    conversation = _conversation({}, path)
    recent: dict[str, list[Message]] = {}
    passed: set[str] = set()
    for record in records:
        if recognises(record):
            if record.get("kind") == "subagent":
                return
            conversation = _conversation(record, path)
        if (rewound := read.string(record, "$rewindTo")) in recent:
            while recent.popitem()[0] != rewound:
                pass
        for entry in (record, *read.objects(record.get("$set", record), "messages")):
            if (name := read.string(entry, "id")) and name not in passed:
                recent[name] = list(_said(conversation, entry))
        while len(recent) > _WINDOW:
            passed.add(oldest := next(iter(recent)))
            yield from recent.pop(oldest)
    for said in recent.values():
        yield from said


def _said(conversation: Conversation, entry: JsonObject) -> Iterator[Message]:
    time = read.moment(entry.get("timestamp"))
    # `content` has the files that the user named with `@` pasted in; `displayContent` has not.
    text = read.prompt_words(entry.get("displayContent") or entry.get("content"))
    is_result = any("functionResponse" in block for block in read.objects(entry, "content"))
    if entry.get("type") == "user" and text and not is_result:
        yield Message(conversation, "user", text, time, read.string(entry, "id"))
    elif entry.get("type") == "gemini":
        yield Message(conversation, "agent", text, time)
        for call in read.objects(entry, "toolCalls"):
            yield Message(conversation, "tool", "", time, call=_call(call))


def _call(call: JsonObject) -> ToolCall | None:
    result = dig(next(iter(read.objects(call, "result")), None), "functionResponse", "response")
    output = read.string(result, "error") or read.string(result, "output")
    name, status = read.string(call, "name"), call.get("status")
    if status == "cancelled" and re.search("User denied|did not allow|Plan rejected", output):
        status = "declined"
    if status not in ("success", "error", "declined"):
        return None
    # A command that exits with an error still counts as the tool's success.
    code = name == "run_shell_command" and re.search(r"(?m)^Exit Code: (-?\d+)$", output[-400:])
    outcome = read.outcome(status, int(code[1]) if code else None)
    return ToolCall(name, read.parse_object(call.get("args")), outcome, output)


def _conversation(header: JsonObject, path: Path) -> Conversation:
    folder = _folder_of(path, read.string(header, "projectHash"))
    return Conversation(NAME, read.string(header, "sessionId") or path.stem, folder)


def _folder_of(path: Path, project: str) -> Path:
    """The working folder behind `.gemini/tmp/NAME/…/FILE`.

    `project` is the hash of that folder's path, which older versions also used as NAME.
    """
    names: object = None
    if len(path.parents) >= 4:
        names = dig(read.parse_object(read_text(path.parents[3] / "projects.json")), "projects")
        if folder := read.folder_at((read_text(path.parents[1] / ".project_root") or "").strip()):
            return folder
    known = {str(Path.home()): None, **(names if isinstance(names, dict) else {})}
    for name, short in known.items():
        is_it = digest(name.encode(errors="replace")) == project or (short,) == path.parts[-3:-2]
        if is_it and (folder := read.folder_at(name)):
            return folder
    return read.unknown_folder(NAME, project[:12])
