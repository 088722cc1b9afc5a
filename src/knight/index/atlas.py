"""All the notes and links at once, for a map."""

from datetime import datetime
from typing import NamedTuple

from knight.index.links import Edges
from knight.index.view import View

_OPENING_PASSAGES = 6
_OPENING_LENGTH = 320


class Place(NamedTuple):
    """A note on the map."""

    path: str
    title: str
    day: str
    """Its own date, else the day it was last changed."""
    opening: str


class Atlas(NamedTuple):
    """The notes, and each pair of them that is linked, by position."""

    places: list[Place]
    pairs: list[tuple[int, int]]


def atlas(view: View) -> Atlas:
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
        places.append(Place(note.path, note.title, note.date or changed, opening + cut))
    position = {note.id: at for at, note in enumerate(notes)}
    ends = ((position.get(a), position.get(b)) for a, b in Edges(view).pairs())
    pairs = {(min(a, b), max(a, b)) for a, b in ends if a is not None and b is not None}
    return Atlas(places, sorted(pairs))
