"""The one SQLite file that holds an index, shared by any number of processes."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

from knight.errors import BusyError
from knight.workspace.lock import locked
from knight.workspace.secrets import FILTER_VERSION

FORMAT = 8
"""Raise it when tables, terms or passages change: the index is built anew."""

_SCHEMA = """
CREATE TABLE state (epoch INTEGER, version INTEGER, next_row INTEGER);
INSERT INTO state VALUES (random(), 0, 0);
CREATE TABLE files (
    path TEXT PRIMARY KEY, folder TEXT, signature INTEGER, digest INTEGER, notices TEXT)
    WITHOUT ROWID;
CREATE INDEX files_folder ON files (folder, signature);
CREATE INDEX files_notices ON files (path) WHERE notices NOT NULL;
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, title TEXT, permalink TEXT, type TEXT, status TEXT,
    date TEXT, modified REAL, touched REAL, audience INTEGER, markdown INTEGER, withholds INTEGER,
    first_row INTEGER, rows INTEGER, aliases TEXT, metadata TEXT, scope TEXT, stem INTEGER);
CREATE INDEX notes_scope ON notes (scope) WHERE scope != '';
CREATE INDEX notes_first_row ON notes (first_row);
CREATE INDEX notes_date ON notes (date) WHERE date IS NOT NULL;
CREATE INDEX notes_modified ON notes (modified, audience, markdown, scope, rows);
CREATE INDEX notes_stem ON notes (stem, audience, scope);
CREATE INDEX notes_withholds ON notes (path) WHERE withholds;
CREATE TABLE names (name INTEGER, note INTEGER, PRIMARY KEY (name, note)) WITHOUT ROWID;
CREATE INDEX names_note ON names (note);
CREATE TABLE languages (code TEXT PRIMARY KEY, passages INTEGER) WITHOUT ROWID;
CREATE TABLE passages (
    row INTEGER PRIMARY KEY, start_line INTEGER, end_line INTEGER, content TEXT, headings TEXT,
    text TEXT);
CREATE TABLE postings (term TEXT, bucket INTEGER, rows BLOB);
CREATE UNIQUE INDEX postings_term ON postings (bucket, term);
CREATE TABLE chunks (
    name TEXT, number INTEGER, version INTEGER, data BLOB, PRIMARY KEY (name, number));
CREATE INDEX chunks_version ON chunks (name, version);
CREATE TABLE links (
    note INTEGER, line INTEGER, type TEXT, target TEXT, markdown INTEGER, context TEXT,
    tail INTEGER, stem INTEGER);
CREATE INDEX links_note ON links (note, stem);
CREATE INDEX links_stem ON links (stem, note);
CREATE INDEX links_tail ON links (tail);
CREATE TABLE observations (
    note INTEGER, line INTEGER, category TEXT, text TEXT, tags TEXT, context TEXT,
    kind TEXT, starts INTEGER, ends INTEGER, until INTEGER, passage INTEGER);
CREATE INDEX observations_note ON observations (note);
CREATE TABLE checkboxes (
    note INTEGER, line INTEGER, text TEXT, mark TEXT, done INTEGER, timed INTEGER);
CREATE INDEX checkboxes_note ON checkboxes (note);
"""

PRIVATE, OWN, SHAREABLE = range(3)
"""A note's audience: nobody, the user and their agents, anyone."""

FOREVER = date.max.toordinal()
"""Days are stored as ordinals. This is the end of what has no end."""

BUCKET_ROWS = 1 << 15
"""Postings are kept by bucket of rows, then term, so a write touches only the latest bucket."""

APPEND_POSTINGS = """INSERT INTO postings VALUES (?, ?, ?)
    ON CONFLICT (bucket, term) DO UPDATE SET rows = CAST(rows || excluded.rows AS BLOB)"""

CHUNK_ROWS = 4096
"""Arrays with an item for each passage are stored in chunks, so an edit rewrites little."""

TURN_SECONDS = 0.005
"""A long job pauses for this between transactions, so that other writers get a turn."""

EACH = "(SELECT value FROM json_each(?))"
"""After `IN`, the items of a parameter made by `each`. There may be any number of them."""


def each(values: Iterable[str | int]) -> str:
    """The parameter for `EACH`."""
    return json.dumps(list(values))


def hash64(text: str | bytes) -> int:
    """A 64-bit hash, as SQLite's integers hold it."""
    data = text if isinstance(text, bytes) else text.encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


def count_languages(db: Database) -> dict[str, int]:
    """How many of the passages that are worth a vector are in each language, by its code."""
    return dict(db.execute("SELECT code, passages FROM languages WHERE passages"))


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether the file is at fault, rather than a lock or a full disk."""
    code = getattr(error, "sqlite_errorcode", 0)
    broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    unreadable = str(error).startswith(("no such ", "Could not decode", "unsupported file"))
    return code & 0xFF in broken or code == sqlite3.SQLITE_IOERR_SHORT_READ or unreadable


class Database:
    """A connection that notices when its file has been deleted. One thread uses it at a time."""

    def __init__(self, folder: Path, timeout: float) -> None:
        self.path = folder / f"index-{FORMAT}-{FILTER_VERSION}.sqlite"
        self.timeout = timeout
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    def open(self) -> None:
        """Connect to the file that is there now, creating it if need be."""
        if self._connection and self._inode == self._inode_now():
            return
        self.close()
        with locked(self.path.with_suffix(".lock"), self.timeout):
            if self._inode_now() is None:
                self._unlink()  # A log left by a deleted index must not be replayed into this one.
                self.path.touch(0o600)
            self._inode = os.stat(self.path).st_ino
            self._connection = sqlite3.connect(
                self.path, timeout=self.timeout, isolation_level=None, check_same_thread=False
            )
            self.execute("PRAGMA synchronous = NORMAL")
            self.execute("PRAGMA secure_delete = FAST")
            self.execute("PRAGMA cache_size = -4000")
            self.execute("PRAGMA journal_size_limit = 16000000")
            if not self.value("PRAGMA user_version"):
                self._connection.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN; {_SCHEMA} PRAGMA user_version = 1; COMMIT"
                )

    def close(self) -> None:
        """Let go of the file."""
        if self._connection:
            self._connection.close()
        self._connection = None

    def discard(self) -> None:
        """Delete the file, unless another process has already put a new one in its place."""
        with locked(self.path.with_suffix(".lock"), self.timeout):
            if self._inode == self._inode_now():
                self._unlink()
            self.close()

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        """Run one statement."""
        assert self._connection
        return self._connection.execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.execute(sql, *parameters).fetchall()
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in self.execute(sql, *parameters)]

    def many(self, sql: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Run one statement for each row."""
        assert self._connection
        self._connection.executemany(sql, rows)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the index throughout. Writers are not held up, nor waited for."""
        assert self._connection
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN")
        try:
            yield
        finally:
            with suppress(sqlite3.DatabaseError):
                self._connection.rollback()

    @contextmanager
    def writing(self, wait: float | None = None) -> Iterator[None]:
        """The only way to change the index: all of the change or none."""
        assert self._connection
        deadline = time.monotonic() + (self.timeout if wait is None else wait)
        while not self._begin():
            if time.monotonic() > deadline:
                raise BusyError(
                    f"Another Knight process is writing {self.path}.", "Try again in a moment."
                )
        with self._connection:
            self.execute("UPDATE state SET version = version + 1")
            yield

    def chunk(self, name: str, number: int, size: int) -> bytearray:
        """A chunk to change; `size` zeros if it is new."""
        sql = "SELECT data FROM chunks WHERE name = ? AND number = ?"
        return bytearray(self.value(sql, name, number) or size)

    def put_chunk(self, name: str, number: int, data: bytes | bytearray) -> None:
        """Store a chunk, stamped so that readers know to load it again."""
        sql = "INSERT OR REPLACE INTO chunks SELECT ?, ?, version, ? FROM state"
        self.execute(sql, name, number, data)

    def chunks_since(self, name: str, version: int) -> Iterator[tuple[int, bytes]]:
        """The number and data of each chunk written after a version."""
        sql = "SELECT number, data FROM chunks WHERE name = ? AND version > ?"
        return self.execute(sql, name, version)

    def _begin(self) -> bool:
        """One short try. SQLite's own waits grow so long that a busy writer would starve us."""
        self.execute(f"PRAGMA busy_timeout = {1000 * TURN_SECONDS:.0f}")
        try:
            self.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.001)
            return False
        finally:
            self.execute(f"PRAGMA busy_timeout = {1000 * self.timeout:.0f}")
        return True

    def _inode_now(self) -> int | None:
        try:
            status = os.stat(self.path)
        except FileNotFoundError:
            return None
        return status.st_ino if status.st_size else None

    def _unlink(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)
