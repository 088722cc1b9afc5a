import json
import plistlib
import re
import subprocess
import sys

import pytest

from knight.errors import KnightError
from knight.hub import Hub
from knight.upkeep.heartbeat.schedule import Schedule, read_schedule
from tests.files import put, snapshot

OTHERS = b"# caf\xe9\r\nMAILTO=me\n\n5 4 * * *  backup --heartbeat  \n"


def program(tmp_path, name, script):
    put(tmp_path, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
    (tmp_path / "bin" / name).chmod(0o755)


@pytest.fixture
def table(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    return home / "crontab.txt"


def test_the_entry_is_added_updated_and_removed_and_others_stay(knight, hub, root, table):
    table.write_bytes(OTHERS)
    knight("heartbeat", "--schedule", "--plan")
    assert table.read_bytes() == OTHERS
    for hours in (7, 24, 2):
        knight("heartbeat", "--schedule", hours)
        assert read_schedule(hub.workspace) == Schedule("cron", hours)
    assert re.fullmatch(re.escape(OTHERS) + rb"0 \*/2 \* \* \* .*\n", table.read_bytes())
    config = json.loads((root / "knight.config.json").read_text())
    assert config == {"heartbeat": {"enabled": True, "interval_hours": 2}}
    knight("heartbeat", "--schedule", 25, status=2)
    knight("heartbeat", "--unschedule")
    assert (table.read_bytes(), read_schedule(hub.workspace)) == (OTHERS, None)


def test_the_line_of_knight_os_is_replaced_and_other_workspaces_keep_theirs(hub, root, table):
    old = "0 */6 * * * '/usr/bin/python3' '{0}/scripts/heartbeat.py' >> '{0}/h.log' 2>&1\n"
    table.write_text(old.format(root) + old.format(f"{root}2"))
    Hub(root / "inner").heartbeat.schedule(5)
    hub.heartbeat.schedule(3)
    ours, theirs, inner = table.read_text().splitlines(keepends=True)
    assert (ours[:6], theirs, inner[:6]) == ("0 */3 ", old.format(f"{root}2"), "0 */5 ")


def test_the_line_runs_whatever_the_workspace_is_called(tmp_path, table):
    root = tmp_path / 'Sam\'s 100% \\% "notes" $HOME'
    root.mkdir()
    Hub(root).heartbeat.schedule(6)
    command = table.read_text().split(" ", 5)[5]
    as_cron_reads_it = re.split(r"(?<!\\)%", command)[0].replace("\\%", "%")
    subprocess.run(["sh", "-c", as_cron_reads_it], check=True)
    assert (root / "memory/logs/heartbeat.log").read_text() == "HEARTBEAT_OK\n"


@pytest.mark.parametrize("complaint", ["Permission denied", ""])
def test_a_table_that_cannot_be_read_is_never_written(knight, root, tmp_path, table, complaint):
    table.write_bytes(OTHERS)
    script = f'[ "$1" = -l ] && echo "{complaint}" >&2 && exit 1\ncat > "{table}"'
    program(tmp_path, "crontab", script)
    assert "crontab -l" in knight("heartbeat", "--schedule", status=1).err
    assert (table.read_bytes(), snapshot(root)) == (OTHERS, {})


def as_on_macos(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)


def test_on_macos_each_workspace_has_a_launchd_job(hub, root, home, tmp_path, monkeypatch):
    hub.heartbeat.compress()  # import what reads the platform, before it is changed
    as_on_macos(monkeypatch)
    program(tmp_path, "launchctl", 'echo "$1" >> "$HOME/calls"')
    hub.heartbeat.schedule(7)
    hub.heartbeat.schedule(2)
    other = Hub(tmp_path / "R&D <notes>")
    other.heartbeat.schedule(4)
    job = plistlib.loads((home / "Library/LaunchAgents/ai.knight.heartbeat.plist").read_bytes())
    assert (job["StartInterval"], job["ProgramArguments"][-1]) == (7200, str(root))
    hub.heartbeat.schedule(None)
    assert (read_schedule(hub.workspace), read_schedule(other.workspace)) == (None, ("launchd", 4))
    calls = [call for call in (home / "calls").read_text().split() if call != "print"]
    assert calls == ["bootout", "bootstrap"] * 3 + ["bootout"]


def test_a_launchd_job_that_failed_to_load_is_loaded_on_a_retry(hub, home, tmp_path, monkeypatch):
    hub.heartbeat.compress()
    as_on_macos(monkeypatch)
    program(tmp_path, "launchctl", 'echo "Input/output error" >&2; exit 5')
    with pytest.raises(KnightError, match="bootstrap"):
        hub.heartbeat.schedule(6)
    assert read_schedule(hub.workspace) is None
    program(tmp_path, "launchctl", '[ "$1" = bootstrap ] && touch "$HOME/on"; [ -e "$HOME/on" ]')
    hub.heartbeat.schedule(6)
    assert read_schedule(hub.workspace) == ("launchd", 6)


def test_undo_brings_back_the_earlier_schedule(knight, hub, table):
    table.write_bytes(OTHERS)
    knight("heartbeat", "--schedule", "3")
    knight("heartbeat", "--schedule", "5")
    assert "Not reversed" not in knight("undo").out
    assert read_schedule(hub.workspace) == Schedule("cron", 3)
    knight("undo")
    assert table.read_bytes() == OTHERS


def test_rolling_back_a_setup_removes_its_schedule(knight, hub, root, table):
    put(root, {"MEMORY.md": "- Likes tea\n"})
    knight("setup", "--yes", "--user-name", "Sam")
    assert read_schedule(hub.workspace)
    knight("rollback", "--yes")
    assert read_schedule(hub.workspace) is None
