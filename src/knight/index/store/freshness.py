"""Knowing which files the index is behind on, and catching up."""

import math
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from knight.errors import BusyError
from knight.index.store.database import EACH, TURN_SECONDS, Database, each
from knight.workspace import conventions
from knight.workspace.listing import IGNORE_FILES, Listing, Scanner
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

MANY_FILES = 20_000
"""With so many, a command relies on a running server's events. A sweep is surer, but slow."""

_TASK = "Indexing notes"

type Elsewhere = Callable[[str, str], bool]
"""Has another process catch up, given the workspace and a setting. Tells whether one did."""
type Totals = dict[str, tuple[int, int]]
"""For each folder, how many files it has and the sum of their signatures."""


class Freshness:
    """The paths still to be checked. The caller holds the index's lock."""

    def __init__(self, db: Database, workspace: Workspace) -> None:
        self._db, self._workspace = db, workspace
        self.watcher: Watcher | None = None
        self.elsewhere: Elsewhere | None = None
        self.watched: dict[Path, int] = {}
        self.stale: dict[str, int | None] = {}
        """Checked from the end. Each has its signature, if a sweep took one."""
        self.warnings: list[Notice] = []
        self.changed = 0
        """How many notes this process has indexed or dropped."""
        self._swept = ""
        self._files = 0

    def watch(self, watcher: Watcher | None, folders: dict[Path, int]) -> None:
        """Rely on a watcher of these folders, once a sweep has been made with it."""
        if self.watcher:
            self.watcher.close()
        self.watcher, self.watched, self._swept = watcher, folders, ""

    def notice(self, *, for_answer: bool = True, alone: bool = False) -> None:
        """Learn of the changes so far; if `alone`, without the help of another process.

        Work that no answer waits for may learn of some late.
        """
        scanner, watcher, events = Scanner(self._workspace), self.watcher, None
        if watcher and (self._files >= watcher.worthwhile_from or not for_answer):
            events = watcher.drain()
        if events is not None and self._swept == self._setting(scanner):
            paths = [path for file in events if (path := scanner.path_of(file))]
            same_folders = not for_answer or self.watched == scanner.identities()
            if same_folders and not any(self._is_wide(scanner, path) for path in paths):
                self.add(filter(scanner.may_belong, paths))
                return
        if not (watcher or alone) and self._is_current_elsewhere(scanner):
            return
        self._swept = ""
        self.compare(scanner, self.sweep(scanner, self.totals()))

    def is_watching(self, setting: str) -> bool:
        """Whether events are followed for the same index and folders as another process has."""
        return bool(self.watcher and self.watcher.working) and self._swept == setting

    def _is_current_elsewhere(self, scanner: Scanner) -> bool:
        if not self.elsewhere or self._db.value("SELECT count(*) FROM files") < MANY_FILES:
            return False
        return self.elsewhere(str(self._workspace.root), self._setting(scanner))

    def totals(self) -> Totals:
        """What the index knows of each folder."""
        sql = "SELECT folder, count(*), sum(signature) FROM files GROUP BY folder"
        return {folder: (count, total) for folder, count, total in self._db.execute(sql)}

    def sweep(self, scanner: Scanner, known: Totals) -> list[Listing]:
        """The folders that differ from their totals. It needs no lock, and keeps nothing else."""
        differing, files, left = [], 0, dict(known)
        for listing in scanner.listings(self.watcher.include if self.watcher else None):
            marks = listing.signatures.values()
            files += len(marks)
            if left.pop(listing.folder, None) != (len(marks), sum(marks)):
                differing.append(listing)
        self._files = files
        return differing + [Listing(folder, {}) for folder in left]

    def compare(self, scanner: Scanner, differing: list[Listing]) -> None:
        """Queue the files that a sweep found to differ: deleted ones first, then the newest."""
        self.warnings, self._swept = scanner.warnings, self._setting(scanner)
        found = {path: mark for it in differing for path, mark in it.by_path().items()}
        sql = f"SELECT path, signature FROM files WHERE folder IN {EACH}"
        known = dict(self._db.execute(sql, each(it.folder for it in differing)))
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
        """Check the queued files until none is left or the deadline has passed.

        While another process is at the same work, only a `complete` catch-up sees it through.
        """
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
            listener.progress(_TASK, total - len(self.stale), total)
            if complete and now > progressed + self._db.timeout:
                raise BusyError(
                    f"Another Knight process holds {self._db.path}.", "Try again later."
                )
            if deadline and now > deadline:
                self._forget_done()
                break
            if stepped and self.stale:
                time.sleep(TURN_SECONDS)
        listener.progress(_TASK, total, total)  # Whatever is left, this answer waits no longer.

    def _version(self) -> int:
        return int(self._db.value("SELECT version FROM state"))

    def _setting(self, scanner: Scanner) -> str:
        """What a sweep's findings depend on, besides the files."""
        epoch = self._db.value("SELECT epoch FROM state")
        return ascii((epoch, scanner.roots, scanner.logs, scanner.reflections))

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
