"""What connect and sync plan. The commands themselves are run in tests/openclaw."""

import json

import pytest

from tests.files import put, snapshot
from tests.plugin.sample import NOTES, SOURCES, markers

EXTRA = ".knight/openclaw/AGENTS.md"


@pytest.fixture
def configure(root, home, tmp_path):
    """Give the machine an OpenClaw config, and an `openclaw` that always fails."""
    put(root, SOURCES | NOTES)
    put(tmp_path, {"bin/openclaw": "#!/bin/sh\necho out of order >&2\nexit 1\n"})
    (tmp_path / "bin/openclaw").chmod(0o755)

    def configure(**config):
        config.setdefault("agents", {"defaults": {"workspace": str(root)}})
        put(home, {".openclaw/openclaw.json": json.dumps(config)})

    configure()
    return configure


def noted(home):
    return json.loads((home / ".knight/connections/openclaw.json").read_text())["notes"]


def test_connect_needs_the_command_and_its_folder_is_no_sign_of_it(root, home, hub, knight):
    put(home, {".openclaw/workspace/SOUL.md": ""})
    assert "openclaw" not in hub.agents.installed()
    assert "not on PATH" in knight("connect", "openclaw", status=1).err
    assert hub.agents.connected() == []


def test_a_plan_runs_and_writes_nothing(configure, home, knight):
    before = snapshot(home)
    assert "archive mode" in knight("connect", "openclaw", "--plan").out
    assert snapshot(home) == before


def test_a_failed_install_is_reported_by_doctor_and_mended_by_disconnect(configure, hub, knight):
    assert "out of order" in knight("connect", "openclaw", status=1).err
    assert {check.part for check in hub.agents.check() if not check.ok} == {"server", "hooks"}
    knight("disconnect", "openclaw")
    assert hub.agents.connected() == []


def test_the_early_plugins_settings_and_notes_are_carried_over_once(configure, root, home, knight):
    old = {"mode": "agent-memory", "bmPath": "bm", "projectPath": "~/bm", "indexInterval": 60}
    configure(plugins={"entries": {"basic-memory": {"config": old}}})
    notes = {
        "a/Wheel.md": b"\xef\xbb\xbfbelt\r\n",
        "MEMORY.md": SOURCES["MEMORY.md"],
        ".x/y.md": "",
    }
    put(home / "bm", notes)
    knight("connect", "openclaw", status=1)
    copies = root / "memory/basic-memory"
    assert snapshot(copies) == {"a": None, "a/Wheel.md": notes["a/Wheel.md"]}
    (copies / "a/Wheel.md").unlink()
    knight("connect", "openclaw", status=1)
    assert snapshot(copies) == {"a": None}
    expected = {"mode": "agent-memory", "indexInterval": 60, "projectPath": str(root)}
    assert noted(home)["settings"] == expected


def test_the_newer_plugins_notes_stay_where_they_are(configure, root, home, knight):
    old = {"auto_recall": False, "memory_dir": "notes/", "cloud": {"api_key": "KEY"}}
    configure(plugins={"entries": {"openclaw-basic-memory": {"config": old}}})
    assert "no use for cloud" in knight("connect", "openclaw", "--plan").out
    knight("connect", "openclaw", status=1)
    assert noted(home)["settings"] == {
        "mode": "both",
        "autoRecall": False,
        "watchPaths": ["notes/", "MEMORY.md"],
        "projectPath": str(root),
    }
    assert not (root / "memory/basic-memory").exists() and "KEY" not in json.dumps(noted(home))


def test_files_that_groups_load_carry_only_the_red_lines(configure, root, knight):
    assert "have OpenClaw load" in knight("sync", "--agent", "openclaw", "--plan").out
    knight("sync", "--agent", "openclaw", status=1)
    assert markers((root / EXTRA).read_text()) == ["REDLINES"]
    knight("sync")  # not asked for by name, so it runs no command
    (root / "AGENTS.md").unlink()
    knight("sync", "--agent", "openclaw")
    assert markers((root / "AGENTS.md").read_text()) == ["REDLINES"]
    assert not (root / EXTRA).exists()


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ({"hooks": {"internal": {"enabled": False}}}, "bootstrap-extra-files"),
        ({"hooks": {"internal": {"enabled": True}}}, "bootstrap-extra-files"),
        ({"agents": {"defaults": {"workspace": "~/other"}}}, "knight connect openclaw"),
    ],
)
def test_sync_says_when_it_cannot_have_the_rules_loaded(configure, knight, config, advice):
    configure(**config)
    run = knight("sync", "--agent", "openclaw")
    assert advice in run.out + run.err


def test_knights_own_settings_are_never_noted_as_the_earlier_ones(configure, home, knight):
    configure(
        plugins={"slots": {"memory": "knight"}, "entries": {"knight": {"config": {"mode": "both"}}}}
    )
    put(home, {".openclaw/extensions/knight/index.js": ""})
    knight("connect", "openclaw", status=1)
    assert set(noted(home)["before"].values()) == {None}
