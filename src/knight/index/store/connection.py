"""Access to the database from any thread, with a damaged one replaced on the way."""

import sqlite3
import threading
from collections.abc import Callable

from knight.errors import BusyError, KnightError
from knight.index.store.database import Database, is_damage
from knight.workspace import paths
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice


class Store:
    """The connection, behind a lock."""

    def __init__(self, workspace: Workspace, listener: Listener, timeout: float) -> None:
        self.db = Database(workspace.cache_dir, timeout)
        self.lock = threading.RLock()
        self._listener = listener
        self._in_use = False

    def use[T](self, work: Callable[[Database], T]) -> T:
        """Run `work` with the database open. If that proves damaged, run it on an empty one."""
        with self.lock:
            if self._in_use:  # Work that has begun must not find another database under it.
                return work(self.db)
            self._in_use = True
            try:
                try:
                    return work(self._opened())
                except sqlite3.DatabaseError as error:
                    if not is_damage(error):
                        raise
                    self._listener.warn(
                        Notice("index", "The index was damaged, and is being rebuilt.")
                    )
                    self.db.discard()
                    return work(self._opened())
            except sqlite3.OperationalError as error:
                busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                raise (BusyError if busy else KnightError)(
                    f"The index {self.db.path} cannot be used: {error}.",
                    "Try again; or free some space, or set KNIGHT_CACHE_DIR to a writable folder.",
                ) from None
            finally:
                self._in_use = False

    def read[T](self, work: Callable[[Database], T]) -> T:
        """Run `work` on one state of the index."""

        def inside(db: Database) -> T:
            with db.reading():
                return work(db)

        return self.use(inside)

    def write[T](self, work: Callable[[Database], T], wait: float | None = None) -> T:
        """Run `work` in a write transaction."""

        def inside(db: Database) -> T:
            with db.writing(wait):
                return work(db)

        return self.use(inside)

    def _opened(self) -> Database:
        try:
            if not self.db.path.exists():
                paths.private_folder(self.db.path.parent.parent)
            self.db.open()
        except OSError as error:
            raise KnightError(
                f"The index cannot be kept in {self.db.path.parent}: {error.strerror}.",
                "Set KNIGHT_CACHE_DIR to a folder that you can write to.",
            ) from None
        return self.db
