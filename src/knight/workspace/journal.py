"""The record of applied plans, for recovery, `history` and `undo`.

It holds lines of the user's files, so it lives outside the workspace, for its owner alone.
Open it only under the writer's lock.
"""

import json
import os
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from knight.workspace.delta import Delta
from knight.workspace.notices import Listener, Notice

MAX_ENTRIES = 1000
"""Of the user's own operations, and as many again of automatic ones."""
MAX_BYTES = 64 * 2**20
"""Likewise for each kind. The newest entry is kept whatever its size."""

_SCHEMA = """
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
"""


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
        if not self._db.execute("PRAGMA user_version").fetchone()[0]:
            self._db.executescript(_SCHEMA)
        self._db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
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
        time = datetime.now(UTC).isoformat(timespec="seconds")
        size = sum(len(delta.removed) + len(delta.inserted) for delta in deltas)
        with self._db:
            entry: int = self._db.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (title, time, automatic, json.dumps(steps), undoes, token, size),
            ).fetchone()[0]
            self._db.executemany(
                "INSERT INTO deltas VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(entry, os.fsencode(delta.path), *delta[1:]) for delta in deltas],
            )
            self._db.execute(
                """DELETE FROM entries WHERE id IN (SELECT id FROM (
                    SELECT id, count(*) OVER newer AS rank, sum(size) OVER newer AS total
                    FROM entries WHERE automatic = ? WINDOW newer AS (ORDER BY id DESC))
                WHERE rank > ? OR (rank > 1 AND total > ?))""",
                (automatic, MAX_ENTRIES, MAX_BYTES),
            )
        return entry

    def finish(self, entry: int) -> None:
        """Record that every change of an entry was made."""
        with self._db:
            self._db.execute("UPDATE entries SET pending = NULL WHERE id = ?", (entry,))

    def drop(self, entry: int) -> None:
        """Forget an entry whose changes were taken back."""
        with self._db:
            self._db.execute("DELETE FROM entries WHERE id = ?", (entry,))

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
        rows = self._db.execute("SELECT * FROM deltas WHERE entry = ? ORDER BY rowid", (entry,))
        return [Delta(os.fsdecode(row[1]), *row[2:]) for row in rows]

    def scrub(self, texts: Iterable[str]) -> int:
        """Erase every entry that holds one of these texts, and return how many."""
        query = """DELETE FROM entries WHERE instr(CAST(title AS BLOB), :text) OR id IN
            (SELECT entry FROM deltas WHERE instr(removed, :text) OR instr(inserted, :text))"""
        lines = {line.strip() for text in texts for line in text.split("\n")} - {""}
        codecs = ("utf-8", "utf-16-le")
        needles = [line.encode(codec, "replace") for line in lines for codec in codecs]
        self._path.with_suffix(".damaged").unlink(missing_ok=True)
        with self._db:
            return sum(self._db.execute(query, {"text": needle}).rowcount for needle in needles)


def is_damage(error: sqlite3.Error) -> bool:
    """Whether SQLite is saying that a file is not, or no longer, a sound database."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
