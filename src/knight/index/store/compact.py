"""Taking back the room of dead rows, and clearing every trace of deleted text."""

from itertools import pairwise

import numpy as np

from knight.errors import BusyError
from knight.index.embedding.vectors import FLAGS, PREFIX, Vectors
from knight.index.store.database import (
    APPEND_POSTINGS,
    BUCKET_ROWS,
    CHUNK_ROWS,
    EACH,
    Database,
    each,
)
from knight.index.store.rows import RECORD_TYPE, Rows


def compact(db: Database) -> None:
    """Renumber the live rows and drop all else, inside a write transaction."""
    rows = Rows()
    rows.follow(db)
    alive = rows.note > 0
    kept, renumbered = np.flatnonzero(alive), np.append(0, np.cumsum(alive))
    db.execute("UPDATE state SET epoch = random(), next_row = ?", len(kept))
    notes = db.execute("SELECT id, first_row FROM notes").fetchall()
    db.many(
        "UPDATE notes SET first_row = ? WHERE id = ?",
        ((int(renumbered[first]), note) for note, first in notes),
    )
    # In ascending order, each row's new number is free by the time it moves.
    moves = ((new, old) for new, old in enumerate(kept.tolist()) if new != old)
    db.many("UPDATE passages SET row = ? WHERE row = ?", moves)
    _rewrite_postings(db, alive, renumbered)
    db.execute("DELETE FROM chunks")
    keys = rows.key[kept]
    models = [Vectors(db, name.removeprefix(PREFIX)) for name in _vector_tables(db)]
    for number, start in enumerate(range(0, len(kept), CHUNK_ROWS)):
        part, records = kept[start : start + CHUNK_ROWS], np.zeros(CHUNK_ROWS, RECORD_TYPE)
        for field in RECORD_TYPE.names or ():
            records[field][: len(part)] = getattr(rows, field)[part]
        db.put_chunk("rows", number, records.tobytes())
        for vectors in models:
            vectors.attach(renumbered[part], rows.key[part].tolist())
    for vectors in models:
        stored = np.array(db.column(f"SELECT key FROM {vectors.name}"), np.int64)
        unused = each(stored[~np.isin(stored, keys)].tolist())
        db.execute(f"DELETE FROM {vectors.name} WHERE key IN {EACH}", unused)


def other_models(db: Database, kept: list[Vectors]) -> list[str]:
    """The tables of models that are no longer configured."""
    return [name for name in _vector_tables(db) if all(name != it.name for it in kept)]


def drop_models(db: Database, names: list[str]) -> None:
    """Drop models' vectors, inside a write transaction."""
    for name in names:
        db.execute(f"DROP TABLE IF EXISTS {name}")
        db.execute("DELETE FROM chunks WHERE name IN (?, ?)", name, FLAGS + name)
    db.execute("UPDATE state SET epoch = random()")


def scrub(db: Database) -> None:
    """Rewrite the file and empty its log, where deleted text would otherwise linger."""
    db.execute("VACUUM")
    if db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise BusyError(
            f"Another process is reading {db.path}, so old text may remain in its log.",
            "Run `knight index --rebuild` when it has finished.",
        )


def drop_other_formats(db: Database) -> None:
    """Delete the indexes that other versions of Knight left."""
    for file in db.path.parent.glob("index-*"):
        if not file.name.startswith(f"{db.path.stem}."):
            file.unlink(missing_ok=True)


def _vector_tables(db: Database) -> list[str]:
    return db.column("SELECT name FROM sqlite_master WHERE name GLOB ?", f"{PREFIX}*")


def _rewrite_postings(db: Database, alive: np.ndarray, renumbered: np.ndarray) -> None:
    """Rows only move down, into buckets that have been rewritten already."""
    for bucket in range(-(-len(alive) // BUCKET_ROWS)):
        old = db.execute("SELECT term, rows FROM postings WHERE bucket = ?", bucket).fetchall()
        db.execute("DELETE FROM postings WHERE bucket = ?", bucket)
        rows = np.frombuffer(b"".join(data for _, data in old), np.int32)
        owners = np.repeat(
            np.arange(len(old)), [len(data) // rows.itemsize for _, data in old] or 0
        )
        owners, rows = owners[alive[rows]], renumbered[rows[alive[rows]]].astype(np.int32)
        buckets = rows // BUCKET_ROWS
        starts = np.flatnonzero(np.diff(owners, prepend=-1) | np.diff(buckets, prepend=-1)).tolist()
        db.many(
            APPEND_POSTINGS,
            (
                (old[owners[start]][0], int(buckets[start]), rows[start:stop].tobytes())
                for start, stop in pairwise([*starts, len(rows)])
            ),
        )
