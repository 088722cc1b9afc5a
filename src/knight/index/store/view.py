"""One caller's view of the index at one moment. Every query goes through it."""

import json
from array import array
from collections.abc import Iterable
from datetime import date, datetime
from itertools import chain
from typing import Any, NamedTuple

from knight.index.store.database import BUCKET_ROWS, EACH, OWN, PRIVATE, SHAREABLE, Database, each
from knight.notes.model import Value
from knight.workspace.conventions import Caller
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.scope import EVERYWHERE, Viewer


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
    scope: str = EVERYWHERE

    @property
    def private(self) -> bool:
        """Whether it is marked `private: true`."""
        return self.audience == PRIVATE


_COLUMNS = ", ".join(f"n.{field}" for field in NoteRef._fields)


class View:
    """The notes that a caller may know of. In SQL fragments, `n` is the note."""

    def __init__(self, db: Database, workspace: Workspace, viewer: Viewer) -> None:
        self.db = db
        self.workspace = workspace
        self.viewer = viewer
        self.audience = SHAREABLE if viewer.caller is Caller.SHARED else OWN
        self.now = workspace.now()
        self.today = self.now.toordinal()
        self.notices: list[Notice] = []
        """Why an answer may be incomplete."""
        self.withheld: list[int] = []
        """The notes that wait to be indexed again."""
        self.in_scope = "1"
        self.hidden_scopes = (
            viewer.hidden(self.scopes()) if viewer.caller is not Caller.USER else set()
        )
        if self.hidden_scopes:
            quoted = db.value(
                "SELECT group_concat(quote(value)) FROM json_each(?)", each(self.hidden_scopes)
            )
            self.in_scope = f"n.scope NOT IN ({quoted})"
        self.visible = f"n.audience >= {self.audience} AND {self.in_scope}"

    def scopes(self) -> list[str]:
        """Every repository that has a note, whoever may see it."""
        return self.db.column("SELECT DISTINCT scope FROM notes WHERE scope != ''")

    def unseen(self) -> list[int]:
        """The ids of the notes that are withheld or hold in a hidden scope."""
        if not self.hidden_scopes:
            return self.withheld
        sql = f"SELECT id FROM notes WHERE scope != '' AND scope IN {EACH}"
        return self.withheld + self.db.column(sql, each(self.hidden_scopes))

    def withhold(self, paths: Iterable[str]) -> None:
        """Leave out the notes at these paths."""
        self.withheld = self.db.column(f"SELECT id FROM notes WHERE path IN {EACH}", each(paths))
        self.visible += f" AND n.id NOT IN ({', '.join(map(str, self.withheld))})"

    def sees(self, note: NoteRef) -> bool:
        """Whether the caller may know of a note."""
        return (
            note.audience >= self.audience
            and note.scope not in self.hidden_scopes
            and note.id not in self.withheld
        )

    def notes(self, where: str, *parameters: object, hidden: bool = False) -> list[NoteRef]:
        """The notes that meet a condition; with `hidden`, those the caller may not see too."""
        sql = f"SELECT {_COLUMNS} FROM notes n WHERE {1 if hidden else self.visible} AND {where}"
        return list(map(NoteRef._make, self.db.execute(sql, *parameters)))

    def note_at(self, path: str) -> NoteRef | None:
        """The visible note, log or file of reflections at a path."""
        return next(iter(self.notes("n.path = ?", path)), None)

    def every_note(self, *, hidden: bool = False) -> list[NoteRef]:
        """The Markdown notes, by path."""
        return self.notes("n.markdown ORDER BY n.path", hidden=hidden)

    def notes_under(self, folder: str) -> list[NoteRef]:
        """The Markdown notes in a folder and below it, by path."""
        where = "n.markdown AND n.path > ? AND n.path < ? ORDER BY n.path"
        return self.notes(where, f"{folder}/", f"{folder}0")

    def notes_of_day(self, day: date) -> list[NoteRef]:
        """The Markdown notes that bear a date, the latest changed first."""
        return self.notes("n.date = ? AND n.markdown ORDER BY n.modified DESC, n.path", str(day))

    def notes_with_key(self, key: str) -> list[NoteRef]:
        """The notes whose frontmatter has a key."""
        return self.notes("json_extract(n.metadata, ?) IS NOT NULL", f"$.{key}")

    def lines_of(self, note: NoteRef, limit: int, *, last: bool = False) -> list[tuple[int, str]]:
        """The line and text of a note's first passages that still hold, or its last, backwards."""
        return self.db.execute(
            f"""SELECT start_line, content FROM passages p WHERE row >= ? AND row < ? AND NOT EXISTS
            (SELECT 1 FROM observations WHERE note = ? AND passage = p.row - ? AND until <= ?)
            ORDER BY row {"DESC" if last else ""} LIMIT ?""",
            *(
                note.first_row,
                note.first_row + note.rows,
                note.id,
                note.first_row,
                self.today,
                limit,
            ),
        ).fetchall()

    def rows_with_rarest(self, terms: Iterable[str]) -> list[int]:
        """The rows, in order, that hold one of the two rarest terms, dead and hidden ones too."""
        buckets = each(range(self.db.value("SELECT next_row FROM state") // BUCKET_ROWS + 1))
        where = f"FROM postings WHERE bucket IN {EACH} AND term = ?"
        sizes = {t: self.db.value(f"SELECT total(length(rows)) {where}", buckets, t) for t in terms}
        rarest = sorted(filter(sizes.get, sizes), key=sizes.__getitem__)[:2]
        found = (self.db.column(f"SELECT rows {where}", buckets, term) for term in rarest)
        return sorted({*array("i", b"".join(chain.from_iterable(found)))})

    def dated_passages_at(self, rows: Iterable[int]) -> list[tuple[NoteRef, int, str]]:
        """The note, first line and text of the visible passages of dated notes among these rows."""
        sql = f"""SELECT {_COLUMNS}, start_line, content FROM passages p JOIN notes n ON n.id =
            (SELECT id FROM notes WHERE first_row <= p.row AND rows ORDER BY first_row DESC LIMIT 1)
            WHERE p.row IN {EACH} AND n.date IS NOT NULL AND {self.visible}"""
        return [(NoteRef._make(r[:-2]), r[-2], r[-1]) for r in self.db.execute(sql, each(rows))]

    def paths(self) -> set[str]:
        """Every indexed file, whoever may see it."""
        return set(self.db.column("SELECT path FROM notes"))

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
