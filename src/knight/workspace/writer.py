"""The one writer: every change to a user's or an agent's file is a plan applied here."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from knight.errors import ChangedSinceReadError, KnightError, NotFoundError, RefusedError
from knight.workspace import disk, merging, relocation
from knight.workspace.delta import Delta
from knight.workspace.journal import Journal, JournalEntry, is_damage
from knight.workspace.location import Workspace
from knight.workspace.lock import locked
from knight.workspace.notices import Listener, Notice
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed

_ATTEMPTS = 5


@dataclass
class Writer:
    """Applies plans under a lock: all of a plan or none of it, durably, with a journal entry."""

    workspace: Workspace
    listener: Listener
    timeout: float = 30
    """Seconds to wait for another process's lock."""
    preview: Callable[[Plan], None] | None = None
    """Makes this a dry run: it is given each plan, and nothing is written."""
    confirm: Callable[[Plan], bool] | None = None
    """Asked before a plan that was committed with `ask=True`."""

    def commit[T](
        self, title: str, build: Callable[[Plan], T], *, automatic: bool = False, ask: bool = False
    ) -> Outcome[T]:
        """Have `build` fill a plan, and apply it.

        `build` runs under the lock, and again if another program changed one of its files, so it
        must only read and plan. `automatic` marks work that the user did not ask for by name,
        which a bare `undo` passes over.
        """
        self.workspace.require_known_format()
        if self.preview or (ask and self.confirm):
            plan = self._new_plan(title)
            return self._review(plan, build(plan))
        with self._journal() as journal:
            for attempt in range(1, _ATTEMPTS + 1):
                plan = self._new_plan(title)
                value = build(plan)
                try:
                    entry = self._apply(journal, plan, automatic=automatic)
                    break
                except ChangedSinceReadError:
                    if attempt == _ATTEMPTS:
                        raise
        return self._run_steps(Outcome(plan, value, True, entry))

    def history(
        self, limit: int, *, automatic: bool = True
    ) -> list[tuple[JournalEntry, list[Delta]]]:
        """The latest entries with their changes, newest first."""
        if not self._journal_path.exists():
            return []
        with self._journal() as journal:
            entries = [entry for entry in journal.entries() if automatic or not entry.automatic]
            return [(entry, journal.deltas(entry.id)) for entry in entries[:limit]]

    def undo(self, number: int | None = None) -> Outcome[JournalEntry]:
        """Reverse an entry; by default the user's latest that still stands. Later edits stay."""
        self.workspace.require_known_format()
        with self._journal() as journal:
            entry = _choose(journal.entries(), number)
            plan = self._new_plan(f"undo {entry.id} ({entry.title})")
            for delta in reversed(journal.deltas(entry.id)):
                _plan_reversal(plan, delta)
            plan.remarks += map(not_reversed, entry.steps)
            if self.preview:
                return self._review(plan, entry)
            return Outcome(plan, entry, True, self._apply(journal, plan, undoes=entry.id))

    def scrub(
        self, texts: Iterable[str], *, entry: int | None = None, files: Iterable[Path] = ()
    ) -> None:
        """Erase each line of these texts from all of Knight's state but the search index.

        `entry` is the change that took them out of the files; it cannot be undone afterwards.
        Other changes still can, and then restore all but the erased words. Of `files`, which
        were deleted whole, no history is kept at all.
        """
        if not self.preview:
            from knight.workspace.scrubbing import scrub_state

            with self._journal() as journal:
                journal.drop_paths(map(str, files))
                scrub_state(self.workspace, journal, texts, entry)

    @property
    def _journal_path(self) -> Path:
        return self.workspace.state.journal

    def _new_plan(self, title: str) -> Plan:
        return Plan(self.workspace.root, redact(well_formed(title)).text)

    def _review[T](self, plan: Plan, value: T) -> Outcome[T]:
        """Show a plan without holding the lock; what is then applied is that same plan."""
        if self.preview:
            self.preview(plan)
            return Outcome(plan, value, False)
        if (
            (plan.changes or plan.steps or plan.preludes)
            and self.confirm
            and not self.confirm(plan)
        ):
            raise RefusedError("Cancelled.", "Nothing was changed.")
        with self._journal() as journal:
            entry = self._apply(journal, plan)
        return self._run_steps(Outcome(plan, value, True, entry))

    def _run_steps[T](self, outcome: Outcome[T]) -> Outcome[T]:
        for description, action in outcome.plan.steps:
            with self.listener.busy(description):
                action()
        return outcome

    @contextmanager
    def _journal(self) -> Iterator[Journal]:
        """Take the lock, and settle whatever a killed process left half done."""
        journal = None
        try:
            with locked(self.workspace.state.lock("write"), self.timeout):
                relocation.record(self.workspace.root)
                journal = Journal(self._journal_path, self.listener)
                try:
                    for entry, token in journal.pending():
                        _settle(journal, entry, token)
                    if not self.preview and merging.register(self.workspace.root):
                        merging.plan_mending(plan := self._new_plan("mend a git merge"))
                        self._apply(journal, plan, automatic=True)
                    yield journal
                except sqlite3.DatabaseError as error:
                    if is_damage(error):
                        journal.set_aside(self.listener)
                    raise
                finally:
                    journal.close()
        except sqlite3.Error as error:
            raise KnightError(
                f"Cannot use the journal in {self.workspace.state.folder}: {error}.",
                "Check that the folder is writable and the disk is not full, then try again.",
            ) from error

    def _apply(
        self, journal: Journal, plan: Plan, *, automatic: bool = False, undoes: int | None = None
    ) -> int | None:
        for _, action in plan.preludes:
            action()
        changes = plan.changes
        if not changes and undoes is None:
            return None
        token = disk.new_token()
        entry = journal.begin(
            plan.title,
            [Delta.of(change) for change in changes],
            token,
            automatic=automatic,
            steps=[description for description, _ in plan.steps],
            undoes=undoes,
        )
        for done, change in enumerate(changes):
            try:
                disk.swap(change.path, change.before, change.after, token)
            except BaseException as error:
                # A path that another program changed was not touched, whatever it now holds.
                touched = done if isinstance(error, ChangedSinceReadError) else done + 1
                # If this fails too, the entry stays pending and the next writer settles it.
                with suppress(OSError, sqlite3.Error):
                    _take_back(journal.deltas(entry)[:touched], token)
                    journal.drop(entry)
                if not isinstance(error, OSError):
                    raise
                raise KnightError(
                    f"Cannot write {change.path}: {error.strerror}.",
                    "Nothing was changed; check its permissions and the free space, and try again.",
                ) from error
            self.listener.progress("Writing files", done + 1, len(changes))
        relocation.record(self.workspace.root)  # again, for a plan that made the folder
        with suppress(sqlite3.OperationalError):  # the files are written; settling will see so
            journal.finish(entry)
        return entry


def not_reversed(step: str) -> Notice:
    """The notice that an undo leaves one of a plan's steps in effect."""
    return Notice("not-reversed", f"Not reversed: {step}")


def _settle(journal: Journal, entry: int, token: str) -> None:
    """Keep an interrupted plan that got to its end, and take back one that did not."""
    deltas = journal.deltas(entry)
    for delta in deltas:
        with suppress(FileNotFoundError, NotADirectoryError):
            disk.staging_path(Path(delta.path), token).unlink()
    states = [(disk.fingerprint(disk.look(Path(delta.path))), delta) for delta in deltas]
    unfinished = any(
        now == delta.before != delta.after and delta.old_kind != "folder" for now, delta in states
    )
    if unfinished or not any(now == delta.after for now, delta in states):
        _take_back(deltas, token)
        journal.drop(entry)
    else:
        journal.finish(entry)


def _take_back(deltas: list[Delta], token: str) -> None:
    """Restore each path that holds exactly what the plan put there."""
    for delta in reversed(deltas):
        path = Path(delta.path)
        current = disk.look(path)
        if disk.fingerprint(current) == delta.after:
            path.parent.mkdir(parents=True, exist_ok=True)
            disk.swap(path, current, delta.reverse(current), token)


def _choose(entries: list[JournalEntry], number: int | None) -> JournalEntry:
    for entry in entries:
        if entry.id == number:
            if entry.undone:
                raise RefusedError(f"Change {number} is already undone.", "See `knight history`.")
            return entry
        if number is None and not (entry.automatic or entry.undone or entry.undoes):
            return entry
    if number is None:
        raise NotFoundError("There is nothing to undo.", "See `knight history --all`.")
    raise NotFoundError(f"The journal has no change {number}.", "See `knight history --all`.")


def _plan_reversal(plan: Plan, delta: Delta) -> None:
    current = plan.node(delta.path)
    now = disk.fingerprint(current)
    if now == delta.after:
        plan.put(delta.path, delta.reverse(current))
    elif now != delta.before:
        merged = delta.reverse_among_later_edits(current)
        if merged is None:
            raise RefusedError(
                f"{plan.name(Path(delta.path))} has changed since, and undoing would lose that.",
                "Nothing was changed. Undo the later changes first (`knight history --all`), "
                "or edit the file by hand.",
            )
        plan.put(delta.path, merged, "later edits kept")
