"""What the released Knight stored opens whole in this one. The release is run from git."""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.files import git, repository, snapshot

RELEASE = "3bc540b"


@pytest.fixture
def released(tmp_path):
    archive, folder = tmp_path / "release.tar", tmp_path / "release"
    git(Path(__file__).parents[2], "archive", "--output", archive, RELEASE, "src")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")

    def run(*words, **event):
        return subprocess.run(
            [sys.executable, "-m", "knight", *map(str, words)],
            input=json.dumps(event),
            env={**os.environ, "PYTHONPATH": str(folder / "src")},
            text=True,
            capture_output=True,
            check=True,
        ).stdout

    return run


def test_a_workspace_its_journal_and_its_connections_open(released, knight, root, home):
    code = repository(home / "code/lantern", "git@example.com:us/lantern.git")
    released("setup", "--yes", "--workspace", root, "--timezone", "UTC", "--no-heartbeat")
    before = {name: data for name, data in snapshot(home).items() if name.startswith(".c")}
    released("connect", "claude", "codex", "gemini", "opencode", "--yes")
    talk = {"session_id": "one", "cwd": str(code)}
    released(
        "hook",
        "claude",
        hook_event_name="UserPromptSubmit",
        prompt="The plotter is in room 5.",
        **talk,
    )
    released("hook", "claude", hook_event_name="Stop", last_assistant_message="Noted.", **talk)
    released(
        "hook", "claude", hook_event_name="UserPromptSubmit", prompt="Toner is in bay 2.", **talk
    )
    for _ in range(2):
        released("reflect", "--context", "deploy", "--next-time", "Run the migrations first")
    (candidate,) = json.loads(released("rules", "list", "--json"))["candidates"]
    released("rules", "accept", candidate["id"])
    released("remember", "The spare key is under the flowerpot")

    assert [rule["id"] for rule in knight("rules", "list", "--json").json["rules"]] == [
        candidate["id"]
    ]
    assert "flowerpot" in knight("search", "spare key").out
    knight("undo")
    assert "flowerpot" not in knight("search", "spare key").out

    # The entry that the release wrote runs this Knight, which finishes the turn that was waiting.
    (entry,) = json.loads((home / ".claude/settings.json").read_text())["hooks"]["Stop"]
    command = entry["hooks"][0]["command"]

    def hook(**event):
        return subprocess.run(
            command, shell=True, input=json.dumps(event), text=True, capture_output=True, check=True
        ).stdout

    hook(hook_event_name="Stop", last_assistant_message="Fine.", **talk)
    assert "bay 2" in knight("search", "toner").out
    asked = {"hook_event_name": "UserPromptSubmit", "prompt": "Which room is the plotter in?"}
    assert "room 5" in hook(**asked, session_id="two", cwd=str(code))
    assert "room 5" not in hook(**asked, session_id="three", cwd=str(repository(home / "other")))

    knight("upgrade", "--yes")
    assert "memory/.retracted merge=union" in (root / ".gitattributes").read_text()
    knight("sync")
    assert "Run the migrations first" in (home / ".claude/rules/knight.md").read_text()
    assert not [f for f in knight("doctor", "--json").json["findings"] if f["severity"] == "error"]
    knight("disconnect", "claude", "codex", "gemini", "opencode")
    left = [name for name, data in snapshot(home).items() if data and name not in before]
    assert [
        name for name in left if name.startswith((".claude", ".codex", ".gemini", ".config"))
    ] == []
