import json
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from knight.agents import NAMES
from knight.agents.toml_parts import TomlInstructions
from knight.workspace.plan import Plan
from tests.context.sample import KEY, SOURCES, counts
from tests.files import put, snapshot

AGENTS = [name for name in NAMES if name != "openclaw"]
FOREIGN = {"type": "command", "command": "other-tool ping"}

LIVED_IN = {
    ".claude.json": '{"numStartups":4,"mcpServers":{"db":{"command":"db"}}}',
    ".claude/CLAUDE.md": "Mine.\n",
    ".claude/settings.json": json.dumps(
        {"permissions": {"allow": []}, "hooks": {"Stop": [{"hooks": [FOREIGN]}]}}, indent="\t"
    ),
    ".codex/AGENTS.override.md": "Mine.\n",
    ".codex/config.toml": (
        "# mine\nmodel = 'x'  # fast\ndeveloper_instructions = '''\nBe brief.\n'''\n\n"
        '[mcp_servers.db]\ncommand = "db"\n\n# last\n[tui]\nanimations = false'
    ),
    ".gemini/settings.json": '{\n  // mine\n  "ui": {"a": "b//c"}, /* too */\n  "hooks": {}\n}\n',
    ".config/opencode/opencode.jsonc": '{\n  "instructions": [\n    "a.md", // mine\n  ],\n}\n',
    ".cursor/mcp.json": "",
    ".copilot/mcp-config.json": '{"mcpServers": {}}\n',
    ".hermes/config.yaml": "# mine\nmcp_servers:\n    db:  # fast\n        command: db\nmodel: x",
}


@pytest.fixture(autouse=True)
def sources(root):
    put(root, SOURCES)


def settings(home):
    """All but Knight's own folder, with each file's mode."""
    return {
        path: (data, (home / path).lstat().st_mode)
        for path, data in snapshot(home).items()
        if not path.startswith((".knight", ".cache"))
    }


@pytest.mark.parametrize(
    "files",
    [
        {},
        LIVED_IN,
        {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in LIVED_IN.items()},
        {".codex/config.toml": "model = 'x'", ".hermes/config.yaml": "mcp_servers: {}\n"},
        {".hermes/config.yaml": "mcp_servers: {db: {command: db}}  # mine\nhooks:\n"},
        {".codex/config.toml": "mcp_servers = { db = { command = 'db' } }\n"},
        {".codex/config.toml": "mcp_servers.db.command = 'db'\n[tui]\na = 1\n"},
        {".codex/config.toml": "[mcp_servers.a]\nb = 1\n[tui]\n[mcp_servers.c]\nd = 1\n"},
        {".codex/config.toml": "[mcp_servers]\n", ".hermes/config.yaml": "a: 1"},
    ],
)
def test_connect_twice_changes_nothing_and_disconnect_restores_every_byte(
    files, knight, hub, home, root
):
    put(home, files)
    before, workspace = settings(home), snapshot(root)
    knight("connect", *AGENTS)
    assert [(c.agent, c.part) for c in hub.agents.check() if not c.ok] == [("codex", "hooks")]
    assert knight("connect", *AGENTS, "--json").json["changes"] == []
    assert snapshot(root) == workspace
    put(root, {"USER.md": "- newer"})
    hub.context.sync(automatic=True)
    knight("disconnect", "--all")
    assert settings(home) == before
    assert hub.agents.connected() == []


def test_the_users_settings_survive_and_the_context_is_owner_only(knight, home):
    put(home, LIVED_IN)
    knight("connect", *AGENTS)
    codex = tomllib.loads((home / ".codex/config.toml").read_text())
    assert codex["developer_instructions"].startswith("Be brief.\n")
    assert {"db", "knight"} <= set(codex["mcp_servers"])
    hermes = yaml.safe_load((home / ".hermes/config.yaml").read_text())
    assert set(hermes["mcp_servers"]) == {"db", "knight"}
    holders = {p: v for p, v in settings(home).items() if b"soul-heron" in (v[0] or b"")}
    assert len(holders) == 5
    for data, mode in holders.values():
        assert (counts(data.decode()), KEY in data.decode(), mode & 0o077) == ({1}, False, 0)


def test_hooks_and_settings_added_later_survive(knight, home):
    knight("connect", "claude")
    path = home / ".claude/settings.json"
    data = json.loads(path.read_text())
    data["hooks"]["Stop"][0]["hooks"].append(FOREIGN)
    data["hooks"]["SessionStart"].insert(0, {"matcher": "x", "hooks": [FOREIGN]})
    path.write_text(json.dumps(data | {"model": "x"}))
    assert knight("connect", "claude", "--json").json["changes"] == []
    knight("disconnect", "claude")
    starts, stops = [{"matcher": "x", "hooks": [FOREIGN]}], [{"hooks": [FOREIGN]}]
    hooks = {"SessionStart": starts, "Stop": stops}
    assert json.loads(path.read_text()) == {"hooks": hooks, "model": "x"}


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("claude", ".claude/settings.json", '{"mine": 1,}'),
        ("claude", ".claude/settings.json", '{"hooks": []}'),
        ("claude", ".claude.json", '{"mcpServers": {"knight": {"command": "chess"}}}'),
        ("claude", ".claude/rules/knight.md", "About chess."),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "[mcp_servers.knight]\ncommand = 'chess'"),
        ("hermes", ".hermes/config.yaml", "a: [1"),
        ("hermes", ".hermes/config.yaml", "mcp_servers: [db]"),
    ],
)
def test_settings_that_cannot_be_edited_are_left_alone_and_named(
    agent, path, text, knight, hub, home
):
    put(home, {path: text})
    before = settings(home)
    assert path in knight("connect", agent, status=1).err
    assert settings(home) == before
    knight("connect", agent, "gemini", status=1)
    assert hub.agents.connected() == ["gemini"]


def test_a_linked_config_stays_a_link(knight, home):
    put(home, {"dotfiles/claude.json": "{}\n", "dotfiles/codex/config.toml": ""})
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(home / "dotfiles/claude.json")
    (home / ".codex").symlink_to(home / "dotfiles/codex")
    before = settings(home)
    assert "is a link" in knight("connect", "claude", "codex").out
    assert (home / ".claude/settings.json").is_symlink()
    assert "SessionStart" in (home / "dotfiles/claude.json").read_text()
    knight("disconnect", "--all")
    assert settings(home) == before


def test_moved_settings_are_found_again_without_the_variable(knight, home, root, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "moved"))
    knight("connect", "claude")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    put(root, {"USER.md": "- newer"})
    knight("sync")
    assert "- newer" in (home / "moved/rules/knight.md").read_text()
    shutil.rmtree(root)
    knight("disconnect", "claude")
    assert settings(home) == {}


def test_connecting_another_workspace_replaces_the_first(knight, hub, home, tmp_path):
    odd = tmp_path / 'it\'s $HOME `id` "x"'
    put(odd, {"USER.md": "- second"})
    knight("connect", "claude")
    knight("connect", "claude", "--workspace", odd)
    assert hub.agents.connected() == []
    [group] = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    put(odd, {"USER.md": "- third"})
    event = b'{"hook_event_name": "SessionStart"}'
    subprocess.run(group["hooks"][0]["command"], shell=True, input=event, check=True)
    assert "- third" in (home / ".claude/rules/knight.md").read_text()
    knight("disconnect", "claude")
    assert settings(home) == {}


def test_a_plan_writes_nothing_and_undo_takes_connect_back(knight, home):
    put(home, LIVED_IN)
    before = snapshot(home), settings(home)
    assert KEY not in knight("connect", *AGENTS, "--plan").out
    assert snapshot(home) == before[0]
    knight("connect", *AGENTS)
    knight("undo")
    assert settings(home) == before[1]


def test_all_means_the_installed_agents(knight, home):
    knight("connect", status=2)
    knight("connect", "clod", status=2)
    knight("connect", "--all", status=1)
    (home / ".codex").mkdir()
    reply = knight("connect", "--all")
    assert reply.out.startswith("Connected codex.")
    assert "approve" in reply.out


def test_capture_is_announced_and_can_be_switched(knight):
    assert "Capture is on for claude" in knight("connect", "claude").out
    assert "Capture is off for claude" in knight("connect", "claude", "--no-capture").out
    assert "Capture is off for claude" in knight("connect", "claude").out
    assert "Capture is on for claude" in knight("connect", "claude", "--capture").out


@pytest.mark.parametrize(
    ("lost", "parts"),
    [
        (".claude/rules/knight.md", {"context"}),
        (".claude.json", {"server"}),
        (".claude/settings.json", {"context", "hooks"}),
        (".knight/bin/knight", {"server", "hooks"}),
    ],
)
def test_check_finds_what_is_missing_and_connect_mends_it(lost, parts, knight, hub, home):
    knight("connect", "claude")
    (home / lost).unlink()
    assert {check.part for check in hub.agents.check() if not check.ok} == parts
    knight("connect", "claude")
    assert [check.ok for check in hub.agents.check()] == [True] * 4


def test_check_sees_codexs_approval_and_its_broken_config(knight, hub, home):
    knight("connect", "codex")
    with (home / ".codex/config.toml").open("a") as config:
        for event in ("session_start", "user_prompt_submit", "stop", "interrupt", "subagent_start"):
            config.write(f'[hooks.state."{home}/.codex/hooks.json:{event}:0:0"]\n')
            config.write('trusted_hash = "sha256:0"\n')
    assert all(check.ok for check in hub.agents.check())
    put(home, {".codex/config.toml": "model = "})
    assert "not valid TOML" in hub.agents.check()[0].problem


def test_context_that_was_edited_in_place_is_not_lost(knight, home, root):
    knight("connect", "codex")
    path = home / ".codex/AGENTS.override.md"
    path.write_text(path.read_text() + "my own line\n")
    put(root, {"USER.md": "- newer"})
    assert "edited by hand" in knight("sync").out
    assert "left there" in knight("disconnect", "codex").out
    assert "my own line" in path.read_text()


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("\"'\\\n\r\x7f\x00")))
def test_any_text_survives_being_put_in_toml(root, text):
    plan, path = Plan(root, ""), root / "config.toml"
    plan.write_text(path, "developer_instructions = 'Mine.'\n[a]\nb = 1\n")
    part = TomlInstructions(path, text + "</knight-context>")
    part.install(plan)
    assert text in tomllib.loads(plan.read_text(path))["developer_instructions"]
    part.remove(plan)
    assert tomllib.loads(plan.read_text(path)) == {"developer_instructions": "Mine.", "a": {"b": 1}}


def test_no_entry_names_the_python_that_knight_is_installed_in(knight, home):
    knight("connect", *AGENTS)
    written = b"".join(data or b"" for data, _ in settings(home).values()).decode()
    assert str(home / ".knight/bin/knight") in written and sys.prefix not in written
