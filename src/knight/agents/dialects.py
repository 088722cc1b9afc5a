"""How each agent's hooks differ, as data: event names, tool names and the shape of an answer.

Both installing a hook and answering one read this table. It is kept apart from the agents'
modules because a guarded tool call waits for everything that its hook imports.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Kind = Literal["start", "prompt", "stop", "subagent", "before_tool", "failed_tool", "after_tool"]
"""`after_tool` follows every call. It stands in for `failed_tool` where an agent has none."""

TEXT, EVENT = "{text}", "{event}"
"""In the shape of an answer, these stand for Knight's text and the event's name."""

_NESTED_CONTEXT = {"hookSpecificOutput": {"hookEventName": EVENT, "additionalContext": TEXT}}
_DENY = {"permissionDecision": "deny", "permissionDecisionReason": TEXT}
_NESTED_DENIAL = {"hookSpecificOutput": {"hookEventName": EVENT, **_DENY}}
_TURN: dict[str, Kind] = {"SessionStart": "start", "UserPromptSubmit": "prompt", "Stop": "stop"}


class Dialect(NamedTuple):
    """One agent's hooks. The defaults are Claude Code's, which most others copied."""

    events: Mapping[str, Kind]
    shell_tools: tuple[str, ...] = ("Bash",)
    write_tools: tuple[str, ...] = ("Write", "Edit", "MultiEdit", "NotebookEdit")
    context: Mapping[str, object] = _NESTED_CONTEXT
    """The answer that adds text to the conversation."""
    denial: Mapping[str, object] = _NESTED_DENIAL
    """The answer that refuses a tool call. No answer ever allows one."""
    most_bytes: int = 10_000
    """Past this, Claude Code swaps a hook's text for a preview and Codex cuts out its middle."""

    def matcher(self, event: str) -> str | None:
        """The pattern of the tools for which an event is wanted; None if it is no tool's event."""
        tools = {
            "before_tool": self.shell_tools + self.write_tools,
            "failed_tool": self.shell_tools,
            "after_tool": self.shell_tools,
        }.get(self.events[event])
        return f"^({'|'.join(tools)})$" if tools else None

    def wanted(self, event: str, *, guarded: bool) -> bool:
        """Whether to listen for an event. Without a guard, a call that works runs no hook."""
        return guarded or self.events[event] not in ("before_tool", "after_tool")


DIALECTS = {
    "claude": Dialect(
        {
            **_TURN,
            "StopFailure": "stop",
            "SessionEnd": "stop",
            "SubagentStart": "subagent",
            "PreToolUse": "before_tool",
            "PostToolUseFailure": "failed_tool",
        }
    ),
    "codex": Dialect(
        {
            **_TURN,
            "Interrupt": "stop",
            "SubagentStart": "subagent",
            "PreToolUse": "before_tool",
            "PostToolUse": "after_tool",
        },
        write_tools=("apply_patch",),
    ),
    "gemini": Dialect(
        {
            "SessionStart": "start",
            "BeforeAgent": "prompt",
            "AfterAgent": "stop",
            "SessionEnd": "stop",
            "BeforeTool": "before_tool",
            "AfterTool": "after_tool",
        },
        shell_tools=("run_shell_command",),
        write_tools=("write_file", "replace"),
        denial={"decision": "deny", "reason": TEXT},
    ),
    # These are the names that Knight's plugin gives to OpenCode's events.
    "opencode": Dialect(
        {
            **_TURN,
            "SubagentStart": "subagent",
            "PreToolUse": "before_tool",
            "PostToolUseFailure": "failed_tool",
        },
        shell_tools=("bash",),
        write_tools=("write", "edit", "multiedit", "patch", "apply_patch"),
    ),
}


def dialect_of(agent: str) -> Dialect:
    """An agent's dialect. One that Knight does not know may use Claude Code's or Gemini's names."""
    usual = DIALECTS["claude"]
    return DIALECTS.get(agent) or usual._replace(
        events={**DIALECTS["gemini"].events, **usual.events}
    )
