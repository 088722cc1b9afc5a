import errno
import os
import stat
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.errors import BusyError, ChangedSinceReadError, KnightError, RefusedError
from knight.hub import Hub
from knight.workspace import journal
from knight.workspace.delta import Delta
from knight.workspace.disk import Node
from knight.workspace.lock import locked
from knight.workspace.plan import Change
from tests.files import put, snapshot

START = {"a.md": "one\ntwo\n", "b.md": "\ufeffbee\r\n", "old/c.md": "sea"}


def rearrange(plan):
    plan.write_text("a.md", "one\n2\n")
    plan.append("b.md", "buzz\n")
    plan.move("old/c.md", "new/deep/c.md")
    plan.write("key", b"\0\1", mode=0o600)


def test_a_plan_is_applied_and_undone_byte_for_byte(hub, root):
    put(root, START)
    (root / "a.md").chmod(0o640)
    os.utime(root / "old/c.md", (1000, 1000))
    before = snapshot(root)

    hub.writer.commit("rearrange", rearrange)

    assert (root / "b.md").read_bytes() == b"\xef\xbb\xbfbee\r\nbuzz\r\n"
    assert (root / "new/deep/c.md").stat().st_mtime == 1000
    assert stat.S_IMODE((root / "a.md").stat().st_mode) == 0o640
    assert stat.S_IMODE((root / "key").stat().st_mode) == 0o600
    hub.history.undo()
    assert snapshot(root) == before


def test_a_preview_writes_nothing_anywhere(root, home):
    put(root, START)
    before, plans = snapshot(root), []

    def build(plan):
        rearrange(plan)
        plan.then("a command", lambda: pytest.fail("a step ran"))

    assert not Hub(root, preview=plans.append).writer.commit("rearrange", build).applied
    assert [change.action for change in plans[0].changes].count("update") == 2
    assert snapshot(root) == before
    assert snapshot(home) == {}


def test_an_outside_edit_during_planning_is_kept(hub, root):
    put(root, {"a.md": "one\n"})
    intrusions = ["one\ntheirs\n"]

    def build(plan):
        plan.append("a.md", "ours\n")
        if intrusions:
            put(root, {"a.md": intrusions.pop()})

    hub.writer.commit("append", build)
    assert (root / "a.md").read_text() == "one\ntheirs\nours\n"


def test_a_confirmed_plan_is_not_applied_to_a_file_that_changed_meanwhile(root):
    put(root, START)
    hub = Hub(root, confirm=lambda plan: put(root, {"b.md": "mine"}) or True)
    with pytest.raises(ChangedSinceReadError, match=r"b\.md"):
        hub.writer.commit("rearrange", rearrange, ask=True)
    assert (root / "a.md").read_text() == START["a.md"]
    assert (root / "b.md").read_text() == "mine"


@pytest.mark.parametrize("failing", range(10))
def test_a_full_disk_at_any_flush_leaves_everything_as_it_was(hub, root, monkeypatch, failing):
    put(root, START)
    before, calls, flush = snapshot(root), iter(range(100)), os.fsync

    def fsync(descriptor):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        flush(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(KnightError, match="No space left"):
        hub.writer.commit("rearrange", rearrange)
    assert snapshot(root) == before
    assert hub.history.entries() == []


DIE_AT_FLUSH = """
import itertools, os, sys
from knight.hub import Hub
calls = itertools.count()
os.fsync = lambda descriptor: next(calls) == int(sys.argv[1]) and os._exit(9)
def build(plan):
    plan.write_text("a.md", "new")
    plan.move("b.md", "sub/b.md")
Hub().writer.commit("two files", build)
"""


@pytest.mark.parametrize("flush", range(6))
def test_after_a_kill_the_next_writer_finds_all_of_a_plan_or_none(hub, root, flush):
    put(root, {"a.md": "old", "b.md": "bee"})
    assert subprocess.run([sys.executable, "-c", DIE_AT_FLUSH, str(flush)]).returncode == 9

    entries = hub.history.entries()

    done = {"a.md": b"new", "sub": None, "sub/b.md": b"bee"}
    assert snapshot(root) == (done if entries else {"a.md": b"old", "b.md": b"bee"})
    assert bool(entries) == (flush == 5)


def test_concurrent_appends_all_land(root):
    def append(name):
        for number in range(10):
            Hub(root).writer.commit("add", lambda p, n=number: p.append("log.md", f"{name}{n}\n"))

    threads = [threading.Thread(target=append, args=(name,)) for name in "abcd"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    lines = (root / "log.md").read_text().split()
    assert sorted(lines) == [f"{name}{n}" for name in "abcd" for n in range(10)]


def test_a_held_lock_is_reported_after_the_timeout(root):
    hub = Hub(root, timeout=0.05)
    with locked(hub.workspace.state.lock("write"), 1), pytest.raises(BusyError):
        hub.writer.commit("add", lambda plan: plan.append("a.md", "x"))


def test_a_link_is_never_written_through(hub, root, tmp_path):
    (root / "CLAUDE.md").symlink_to(tmp_path / "outside.md")
    with pytest.raises(RefusedError, match="link"):
        hub.writer.commit("write", lambda plan: plan.write_text("CLAUDE.md", "x"))
    assert not (tmp_path / "outside.md").exists()


def test_two_routes_to_one_file_are_one_change(hub, root):
    put(root, {"real/config": "mine\n"})
    (root / "alias").symlink_to("real")
    before = snapshot(root)
    outcome = hub.writer.commit(
        "both", lambda plan: [plan.append(f"{name}/config", name) for name in ("real", "alias")]
    )
    assert len(outcome.plan.changes) == 1
    hub.history.undo()
    assert snapshot(root) == before


def test_an_edit_keeps_utf16_and_refuses_a_legacy_encoding(hub, root):
    put(root, {"wide.md": "café\r\n".encode("utf-16"), "old.md": "café\n".encode("latin-1")})
    hub.writer.commit("add", lambda plan: plan.append("wide.md", "thé\n"))
    assert (root / "wide.md").read_bytes() == "café\r\nthé\r\n".encode("utf-16")
    with pytest.raises(RefusedError, match=r"old\.md is not valid UTF-8"):
        hub.writer.commit("add", lambda plan: plan.append("old.md", "thé\n"))


def test_undo_keeps_later_edits_or_refuses(hub, root):
    put(root, {"a.md": "one\n"})
    hub.writer.commit("add", lambda plan: plan.append("a.md", "two\n"))
    put(root, {"a.md": "zero\none\ntwo, reworded\n"})
    with pytest.raises(RefusedError, match=r"a\.md has changed"):
        hub.history.undo()
    put(root, {"a.md": "zero\none\ntwo\nthree\n"})
    hub.history.undo()
    assert (root / "a.md").read_text() == "zero\none\nthree\n"


def test_undo_walks_back_past_automatic_changes_and_can_be_undone(hub, root, knight):
    for word in ("one", "two"):
        hub.writer.commit(word, lambda plan, word=word: plan.write_text("a.md", word))
    hub.writer.commit("capture", lambda plan: plan.write_text("b.md", "b"), automatic=True)

    knight("undo")
    assert snapshot(root) == {"a.md": b"one", "b.md": b"b"}
    undo = knight("undo", "--json").json["id"]
    assert snapshot(root) == {"b.md": b"b"}
    assert "nothing to undo" in knight("undo", status=1).err
    knight("undo", undo)
    assert (root / "a.md").read_text() == "one"
    listed = {e["title"]: e["undone"] for e in knight("history", "--json").json["entries"]}
    assert (listed["one"], listed["two"], "capture" in listed) == (False, True, False)


def test_the_journal_is_private_bounded_and_can_be_scrubbed(hub, root, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ENTRIES", 3)
    monkeypatch.setattr(journal, "KEPT_DAYS", -1)
    for number in range(5):
        hub.writer.commit("add", lambda plan, n=number: plan.append("a.md", f"diary line {n}\n"))
    store = hub.workspace.state.journal

    assert not store.is_relative_to(root)
    assert store.stat().st_mode & 0o077 == store.parent.stat().st_mode & 0o077 == 0
    assert len(hub.history.entries()) == 3
    assert b"diary line 0" not in store.read_bytes()
    hub.writer.scrub(["diary line 3"])
    assert b"diary line 3" not in store.read_bytes()


@pytest.mark.parametrize("keep", [0, 50, 5000])
def test_a_truncated_journal_does_not_stop_writing(hub, root, keep):
    hub.writer.commit("one", lambda plan: plan.append("a.md", "one\n"))
    os.truncate(hub.workspace.state.journal, keep)
    hub.writer.commit("two", lambda plan: plan.append("a.md", "two\n"))
    hub.history.undo()
    assert (root / "a.md").read_text() == "one\n"


contents = st.text("ab\n\r", max_size=12).map(lambda text: Node("file", text.encode()))


@given(st.none() | contents, st.none() | contents)
def test_a_delta_reverses_any_change(before, after):
    assert Delta.of(Change("a.md", before, after)).reverse(after) == before
