"""The notes and links that a map draws."""

from collections import Counter
from typing import TypedDict

from knight.index.graph.links import Edges
from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View


class NoteMap(TypedDict):
    """The path and title of each note drawn, and each linked pair of them by position."""

    notes: list[tuple[str, str]]
    links: list[tuple[int, int]]
    total: int
    """How many notes there are to draw."""


def note_map(view: View, most: int, folder: str = "", around: str = "") -> NoteMap:
    """A folder's notes. If there are too many, the best linked ones, and those `around` a path."""
    edges = Edges(view)
    inside = "n.markdown AND instr(n.path, ?) = 1"
    sql = f"SELECT id FROM notes n WHERE {view.visible} AND {inside} ORDER BY modified DESC"
    ids = view.db.column(sql, folder and f"{folder}/")
    chosen = ids
    if len(ids) > most:
        centre = view.note_at(around)
        ranked = [*(_near(edges, centre) if centre else ()), *_best_linked(view, edges, most), *ids]
        allowed = set(ids)
        chosen = [number for number in dict.fromkeys(ranked) if number in allowed][:most]
    notes = view.notes(f"n.id IN {EACH} ORDER BY n.path", each(chosen))
    at = {note.id: position for position, note in enumerate(notes)}
    ends = ((at[source], at[destination]) for source, destination in edges.among(notes))
    return NoteMap(
        notes=[(note.path, note.title) for note in notes],
        links=sorted({(min(pair), max(pair)) for pair in ends}),
        total=len(ids),
    )


def link_count(view: View) -> int:
    """How many pairs of notes are linked. It follows every link, which can take seconds."""
    return len(set(map(frozenset, Edges(view).pairs())))


def _near(edges: Edges, centre: NoteRef) -> list[int]:
    linked = [edge.destination.id for edge in edges.outgoing(centre) if edge.destination]
    return [centre.id, *linked, *(edge.source.id for edge in edges.incoming(centre))]


def _best_linked(view: View, edges: Edges, most: int) -> list[int]:
    """The notes with the most links to them or from them, by a count that follows few links."""
    sql = "SELECT note, count(*) FROM links GROUP BY note ORDER BY 2 DESC LIMIT ?"
    weights = Counter(dict(view.db.execute(sql, most // 2)))
    weights.update(edges.most_linked_to(most))
    return [number for number, _ in weights.most_common()]
