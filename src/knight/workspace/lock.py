"""A lock between processes and threads that the system frees when its holder dies."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from knight.errors import BusyError
from knight.workspace.paths import private_folder


@contextmanager
def locked(path: Path, timeout: float) -> Iterator[None]:
    """Hold the lock named by `path`, waiting at most `timeout` seconds. It is not reentrant."""
    private_folder(path.parent)
    with suppress(FileNotFoundError):
        if os.path.getsize(path):  # A lock is always empty, and stray bytes would bar everyone.
            os.truncate(path, 0)
    # An open transaction on an empty database is a portable file lock that is quick to import.
    with closing(sqlite3.connect(path, timeout=timeout, isolation_level=None)) as holder:
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise BusyError(
                f"Another Knight process holds {path}.", "Try again when it has finished."
            ) from None
        yield
