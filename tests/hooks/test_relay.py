"""A hook hands its event to a running server, and does the work itself when none will."""

import json
import os
import signal
import stat
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest

from knight.hooks import relay
from knight.hooks.server import answering_hooks
from knight.hub.conversations import Conversations
from knight.index.store import freshness
from tests.files import captured, put

KNIGHT = [sys.executable, "-m", "knight"]
QUESTION = "Which room is the plotter in?"


@pytest.fixture(autouse=True)
def notes(hub, root):
    put(root, {f"{word}.md": f"A line on {word}.\n" for word in ("rain", "bread", "chess", "ink")})
    put(root, {"office.md": "- The plotter is in room 5.\n"})
    hub.search.index()


@pytest.fixture
def hook(root):
    """Run a hook's process. Gives its answer, and whether it loaded the hub to work by itself."""

    def run(name, workspace=root, env=None, **fields):
        done = subprocess.run(
            [
                sys.executable,
                "-X",
                "importtime",
                *KNIGHT[1:],
                "hook",
                "claude",
                "--workspace",
                workspace,
            ],
            input=json.dumps({"hook_event_name": name, "session_id": "s", **fields}),
            env={**os.environ, **(env or {})},
            text=True,
            capture_output=True,
            check=True,
        )
        return done.stdout, " knight.hub" in done.stderr

    return run


@contextmanager
def server(home):
    with subprocess.Popen([*KNIGHT, "mcp"], stdin=subprocess.PIPE) as process:
        for _ in range(600):
            if list(home.glob(f".knight/servers/[0-9a-f]*-{process.pid}")):
                break
            time.sleep(0.05)
        try:
            yield process
        finally:
            process.send_signal(signal.SIGCONT)


def test_a_server_answers_a_whole_turn_from_the_files_as_they_are(hook, home, root):
    with server(home):
        put(root, {"office.md": "- The plotter is in room 7.\n"})
        answers = [hook("UserPromptSubmit", prompt=QUESTION, session_id=f"{n}") for n in range(4)]
        assert all("room 7" in text for text, _ in answers)
        assert not all(alone for _, alone in answers)  # On a busy machine, some give up waiting.
        hook("Stop", last_assistant_message="Upstairs.", session_id="0")
        modes = [path.stat().st_mode for path in home.glob(".knight/servers/**/*")]
        assert [stat.S_IMODE(mode) for mode in modes] == [0o600]
    assert captured(root).count(QUESTION) == captured(root).count("Upstairs.") == 1
    assert not list(home.glob(".knight/servers/*"))


def test_a_server_of_another_workspace_version_or_setting_is_not_used(
    hook, hub, tmp_path, monkeypatch
):
    (tmp_path / "other").mkdir()
    with answering_hooks(hub):
        assert hook("UserPromptSubmit", tmp_path / "other", prompt=QUESTION) == ("", True)
        assert hook("Stop", env={"KNIGHT_TIMEZONE": "Asia/Tokyo"})[1]
    monkeypatch.setattr(relay, "__version__", "0.0.1")
    with answering_hooks(hub):
        text, alone = hook("UserPromptSubmit", prompt=QUESTION)
    assert alone and "room 5" in text


def test_a_folder_that_others_can_enter_is_not_used(hook, hub, home):
    with answering_hooks(hub):
        (home / ".knight/servers").chmod(0o755)
        assert hook("Stop")[1]


def test_a_server_that_wakes_up_late_does_nothing(hook, home, root):
    with server(home) as process:
        process.send_signal(signal.SIGSTOP)
        text, alone = hook("UserPromptSubmit", prompt=QUESTION)
        assert alone and "room 5" in text
        hook("Stop", last_assistant_message="Upstairs.")
    hook("Stop", last_assistant_message="Upstairs.")
    assert captured(root).count(QUESTION) == 1


@pytest.mark.parametrize("done", [False, True], ids=["before its work", "after its work"])
def test_a_server_that_dies_in_mid_answer_loses_and_doubles_nothing(
    hook, hub, root, monkeypatch, done
):
    send, died = relay.Channel.send, threading.Semaphore(0)

    def dying(channel, *messages):
        if messages == (relay.READY,):
            send(channel, *messages)
            if done:
                return
        died.release()
        raise BrokenPipeError

    monkeypatch.setattr(relay.Channel, "send", dying)
    with answering_hooks(hub):
        assert "room 5" in hook("UserPromptSubmit", prompt=QUESTION)[0]
        hook("Stop", last_assistant_message="Upstairs.")
    assert died.acquire(timeout=5)
    assert captured(root).count(QUESTION) == captured(root).count("Upstairs.") == 1


def test_the_socket_of_a_killed_server_is_cleared_away(hook, home):
    with server(home) as process:
        process.kill()
    assert "room 5" in hook("UserPromptSubmit", prompt=QUESTION)[0]
    assert not list(home.glob(".knight/servers/*"))


def test_a_command_on_a_large_workspace_has_a_server_catch_up(knight, home, root, monkeypatch):
    sweeps, sweep = [], freshness.Freshness.sweep
    monkeypatch.setattr(freshness, "MANY_FILES", 3)
    monkeypatch.setattr(freshness.Freshness, "sweep", lambda *a: sweeps.append(1) or sweep(*a))

    def sweeps_to_find(room, *words):
        put(root, {"office.md": f"- The plotter is in room {room}.\n"})
        sweeps.clear()
        knight(*words or ["recent"])
        count = len(sweeps)
        assert f"room {room}." in knight("search", "plotter").out
        return count

    with server(home) as process:
        assert not all(sweeps_to_find(room) for room in range(10, 30))
        assert sweeps_to_find(31, "index") == 1
        assert not relay.catch_up(str(root), "another index, or other folders")
        process.send_signal(signal.SIGSTOP)
        assert sweeps_to_find(34) == 1


def test_a_servers_rehearsal_stores_nothing(hook, hub, home, root, monkeypatch):
    (home / "shop/.git").mkdir(parents=True)
    hook("UserPromptSubmit", prompt=QUESTION)
    monkeypatch.chdir(home / "shop")

    def stored():
        files = (path for top in (root, home / ".knight") for path in top.rglob("*"))
        return {path: path.read_bytes() for path in files if path.is_file()}

    before, briefed, brief = stored(), threading.Event(), Conversations.brief
    monkeypatch.setattr(Conversations, "brief", lambda *given: (brief(*given), briefed.set()))
    with answering_hooks(hub):
        assert briefed.wait(30)
    assert stored() == before
