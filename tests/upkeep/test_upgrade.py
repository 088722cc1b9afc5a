import json

import pytest

from knight.upkeep import backups
from knight.upkeep.knight_os import scripts, upgrade
from tests.files import put, snapshot

OLD_SCRIPT = 'open("knight.config.json")\nprint("[knight] and my own change")\n'


def test_an_old_workspace_is_migrated_once_after_a_backup(knight, root):
    put(root, {"MEMORY.md": "mine", "UPGRADE.md": "my own log"})

    done = knight("upgrade", "--json").json

    assert (done["from_version"], done["to_version"]) == (0, 1)
    assert (root / "UPGRADE.md").read_text().startswith("my own log\n\n## v1 — 20")
    assert (root / "memory/templates").is_dir() and (root / "IDENTITY.md").exists()
    assert (root / "MEMORY.md").read_text() == "mine"
    before = snapshot(root)
    assert knight("upgrade", "--json").json["backup"] is None
    assert snapshot(root) == before and len(backups.listed(root)) == 1


def test_migrations_run_in_order_from_the_recorded_version(hub, root, monkeypatch):
    def step(version):
        return upgrade.Migration(version, "", lambda plan: plan.append("log.txt", f"{version}\n"))

    monkeypatch.setattr(upgrade, "MIGRATIONS", tuple(map(step, (1, 2, 3))))
    put(root, {".knight-version": "1\n"})

    hub.upkeep.upgrade()

    assert (root / "log.txt").read_text() == "2\n3\n"
    assert (root / ".knight-version").read_text() == "3\n"


@pytest.mark.parametrize(
    "words", [("upgrade",), ("upgrade", "--plan"), ("adopt",), ("setup", "-y")]
)
@pytest.mark.parametrize(
    "newer", [{".knight-version": "9\n"}, {".knight/manifest.json": '{"schemaVersion": 7}'}]
)
def test_a_newer_format_is_refused(knight, root, words, newer):
    put(root, newer)
    before = snapshot(root)

    assert "newer" in knight(*words, status=1).err
    assert snapshot(root) == before


def test_only_unedited_launchers_are_refreshed(knight, root, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(scripts, "_LAUNCHER", "# an earlier launcher\n")
        knight("upgrade")
    edited = (root / "scripts/heartbeat.py").read_text() + "print('mine')\n"
    put(root, {"scripts/heartbeat.py": edited})

    knight("upgrade")

    name = "scripts/write-reflection.py"
    assert (root / name).read_text() == scripts.script_files()[name]
    assert (root / "scripts/heartbeat.py").read_text() == edited


def test_scripts_of_knight_os_are_replaced_only_on_request_and_kept(knight, root):
    put(root, {"scripts/heartbeat.py": OLD_SCRIPT})

    assert "--replace-scripts" in knight("upgrade", "--yes").out
    assert (root / "scripts/heartbeat.py").read_text() == OLD_SCRIPT
    knight("upgrade", "--replace-scripts")
    assert scripts.is_unedited_launcher((root / "scripts/heartbeat.py").read_text())
    assert (root / "scripts/knight-os/heartbeat.py").read_text() == OLD_SCRIPT
    knight("rollback", "--yes")
    assert (root / "scripts/heartbeat.py").read_text() == OLD_SCRIPT


def test_a_missing_file_is_offered_from_a_backup_and_never_blanked(knight, root):
    put(root, {"MEMORY.md": "mine"})
    knight("adopt")
    (root / "MEMORY.md").unlink()

    assert "rollback --restore MEMORY.md" in knight("upgrade").out
    assert not (root / "MEMORY.md").exists()
    knight("upgrade", "--yes")
    assert (root / "MEMORY.md").read_text() == "mine"


def test_there_must_be_a_workspace(knight, home):
    knight("upgrade", status=1)
    assert snapshot(home) == {}


def test_files_that_openclaw_has_retired_are_not_put_back(knight, root, home):
    config = {"agents": {"defaults": {"workspace": str(root)}}}
    put(home, {".openclaw/openclaw.json": json.dumps(config)})

    knight("upgrade", "--yes")

    assert (root / "SOUL.md").exists() and not (root / "TOOLS.md").exists()


def test_the_plan_names_the_formats_and_what_is_left_alone(knight, root):
    put(root, {"MEMORY.md": "mine", "TOOLS.md": "mine"})
    shown = knight("upgrade", "--plan").out
    assert "0 found, 1 current" in shown and "Migration to 1" in shown
    assert "never overwritten: SOUL.md, MEMORY.md" in shown
    assert "left as they are: TOOLS.md." in shown
