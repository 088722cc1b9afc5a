"""Hook events as the agents send them, and answers in the form that each understands."""

import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from knight.agents.dialects import EVENT, TEXT, Dialect, Kind
from knight.errors import KnightError
from knight.workspace.text import decode, dig, json_or_none, well_formed

_FIELDS = {
    "name": "hook_event_name hookEventName",
    "session": "conversation_id session_id sessionId transcript_path",
    "folder": "cwd workspace_roots",
    "source": "source",
    "prompt": "prompt extra.user_message",
    "reply": "last_assistant_message prompt_response extra.assistant_response text",
    "turn": "turn_id prompt_id generation_id extra.turn_id",
    "tool": "tool_name",
    "subagent": "agent_type",
}
"""Where agents put each thing. The first place that is filled counts; a dot goes a level down."""

_OUTPUTS = (
    "error error_message tool_result.text_result_for_llm tool_response.llmContent tool_response"
)
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "files")
_FOLDER_KEYS = "workdir dir_path working_directory"
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)"
_TRANSCRIPT_SECONDS = 1.0
_ENDING_BYTES = 16_384


class Call(NamedTuple):
    """A tool call: the command that it runs or the files that it writes, and what it printed."""

    folder: str
    command: str = ""
    paths: tuple[str, ...] = ()
    output: str = ""
    """Empty for a command that is known to have worked."""


class Event(NamedTuple):
    """What Knight needs of one event. `kind` is None for one that it has no use for."""

    name: str
    kind: Kind | None
    session: str
    folder: Path | None
    opening: str | None
    """Why the agent's context is new, if it is: `startup`, `resume`, `compact` and the like."""
    is_shared: bool
    """Whether people other than the user may be in the conversation."""
    is_informed: bool
    """For a subagent, whether it has the standing context already."""
    prompt: str | None
    reply: str
    turn: str | None
    call: Call | None
    fields: Mapping[str, object]
    """The event as it came."""


def parse_event(raw: bytes, dialect: Dialect) -> Event:
    """The event in a hook's standard input."""
    data = json_or_none(decode(raw))
    if not isinstance(data, dict) or not isinstance(name := _first(data, _FIELDS["name"]), str):
        raise KnightError("The hook's input was not a JSON object with a hook_event_name.")

    def text(field: str) -> str | None:
        found = _first(data, _FIELDS[field])
        if isinstance(found, list) and field == "folder":
            found = found[0]
        elif isinstance(found, list) and all(isinstance(piece, dict) for piece in found):
            found = "\n".join(str(piece.get("text", "")) for piece in found)  # beside an image
        if found is not None and not isinstance(found, str):
            raise KnightError(f"The hook's {field} was not text.")
        return found and well_formed(found)

    folder, kind = text("folder"), _kind(name, data, dialect)
    opening = text("source") or "startup" if kind == "start" else None
    if kind == "prompt" and dialect.opening:
        opening = dialect.opening(data)
    return Event(
        name[:40],
        kind,
        text("session") or "unnamed",
        Path(os.path.abspath(folder)) if folder else None,
        opening,
        bool(_first(data, dialect.stranger_mark)),
        bool(re.fullmatch(dialect.informed_subagents, text("subagent") or "unnamed")),
        text("prompt"),
        text("reply") or "",
        text("turn"),
        _call(data, dialect, text("tool"), folder or ""),
        data,
    )


def await_transcript(event: Event, dialect: Dialect) -> None:
    """Wait a moment for the transcript of a turn that has ended, where only that has the reply."""
    path = event.fields.get("transcript_path")
    if event.kind != "stop" or event.reply or not (dialect.written_mark and isinstance(path, str)):
        return
    deadline = time.monotonic() + _TRANSCRIPT_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, ValueError), open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _ENDING_BYTES))
            if re.search(dialect.written_mark.encode(), file.read()):
                return
        time.sleep(0.02)


def answer(event: Event, text: str, dialect: Dialect) -> str:
    """What to print so that the agent takes `text` as context, or as the reason for a refusal."""
    if not text.strip():
        return ""
    data = text.encode(errors="replace")
    if len(data) > dialect.most_bytes:  # whole lines go, and the one that closes the block stays
        closing = data.rstrip().rpartition(b"\n")[2][-200:]
        kept = data[: dialect.most_bytes - 300].rpartition(b"\n")[0]
        text = decode(b"\n".join([kept, b"[The rest is left to search.]", closing]))
    if event.kind == "subagent" and dialect.delegation:
        key, given = dialect.delegation[1], event.fields.get("tool_input")
        task = dict(given) if isinstance(given, dict) else {}
        task[key] = f"{task.get(key, '')}\n\n{text}"
        return json.dumps({"hookSpecificOutput": {"tool_input": task}}) + "\n"
    shape = dialect.denial if event.kind == "before_tool" else dialect.context
    return json.dumps(_filled(shape, {TEXT: text, EVENT: event.name})) + "\n"


def _kind(name: str, data: object, dialect: Dialect) -> Kind | None:
    """A subagent's prompt, or the call that starts it, is its start. Its reply is nothing."""
    kind = dialect.events.get(name)
    if kind == "before_tool" and dialect.delegation:
        return "subagent" if dig(data, "tool_name") == dialect.delegation[0] else kind
    field, pattern = dialect.subagent_mark or ("", ".+")
    if kind in ("prompt", "stop") and re.fullmatch(pattern, str(_first(data, field) or "")):
        return "subagent" if kind == "prompt" else None
    return kind


def _filled(shape: object, values: Mapping[str, str]) -> object:
    if isinstance(shape, Mapping):
        return {key: _filled(inner, values) for key, inner in shape.items()}
    return values.get(str(shape), shape)


def _first(data: object, places: str) -> object:
    found = [dig(data, *place.split(".")) for place in places.split()]
    return next(filter(None, found), "" if "" in found else None)


def _call(data: object, dialect: Dialect, tool: str | None, folder: str) -> Call | None:
    """The call that an event is about, if it is to a shell or to a tool that writes files."""
    arguments = dig(data, "tool_input")
    if tool in dialect.write_tools:
        return Call(folder, paths=tuple(_written(arguments)))
    if tool not in dialect.shell_tools:
        return None
    command = dig(arguments, "command")
    if isinstance(command, list):
        import shlex

        command = shlex.join(map(str, command))
    inside = _first(arguments, _FOLDER_KEYS)
    output = _first(data, _OUTPUTS)
    may_have_failed = isinstance(output, str) and re.search(dialect.failure_mark, output)
    return Call(
        os.path.join(folder, inside) if isinstance(inside, str) and inside else folder,
        well_formed(command) if isinstance(command, str) else "",
        output=well_formed(str(output)) if may_have_failed else "",
    )


def _written(value: object, key: str = "") -> list[str]:
    """The files that a writing tool's arguments name, outright or inside a patch."""
    if isinstance(value, dict):
        return [path for name, inner in value.items() for path in _written(inner, name)]
    if isinstance(value, list):
        return [path for inner in value for path in _written(inner, key)]
    if not isinstance(value, str):
        return []
    if key in _PATH_KEYS:
        return [value]
    is_patch = key in ("", "command", "input", "patch", "patchText")
    return re.findall(_PATCHED_FILE, value) if is_patch else []
