"""Cursor, VS Code and Claude Desktop, which cannot run here, against their documented formats.

Each editor is played by running the commands in every file of hooks that it reads.
"""

import json
import subprocess

import pytest

from tests.context.sample import KEY, SOURCES, counts
from tests.files import captured, put
from tests.learning.history import say

FACT = "The staging database for the bakery is called quokka."
QUESTION = "What is the bakery's staging database?"
CURSORS_NAMES = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "preToolUse": "PreToolUse",
}


@pytest.fixture
def project(root, home):
    put(root, SOURCES)
    put(home, {"project/README.md": ""})
    return home / "project"


def run(files, event):
    """The answers of all the handlers. `files` gives each file's name for the event."""
    answers = []
    for path, name in files.items():
        hooks = json.loads(path.read_text())["hooks"] if path.exists() else {}
        for entry in hooks.get(name, []):
            for handler in entry.get("hooks", [entry]):
                command = handler.get("command") or handler["bash"]
                out = subprocess.check_output(command, shell=True, input=json.dumps(event).encode())
                answers += [json.loads(out)] if out else []
    return answers


@pytest.fixture
def cursor(home, project):
    def send(name, session="one", **fields):
        files = {
            home / ".cursor/hooks.json": name,
            home / ".claude/settings.json": CURSORS_NAMES.get(name),
        }
        common = {"conversation_id": session, "generation_id": "g", "cursor_version": "3.0"}
        common |= {"hook_event_name": name, "workspace_roots": [str(project)]}
        return run(files, common | fields)

    return send


@pytest.fixture
def vscode(home, project):
    def send(name, **fields):
        paths = [home / ".claude/settings.json", *home.glob(".copilot/hooks/*.json")]
        common = {"timestamp": "2026-02-09T10:30:00Z", "cwd": str(project), "sessionId": "one"}
        return run(dict.fromkeys(paths, name), {"hookEventName": name, **common, **fields})

    return send


def test_cursor_gets_everything_once_beside_claude_codes_hooks(knight, hub, root, project, cursor):
    knight("connect", "cursor", "claude")
    knight("rules", "add", "Use pnpm.", "--in", project, "--block", "npm install")
    [start] = cursor("sessionStart")
    assert counts(start["additional_context"], "Use pnpm.") == {1} and KEY not in str(start)
    cursor("beforeSubmitPrompt", prompt=FACT)
    cursor("afterAgentResponse", text="Noted.")
    assert captured(root).count(FACT) == 1
    assert "Cursor: Noted." in captured(root) and "agent: claude" not in captured(root)
    [recalled] = cursor("beforeSubmitPrompt", "two", prompt=QUESTION)
    assert "quokka" in recalled["additional_context"]
    [refusal] = cursor("preToolUse", tool_name="Shell", tool_input={"command": "npm install"})
    assert refusal["permission"] == "deny" and "Use pnpm." in refusal["agent_message"]
    assert cursor("preToolUse", tool_name="Shell", tool_input={"command": "pnpm install"}) == []
    assert hub.agents.hook_failures() == []


def test_cursor_is_told_a_known_fix(knight, hub, project, cursor):
    command, error = "ls --everything", "ls: unrecognized option '--everything'"
    say(hub, "List them.", None, folder=project, calls=[(command, error), "ls --almost-all"])
    knight("connect", "cursor")
    call = {"tool_name": "Shell", "tool_input": {"command": command}, "error_message": error}
    assert "ls --almost-all" in cursor("postToolUseFailure", **call)[0]["additional_context"]


def test_a_long_context_stays_under_the_size_at_which_cursor_drops_it(knight, root, cursor):
    filler = "".join(f"- Fact {n} about the café.\n" for n in range(3000))
    put(root, {"memory/user-patterns.md": f"{filler}- Never wake-the-cat.\n"})
    knight("connect", "cursor")
    text = cursor("sessionStart")[0]["additional_context"]
    assert len(text) <= 10_000 and counts(text, "wake-the-cat") == {1}


@pytest.mark.parametrize("others", [(), ("claude", "copilot")], ids=["alone", "with others"])
def test_vs_code_gets_everything_once(others, knight, hub, root, home, project, vscode):
    knight("connect", "vscode", *others)
    knight("rules", "add", "Use pnpm.", "--in", project, "--block", "npm install")
    servers = json.loads(next(home.rglob("Code/User/mcp.json")).read_text())["servers"]
    assert servers["knight"]["type"] == "stdio"
    [start] = vscode("SessionStart", source="new")
    loaded = "".join(path.read_text() for path in home.glob(".claude/rules/*.md"))
    assert counts(loaded + start["hookSpecificOutput"]["additionalContext"], "Use pnpm.") == {1}

    said = [("user.message", FACT), ("assistant.message", "Noted.")]
    records = [json.dumps({"type": kind, "data": {"content": text}}) for kind, text in said]
    put(home, {"transcript.jsonl": "\n".join(records) + "\n"})
    vscode("UserPromptSubmit", prompt=FACT)
    vscode("Stop", transcript_path=str(home / "transcript.jsonl"))
    assert captured(root).count(FACT) == 1
    assert "agent: vscode" in captured(root) and "Noted." in captured(root)
    [recalled] = vscode("UserPromptSubmit", prompt=QUESTION, sessionId="two")
    assert "quokka" in recalled["hookSpecificOutput"]["additionalContext"]

    call = {"tool_name": "runTerminalCommand", "tool_input": {"command": "npm install"}}
    [refusal] = vscode("PreToolUse", **call)
    assert refusal["hookSpecificOutput"]["permissionDecision"] == "deny"
    [rules] = vscode("SubagentStart", agent_id="a", agent_type="Plan")
    assert "redline-ibis" in str(rules) and "Use pnpm." in str(rules)
    assert hub.agents.hook_failures() == []


def test_an_editor_that_is_not_connected_leaves_nothing_under_claude_codes_name(
    knight, root, cursor, vscode
):
    knight("connect", "claude")
    assert cursor("sessionStart") + cursor("beforeSubmitPrompt", prompt=FACT) == []
    assert vscode("UserPromptSubmit", prompt=FACT) + vscode("Stop") == []
    assert captured(root) == ""


@pytest.mark.anyio
async def test_claude_desktop_gets_the_tools_and_the_context_through_one(knight, home, project):
    from mcp import ClientSession, StdioServerParameters, stdio_client

    knight("connect", "claude-desktop")
    config = json.loads(next(home.rglob("Claude/claude_desktop_config.json")).read_text())
    server = StdioServerParameters(**config["mcpServers"]["knight"], env={"KNIGHT_MODEL": "none"})
    with (home / "log").open("w") as log:
        async with stdio_client(server, log) as streams, ClientSession(*streams) as session:
            await session.initialize()
            assert "search_notes" in {tool.name for tool in (await session.list_tools()).tools}
            text = (await session.call_tool("get_context", {})).content[0].text
    assert counts(text) == {1} and KEY not in text
