"""Hook events as the agents send them, and the answer that they all understand."""

import json
import os
from pathlib import Path
from typing import Literal, NamedTuple

from knight.errors import KnightError
from knight.workspace.text import decode, json_or_none, well_formed

Kind = Literal["start", "prompt", "stop", "other"]

MOST_BYTES = 10_000
"""Past this, Claude Code swaps a hook's text for a preview and Codex cuts out its middle."""

_KINDS: dict[str, Kind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "BeforeAgent": "prompt",
    "Stop": "stop",
    "AfterAgent": "stop",
}


class Event(NamedTuple):
    """What Knight needs of one event."""

    name: str
    kind: Kind
    session: str
    folder: Path | None
    prompt: str | None
    reply: str
    turn: str | None


def parse_event(raw: bytes) -> Event:
    """The event in a hook's standard input."""
    data = json_or_none(decode(raw))
    if not isinstance(data, dict) or not isinstance(name := data.get("hook_event_name"), str):
        raise KnightError("The hook's input was not a JSON object with a hook_event_name.")

    def text(*keys: str) -> str | None:
        found = next((data[key] for key in keys if data.get(key) is not None), None)
        if found is not None and not isinstance(found, str):
            raise KnightError(f"The hook's {keys[0]} was not text.")
        return found and well_formed(found)

    folder = text("cwd")
    return Event(
        name[:40],
        _KINDS.get(name, "other"),
        text("session_id", "transcript_path") or "unnamed",
        Path(os.path.abspath(folder)) if folder else None,
        text("prompt"),
        text("last_assistant_message", "prompt_response") or "",
        text("turn_id", "prompt_id"),
    )


def answer(event: Event, text: str) -> str:
    """What to print so that the agent adds `text` to the conversation; nothing for no text."""
    if not text.strip():
        return ""
    data = text.encode(errors="replace")
    if len(data) > MOST_BYTES:  # whole lines go, and the last one, which closes the block, stays
        closing = data.rstrip().rpartition(b"\n")[2][-200:]
        kept = data[: MOST_BYTES - 300].rpartition(b"\n")[0]
        text = decode(b"\n".join([kept, b"[The rest is left to search.]", closing]))
    output = {"hookEventName": event.name, "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output}) + "\n"
