"""What every command has in common."""

import os
import pty
import subprocess
import sys

import pytest

from knight import __version__
from tests.files import put, snapshot

KNIGHT = [sys.executable, "-m", "knight"]


@pytest.mark.parametrize("word", ["version", "--version", "-v"])
def test_version(knight, word):
    assert knight(word).out == f"knight-os v{__version__}\n"


@pytest.mark.parametrize(
    ("words", "status"),
    [("sync --all --plna", 2), ("sync --al", 2), ("bogus", 2), ("upgrade --help", 0), ("", 0)],
)
def test_a_mistyped_line_or_a_call_for_help_changes_nothing(knight, root, words, status):
    put(root, {"MEMORY.md": "Tea"})
    result = knight(*words.split(), status=status)
    assert "--help" in result.out + result.err
    assert snapshot(root) == {"MEMORY.md": b"Tea"}


def test_the_workspace_may_be_named_anywhere_after_the_command(knight, tmp_path):
    put(tmp_path / "list", {"a.md": "green tea"})
    named = ["--workspace", tmp_path / "list"]
    for words in (["search", *named, "green", "tea"], ["search", "green", *named, "tea"]):
        assert knight(*words, "--json").json["results"][0]["file_path"] == "a.md"
    assert knight("rules", *named, "list", "--json").json["candidates"] == []


def on_a_terminal(*words, **variables):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    subprocess.run([*KNIGHT, *words], stdout=theirs, env=env, check=True)
    shown = os.read(ours, 4096).decode()
    os.close(ours), os.close(theirs)
    return shown


def test_colour_is_for_terminals_and_a_note_cannot_steer_one(root):
    put(root, {"a.md": "tea \x1b]0;title\x07 time"})
    assert "\x1b[" in on_a_terminal("search", "tea")
    assert "\x1b" not in on_a_terminal("search", "tea", NO_COLOR="1")


def test_a_closed_pipe_is_quiet(root):
    put(root, {"a.md": "line\n" * 100_000})
    pipe = subprocess.PIPE
    with subprocess.Popen([*KNIGHT, "read", "a.md"], stdout=pipe, stderr=pipe) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_bash_completes_commands_and_flags(knight):
    script = knight("completion", "bash").out + (
        '\ntry() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _shtab_knight; echo $COMPREPLY; }'
        "\ntry knight rollb; try knight sync --ag"
    )
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True)
    assert done.stdout.split() == ["rollback", "--agent"]


def test_a_mistyped_setting_is_named_by_any_command(root, knight):
    (root / "knight.config.json").write_text('{"time_zon": "UTC"}')
    assert '"time_zon" is not a setting' in knight("recent").err
