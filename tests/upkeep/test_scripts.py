import os
import subprocess
import sys

import pytest

from knight.upkeep.knight_os.scripts import is_unedited_launcher, script_files
from knight.workspace.launcher import plan_launcher
from tests.files import put

WITHOUT_KNIGHT = (sys.executable, "-S")


@pytest.fixture
def script(root, monkeypatch):
    put(root, script_files())
    monkeypatch.delenv("KNIGHT_WORKSPACE")

    def run(name, *words, python=(sys.executable,), status=0):
        command = [*python, root / f"scripts/{name}.py", *words]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == status, done
        return done.stdout + done.stderr

    return run


def test_a_launcher_works_on_its_own_workspace_unless_told_otherwise(
    script, root, tmp_path, monkeypatch
):
    put(tmp_path, {"named/.keep": "", "flagged/.keep": ""})
    assert str(root) in script("write-reflection", "--context", "x")
    monkeypatch.setenv("KNIGHT_WORKSPACE", str(tmp_path / "named"))
    assert "/named/memory" in script("write-reflection", "--context", "x")
    flag = f"--workspace={tmp_path}/flagged"
    assert "/flagged/memory" in script("write-reflection", "--context", "x", flag)


def test_a_python_without_knight_finds_it_on_the_path_or_by_the_launcher(script, hub, monkeypatch):
    assert "not found" in script("heartbeat", python=WITHOUT_KNIGHT, status=1)
    with monkeypatch.context() as patched:
        patched.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        assert script("heartbeat", python=WITHOUT_KNIGHT) == "HEARTBEAT_OK\n"
    hub.writer.commit("connect", plan_launcher)
    assert script("heartbeat", python=WITHOUT_KNIGHT) == "HEARTBEAT_OK\n"


def test_the_flags_of_knight_os_still_work(script, root):
    fields = ("context", "what_worked", "what_failed", "task_type", "tags", "session_type")
    words = [word for field in fields for word in (f"--{field}", "x")]
    script("write-reflection", *words, "--next_time", "Lock the shed", "--confidence", "4")
    assert "Lock the shed" in script(
        "reflection-analyzer", "--dry-run", "--all", "--min-count", "1"
    )
    assert "SOUL.md" in script("knight-status", status=1)
    put(root, {"memory/logs/a.log": "x\ny\n"})
    limits = ("--days", "0", "--threshold", "1")
    assert "archive/a.log" in script("compress-memory", *limits)
    script("compress-memory", *limits, "--dry-run", "--execute", status=2)
    assert not (root / "memory/logs/archive").exists()
    script("compress-memory", *limits, "--execute")
    assert (root / "memory/logs/archive/a.log").exists()


def test_launchers_name_no_machine_path_and_show_when_they_were_edited(home):
    for text in script_files().values():
        assert str(home) not in text and sys.prefix not in text
        assert is_unedited_launcher(text) and is_unedited_launcher(text.replace("\n", "\r\n"))
        assert not is_unedited_launcher(text + "print(1)\n")
        assert not is_unedited_launcher(text.replace("given", "mine"))
