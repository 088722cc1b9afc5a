"""Connections that the released Knight made."""

import json

import pytest

from tests.agents.test_connect import settings
from tests.context.sample import SOURCES
from tests.files import put
from tests.upkeep.test_released import released  # noqa: F401

WITH_HOOKS = ("claude", "codex", "gemini", "opencode")
WITHOUT = ("copilot", "cursor", "hermes")


@pytest.fixture(autouse=True)
def connected(released, root):  # noqa: F811
    put(root, SOURCES)
    released("connect", *WITH_HOOKS, *WITHOUT, "--yes")


def faults(hub):
    return {check.agent for check in hub.agents.check() if not check.ok}


def test_they_gain_the_newer_hooks_and_the_skills_or_name_the_one_step(knight, hub, home):
    approved = json.loads((home / ".codex/hooks.json").read_text())["hooks"]
    knight("hook", "claude", stdin='{"hook_event_name": "SessionStart"}')
    assert faults(hub) == {"codex", *WITHOUT}  # Codex awaits the user's approval
    assert approved.items() < json.loads((home / ".codex/hooks.json").read_text())["hooks"].items()
    assert "PostToolUseFailure" in (home / ".claude/settings.json").read_text()
    assert (home / ".hermes/skills/knight-review/SKILL.md").exists()
    assert hub.agents.hook_failures() == []

    told = knight("sync").out
    assert [name for name in (*WITH_HOOKS, *WITHOUT) if f"connect {name}" in told] == [*WITHOUT]
    assert "Capture is on" in knight("connect", *WITHOUT).out
    assert faults(hub) == {"codex"}
    knight("disconnect", "--all")
    assert settings(home) == {}


def test_they_can_be_disconnected_as_they_are(knight, home):
    knight("disconnect", "--all")
    assert settings(home) == {}
