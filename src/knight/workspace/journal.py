"""The record of applied plans, for recovery, `history` and `undo`.

It holds lines of the user's files, so it lives outside the workspace, for its owner alone.
Open it only under the writer's lock.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from knight.workspace.delta import Delta
from knight.workspace.notices import Listener, Notice

MAX_ENTRIES = 1000
"""Of the user's own operations, and as many again of automatic ones."""
MAX_BYTES = 64 * 2**20
"""Likewise for each kind. The newest entry is kept whatever its size."""
KEPT_DAYS = 30
"""For this long, a change that the user asked for can be undone whatever the two limits say."""
_CHUNK_BYTES = 64 * 2**20
"""SQLite takes no value over a gigabyte, so what is longer than this goes on in `overflow`."""

_MIGRATIONS = (
    """
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT, time TEXT, automatic INTEGER,
    steps TEXT, undoes INTEGER, pending TEXT, size INTEGER);
CREATE TABLE deltas (
    entry INTEGER REFERENCES entries ON DELETE CASCADE, path BLOB, before TEXT, after TEXT,
    old_kind TEXT, old_mode INTEGER, start INTEGER, removed BLOB, inserted BLOB);
CREATE INDEX deltas_by_entry ON deltas (entry);
PRAGMA user_version = 1;
COMMIT;
""",
    """
BEGIN;
CREATE TABLE overflow (
    entry INTEGER REFERENCES entries ON DELETE CASCADE, delta INTEGER, removed BLOB, inserted BLOB);
CREATE INDEX overflow_by_entry ON overflow (entry, delta);
CREATE INDEX deltas_by_path ON deltas (path);
PRAGMA user_version = 2;
COMMIT;
""",
)


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One applied plan."""

    id: int
    title: str
    time: str
    automatic: bool
    """Made by a hook, the watcher or the heartbeat, not on the user's word."""
    steps: list[str]
    undoes: int | None
    undone: bool


class Journal:
    """An open journal. A damaged one is set aside, since the files themselves are the truth."""

    def __init__(self, path: Path, listener: Listener) -> None:
        self._path = path
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            self._db.close()
            if not is_damage(error):
                raise
            self.set_aside(listener)
            self._open()

    def _open(self) -> None:
        self._path.touch(mode=0o600)
        self._db = sqlite3.connect(self._path)
        for script in _MIGRATIONS[self._db.execute("PRAGMA user_version").fetchone()[0] :]:
            self._db.executescript(script)
        self._db.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON;"
        )
        self._db.execute("SELECT count(*) FROM entries").fetchone()

    def set_aside(self, listener: Listener) -> None:
        """Give up a damaged journal; the next one starts empty."""
        os.replace(self._path, self._path.with_suffix(".damaged"))
        listener.warn(
            Notice(
                "journal",
                f"{self._path} was damaged and has been set aside. Your files are unaffected, "
                "but earlier changes can no longer be undone.",
            )
        )

    def close(self) -> None:
        """Release the database."""
        self._db.close()

    def begin(
        self,
        title: str,
        deltas: list[Delta],
        token: str,
        *,
        automatic: bool,
        steps: list[str],
        undoes: int | None,
    ) -> int:
        """Durably record what is about to happen, and drop the oldest entries."""
        now = datetime.now(UTC)
        time = now.isoformat(timespec="seconds")
        promised_since = now + timedelta(days=1 if automatic else -KEPT_DAYS)
        size = sum(len(delta.removed) + len(delta.inserted) for delta in deltas)
        with self._db:
            entry: int = self._db.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (title, time, automatic, json.dumps(steps), undoes, token, size),
            ).fetchone()[0]
            for delta in deltas:
                self._insert(None, entry, delta)
            self._db.execute(
                """DELETE FROM entries WHERE time < ? AND id IN (SELECT id FROM (
                    SELECT id, count(*) OVER newer AS rank, sum(size) OVER newer AS total
                    FROM entries WHERE automatic = ? WINDOW newer AS (ORDER BY id DESC))
                WHERE rank > ? OR (rank > 1 AND total > ?))""",
                (promised_since.isoformat(), automatic, MAX_ENTRIES, MAX_BYTES),
            )
        return entry

    def _insert(self, number: int | None, entry: int, delta: Delta) -> None:
        longest = max(len(delta.removed), len(delta.inserted), 1)
        chunks = (
            (delta.removed[at : at + _CHUNK_BYTES], delta.inserted[at : at + _CHUNK_BYTES])
            for at in range(0, longest, _CHUNK_BYTES)
        )
        number = self._db.execute(
            "REPLACE INTO deltas (rowid, entry, path, before, after, old_kind, old_mode, start, "
            "removed, inserted) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (number, entry, os.fsencode(delta.path), *delta[1:-2], *next(chunks)),
        ).lastrowid
        rest = ((entry, number, *chunk) for chunk in chunks)
        self._db.executemany("INSERT INTO overflow VALUES (?, ?, ?, ?)", rest)

    def finish(self, entry: int) -> None:
        """Record that every change of an entry was made."""
        with self._db:
            self._db.execute("UPDATE entries SET pending = NULL WHERE id = ?", (entry,))

    def drop(self, entry: int) -> None:
        """Forget an entry whose changes were taken back."""
        with self._db:
            self._db.execute("DELETE FROM entries WHERE id = ?", (entry,))

    def drop_paths(self, paths: Iterable[str]) -> None:
        """Forget every change to these paths, and the entries that changed nothing else."""
        entries = set()
        with self._db:
            for path in paths:
                query = "DELETE FROM deltas WHERE path = ? RETURNING entry, rowid"
                dropped = self._db.execute(query, (os.fsencode(path),)).fetchall()
                self._db.executemany("DELETE FROM overflow WHERE entry = ? AND delta = ?", dropped)
                entries |= {entry for entry, _ in dropped}
            self._db.executemany(
                "DELETE FROM entries WHERE id = ? AND id NOT IN (SELECT entry FROM deltas)",
                [(entry,) for entry in entries],
            )

    def pending(self) -> list[tuple[int, str]]:
        """The id and staging token of each entry that was begun and not finished."""
        query = "SELECT id, pending FROM entries WHERE pending IS NOT NULL ORDER BY id DESC"
        return self._db.execute(query).fetchall()

    def entries(self) -> list[JournalEntry]:
        """Finished entries, newest first."""
        found, undone = [], set()
        for number, title, time, automatic, steps, undoes in self._db.execute(
            "SELECT id, title, time, automatic, steps, undoes FROM entries "
            "WHERE pending IS NULL ORDER BY id DESC"
        ):
            if number not in undone:  # an undo that was itself undone counts for nothing
                undone.add(undoes)
            found.append(
                JournalEntry(
                    number,
                    title,
                    time,
                    bool(automatic),
                    json.loads(steps),
                    undoes,
                    number in undone,
                )
            )
        return found

    def deltas(self, entry: int) -> list[Delta]:
        """An entry's changes, in the order they were applied."""
        return [delta for _, _, delta in self._select("entry = ? ORDER BY rowid", entry)]

    def deltas_of(self, path: str) -> list[tuple[int, int, Delta]]:
        """The changes to one path, newest first, each after its own number and its entry's."""
        return self._select("path = ? ORDER BY entry DESC", os.fsencode(path))

    def _select(self, condition: str, value: object) -> list[tuple[int, int, Delta]]:
        found = []
        rest = "SELECT removed, inserted FROM overflow WHERE entry = ? AND delta = ? ORDER BY rowid"
        for number, entry, path, *fields in self._db.execute(
            f"SELECT rowid, * FROM deltas WHERE {condition}", (value,)
        ):
            chunks = zip(fields[-2:], *self._db.execute(rest, (entry, number)), strict=True)
            fields[-2:] = map(b"".join, chunks)
            found.append((number, entry, Delta(os.fsdecode(path), *fields)))
        return found

    def paths(self) -> list[str]:
        """Every path that an entry changed."""
        return [
            os.fsdecode(path) for (path,) in self._db.execute("SELECT DISTINCT path FROM deltas")
        ]

    def latest_files(self, folder: str, limit: int) -> dict[str, str]:
        """The files under a folder that were written last: relative paths and fingerprints."""
        query = "SELECT path, after, max(entry) FROM deltas GROUP BY path ORDER BY 3 DESC"
        rows = ((os.fsdecode(path), after) for path, after, _ in self._db.execute(query))
        start = os.path.join(folder, "")
        inside = [row for row in rows if row[0].startswith(start) and row[1].startswith("file:")]
        return {path.removeprefix(start): after for path, after in inside[:limit]}

    def replace_delta(self, number: int, delta: Delta) -> None:
        """Put another record in place of one. It is saved with the next change."""
        (entry,) = self._db.execute(
            "SELECT entry FROM deltas WHERE rowid = ?", (number,)
        ).fetchone()
        self._db.execute("DELETE FROM overflow WHERE entry = ? AND delta = ?", (entry, number))
        self._insert(number, entry, delta)

    def move(self, old: str, new: str) -> None:
        """Have the changes to a path, and to whatever is under it, name another."""
        moved = [path for path in self.paths() if path == old or path.startswith(old + os.sep)]
        with self._db:
            self._db.executemany(
                "UPDATE deltas SET path = ? WHERE path = ?",
                [(os.fsencode(new + path[len(old) :]), os.fsencode(path)) for path in moved],
            )

    def retitle(self, change: Callable[[str], str]) -> None:
        """Pass the title and steps of every entry through a function, and save the journal."""
        with self._db:
            for entry in self.entries():
                title, steps = change(entry.title), list(map(change, entry.steps))
                if (title, steps) != (entry.title, entry.steps):
                    query = "UPDATE entries SET title = ?, steps = ? WHERE id = ?"
                    self._db.execute(query, (title, json.dumps(steps), entry.id))


def is_damage(error: sqlite3.Error) -> bool:
    """Whether SQLite is saying that a file is not, or no longer, a sound database."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
