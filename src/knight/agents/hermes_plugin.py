"""Knight-managed: gives Hermes's events to `knight hook`. `knight disconnect hermes` removes it.

This file is copied into Hermes's folder of plugins and runs in Hermes's Python, so it imports
nothing of Knight. Its events have the form of Hermes's shell hooks. Unlike those, a plugin can add
to a tool's result, and starts no process for a call that needs none.
"""

import json
import os
import re
import subprocess
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

_senders: dict[str, str] = {}
"""Who spoke last in each session. Hermes says so only at the start of a turn."""


def register(context: Any) -> None:
    """Hermes calls this once. It logs an error in a hook, and carries on."""
    context.register_hook("pre_llm_call", _prompt)
    context.register_hook("post_llm_call", _reply)
    context.register_hook("pre_tool_call", _before_tool)
    context.register_hook("transform_tool_result", _after_tool)
    with suppress(OSError, subprocess.SubprocessError):  # it lists skills before the first prompt
        _run("--refresh")


def _prompt(session_id: str = "", **extra: Any) -> dict[str, str]:
    extra["sender_id"] = _senders[session_id] = extra.get("sender_id") or _group()
    return _ask("pre_llm_call", session_id, extra)


def _reply(session_id: str = "", **extra: Any) -> None:
    _ask("post_llm_call", session_id, extra)


def _before_tool(tool_name: str, args: object, session_id: str = "", **_: Any) -> object:
    if tool_name.startswith("mcp__knight__") and _group():
        return {"action": "block", "message": "The user's notes are closed to group chats."}
    if tool_name not in _settings()["guardedTools"]:
        return None
    answer = _ask("pre_tool_call", session_id, {}, tool_name=tool_name, tool_input=args)
    return {"action": "block", "message": answer["reason"]} if answer else None


def _after_tool(
    tool_name: str, args: object, result: str, session_id: str = "", **_: Any
) -> str | None:
    if tool_name not in _settings()["shellTools"]:
        return None
    outcome = json.JSONDecoder().raw_decode(result)[0]
    if not outcome.get("exit_code"):
        return None
    call = {"tool_name": tool_name, "tool_input": args, "error": outcome.get("output")}
    if not (answer := _ask("transform_tool_result", session_id, {}, **call)):
        return None
    return json.dumps({**outcome, "knight": answer["context"]}, ensure_ascii=False)


def _group() -> str:
    """The session's key, if it is that of a chat with several people: agent:NAME:APP:KIND:…"""
    key: str = import_module("gateway.session_context").get_session_env("HERMES_SESSION_KEY", "")
    return key if re.match(r"agent:[^:]+:[^:]+:(?!dm\b)", key) else ""


def _settings() -> Any:
    """Read for each event, so that a running Hermes follows a new guard."""
    return json.loads(Path(__file__).with_name("settings.json").read_bytes())


def _ask(name: str, session: str, extra: dict[str, Any], **fields: object) -> dict[str, str]:
    event = {
        "hook_event_name": name,
        "session_id": session,
        "cwd": os.path.expanduser(os.getenv("TERMINAL_CWD") or os.getcwd()),
        "extra": {"sender_id": _senders.get(session, ""), **extra},
        **fields,
    }
    answer: dict[str, str] = json.loads(_run(given=json.dumps(event, default=str)) or "{}")
    return answer


def _run(*words: str, given: str = "") -> bytes:
    command = [*_settings()["command"], *words]
    return subprocess.run(command, input=given.encode(), capture_output=True, timeout=15).stdout
