"""Conversation notes as the index holds them: filtered, and without what has been superseded."""

from collections.abc import Iterable
from typing import NamedTuple

from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View
from knight.workspace.conventions import CONVERSATIONS_DIR
from knight.workspace.scope import EVERYWHERE

_IS_CONVERSATION = f"n.path > '{CONVERSATIONS_DIR}/' AND n.path < '{CONVERSATIONS_DIR}0'"
_BETWEEN_TURNS = 4
"""A turn's heading and mark, with their blank lines, are in no passage."""


class Section(NamedTuple):
    """The lines of one turn. The heading stands for the line just above them."""

    heading: str
    first_line: int
    lines: list[str]
    rows: range


def own_scopes(view: View) -> set[str]:
    """The scopes of the viewer's repository, or of those that it named, or else everywhere."""
    viewer = view.viewer
    if viewer.repository is None and not viewer.named:
        return {EVERYWHERE}
    outside = viewer._replace(repository=None, named=frozenset())
    here = viewer.repository.ids if viewer.repository else frozenset()  # It may have no note yet.
    return outside.hidden({*view.scopes(), *here} - view.hidden_scopes)


def latest_notes(view: View, scopes: Iterable[str], limit: int) -> list[tuple[NoteRef, str]]:
    """Those scopes' newest conversation notes, each with the heading of its last turn."""
    notes = view.notes(
        f"{_IS_CONVERSATION} AND n.scope IN {EACH} ORDER BY n.date DESC, n.modified DESC LIMIT ?",
        each(scopes),
        limit,
    )
    sql = "SELECT headings FROM passages WHERE row = ?"
    return [(note, view.db.value(sql, note.first_row + note.rows - 1) or "") for note in notes]


def has_more_notes(view: View, scopes: Iterable[str], count: int) -> bool:
    """Whether those scopes have more than so many conversation notes."""
    where = f"{_IS_CONVERSATION} AND n.scope IN {EACH} LIMIT 1 OFFSET ?"
    return bool(view.notes(where, each(scopes), count))


def notes_of(view: View, key: str) -> list[NoteRef]:
    """One conversation's notes, oldest first."""
    chosen = f"SELECT id FROM notes n WHERE {_IS_CONVERSATION} AND instr(n.path, ?)"
    return view.notes(f"n.id IN ({chosen}) ORDER BY n.date, length(n.path), n.path", key)


def sections(view: View, note: NoteRef) -> list[Section]:
    """A note's turns in order. A line that was superseded is blank."""
    sql = "SELECT passage FROM observations WHERE note = ? AND until <= ?"
    ended = {note.first_row + at for at in view.db.column(sql, note.id, view.today)}
    sql = "SELECT row, start_line, content, headings FROM passages WHERE row >= ? AND row < ?"
    found: list[Section] = []
    for row, start, content, heading in view.db.execute(
        sql, note.first_row, note.first_row + note.rows
    ):
        gap = start - found[-1].first_line - len(found[-1].lines) if found else _BETWEEN_TURNS
        if gap >= _BETWEEN_TURNS or heading != found[-1].heading:
            found.append(Section(heading, start, [], range(row, row)))
            gap = 0
        _, _, lines, rows = found[-1]
        found[-1] = Section(heading, found[-1].first_line, lines, range(rows.start, row + 1))
        if row in ended:
            lines += [""] * (gap + content.count("\n") + 1)
        elif gap >= 0:
            lines += [""] * gap + content.split("\n")
        elif lines[-1] != content:  # A very long line is indexed in pieces.
            lines[-1] += content
    return found


def lines_at(view: View, rows: Iterable[int], opening: str) -> dict[int, tuple[int, str]]:
    """The line number and text of those of these passages that open with some text, by row."""
    sql = f"""SELECT row, start_line, content FROM passages
        WHERE row IN {EACH} AND instr(content, ?) = 1"""
    return {row: (line, text) for row, line, text in view.db.execute(sql, each(rows), opening)}


def passage_on(view: View, note: NoteRef, line: int) -> tuple[int, str] | None:
    """The first line and the text of the passage that holds a line of a note."""
    sql = """SELECT start_line, content FROM passages
        WHERE row >= ? AND row < ? AND ? BETWEEN start_line AND end_line"""
    found: tuple[int, str] | None = view.db.execute(
        sql, note.first_row, note.first_row + note.rows, line
    ).fetchone()
    return found
