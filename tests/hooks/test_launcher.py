import os
import sys

from knight.workspace.launcher import launcher_path, launcher_problem, plan_launcher
from tests.files import put


def test_the_launcher_follows_knight_to_another_installation(hub, home, tmp_path, monkeypatch):
    record = tmp_path / "packages/knight_os-1.0.0.dist-info"
    record.mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [str(record.parent), *sys.path])
    hub.writer.commit("launcher", plan_launcher)
    record = record.rename(record.with_name("knight_os-2.0.0.dist-info"))
    assert launcher_problem() is None

    record.rmdir()  # Knight is uninstalled, and its Python stays.
    assert "no longer installed" in launcher_problem()
    put(home, {".local/bin/knight": "#!/bin/sh\necho moved\n"})
    (home / ".local/bin/knight").chmod(0o755)
    assert os.popen(f"{launcher_path()} version").read() == "moved\n"
