import json
import os
import shutil
from datetime import datetime

import pytest

from knight.upkeep import backups
from tests.files import live, put, snapshot

MINE = {
    "MEMORY.md": "my memory\n",
    "AGENTS.md": "my agents\n",
    "memory/ai-patterns.md": "1. old rule\n",
    "memory/trip.md": "my trip\n",
    ".git/HEAD": "ref: one\n",
}
OLD_BACKUP = ".knight-backups/2026-05-11T14-51-43"


@pytest.fixture
def original(root):
    put(root, MINE)
    return snapshot(root)


@pytest.mark.parametrize("words", [("adopt",), ("upgrade",), ("setup", "--yes")])
def test_rollback_restores_the_tree_and_undo_brings_it_back(knight, root, original, words):
    knight(*words)
    after = live(root)

    knight("rollback", "--yes")
    assert live(root) == original
    knight("undo")
    assert live(root) == after


def test_later_work_stays(knight, root, original):
    knight("adopt")
    later = {
        "memory/reflections/2026-01-01.jsonl": b"{}\n",
        "memory/ai-patterns.md": b"1. old rule\n2. new rule\n",
        "TOOLS.md": b"my tools\n",
        ".env": b"NEW=key\n",
        ".git/HEAD": b"ref: two\n",
    }
    put(root, later)

    shown = knight("rollback", "--dry-run").out
    assert "delete AGENTS.knight.md" in shown and "keep   TOOLS.md" in shown
    assert "delete memory/reflections/" not in shown
    knight("rollback", stdin="1\ny\n")

    assert later.items() <= live(root).items()
    assert not (root / "AGENTS.knight.md").exists()
    assert ".env" in (root / ".gitignore").read_text()


def test_it_needs_neither_the_old_place_nor_the_journal(knight, root, home, original):
    knight("adopt")
    moved = root.rename(root.with_name("moved"))
    shutil.rmtree(home / ".knight")

    knight("rollback", "--yes", "--workspace", moved)

    assert live(moved) == original


def test_a_repeated_adopt_does_not_hide_the_first(knight, root, original):
    knight("adopt")
    knight("adopt")
    knight("rollback", "--yes")
    assert live(root) == original


def test_a_missing_core_file_returns_and_a_deleted_note_is_only_offered(knight, root, original):
    knight("adopt")
    (root / "MEMORY.md").unlink()
    (root / "memory/trip.md").unlink()

    assert "memory/trip.md" in knight("rollback", "--yes").out
    assert (root / "MEMORY.md").read_text() == MINE["MEMORY.md"]
    assert not (root / "memory/trip.md").exists()
    knight("rollback", "--yes", "--restore-missing")
    assert live(root) == original


def test_a_moved_note_is_not_doubled(knight, root, original):
    knight("adopt")
    (root / "memory/trip.md").rename(root / "memory/journey.md")
    knight("rollback", "--yes", "--restore-missing")
    assert not (root / "memory/trip.md").exists()


def test_nothing_is_written_or_deleted_through_a_link(knight, root, tmp_path, original):
    outside = tmp_path / "outside"
    put(outside, {"tools.md": "first"})
    (root / "TOOLS.md").symlink_to(outside / "tools.md")
    knight("adopt")
    put(outside, {"tools.md": "second"})
    (root / "scripts").rename(outside / "scripts")
    (root / "scripts").symlink_to(outside / "scripts")
    before = snapshot(outside)

    knight("rollback", "--yes")
    knight("rollback", "--yes", "--restore", "TOOLS.md", status=1)

    assert snapshot(outside) == before and (root / "TOOLS.md").is_symlink()


def test_a_record_cannot_reach_outside_the_workspace(knight, root, original):
    knight("adopt")
    path = backups.listed(root)[0].folder / backups.RECORD
    record = json.loads(path.read_text())
    step = next(step for step in record["steps"] if step[0] == "TOOLS.md")
    shutil.copy(root / "TOOLS.md", root.parent / "TOOLS.md")
    step[0] = "../TOOLS.md"
    path.write_text(json.dumps(record))

    knight("rollback", "--yes")

    assert (root.parent / "TOOLS.md").exists()


def test_a_backup_of_knight_os_restores_what_is_gone_and_keeps_what_is_newer(knight, root):
    put(root / OLD_BACKUP, {**MINE, ".env": "OLD=key\n"})
    newer = {"AGENTS.md": b"newer\n", "memory/new.md": b"new\n", ".git/HEAD": b"ref: two\n"}
    put(root, newer)

    assert "keep   AGENTS.md" in knight("rollback", "--yes").out

    assert newer.items() <= live(root).items()
    assert (root / "memory/trip.md").read_text() == MINE["memory/trip.md"]
    assert not (root / ".env").exists()
    knight("rollback", "--yes", "--restore", "AGENTS.md")
    assert (root / "AGENTS.md").read_text() == MINE["AGENTS.md"]


def test_what_knight_os_added_goes_only_if_nobody_has_saved_it(knight, root):
    added = {"action": "add", "managedByKnight": True, "createdAt": "2026-05-11T14:51:43.900Z"}
    files = [{"path": name, **added} for name in ("TOOLS.md", "HEARTBEAT.md")]
    put(root / OLD_BACKUP, MINE)
    put(root, {**MINE, "TOOLS.md": "stock", "HEARTBEAT.md": "mine"})
    put(root, {".knight/manifest.json": json.dumps({"version": 1, "files": files})})
    then = datetime.fromisoformat(added["createdAt"]).timestamp()
    os.utime(root / "TOOLS.md", (then, then))

    knight("rollback", "--yes")

    assert not (root / "TOOLS.md").exists() and (root / "HEARTBEAT.md").exists()


@pytest.mark.parametrize(
    "name", ["MEMORY.md", "./MEMORY.md", ".env", ".git/HEAD", "../x", "typo.md"]
)
def test_restore_refuses_what_it_must_not_overwrite(knight, root, name):
    put(root / OLD_BACKUP, {**MINE, ".env": "OLD=key\n"})
    put(root, {"MEMORY.md": "newer", ".env": "NEW=key\n", ".git/HEAD": "ref: two\n"})
    before = snapshot(root)

    knight("rollback", "--yes", "--restore", name, status=1)

    assert snapshot(root) == before


@pytest.mark.parametrize(("stdin", "status"), [("7\n", 1), ("1\nn\n", 1), ("", 2)])
def test_without_a_yes_nothing_happens(knight, root, original, stdin, status):
    knight("adopt")
    before = snapshot(root)

    knight("rollback", stdin=stdin, status=status)

    assert snapshot(root) == before
