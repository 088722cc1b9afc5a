import json
import subprocess
import sys

import pytest

from knight.hub.conversations import Conversations
from tests.files import put

BROKEN = "---\ntitle: [unclosed\ntags: a\n---\nText\n"


@pytest.mark.parametrize("name", ["UTF-8 tips.md", "Meeting: Ann.md"])
def test_the_doctor_names_the_file_and_cause_whatever_the_file_is_called(hub, root, name):
    put(root, {name: BROKEN})
    (found,) = [f for f in hub.health.doctor().findings if "YAML" in f.message]
    assert (found.check, found.file) == ("notes", name)
    assert "UTF-8" not in found.step


def test_with_json_an_error_is_json(knight, root):
    error = knight("read", "Nothing", "--json", status=1).json
    assert error["error"] == "NO_SUCH_NOTE" and "Nothing" in error["cause"] and error["next_step"]


def test_a_bug_in_a_hook_is_silent_except_when_debugging(knight, hub, monkeypatch):
    monkeypatch.setattr(Conversations, "brief", lambda *_, **__: 1 / 0)
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    with pytest.raises(ZeroDivisionError):
        knight("hook", "claude", stdin=event)
    monkeypatch.delenv("KNIGHT_DEBUG")
    assert knight("hook", "claude", stdin=event).out == ""
    assert "ZeroDivisionError" in hub.agents.hook_failures()[0].problem


def test_ignored_notes_are_no_evidence(hub, root):
    days = {f"memory/2026-03-0{day}.md": "- [fact] The van is parked in bay 4\n" for day in "123"}
    put(root, days)
    assert len(hub.learning.rules()["candidates"]) == 1
    put(root, {".bmignore": "memory/2026-03-*\n"})
    assert hub.learning.rules()["candidates"] == []


@pytest.mark.parametrize("words", [["status"], ["hook", "claude"]])
def test_quick_commands_load_no_large_library(root, words):
    script = "import sys; from knight.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    event = json.dumps(
        {"hook_event_name": "Stop", "prompt": "Hi there", "last_assistant_message": "Hello"}
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *words],
        input=event,
        text=True,
        capture_output=True,
        check=True,
    )
    loaded = set(done.stdout.split())
    assert "knight.hub" in loaded
    assert not loaded & {
        "numpy",
        "onnxruntime",
        "tokenizers",
        "huggingface_hub",
        "mcp",
        "anthropic",
    }
