"""The hooks around tool calls: when they are installed, and what they answer."""

import json
import re
import subprocess
import sys

import pytest

from tests.files import put

FILES = {
    "claude": (".claude/settings.json", "PreToolUse", "Bash", "Write", "Read"),
    "codex": (".codex/hooks.json", "PreToolUse", "Bash", "apply_patch", "view_image"),
    "gemini": (".gemini/settings.json", "BeforeTool", "run_shell_command", "replace", "read_file"),
}
GUARD = "- Use pnpm. (blocks `npm install`) (blocks writes to `dist/`)\n"


def installed(home, agent):
    return json.loads((home / FILES[agent][0]).read_text())["hooks"]


def call(folder, name, tool, arguments):
    fields = {"hook_event_name": name, "session_id": "one", "cwd": str(folder)}
    return json.dumps(fields | {"tool_name": tool, "tool_input": arguments})


@pytest.mark.parametrize("agent", FILES)
def test_tool_hooks_exist_only_while_a_guard_does(agent, knight, hub, home):
    _, event, shell, writer, reader = FILES[agent]
    knight("connect", agent)
    before = installed(home, agent)
    assert not {"PreToolUse", "PostToolUse", "BeforeTool", "AfterTool"} & set(before)
    knight("rules", "add", "Use pnpm.", "--block", "npm install")
    [group] = installed(home, agent)[event]
    tools = (shell, writer, reader, f"mcp__x__{shell}")
    assert [tool for tool in tools if re.search(group["matcher"], tool)] == [shell, writer]
    [rule] = hub.learning.rules()["rules"]
    knight("rules", "retire", rule["id"])
    assert installed(home, agent) == before


def test_a_sync_adds_newer_events_but_no_hook_that_the_user_took_out(knight, home, root):
    knight("connect", "claude")
    path, hooks = home / ".claude/settings.json", installed(home, "claude")
    path.write_text(json.dumps({"hooks": {key: hooks[key] for key in ("SessionStart", "Stop")}}))
    knight("sync")
    assert set(installed(home, "claude")) == set(hooks) - {"UserPromptSubmit"}
    path.write_text("{}")
    put(root, {"REDLINES.md": GUARD})
    knight("sync")
    assert path.read_text() == "{}"


def test_the_user_hears_that_codex_must_approve_the_guard(knight, hub):
    knight("connect", "claude", "codex")
    knight("rules", "add", "Use pnpm.", "--block", "npm install")
    [notice] = hub.agents.guard_notices()
    assert "codex" in notice and "PreToolUse" in notice


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "stopped"),
    [
        ("claude", "Bash", {"command": "cd x && npm install"}, True),
        ("claude", "Bash", {"command": "git commit -m 'npm install'"}, False),
        ("claude", "Bash", {"command": 3}, False),
        ("claude", "Edit", {"file_path": "dist/a.js"}, True),
        ("claude", "Write", {"file_path": "a", "content": "*** Add File: dist/a.js"}, False),
        ("claude", "Read", {"file_path": "dist/a.js"}, False),
        ("codex", "Bash", {"command": ["bash", "-lc", "npm install"]}, True),
        ("codex", "apply_patch", {"command": "*** Update File: a\n*** Move to: dist/a\n"}, True),
        ("codex", "apply_patch", {"command": "*** Update File: a\n+npm install\n"}, False),
        ("gemini", "run_shell_command", {"command": "npm install", "dir_path": "web"}, True),
        ("opencode", "apply_patch", {"patchText": "*** Delete File: dist/a\n"}, True),
    ],
)
def test_a_call_is_refused_or_met_with_silence(agent, tool, arguments, stopped, knight, hub, root):
    put(root, {"REDLINES.md": GUARD})
    event = call(root.parent, FILES.get(agent, FILES["claude"])[1], tool, arguments)
    out = knight("hook", agent, "--workspace", root, stdin=event).out
    assert ('"deny"' in out and "Use pnpm." in out) if stopped else out == ""
    assert hub.agents.hook_failures() == []


def test_a_call_that_no_guard_concerns_opens_no_hub(root):
    put(root, {"REDLINES.md": GUARD})
    script = (
        "import sys; from knight.hooks.hook import Hook; "
        "out = Hook('claude', sys.argv[1]).respond(sys.argv[2].encode()); "
        "print(out, 'knight.hub' in sys.modules)"
    )
    event = call(root, "PreToolUse", "Bash", {"command": "ls"})
    printed = subprocess.check_output([sys.executable, "-c", script, root, event], text=True)
    assert printed.strip() == "False"


def test_geminis_hook_before_a_tool_covers_only_what_needs_it(knight, home, root):
    def watched():
        [group] = installed(home, "gemini")["BeforeTool"]
        return [t for t in ("invoke_agent", "run_shell_command") if re.search(group["matcher"], t)]

    put(home, {"project/README.md": ""})
    knight("connect", "gemini")
    knight("rules", "add", "Use tabs.", "--in", home / "project")
    assert watched() == ["invoke_agent"]
    knight("rules", "add", "Use pnpm.", "--block", "npm install")
    assert watched() == ["invoke_agent", "run_shell_command"]
