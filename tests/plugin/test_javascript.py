"""The plugin's JavaScript in Node, with the real bridge as its child."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import knight.openclaw
from tests.files import captured, put
from tests.plugin.sample import NOTES, SOURCES, markers

NODE = shutil.which("node")  # found before any test narrows PATH
PLUGIN = Path(knight.openclaw.__file__).parent / "js/index.js"
KNIGHT = f'exec {shlex.quote(sys.executable)} -m knight "$@"'

pytestmark = pytest.mark.skipif(not NODE, reason="needs Node")


@pytest.fixture
def drive(root, home):
    """Run a scene with this script as Knight. Node ends only if the child lets it."""
    put(root, SOURCES | NOTES)

    def drive(script, scene="turns"):
        program = home / "a knight"
        if script:
            program.write_text(f"#!/bin/sh\necho >> ~/starts\n{script}\n")
            program.chmod(0o755)
        command = [NODE, Path(__file__).with_name("drive.js"), PLUGIN.as_uri(), program, scene]
        return json.loads(subprocess.check_output(command, timeout=60))

    return drive


def test_one_child_tells_the_owner_from_a_stranger_on_the_same_key(drive, root, home):
    seen = drive(KNIGHT)
    assert "RULES" in markers(seen["owner"]["appendSystemContext"])
    assert "PLUM" in seen["owner"]["found"] and "PLUM" in seen["recall"]["text"]
    assert markers(json.dumps(seen["stranger"])) == ["REDLINES"]
    assert "PLUM" not in json.dumps(seen["stranger"])
    notes = captured(root)
    assert "The owner's words" in notes and "The answer" in notes
    assert not any(words in notes for words in ("stranger", "earlier", "PLUM"))
    assert (home / "starts").read_text() == "\n"
    assert any("context agent:main:main (owner)" in line for line in seen["log"])
    assert seen["flush"]["relativePath"] == "memory/2026-05-09.md"
    assert seen["flush"]["forceFlushTranscriptBytes"] == 2 * 1024**2


def test_a_child_that_crashes_is_replaced_in_time_for_the_red_lines(drive):
    seen = drive(f"[ -e ~/once ] || {{ touch ~/once; echo on fire >&2; exit 3; }}\n{KNIGHT}")
    assert "REDLINES" in markers(seen["owner"]["appendSystemContext"])
    assert "on fire" in str(seen["log"]) and "status 3" in str(seen["log"])


def test_a_missing_knight_fails_no_turn_and_shows_no_path_in_the_chat(drive, home):
    seen = drive(None)
    assert seen["owner"]["appendSystemContext"] == "" and "unavailable" in seen["owner"]["found"]
    assert "ENOENT" in str(seen.pop("log")) and str(home) not in json.dumps(seen)


def test_a_stuck_child_is_given_up_on(drive):
    seen = drive("echo not json; exec sleep 50", "stuck")
    assert seen["prompt"]["appendSystemContext"] == "" and "no answer" in str(seen["log"])
