"""Whole notes, with where their links lead and what links to them."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from knight.index.graph.links import Edges
from knight.index.store.held import filtered
from knight.index.store.view import NoteRef, View
from knight.workspace.listing import Scanner
from knight.workspace.text import read_text


class Backlink(TypedDict):
    """The first line at which another note links to this one."""

    file_path: str
    title: str
    line: int


class Opened(TypedDict):
    """A note, a log or a file of reflections, as the secret filter shows it."""

    file_path: str
    title: str
    updated_at: str
    repository: str | None
    text: str
    targets: dict[str, str]
    """The path that each of its links leads to, by the link's target."""
    backlinks: list[Backlink]


def opened(view: View, paths: Sequence[str], room: int | None = None) -> Iterator[Opened]:
    """The visible files at these paths, or as many as fit whole into `room` characters."""
    edges, scanner = Edges(view), Scanner(view.workspace)
    for note in filter(None, map(view.note_at, paths)):
        text = read_text(scanner.file_of(note.path)) or ""
        if room is None or len(text) <= room:
            room = room and room - len(text)
            yield _opened(view, edges, note, filtered(view.db, text))


def _opened(view: View, edges: Edges, note: NoteRef, text: str) -> Opened:
    sources = {edge.source.path: edge for edge in reversed(edges.incoming(note))}
    return Opened(
        file_path=note.path,
        title=note.title,
        updated_at=view.time_of(note),
        repository=note.scope or None,
        text=text,
        targets={e.target: e.destination.path for e in edges.outgoing(note) if e.destination},
        backlinks=[
            Backlink(file_path=path, title=edge.source.title, line=edge.line)
            for path, edge in sorted(sources.items(), key=lambda it: -it[1].source.modified)
        ],
    )
