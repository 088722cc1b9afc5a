"""How each agent's hooks differ, as data: event names, tool names and the shape of an answer.

Both installing a hook and answering one read this table. It is kept apart from the agents'
modules because a guarded tool call waits for everything that its hook imports.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

Kind = Literal["start", "prompt", "stop", "subagent", "before_tool", "failed_tool", "after_tool"]
"""`after_tool` follows every call. It stands in for `failed_tool` where an agent has none."""

TEXT, EVENT = "{text}", "{event}"
"""In the shape of an answer, these stand for Knight's text and the event's name."""

_NESTED_CONTEXT = {"hookSpecificOutput": {"hookEventName": EVENT, "additionalContext": TEXT}}
_DENY = {"permissionDecision": "deny", "permissionDecisionReason": TEXT}
_NESTED_DENIAL = {"hookSpecificOutput": {"hookEventName": EVENT, **_DENY}}
_TURN: dict[str, Kind] = {"SessionStart": "start", "UserPromptSubmit": "prompt", "Stop": "stop"}

_BESIDE_THE_CONTEXT = 52_000
_HERMES_SUMMARY = "[CONTEXT COMPACTION"
_STANDING_CONTEXT = "standing context, kept by Knight"

Fields = Mapping[str, object]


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
    """Past this, Claude Code shows a preview, Codex cuts the middle and Cursor drops the text."""
    opening: Callable[[Fields], str | None] | None = None
    """For an agent with no start event that can add text: whether a prompt opens a new context."""
    subagent_mark: tuple[str, str] | None = None
    """For an agent with no usable subagent event: a field, and the pattern it has in a subagent."""
    stranger_mark: str = ""
    """A field that is filled when the agent is in a chat, which may have other people in it."""

    delegation: tuple[str, str] | None = None
    """For an agent whose subagents send no event: the tool that starts one, and its task's key."""
    informed_subagents: str = ""
    """The pattern of the types of subagent that load the standing context by themselves."""
    failure_mark: str = ""
    """The pattern that is in a command's output, as an event has it, only if the command failed."""
    written_mark: str = ""
    """For an agent that writes its reply to the transcript late: the pattern that shows it has."""

    def tools(self, event: str, *, guarded: bool, scoped: bool) -> tuple[str, ...] | None:
        """The tools for which an event is wanted; None if it is no tool's event.

        Without a guard, a call that works runs no hook. `scoped` says that some repository has
        rules of its own, which a subagent would lack.
        """
        delegating = self.delegation[:1] if self.delegation and scoped else ()
        return {
            "before_tool": (self.shell_tools + self.write_tools) * guarded + delegating,
            "after_tool": self.shell_tools * guarded,
            "failed_tool": self.shell_tools,
        }.get(self.events[event])


def _hermes_opening(fields: Fields) -> str | None:
    extra = fields.get("extra")
    if not isinstance(extra, dict):
        return None
    if extra.get("is_first_turn"):
        return "startup"
    history = str(extra.get("conversation_history"))
    return "compact" if _HERMES_SUMMARY in history and _STANDING_CONTEXT not in history else None


DIALECTS = {
    "claude": Dialect(
        {
            **_TURN,
            "StopFailure": "stop",
            "SessionEnd": "stop",
            "SubagentStart": "subagent",
            "PreToolUse": "before_tool",
            "PostToolUseFailure": "failed_tool",
        },
        informed_subagents="general-purpose|fork",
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
        informed_subagents=".*",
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
        delegation=("invoke_agent", "prompt"),
        informed_subagents=".*",
        failure_mark=r"(?m)^(Exit Code|Error): ",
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
        informed_subagents=".*",
    ),
    # Under Claude Code's names, Copilot CLI says which event it sends, and renames its tools.
    "copilot": Dialect(
        {**_TURN, "SessionEnd": "stop", "PreToolUse": "before_tool", "PostToolUse": "after_tool"},
        shell_tools=("Bash", "bash"),
        write_tools=("Write", "Edit", "create", "edit", "apply_patch"),
        context={"additionalContext": TEXT},
        denial=_DENY,
        subagent_mark=("agent_id", ".+"),
        failure_mark=r"exit code -?[1-9]",
        written_mark=r'"hook\.start".*"agentStop"(?![\s\S]*"agentStop")',  # this very hook's start
    ),
    "hermes": Dialect(
        {
            "pre_llm_call": "prompt",
            "post_llm_call": "stop",
            "pre_tool_call": "before_tool",
            "transform_tool_result": "failed_tool",
        },
        shell_tools=("terminal",),
        write_tools=("write_file", "patch"),
        context={"context": TEXT},
        denial={"decision": "block", "reason": TEXT},
        most_bytes=_BESIDE_THE_CONTEXT + 10_000,
        opening=_hermes_opening,
        subagent_mark=("extra.platform", "subagent"),
        stranger_mark="extra.sender_id",
    ),
    "cursor": Dialect(
        {
            "sessionStart": "start",
            "beforeSubmitPrompt": "prompt",
            "afterAgentResponse": "stop",
            "sessionEnd": "stop",
            "preToolUse": "before_tool",
            "postToolUseFailure": "failed_tool",
        },
        shell_tools=("Shell",),
        write_tools=("Write", "Edit", "StrReplace", "Delete"),
        context={"additional_context": TEXT},
        denial={"permission": "deny", "agent_message": TEXT, "user_message": TEXT},
    ),
    "vscode": Dialect(
        {
            **_TURN,
            "SubagentStart": "subagent",
            "PreToolUse": "before_tool",
            "PostToolUse": "after_tool",
        },
        shell_tools=("run_in_terminal", "runInTerminal", "runTerminalCommand"),
        write_tools=(
            *("create_file", "createFile", "editFiles", "apply_patch", "insert_edit_into_file"),
            *("replace_string_in_file", "multi_replace_string_in_file", "edit_notebook_file"),
        ),
        most_bytes=_BESIDE_THE_CONTEXT,
    ),
}


def dialect_of(agent: str) -> Dialect:
    """An agent's dialect. One that Knight does not know may use Claude Code's or Gemini's names."""
    usual = DIALECTS["claude"]
    return DIALECTS.get(agent) or usual._replace(
        events={**DIALECTS["gemini"].events, **usual.events}
    )


def sender_of(agent: str, fields: Fields, environment: Mapping[str, str]) -> str:
    """Who sent an event to this agent's hook.

    Cursor and VS Code run Claude Code's hooks, and VS Code and Copilot CLI run each other's.
    """
    if agent not in ("claude", "copilot", "vscode"):
        return agent
    if "cursor_version" in fields or "workspace_roots" in fields:
        return "cursor"
    if "hookEventName" in fields or "copilot-chat" in str(fields.get("transcript_path")):
        return "vscode"
    if agent == "claude":
        is_foreign = "timestamp" in fields and "CLAUDE_CODE_ENTRYPOINT" not in environment
        return "vscode" if is_foreign else agent
    if "COPILOT_CLI" in environment:
        return "copilot"
    return "vscode" if "VSCODE_PID" in environment else agent
