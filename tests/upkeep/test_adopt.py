import json
import os
import stat

import pytest

from knight.upkeep import backups
from tests.files import put, snapshot

MINE = {
    "SOUL.md": b"my soul\r\n",
    "MEMORY.md": b"\xef\xbb\xbfmy memory",
    "PROJECTS.md": b"my projects\n",
    "memory/ai-patterns.md": b"1. my rule\n",
    "knight.config.json": b'{"user_name": "Sam"}',
    ".gitignore": b"build\n",
    ".env": b"A=b\n",
}


@pytest.fixture(autouse=True)
def lived_in(root):
    put(root, MINE)


def test_every_file_is_classified_and_none_is_changed(knight, root):
    done = knight("adopt", "--json").json

    action = {item["path"]: item["action"] for item in done["files"]}
    assert action["SOUL.md"] == action["memory/"] == "preserve"
    assert action["USER.md"] == action["scripts/heartbeat.py"] == action["output/"] == "add"
    assert action["PROJECTS.knight.md"] == action["memory/knight-ai-patterns.md"] == "sidecar"
    assert action["knight.config.json"] == action[".gitignore"] == "manual"
    assert MINE.items() <= snapshot(root).items()
    assert MINE.items() <= snapshot(root / ".knight-backups" / done["backup"]).items()
    assert "Sam" in (root / "USER.md").read_text()
    report = (root / ".knight/adoption-report.md").read_text()
    assert "## Sidecars\n- PROJECTS.knight.md" in report


def test_the_manifest_says_whose_each_file_is(knight, root):
    put(root, {".knight/manifest.json": '{"version": 1, "theirs": true}'})
    knight("adopt")

    manifest = json.loads((root / ".knight/manifest.json").read_text())
    entry = {item["path"]: item for item in manifest["files"]}
    assert manifest["theirs"] and manifest["adoptedAt"]
    assert entry["SOUL.md"]["userOwned"] and not entry["SOUL.md"]["managedByKnight"]
    assert entry["PROJECTS.knight.md"]["conflict"] == "PROJECTS.md"


@pytest.mark.parametrize("flag", ["--plan", "--dry-run"])
def test_a_plan_shows_the_four_classes_and_writes_nothing(knight, root, home, flag):
    before = snapshot(root)
    shown = knight("adopt", flag).out

    assert all(word in shown for word in ("preserve SOUL.md", "(add)", "sidecar", "manual"))
    assert snapshot(root) == before and snapshot(home) == {}


def test_quick_backups_keep_their_order_and_their_own_contents(hub, root):
    for count in range(4):
        put(root, {"MEMORY.md": str(count)})
        hub.upkeep.adopt()

    assert [(b.folder / "MEMORY.md").read_text() for b in backups.listed(root)] == list("3210")


def test_links_stay_links_and_nothing_is_written_through_one(hub, root, tmp_path):
    outside = tmp_path / "outside"
    put(outside, {"skill.md": "theirs"})
    for name, target in (("skills", outside), ("scripts", outside), ("TOOLS.md", outside / "no")):
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")

    done = hub.upkeep.adopt().value

    assert snapshot(outside) == {"skill.md": b"theirs"}
    assert snapshot(root / ".knight-backups" / done.backup)["skills"] == str(outside)
    assert ("scripts/heartbeat.py", "manual") in [item[:2] for item in done.items]


def test_backups_are_private_and_ignored_whatever_the_gitignore_says(hub, root):
    (root / ".knight-backups").mkdir(mode=0o755)
    hub.upkeep.adopt()

    assert stat.S_IMODE((root / ".knight-backups").stat().st_mode) == 0o700
    assert (root / ".knight-backups/.gitignore").read_text() == "*\n"


def test_a_failed_backup_stops_everything_and_is_never_listed(knight, root, monkeypatch):
    def disk_full(entry, target):
        raise OSError(28, "No space left on device", entry.path)

    monkeypatch.setattr(backups, "_copy", disk_full)

    assert "No space left" in knight("adopt", status=1).err
    assert backups.listed(root) == [] and not (root / "USER.md").exists()


def test_what_a_killed_backup_left_is_not_listed_and_is_cleared(knight, root):
    put(root, {".knight-backups/.unfinished-2026-01-01T00-00-00/SOUL.md": "my s"})
    assert knight("rollback", "--list", "--json").json == {"backups": []}

    knight("adopt")

    assert not list((root / ".knight-backups").glob(".unfinished*"))


def test_pruning_asks_and_keeps_the_newest(knight, hub, root):
    names = [hub.upkeep.adopt().value.backup for _ in range(3)]

    knight("rollback", "--prune", "1", stdin="n\n", status=1)
    knight("rollback", "--prune", "1", "--plan")
    assert len(backups.listed(root)) == 3
    knight("rollback", "--prune", "1", "--yes")
    assert [backup.name for backup in backups.listed(root)] == names[-1:]
