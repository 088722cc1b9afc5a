"""Work that takes a while says so, and what it says gets in nobody's way."""

import io
import sys
import time

import pytest

from knight.cli import progress, terminal
from knight.cli.progress import TerminalListener


class Stream(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal

    def awaits(self, text):
        deadline = time.monotonic() + 20
        while text not in self.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        assert text in self.getvalue()

    def lines(self):
        """What stays on the screen."""
        return [line.rpartition("\r\x1b[K")[2] for line in self.getvalue().split("\n")]


@pytest.fixture
def stderr(monkeypatch):
    def attach(is_terminal):
        monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
        monkeypatch.setattr(progress, "_LOG_SECONDS", 0.01)
        monkeypatch.setattr(sys, "stderr", Stream(is_terminal))
        return sys.stderr

    return attach


def test_a_terminal_has_one_status_line_which_gives_way_and_goes(stderr):
    screen, listener = stderr(True), TerminalListener()
    with listener.showing():
        screen.awaits("Working, ")
        listener.progress("Indexing notes", 1, 4)
        screen.awaits("Indexing notes: 1 of 4 (25%), ")
        terminal.say("A remark.", stream=sys.stderr)
        with listener.busy("the name \x1b]0;of a file"):
            screen.awaits("Waiting for: the name \ufffd]0;of a file")
    assert screen.lines() == ["A remark.", ""]


def test_a_command_that_has_spoken_and_now_serves_is_left_alone(stderr, monkeypatch):
    screen = stderr(True)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.2)
    with TerminalListener().showing():
        terminal.say("Watching.", stream=sys.stderr)
        time.sleep(0.4)
    assert screen.getvalue().endswith("Watching.\n")


def test_a_log_gets_whole_lines_and_only_of_named_steps(stderr):
    log, listener = stderr(False), TerminalListener()
    with listener.showing():
        time.sleep(0.05)
        listener.progress("Checking", 1, 2)
        log.awaits("Checking")
        time.sleep(0.05)
    assert log.getvalue() == "Checking: 1 of 2 (50%)\n"


def test_quick_work_shows_nothing(stderr, monkeypatch):
    screen, listener = stderr(True), TerminalListener()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 60)
    with listener.showing():
        listener.progress("Checking", 1, 2)
    assert screen.getvalue() == ""
