"""One caller's view of the index at one moment. Every query goes through it."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from knight.index.database import EACH, OWN, PRIVATE, SHAREABLE, Database, each
from knight.notes.model import Value
from knight.workspace.conventions import Caller
from knight.workspace.location import Workspace


class NoteRef(NamedTuple):
    """An indexed note. A private one shows only what its path gives away."""

    id: int
    """Changes whenever the note does."""
    path: str
    title: str
    permalink: str
    type: str
    status: str | None
    date: str | None
    modified: float
    audience: int
    first_row: int
    rows: int

    @property
    def private(self) -> bool:
        """Whether it is marked `private: true`."""
        return self.audience == PRIVATE


_COLUMNS = ", ".join(f"n.{field}" for field in NoteRef._fields)


class View:
    """The notes that a caller may know of. In SQL fragments, `n` is the note."""

    def __init__(self, db: Database, workspace: Workspace, caller: Caller) -> None:
        self.db = db
        self.workspace = workspace
        self.audience = SHAREABLE if caller is Caller.SHARED else OWN
        self.now = workspace.now()
        self.today = self.now.toordinal()
        self.notices: list[str] = []
        """Why an answer may be incomplete."""
        self.withheld: list[int] = []
        self.visible = f"n.audience >= {self.audience}"

    def withhold(self, paths: Iterable[str]) -> None:
        """Leave out the notes at these paths."""
        self.withheld = self.db.column(f"SELECT id FROM notes WHERE path IN {EACH}", each(paths))
        self.visible += f" AND n.id NOT IN ({', '.join(map(str, self.withheld))})"

    def sees(self, note: NoteRef) -> bool:
        """Whether the caller may know of a note."""
        return note.audience >= self.audience and note.id not in self.withheld

    def notes(self, where: str, *parameters: object, hidden: bool = False) -> list[NoteRef]:
        """The notes that meet a condition; with `hidden`, those the caller may not see too."""
        sql = f"SELECT {_COLUMNS} FROM notes n WHERE {1 if hidden else self.visible} AND {where}"
        return list(map(NoteRef._make, self.db.execute(sql, *parameters)))

    def parts(
        self, table: str, columns: str, where: str, *parameters: object
    ) -> list[tuple[NoteRef, tuple[Any, ...]]]:
        """Columns of the visible notes' links, observations or checkboxes, which are `x`."""
        sql = (
            f"SELECT {_COLUMNS}, {columns} FROM {table} x JOIN notes n ON n.id = x.note "
            f"WHERE {self.visible} AND {where}"
        )
        width = len(NoteRef._fields)
        return [(NoteRef._make(r[:width]), r[width:]) for r in self.db.execute(sql, *parameters)]

    def metadata(self, note: NoteRef) -> dict[str, Value]:
        """A note's frontmatter."""
        values: dict[str, Value] = json.loads(
            self.db.value("SELECT metadata FROM notes WHERE id = ?", note.id)
        )
        return values

    def aliases(self, note: NoteRef) -> list[str]:
        """A note's other names."""
        return list(json.loads(self.db.value("SELECT aliases FROM notes WHERE id = ?", note.id)))

    def time_of(self, note: NoteRef) -> str:
        """When a note was last changed, in the user's zone."""
        return datetime.fromtimestamp(note.modified, self.now.tzinfo).isoformat(timespec="seconds")
