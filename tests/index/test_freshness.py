import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knight.hub import Hub
from knight.index.search.filters import Filters
from knight.index.search.results import Request
from knight.index.store import background, freshness
from knight.index.store.watcher import Watchfiles
from knight.workspace import listing
from tests.files import git, put

KNIGHT = [sys.executable, "-m", "knight"]


def paths(hub, query, **options):
    found = hub.search.search(query, page_size=1000, **options)
    return sorted({result["file_path"] for result in found["results"]})


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def server(root):
    """A long-lived hub, which relies on file events."""
    put(root, {f"bulk/{n}.md": "filler" for n in range(20)})
    hub = Hub(root)
    hub.index.start()
    wait_for(lambda: hub.index.freshness.watcher)
    hub.index.refresh()
    yield hub
    hub.index.close()


def test_an_edit_that_keeps_size_and_time_is_seen(root, hub):
    for word in ("aaaa", "bbbb", "cccc", "dddd"):
        put(root, {"a.md": word})
        os.utime(root / "a.md", (1e9, 1e9))
        time.sleep(0.03 * (word == "cccc"))
        assert paths(hub, word) == ["a.md"]


def test_a_server_sees_a_file_saved_just_before_the_question(root, server):
    for n in range(40):
        path = f"new{n // 2}/deep/a.md"
        put(root, {path: f"word{n}x"})
        assert paths(server, f"word{n}x") == [path]


def test_a_server_follows_replacing_saves_and_moved_folders(root, server):
    put(root, {"bulk/.0.md.swp": "replaced"})
    os.replace(root / "bulk/.0.md.swp", root / "bulk/0.md")
    assert paths(server, "replaced") == ["bulk/0.md"]
    os.rename(root / "bulk", root / "moved")
    assert paths(server, "replaced") == ["moved/0.md"]
    put(root, {"moved/0.md": "again"})
    assert paths(server, "again") == ["moved/0.md"]
    put(root, {".gitignore": "0.md"})
    assert paths(server, "again") == []
    os.rename(root / "moved", root.parent / "gone")
    assert paths(server, "filler") == []


def test_a_server_follows_a_workspace_that_is_replaced(root, server):
    shutil.rmtree(root)
    put(root, {f"{n}.md": "restored" for n in range(20)})
    assert len(paths(server, "restored")) == 20
    put(root, {"later.md": "afterwards"})
    assert paths(server, "afterwards") == ["later.md"]


@pytest.mark.parametrize("large", [False, True])
def test_a_server_follows_changes_where_events_come_late(root, hub, monkeypatch, large):
    monkeypatch.setattr(background, "start_watcher", Watchfiles)
    monkeypatch.setattr(Watchfiles, "worthwhile_from", 0 if large else 100)
    hub.index.start()
    wait_for(lambda: hub.index.freshness.watcher)
    put(root, {"a.md": "first"})
    wait_for(lambda: hub.index.freshness.changed)
    put(root, {"a.md": "second"})
    if large:
        wait_for(lambda: paths(hub, "second"))
    assert paths(hub, "second") == ["a.md"]
    hub.index.close()


def test_dead_rows_are_taken_back(root, hub, monkeypatch):
    monkeypatch.setattr("knight.index.index.MIN_DEAD_ROWS", 10)
    for count in range(1, 30):
        put(root, {"log.md": "- tea\n" * count})
        hub.search.index()
    assert hub.index.store.db.value("SELECT next_row FROM state") <= 2 * 29
    assert hub.search.search("tea")["total"] == 29


def test_a_server_follows_a_checkout_of_a_thousand_files(root, server):
    git(root, "init")
    for word in ("before", "later"):
        put(root, {f"d{n % 9}/{n}.md": f"{word}word" for n in range(1000)})
        git(root, "add", ".")
        git(root, "commit", "-m", word)
    assert len(paths(server, "laterword")) == 1000
    git(root, "checkout", "HEAD~")
    assert (len(paths(server, "beforeword")), paths(server, "laterword")) == (1000, [])


@pytest.mark.parametrize("harm", ["folder", "file", "garbage", "truncate"])
def test_a_lost_or_damaged_index_is_rebuilt(root, server, harm):
    put(root, {"a.md": "tea"})
    assert paths(server, "tea") == ["a.md"]
    database = server.index.store.db
    with server.index.store.lock:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if harm == "folder":
            shutil.rmtree(database.path.parent)
        elif harm == "file":
            database.path.unlink()
        else:
            script = (
                f"open({str(database.path)!r}, 'wb').write(b'junk' * {9999 * (harm == 'garbage')})"
            )
            subprocess.run([sys.executable, "-c", script], check=True)
    put(root, {"b.md": "tea"})
    other = subprocess.run([*KNIGHT, "search", "tea"], capture_output=True, text=True, check=True)
    assert "a.md" in other.stdout
    assert paths(server, "tea") == ["a.md", "b.md"]
    assert len(paths(server, "filler")) == 20


def test_processes_share_one_index(root, hub):
    script = """
import sys
from pathlib import Path
from knight.hub import Hub
hub = Hub()
for n in range(50):
    name = f"w{sys.argv[1]}n{n}x"
    Path(hub.workspace.root, f"{name}.md").write_text(f"shared {name}")
    assert hub.search.search(name)["results"][0]["title"] == name
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, str(n)]) for n in range(3)]
    while any(writer.poll() is None for writer in writers):
        hub.search.index(rebuild=True)
        time.sleep(0.2)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert len(paths(hub, "shared")) == 150
    assert hub.index.store.db.value("PRAGMA integrity_check") == "ok"


def test_a_held_lock_delays_no_limited_search_and_serves_nothing_stale(root, hub):
    put(root, {"a.md": "tea", "b.md": "tea", "c.md": "tea"})
    time.sleep(0.03)
    other = Hub(root)
    other.index.refresh()
    put(root, {"b.md": "---\nprivate: true\n---\ntea"})
    (root / "c.md").unlink()
    with other.index.store.db.writing():
        found = hub.search.search("tea", time_limit=0.05)
    assert [result["file_path"] for result in found["results"]] == ["a.md"]
    assert "not finished" in found["notices"][-1]


def test_a_note_too_large_for_a_limited_search_is_left_to_a_full_one(root, hub, monkeypatch):
    monkeypatch.setattr(freshness, "BYTES_A_SECOND", 2000)
    put(root, {"small.md": "A walrus.", "large.md": "- Another walrus\n" * 100})
    for _ in range(2):
        limited = hub.index.search(Request("walrus", Filters()), time_limit=0.5)
        assert [hit["file_path"] for hit in limited["results"]] == ["small.md"]
        assert "Indexing has not finished" in " ".join(limited["notices"])
    assert hub.search.search("another")["results"][0]["file_path"] == "large.md"


def test_the_count_of_each_language_follows_edits(root, hub):
    put(root, {"a.md": "- 周五要去图书馆\n- It is on the shelf\n", "b.md": "明天有预约。"})
    hub.index.refresh()
    assert hub.index.languages() == {"zh": 2, "en": 1}
    put(root, {"a.md": "Wo ist die Brille?"})
    (root / "b.md").unlink()
    hub.index.purge()
    assert hub.index.languages() == {"de": 1}


def test_a_first_index_takes_the_newest_first_and_resumes(root, hub, monkeypatch):
    put(root, {f"{n}.md": "tea" for n in range(5)})
    for n in range(5):
        os.utime(root / f"{n}.md", (1e9, 1e9 + (n == 3)))
    monkeypatch.setattr(freshness, "BATCH_SECONDS", 0)
    assert paths(hub, "tea", time_limit=0) == ["3.md"]
    assert Hub(root).search.index()["updated"] == 4


def test_watch_keeps_projections_current_and_stops_cleanly(root, knight):
    put(root, {"SOUL.md": "# Soul", "USER.md": "# User"})
    knight("sync")
    with subprocess.Popen([*KNIGHT, "watch"], stdout=subprocess.PIPE, text=True) as watching:
        try:
            watching.stdout.readline()
            put(root, {"USER.md": "# User\nKeeps bees."})
            wait_for(lambda: any("bees" in f.read_text() for f in root.glob(".knight/core/*.md")))
        finally:
            watching.send_signal(signal.SIGTERM)
        assert watching.wait(10) == 0


NAMES = st.sampled_from(["a.md", "b.md", "sub/a.md", "sub/Tea.md", "2026-01-02.md"])
LINES = [
    *("---\nprivate: true\n---", "---\ntitle: Tea\naliases: [b]\ntype: task\n---", "# Tea", ""),
    *("tea and milk", "- [fact] milk #dairy", "- [ ] buy tea", "- likes [[a]]", "[[Tea]] [[b]]"),
    *("[x](../b.md)", "- [fact] @effective[2020-01-01,2021-01-01) tea", "<private>tea"),
]
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, st.lists(st.sampled_from(LINES), max_size=6).map("\n".join)),
    st.tuples(st.sampled_from(["delete", "move", "purge", "ignore"]), NAMES, NAMES),
)


def everything(hub):
    graph, statistics = hub.graph, hub.search.statistics()
    return [
        [hub.search.search(query, page_size=50) for query in ("tea milk", "tag:dairy", "te*", "b")],
        *(graph.context("*", depth=2), graph.unresolved(), graph.orphans(), graph.tasks()),
        *(graph.names(), graph.observations(), {**statistics, "bytes": 0}),
    ]


@settings(max_examples=25)
@given(st.lists(STEPS, min_size=3, max_size=12))
def test_an_updated_index_equals_a_fresh_one(tmp_path, steps):
    root = Path(tempfile.mkdtemp(dir=tmp_path))
    (root / "sub").mkdir()
    hub = Hub(root)
    for action, name, value in steps:
        if action == "write":
            put(root, {name: value})
        elif action == "ignore":
            put(root, {".gitignore": f"/{name}"})
        elif action == "purge":
            hub.index.purge()
        elif action == "delete":
            (root / name).unlink(missing_ok=True)
        elif (root / name).exists():
            os.replace(root / name, root / value)
        hub.search.search("tea")
    updated = everything(hub)
    hub.index.discard()
    assert everything(Hub(root)) == updated


def test_a_folders_totals_give_away_renames_and_files_indexed_too_soon(root, hub, monkeypatch):
    signature = listing._signature

    def without_change_time(name, status, salt):
        return signature(name, os.stat_result((0, status.st_ino, *[0] * 8)), salt)

    put(root, {"a/one.md": "first", "a/two.md": "second", "b/gone.md": "third"})
    time.sleep(0.05)
    monkeypatch.setattr(listing, "_signature", without_change_time)
    hub.index.refresh()
    for old, new in (("one", "spare"), ("two", "one"), ("spare", "two")):
        (root / f"a/{old}.md").rename(root / f"a/{new}.md")
    shutil.rmtree(root / "b")
    assert [hit["file_path"] for hit in hub.search.search("first")["results"]] == ["a/two.md"]
    put(root, {"a/new.md": "fourth"})
    hub.index.refresh()  # Too soon for a signature.
    (root / "a/new.md").unlink()
    assert sorted(note.path for note in hub.graph.notes()) == ["a/one.md", "a/two.md"]


def test_only_the_very_text_that_was_found_clean_skips_the_filter(root, hub):
    secret = "The key is <private>under the mat</private>.\n"
    assert "mat" not in hub.index.filtered(secret)
    put(root, {"clean.md": "The key is lost.\n", "secret.md": secret})
    hub.index.refresh()
    assert hub.index.filtered("The key is lost.\n") == "The key is lost.\n"
    for text in (secret, f"The key is lost.\n{secret}"):
        assert "mat" not in hub.index.filtered(text)
