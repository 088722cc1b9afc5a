"""Whatever Knight reports as done is true afterwards: a seeded state machine over two clones.

Every step goes through the command line and must succeed. KNIGHT_TEST_SEEDS=N runs more seeds.
"""

import json
import os
import random
import shutil
from collections import Counter
from contextlib import suppress

import pytest

from tests.faults.machines import Machine

SYLLABLES = ("ka", "vo", "zu", "mi", "té", "ro", "lun", "bex", "dra", "fip")
THINGS = ("boat", "violin", "orchard", "kiln", "telescope", "bakery", "tandem", "beehive")


class Clone(Machine):
    """A machine, and what Knight has promised on it. A statement is known by a made-up name."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.kept = {}
        """The note of each statement that search must find; None for a fact or a turn."""
        self.purged = set()
        self.waiting = {}
        """The statement in each conversation whose turn has not ended."""
        self.undos = []
        """Journal entries, each with the statements that it added and those that it removed."""

    def change(self, *words, added=(), removed=()):
        self.knight(*words, "--yes")
        entry = self.knight("history", "--json").json["entries"][0]["id"]
        self.undos.append((entry, dict(added), {name: self.kept.pop(name) for name in removed}))
        self.kept.update(added)

    def hook(self, event, session, **more):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.home), **more}
        return self.knight("hook", "claude", stdin=json.dumps(payload)).out

    def holders(self, name):
        forms = {name.lower().encode(), json.dumps(name.lower())[1:-1].encode()}
        return [
            path
            for path in self.home.rglob("*")
            if path.is_file() and ".git" not in path.parts
            if any(form in os.fsencode(path).lower() + path.read_bytes().lower() for form in forms)
        ]


class Idle(Exception):
    """A step has nothing to act on."""


class World:
    """Two clones of one workspace, and the steps that can be taken on either."""

    def __init__(self, seed, folder, *tools):
        self.chance = random.Random(seed)
        self.said, self.shared, self.removers = {}, set(), {}
        self.clones = desk, laptop = [Clone(folder / name, *tools) for name in ("desk", "laptop")]
        desk.knight("setup", "--yes", "--no-heartbeat", "--user-name", "Sam")
        desk.knight("sync", "--agent", "claude")
        desk.git("init", "-b", "main")
        desk.git("init", "--bare", "-b", "main", folder / "remote.git")
        desk.git("remote", "add", "origin", folder / "remote.git")
        desk.commit()
        desk.git("push", "-u", "origin", "main")
        laptop.git("clone", folder / "remote.git", laptop.root)
        laptop.knight("setup", "--yes", "--no-heartbeat")

    def statement(self):
        name = "".join(self.chance.sample(SYLLABLES, 5)).title()
        self.said[name] = f"{name} looks after the {self.chance.choice(THINGS)} on weekends"
        return name

    def pick(self, names):
        if not names:
            raise Idle
        return self.chance.choice(sorted(names))

    def pick_to_remove(self, clone, names):
        """Git reports a conflict where one machine deletes a note and the other edits it."""
        name = self.pick([name for name in names if self.removers.get(name, clone) is clone])
        self.removers[name] = clone
        return name

    def write(self, clone):
        name, title = self.statement(), f"Note {len(self.said)}"
        folder = self.chance.choice(["memory", "memory/projects/a", "trips"])
        note = f"{folder}/{title}.md"
        clone.change("write", title, self.said[name], "--folder", folder, added={name: note})

    def remember(self, clone):
        name, where = self.statement(), self.chance.choice([[], ["--long-term"]])
        clone.change("remember", self.said[name], *where, added={name: None})

    def prompt(self, clone):
        """It waits in the state, and what it recalls goes into the record of what was given."""
        name, known = self.statement(), clone.kept and self.pick(clone.kept)
        clone.hook("UserPromptSubmit", f"s{len(self.said)}", prompt=self.said[name])
        clone.waiting[f"s{len(self.said)}"] = name
        if known:
            question = f"Who looks after the {self.said[known].split()[-3]} on weekends?"
            clone.hook("UserPromptSubmit", f"q{len(self.said)}", prompt=question)

    def capture(self, clone):
        session = self.pick(clone.waiting)
        name = clone.waiting.pop(session)
        clone.hook("Stop", session, last_assistant_message="I will keep that in mind.")
        if name not in clone.purged:
            clone.kept[name] = None

    def guard(self, clone):
        """A stopped command is counted in the state."""
        name = self.pick(clone.kept)
        clone.knight("rules", "add", "Use pnpm", "--block", "npm install", "--yes")
        call = {"tool_name": "Bash", "tool_input": {"command": f"npm install {name}"}}
        assert "Use pnpm" in clone.hook("PreToolUse", "guarded", **call)

    def delete(self, clone):
        name = self.pick_to_remove(clone, [name for name, note in clone.kept.items() if note])
        clone.change("delete", clone.kept[name], removed=[name])

    def forget(self, clone):
        name = self.pick_to_remove(clone, [name for name, note in clone.kept.items() if not note])
        clone.change("forget", "--about", name, removed=[name])

    def purge(self, clone):
        """Of a statement in a note, one that was removed earlier, or one that is only waiting."""
        gone = {name for _, _, removed in clone.undos for name in removed}
        name = self.pick_to_remove(
            clone, {*clone.kept, *gone, *clone.waiting.values()} - clone.purged
        )
        assert clone.holders(name)
        clone.knight("forget", "--about", name, "--purge", "--yes")
        clone.kept.pop(name, None)
        clone.purged.add(name)

    def undo(self, clone):
        """The latest change that was not about a statement purged since."""
        clone.undos = [u for u in clone.undos if clone.purged.isdisjoint({*u[1], *u[2]})]
        if not clone.undos:
            raise Idle
        entry, added, removed = clone.undos.pop()
        if any(self.removers.setdefault(name, clone) is not clone for name in added):
            raise Idle
        clone.knight("undo", entry)
        clone.kept = {n: note for n, note in clone.kept.items() if n not in added} | removed

    def move(self, clone):
        """By renaming, or as to another disk."""
        old, clone.root = clone.root, clone.home / f"place {self.chance.getrandbits(32)}"
        if self.chance.random() < 0.5:
            old.rename(clone.root)
        else:
            shutil.copytree(old, clone.root)
            shutil.rmtree(old)

    def merge(self, clone):
        """What either side added is on both afterwards, and what either removed is on neither."""
        (other,) = set(self.clones) - {clone}
        how = self.chance.choice(["--rebase", "--no-rebase"])
        for machine in (clone, other, clone):
            machine.exchange(how)
        removed = self.shared - (clone.kept.keys() & other.kept.keys())
        merged = {n: note for n, note in (clone.kept | other.kept).items() if n not in removed}
        for machine in self.clones:
            overtaken = machine.kept.keys() ^ merged.keys() | clone.purged | other.purged
            machine.undos = [u for u in machine.undos if overtaken.isdisjoint({*u[1], *u[2]})]
            machine.kept = dict(merged)
        self.shared = set(merged)

    def check(self, clone):
        query = ("search", '"looks after"', "--mode", "text", "--limit", 100, "--json")
        found = " ".join(hit["content"] for hit in clone.knight(*query).json["results"])
        assert {name for name in self.said if name in found} == clone.kept.keys()
        assert {name: paths for name in clone.purged if (paths := clone.holders(name))} == {}


STEPS = ("write", "remember", "prompt", "capture", "guard")
STEPS += ("delete", "forget", "purge", "undo", "move", "merge")


@pytest.mark.parametrize("seed", range(int(os.environ.get("KNIGHT_TEST_SEEDS", 2))))
def test_what_is_written_is_found_what_is_purged_is_gone_and_undo_works(
    seed, tmp_path, knight, monkeypatch
):
    world, done = World(seed, tmp_path, knight, monkeypatch), Counter()
    while min(done[step] for step in STEPS) < 2:
        step, clone = world.chance.choice([*STEPS, *STEPS[:3]]), world.chance.choice(world.clones)
        with suppress(Idle):
            getattr(world, step)(clone)
            done[step] += 1
            for machine in world.clones if step == "merge" else [clone]:
                world.check(machine)
