"""Knowing which files the index is behind on, and catching up."""

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from knight.errors import BusyError
from knight.index.database import Database
from knight.index.scan import IGNORE_FILES, Scanner
from knight.index.update import Batch
from knight.workspace import conventions
from knight.workspace.location import Workspace

if TYPE_CHECKING:
    from knight.index.watcher import Watcher

BATCH_SECONDS = 0.5
"""How long one transaction may keep other writers waiting, and what a kill can lose."""

CHEAP_SWEEP = 100
"""Up to this many files, looking at each costs no more than asking the watcher."""


class Freshness:
    """The paths still to be checked. The caller holds the index's lock."""

    def __init__(self, db: Database, workspace: Workspace) -> None:
        self._db, self._workspace = db, workspace
        self.watcher: Watcher | None = None
        self.stale: dict[str, None] = {}
        """In the order in which they are checked, from the end."""
        self.warnings: list[str] = []
        self.changed = 0
        """How many notes this process has indexed or dropped."""
        self._swept: tuple[object, ...] = ()
        self._files = 0

    def notice(self) -> None:
        """Learn of every change that was made before this call."""
        scanner = Scanner(self._workspace)
        events = self.watcher.drain() if self.watcher else None
        trusted = self.watcher and self.watcher.roots == list(scanner.roots.values())
        if not trusted or self._files <= CHEAP_SWEEP or self._swept != self._setting(scanner):
            events = None
        paths = [path for file in events or () if (path := scanner.path_of(file))]
        if events is None or any(self._is_wide(scanner, path) for path in paths):
            self.compare(scanner, scanner.sweep())
        else:
            self.add(path for path in paths if scanner.may_belong(path))

    def compare(self, scanner: Scanner, found: dict[str, int]) -> None:
        """Queue the files that a sweep found to differ: deleted ones first, then the newest."""
        known = dict(self._db.execute("SELECT path, signature FROM files"))
        self.warnings, self._files = scanner.warnings, len(found)
        self._swept = self._setting(scanner)
        if known != found:
            new = [p for p, mark in found.items() if known.get(p) != mark and p not in self.stale]
            self.add(sorted(new, key=scanner.saved_at))
            self.add(known.keys() - found.keys())

    def add(self, paths: Iterable[str]) -> None:
        """Put paths at the front of the queue."""
        for path in paths:
            self.stale.pop(path, None)
            self.stale[path] = None

    def step(self, seconds: float) -> bool:
        """Check queued files for a while. False if another process kept the index locked."""
        scanner, done = Scanner(self._workspace), []
        deadline = time.monotonic() + min(seconds, BATCH_SECONDS)
        try:
            with self._db.writing(min(seconds, BATCH_SECONDS)):
                batch = Batch(self._db, self._workspace, scanner)
                for path in reversed(self.stale):
                    batch.check(path)
                    done.append(path)
                    if time.monotonic() > deadline:
                        break
                batch.finish()
        except BusyError:
            return False
        for path in done:
            del self.stale[path]
        self.changed += batch.changed
        return True

    def _setting(self, scanner: Scanner) -> tuple[object, ...]:
        """What a sweep's findings depend on, besides the files."""
        epoch = self._db.value("SELECT epoch FROM state")
        return epoch, self.watcher, scanner.roots, scanner.logs, scanner.reflections

    def _is_wide(self, scanner: Scanner, path: str) -> bool:
        """Whether an event may stand for changes to other files than its own."""
        if path.endswith((*IGNORE_FILES, conventions.CONFIG)):
            return True
        if path.startswith(".") or "/." in path or not path.isprintable():
            return False
        sql = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1"
        return scanner.file_of(path).is_dir() or bool(self._db.value(sql, f"{path}/", f"{path}0"))
