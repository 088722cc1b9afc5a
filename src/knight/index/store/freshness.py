"""Knowing which files the index is behind on, and catching up."""

import math
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from knight.errors import BusyError
from knight.index.store.database import EACH, TURN_SECONDS, Database, each
from knight.workspace import conventions
from knight.workspace.listing import IGNORE_FILES, Scanner
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice

if TYPE_CHECKING:
    from knight.index.store.watcher import Watcher

BATCH_SECONDS = 0.5
"""How long one transaction may keep other writers waiting, and what a kill can lose."""

SHARED_SECONDS = 5.0
"""How long an answer waits for indexing that will go on without it."""

BYTES_A_SECOND = 1_000_000
"""About how fast a note is indexed. One of up to half this size is never put off."""


class Freshness:
    """The paths still to be checked. The caller holds the index's lock."""

    def __init__(self, db: Database, workspace: Workspace) -> None:
        self._db, self._workspace = db, workspace
        self.watcher: Watcher | None = None
        self.watched: dict[Path, int] = {}
        self.stale: dict[str, int | None] = {}
        """Checked from the end. Each has its signature, if a sweep took one."""
        self.warnings: list[Notice] = []
        self.changed = 0
        """How many notes this process has indexed or dropped."""
        self._swept: tuple[object, ...] = ()
        self._files = 0

    def watch(self, watcher: Watcher | None, folders: dict[Path, int]) -> None:
        """Rely on a watcher of these folders, once a sweep has been made with it."""
        if self.watcher:
            self.watcher.close()
        self.watcher, self.watched, self._swept = watcher, folders, ()

    def notice(self, *, for_answer: bool = True) -> None:
        """Learn of the changes so far. Work that no answer waits for may learn of some late."""
        scanner, watcher, events = Scanner(self._workspace), self.watcher, None
        if watcher and (self._files >= watcher.worthwhile_from or not for_answer):
            events = watcher.drain()
        if events is not None and self._swept == self._setting(scanner):
            paths = [path for file in events if (path := scanner.path_of(file))]
            same_folders = not for_answer or self.watched == scanner.identities()
            if same_folders and not any(self._is_wide(scanner, path) for path in paths):
                self.add(filter(scanner.may_belong, paths))
                return
        self._swept = ()
        self.compare(scanner, scanner.sweep(watcher.include if watcher else None))

    def compare(self, scanner: Scanner, found: dict[str, int]) -> None:
        """Queue the files that a sweep found to differ: deleted ones first, then the newest."""
        known = dict(self._db.execute("SELECT path, signature FROM files"))
        self.warnings, self._files = scanner.warnings, len(found)
        self._swept = self._setting(scanner)
        if known != found:
            # Neither indexed nor already queued with this signature.
            new = [p for p, mark in found.items() if known.get(p) != mark != self.stale.get(p)]
            self.add(sorted(new, key=scanner.saved_at))
            self.stale.update((path, found[path]) for path in new)
            self.add(known.keys() - found.keys())

    def add(self, paths: Iterable[str]) -> None:
        """Put paths at the front of the queue."""
        for path in paths:
            self.stale.pop(path, None)
            self.stale[path] = None

    def step(self, seconds: float, *, hurried: bool = False) -> bool:
        """Check queued files for a while. False if none was, as when the index stayed locked.

        A `hurried` step leaves out any file that would take far longer than it has.
        """
        from knight.index.store.update import Batch

        scanner, done = Scanner(self._workspace), []
        deadline = time.monotonic() + min(seconds, BATCH_SECONDS)
        try:
            with self._db.writing(min(seconds, BATCH_SECONDS)):
                batch = Batch(self._db, self._workspace, scanner)
                for path in reversed(self.stale):
                    if hurried and _is_too_large(scanner, path, seconds):
                        continue
                    batch.check(path)
                    done.append(path)
                    if time.monotonic() > deadline:
                        break
                batch.finish()
        except BusyError:
            self._forget_done()
            return False
        for path in done:
            del self.stale[path]
        self.changed += batch.changed
        return bool(done)

    def _forget_done(self) -> None:
        """Drop from the queue what other processes have indexed meanwhile."""
        sql = f"SELECT path, signature FROM files WHERE path IN {EACH}"
        for path, signature in self._db.execute(sql, each(self.stale)).fetchall():
            if self.stale[path] == signature:
                del self.stale[path]

    def catch_up(self, deadline: float | None, listener: Listener, complete: bool) -> None:
        """Check changed files until none is left or the deadline has passed.

        While another process is at the same work, only a `complete` catch-up sees it through.
        """
        self.notice()
        total, started = len(self.stale), time.monotonic()
        progressed, version = started, self._version()
        while self.stale:
            left = max((deadline or math.inf) - time.monotonic(), 0.01)
            if all(_is_too_large(Scanner(self._workspace), path, left) for path in self.stale):
                self._forget_done()
                break
            stepped = self.step(left, hurried=True)
            now, before, version = time.monotonic(), version, self._version()
            if version != before:
                progressed = now
            if version != before + 1 and not complete:
                deadline = deadline or started + SHARED_SECONDS
            listener.progress("Indexing notes", total - len(self.stale), total)
            if complete and now > progressed + self._db.timeout:
                raise BusyError(
                    f"Another Knight process holds {self._db.path}.", "Try again later."
                )
            if deadline and now > deadline:
                self._forget_done()
                break
            if stepped and self.stale:
                time.sleep(TURN_SECONDS)

    def _version(self) -> int:
        return int(self._db.value("SELECT version FROM state"))

    def _setting(self, scanner: Scanner) -> tuple[object, ...]:
        """What a sweep's findings depend on, besides the files."""
        epoch = self._db.value("SELECT epoch FROM state")
        return epoch, scanner.roots, scanner.logs, scanner.reflections

    def _is_wide(self, scanner: Scanner, path: str) -> bool:
        """Whether an event may stand for changes to other files than its own."""
        if path.endswith((*IGNORE_FILES, conventions.CONFIG)):
            return True
        if path.startswith(".") or "/." in path:
            return False
        if not path.isprintable():
            return True
        sql = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1"
        return scanner.file_of(path).is_dir() or bool(self._db.value(sql, f"{path}/", f"{path}0"))


def _is_too_large(scanner: Scanner, path: str, seconds: float) -> bool:
    """A note is indexed whole or not at all, so one that outlasts a hook would do so every time."""
    most = BYTES_A_SECOND * max(seconds, 0.5)
    try:
        return most < math.inf and scanner.file_of(path).stat().st_size > most
    except OSError:
        return False
