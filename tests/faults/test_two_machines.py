"""One workspace on two machines, each with a home of its own."""

import json
import shutil

import pytest

from tests.faults.machines import Machine
from tests.files import put, snapshot
from tests.learning.history import lines

WHO = ("--ai-name", "Juno", "--user-name", "Sam", "--timezone", "UTC")


def work(machine, word):
    machine.knight("remember", f"The {word} fact is true")
    stop = {"hook_event_name": "Stop", "session_id": word, "prompt": f"A {word} question"}
    machine.knight("hook", "claude", stdin=json.dumps(stop | {"last_assistant_message": "Yes."}))
    for _ in range(3):
        machine.knight("reflect", "--context", word, "--next_time", f"{word} {word[::-1]}")
    (candidate,) = machine.knight("rules", "list", "--json").json["candidates"]
    machine.knight("rules", "accept", candidate["id"], "--yes")
    with open(machine.root / "MEMORY.md", "a") as file:
        file.write(f"- A lasting {word} memory\n")
    machine.knight("heartbeat")


@pytest.fixture
def machines(tmp_path, knight, monkeypatch):
    desk, laptop = (Machine(tmp_path / name, knight, monkeypatch) for name in ("desk", "laptop"))
    desk.knight("setup", "--yes", "--no-heartbeat", *WHO)
    desk.knight("sync", "--all")
    return desk, laptop


@pytest.fixture
def clones(machines, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    desk, laptop = machines
    put(desk.root, {".env": "ANTHROPIC_API_KEY=kept-at-home\n"})
    desk.git("init", "--bare", "-b", "main", tmp_path / "remote.git")
    desk.git("init", "-b", "main")
    desk.git("add", "-A")
    desk.git("commit", "-m", "Start")
    desk.git("remote", "add", "origin", tmp_path / "remote.git")
    desk.git("push", "-u", "origin", "main")
    laptop.git("clone", tmp_path / "remote.git", laptop.root)
    return desk, laptop


def test_a_clone_works_at_once_and_setup_leaves_it_clean(clones):
    _, laptop = clones
    assert "Juno" in laptop.knight("read", "SOUL.md").out
    laptop.knight("setup", "--yes")
    assert laptop.knight("doctor", "--json").json["ok"]
    assert "Juno" in (laptop.root / ".knight/core/identity.md").read_text()
    assert not laptop.git("status", "--porcelain")
    assert not (laptop.root / ".env").exists()


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_day_on_each_machine_merges_without_conflict_or_loss(clones, how):
    desk, laptop = clones
    laptop.knight("sync")
    work(desk, "walrus")
    work(laptop, "lantern")
    for machine in (desk, laptop, desk):
        machine.exchange(how)
    for machine in clones:
        learned = machine.knight("rules", "list", "--json").json
        assert not learned["candidates"]
        assert [rule["before"] for rule in learned["rules"]] == [3, 3]
        adapter = (machine.root / "AGENTS.codex.md").read_text()
        for word in ("walrus", "lantern"):
            assert len(machine.finds(f"The {word} fact")) == 1
            assert len(machine.finds(f"A {word} question")) == 1
            assert adapter.count(word[::-1]) == adapter.count(f"lasting {word}") == 1
        assert adapter.count("Checksum") == 1
    assert desk.git("rev-parse", "HEAD") == laptop.git("rev-parse", "HEAD")


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
@pytest.mark.parametrize("ran_knight", [True, False])
def test_a_merge_brings_nothing_back_and_uncovers_nothing(clones, how, ran_knight):
    desk, laptop = clones
    start = "# Memory\n\n- Tea at four\n- Lives in Porto\n"
    put(desk.root, {"MEMORY.md": start})
    desk.commit()
    desk.git("push")
    laptop.exchange(how)
    laptop.knight("forget", "Lives in Porto")
    with open(laptop.root / "MEMORY.md", "a") as file:
        file.write("<private>\nowes Ana money\n</private>\n")
    laptop.exchange(how)
    put(
        desk.root,
        {"MEMORY.md": start + "- Boots are 44\n<private>\nsees a therapist\n</private>\n"},
    )
    if ran_knight:
        desk.knight("sync")
    desk.exchange(how)

    merged = (desk.root / "MEMORY.md").read_text()
    assert "Porto" not in merged and "Ana" in merged and "therapist" in merged
    shown = (desk.root / "AGENTS.codex.md").read_text()
    assert "Boots" in shown and not any(word in shown for word in ("Porto", "Ana ", "therapist"))


def test_an_adapter_that_arrives_from_another_machine_is_kept_current(clones):
    desk, laptop = clones
    desk.knight("sync", "--remove", "codex")
    desk.exchange("--rebase")
    laptop.exchange("--rebase")
    desk.knight("sync", "--agent", "codex")
    desk.exchange("--rebase")
    laptop.exchange("--rebase")
    put(laptop.root, {"REDLINES.md": "- Never wake the walrus\n"})
    laptop.knight("sync")
    assert "walrus" in (laptop.root / "AGENTS.codex.md").read_text()


def test_projections_pasted_together_are_not_taken_for_a_merge(machines):
    desk, _ = machines
    pasted = "".join(path.read_text() for path in desk.root.glob(".knight/core/*.md"))
    put(desk.root, {"AGENTS.codex.md": pasted})
    assert "Conflict" in desk.knight("sync").out
    assert (desk.root / "AGENTS.codex.md").read_text() == pasted


def test_a_copy_names_no_path_and_leaves_the_original_alone(machines):
    desk, laptop = machines
    work(desk, "walrus")
    before = snapshot(desk.root)
    assert not [name for name, data in before.items() if data and bytes(desk.home) in data]
    shutil.copytree(desk.root, laptop.root, copy_function=shutil.copyfile)  # no times, no modes
    work(laptop, "lantern")
    assert laptop.finds("The walrus fact") and laptop.knight("doctor", "--json").json["ok"]
    assert snapshot(desk.root) == before


def test_a_sync_tools_conflict_copies_are_read_and_count_nothing_twice(root, knight):
    def row(hour):
        return lines(("Forgot the tests", ""), created_at=f"2026-05-08T{hour}:00:00Z")

    copy = "2026-05-08.sync-conflict-20260508-120000-ABC"
    put(root / "memory", {"2026-05-08.md": "- a walrus\n", f"{copy}.md": "- a lantern\n"})
    put(root / "memory/reflections", {"2026-05-08.jsonl": row(10) + row(11)})
    put(root / "memory/reflections", {f"{copy}.jsonl": row(10) + row(12)})
    assert knight("rules", "list", "--json").json["candidates"][0]["count"] == 3
    assert knight("search", "lantern", "--json").json["results"][0]["date"] == "2026-05-08"
