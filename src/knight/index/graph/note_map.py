"""All the notes and links at once, for a map."""

from datetime import datetime
from typing import NamedTuple

from knight.index.graph.links import Edges
from knight.index.store.view import View

_OPENING_PASSAGES = 6
_OPENING_LENGTH = 320


class MapNote(NamedTuple):
    """A note on the map."""

    path: str
    title: str
    day: str
    """Its own date, else the day it was last changed."""
    opening: str


class NoteMap(NamedTuple):
    """The notes, and each pair of them that is linked, by position."""

    places: list[MapNote]
    pairs: list[tuple[int, int]]


def note_map(view: View) -> NoteMap:
    """Everything that the caller may see."""
    notes = view.notes("n.markdown ORDER BY n.path")
    openings = dict(
        view.db.execute(
            f"""SELECT n.id, substr(group_concat(p.content, char(10)), 1, {_OPENING_LENGTH})
            FROM notes n JOIN passages p ON p.row >= n.first_row
                AND p.row < n.first_row + min(n.rows, {_OPENING_PASSAGES})
            WHERE {view.visible} AND p.content NOT LIKE 'title:%' AND p.content NOT LIKE '#%'
            GROUP BY n.id"""
        )
    )
    places = []
    for note in notes:
        changed = datetime.fromtimestamp(note.modified, view.now.tzinfo).date().isoformat()
        opening = openings.get(note.id, "")
        cut = "…" if len(opening) == _OPENING_LENGTH else ""
        places.append(MapNote(note.path, note.title, note.date or changed, opening + cut))
    position = {note.id: at for at, note in enumerate(notes)}
    ends = ((position.get(a), position.get(b)) for a, b in Edges(view).pairs())
    pairs = {(min(a, b), max(a, b)) for a, b in ends if a is not None and b is not None}
    return NoteMap(places, sorted(pairs))
