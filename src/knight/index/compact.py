"""Taking back the room of dead rows, and clearing every trace of deleted text."""

from array import array
from itertools import groupby

import numpy as np

from knight.errors import BusyError
from knight.index.database import CHUNK_ROWS, EACH, Database, each
from knight.index.rows import RECORD_TYPE, Rows
from knight.index.update import BUCKET_ROWS
from knight.index.vectors import PREFIX, Vectors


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


def other_models(db: Database, kept: Vectors) -> list[str]:
    """The tables of models that are no longer configured."""
    return [name for name in _vector_tables(db) if name != kept.name]


def drop_models(db: Database, names: list[str]) -> None:
    """Drop models' vectors, inside a write transaction."""
    for name in names:
        db.execute(f"DROP TABLE IF EXISTS {name}")
        db.execute("DELETE FROM chunks WHERE name = ?", name)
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
    db.execute("CREATE TABLE packed AS SELECT * FROM postings WHERE 0")
    old = db.execute("SELECT term, rows FROM postings ORDER BY term, bucket")
    for term, parts in groupby(old, key=lambda part: part[0]):
        rows = np.frombuffer(b"".join(data for _, data in parts), np.int32)
        buckets = groupby(renumbered[rows[alive[rows]]].tolist(), lambda row: row // BUCKET_ROWS)
        db.many(
            "INSERT INTO packed VALUES (?, ?, ?)",
            [(term, bucket, array("i", inside).tobytes()) for bucket, inside in buckets],
        )
    db.execute("DROP TABLE postings")
    db.execute("ALTER TABLE packed RENAME TO postings")
    db.execute("CREATE UNIQUE INDEX postings_term ON postings (term, bucket)")
