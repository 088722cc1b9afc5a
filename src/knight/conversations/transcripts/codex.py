"""Codex: a JSON Lines "rollout" per session. Its events hold what the user saw and typed."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations.calls import ToolCall
from knight.conversations.conversation import Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, MemoryFile
from knight.workspace.text import dig

NAME = "codex"

_EXIT = r"(?m)^(?:Exit code:|Process exited with code) (-?\d+)"
_FAILURE = r"(?i)(?:error|failed|\w+ (?:verification )?failed)\b"
_ALSO_ITEMS = ("shell", "shell_command", "exec_command", "apply_patch")


def find(home: Path) -> Iterator[Path | MemoryFile]:
    """The transcripts and memory files under its settings folder."""
    for pattern in ("AGENTS.md", "AGENTS.override.md", "memories/*.md"):
        yield from (MemoryFile(NAME, path) for path in sorted(home.glob(pattern)))
    for folder in ("archived_sessions", "sessions"):
        for ending in ("jsonl.zst", "jsonl"):
            yield from sorted(home.glob(f"{folder}/**/*.{ending}"))


def sessions(home: Path) -> Iterator[Conversation]:
    """Where it has worked."""
    for path in find(home):
        if isinstance(path, Path) and (header := next(read.first_objects(path), None)):
            yield _conversation(header.get("payload"), path)


def recognises(record: JsonObject) -> bool:
    """Whether a line is from one of its transcripts."""
    return "payload" in record and record.get("type") in ("session_meta", "event_msg")


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said and done in a transcript; nothing, if it is a subagent's."""
    base, has_header = Message(_conversation(None, path), "tool"), False
    turn, calls = "", _Calls()
    prompts: list[str] = []  # the turn of each; a message sent in mid-turn shares one
    for record in records:
        payload = record.get("payload")
        base = base._replace(time=read.moment(record.get("timestamp")))
        if record.get("type") == "session_meta" and not has_header:
            if dig(payload, "source", "subagent"):
                return
            branch, has_header = read.string(payload, "git", "branch"), True
            base = base._replace(conversation=_conversation(payload, path), branch=branch)
        elif record.get("type") == "turn_context" and (folder := read.folder_at(payload, "cwd")):
            base = base._replace(conversation=base.conversation._replace(folder=folder))
        if dig(payload, "type") == "item_started":
            continue
        kind = read.string(payload, "item", "type") or read.string(payload, "type")
        if kind.endswith("_call"):
            yield base
        yield from (base._replace(call=call) for call in calls.ended(kind, payload))
        if record.get("type") != "event_msg":
            continue
        turn = read.string(payload, "turn_id") or turn
        # Earlier versions wrote `user_message` and `agent_message` events in place of items.
        text = read.prompt_words(dig(payload, "item", "content")) or read.string(payload, "message")
        if kind in ("UserMessage", "user_message"):
            prompts.append(turn or str(len(prompts)))
            has_image = dig(payload, "images") or dig(payload, "local_images")
            yield base._replace(
                role="user", text=text or (read.IMAGE if has_image else ""), id=turn
            )
        elif kind in ("AgentMessage", "agent_message"):
            yield base._replace(role="agent", text=text)
        elif kind == "thread_rolled_back" and isinstance(count := dig(payload, "num_turns"), int):
            dropped = list(dict.fromkeys(reversed(prompts)))[: max(count, 0)]
            before, prompts = len(prompts), [name for name in prompts if name not in dropped]
            yield base._replace(role="rewind", taken_back=before - len(prompts))


class _Calls:
    """Commands and edits are finished items. Earlier versions have only a call and its output."""

    def __init__(self) -> None:
        self._open: dict[str, object] = {}
        self._has_items = False

    def ended(self, kind: str, payload: object) -> Iterator[ToolCall]:
        if kind in ("CommandExecution", "FileChange", "McpToolCall"):
            self._has_items |= kind != "McpToolCall"
            yield from _item_calls(read.parse_object(dig(payload, "item")))
        elif kind.endswith("_call"):
            self._open[read.string(payload, "call_id")] = payload
        elif call := self._open.pop(read.string(payload, "call_id") or "-", None):
            name = read.string(call, "name") or "shell"
            if not kind.endswith("_call_output"):  # an event in the course of the call
                self._open[read.string(payload, "call_id")] = call
            elif name in ("update_plan", "request_user_input") or (
                name in _ALSO_ITEMS and not self._has_items
            ):
                yield _plain_call(name, call, read.words(dig(payload, "output")))


def _item_calls(item: JsonObject) -> Iterator[ToolCall]:
    outcome = read.outcome(item.get("status"), item.get("exit_code"))
    if item.get("type") == "CommandExecution":
        yield ToolCall("shell", item, outcome, read.string(item, "aggregated_output"))
    elif item.get("type") == "FileChange":
        for name in read.parse_object(item.get("changes")):
            yield ToolCall("apply_patch", {"path": name}, outcome)
    else:
        name = f"mcp__{item.get('server')}__{item.get('tool')}"
        output = read.string(item, "error", "message") or read.words(dig(item, "result", "content"))
        yield ToolCall(name, read.parse_object(item.get("arguments")), outcome, output)


def _plain_call(name: str, call: object, output: str) -> ToolCall:
    arguments = read.parse_object(dig(call, "arguments") or dig(call, "action"))
    arguments = arguments or {"input": dig(call, "input")}
    wrapped, stated = read.parse_object(output), re.search(_EXIT, output[:300])
    code = int(stated[1]) if stated else dig(wrapped, "metadata", "exit_code")
    status = "failed" if code is None and re.match(_FAILURE, output) else ""
    status = "declined" if re.match(r"[\w ]{0,20}rejected by user", output) else status
    return ToolCall(
        name, arguments, read.outcome(status, code), read.string(wrapped, "output") or output
    )


def _conversation(header: object, path: Path) -> Conversation:
    session = read.string(header, "id") or read.string(header, "session_id")
    return Conversation(
        NAME, session or path.name.split(".")[0][-36:], read.folder_at(header, "cwd")
    )
