"""Whatever Knight is asked to do, and wherever it fails, nothing that the user wrote is lost."""

import itertools
from contextlib import contextmanager, suppress
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from knight.errors import KnightError, NotFoundError, RefusedError
from knight.hub import Hub
from knight.upkeep import backups
from knight.upkeep.answers import Answers
from knight.workspace import disk, writer
from tests.files import live, put

OPERATIONS = {
    "setup": lambda hub: hub.upkeep.setup(Answers("Juno", "Sam", "UTC", "en")),
    "adopt": lambda hub: hub.upkeep.adopt(),
    "sync": lambda hub: hub.context.sync(["openclaw", "claude"]),
    "upgrade": lambda hub: hub.upkeep.upgrade(restore=True, replace_scripts=True),
    "rollback": lambda hub: hub.upkeep.rollback(restore_missing=True),
    "undo": lambda hub: hub.history.undo(),
}
EDITED = (
    *("MEMORY.md", "SOUL.md", "AGENTS.md", "TOOLS.md", "CLAUDE.md", "AGENTS.knight.md"),
    *("memory/ai-patterns.md", "memory/logs/a.md", "scripts/heartbeat.py"),
    *(".knight/core/memory.md", ".gitignore", ".env", "UPGRADE.md"),
)


class Killed(BaseException):
    """Stands for the end of the process: no later write happens, the cleaning up included."""


@contextmanager
def failing(at, *, kill):
    """Make write number `at` fail, counting those of the backup. Yields the writes so far."""
    writes = []

    def guard(real):
        def write(*args):
            writes.append(args)
            if kill and len(writes) > at:
                raise Killed
            if len(writes) == at + 1:
                raise OSError(28, "No space left on device")
            return real(*args)

        return write

    with (
        mock.patch.object(disk, "swap", guard(disk.swap)),
        mock.patch.object(backups, "_copy", guard(backups._copy)),
        suppress(Killed, KnightError, OSError),
    ):
        yield writes


@pytest.fixture(autouse=True)
def without_flushing(monkeypatch):
    """No power is cut here, and waiting for the disk would take most of the time."""
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    opened = writer.Journal._open

    def open_unsynced(journal):
        opened(journal)
        journal._db.execute("PRAGMA synchronous = OFF")

    monkeypatch.setattr(writer.Journal, "_open", open_unsynced)


def test_no_sequence_of_operations_and_failures_loses_a_line(tmp_path):
    numbers, succeeded = itertools.count(), set()

    class Lifecycle(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.root = tmp_path / f"workspace-{next(numbers)}"
            self.root.mkdir()
            self.written = {}

        @rule(name=st.sampled_from(sorted(OPERATIONS)))
        def operate(self, name):
            # These two may have nothing to take back, or meet a later edit. The rest must work.
            with suppress(*[NotFoundError, RefusedError] * (name in ("rollback", "undo"))):
                OPERATIONS[name](Hub(self.root))
                succeeded.add(name)

        @rule(name=st.sampled_from(sorted(OPERATIONS)), at=st.integers(0, 45), kill=st.booleans())
        def fail(self, name, at, kill):
            with failing(at, kill=kill):
                OPERATIONS[name](Hub(self.root))

        @rule(name=st.sampled_from(EDITED), replace=st.booleans())
        def edit(self, name, replace):
            line, path = f"# line {next(numbers)} é\n".encode(), self.root / name
            fresh = replace or not path.exists()
            put(self.root, {name: line if fresh else path.read_bytes() + line})
            self.written[name] = [line] if fresh else [*self.written.get(name, []), line]

        @rule(name=st.sampled_from(EDITED))
        def delete(self, name):
            (self.root / name).unlink(missing_ok=True)
            self.written.pop(name, None)

        @rule()
        def move(self):
            self.root = self.root.rename(tmp_path / f"workspace-{next(numbers)}")

        @invariant()
        def every_line_is_where_the_user_put_it(self):
            for name, lines in self.written.items():
                data = (self.root / name).read_bytes()
                assert [line for line in lines if line not in data] == [], name

        @invariant()
        def listed_backups_are_whole(self):
            assert all(backup.record() for backup in backups.listed(self.root))

    run_state_machine_as_test(Lifecycle, settings=settings(max_examples=30, stateful_step_count=25))
    assert succeeded == set(OPERATIONS)


@pytest.mark.parametrize("kill", [False, True], ids=["full disk", "killed"])
@pytest.mark.parametrize("name", OPERATIONS)
def test_a_failure_at_each_write_leaves_all_of_the_change_or_none(root, name, kill):
    def files():
        return {path: data for path, data in live(root).items() if data is not None}

    put(root, {"MEMORY.md": "mine\n", "AGENTS.md": "my own\n", ".gitignore": "build"})
    whole = files()
    if name in ("rollback", "undo"):
        Hub(root).upkeep.adopt()
    before = files()

    for at in itertools.count():
        with failing(at, kill=kill) as writes:
            OPERATIONS[name](Hub(root))
        Hub(root).history.entries()  # the next command settles what was interrupted
        if len(writes) <= at or files() != before:
            break

    assert at > 5 and files() != before
    if name in ("rollback", "undo"):
        assert files() == whole
    else:
        assert not OPERATIONS[name](Hub(root)).plan.changes
