"""The edges between notes: outgoing, incoming, unresolved, and the notes that have none."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypedDict

from knight.index.graph.resolver import Resolver, tail_of
from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View
from knight.workspace.conventions import is_note_path

_MANY = 10_000
"""With more different targets than this to follow, all names are read at once."""


class Link(TypedDict):
    """A relation as it is reported. `to_path` is None while its note does not exist."""

    type: str
    relation_type: str
    from_entity: str
    from_path: str
    to_entity: str
    to_path: str | None
    target: str
    line: int
    context: str | None


class Edge(NamedTuple):
    """A link with the notes at its ends."""

    source: NoteRef
    line: int
    type: str
    target: str
    context: str | None
    destination: NoteRef | None

    def report(self) -> Link:
        """The edge as front ends show it."""
        return Link(
            type="relation",
            relation_type=self.type,
            from_entity=self.source.title,
            from_path=self.source.path,
            to_entity=self.destination.title if self.destination else self.target,
            to_path=self.destination.path if self.destination else None,
            target=self.target,
            line=self.line,
            context=self.context,
        )


class Edges:
    """The edges that a caller may see. One that leads to a hidden note is not among them."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._resolver = Resolver(view)

    def outgoing(self, note: NoteRef) -> list[Edge]:
        """A note's own links, in order."""
        return list(self._shown("x.note = ?", note.id))

    def incoming(self, note: NoteRef) -> list[Edge]:
        """The links in other notes that lead to this one."""
        found = self._shown(f"x.tail IN {EACH} AND x.note != ?", self._tails([note]), note.id)
        return [edge for edge in found if edge.destination == note]

    def unresolved(self, *, sites: bool = True) -> list[Edge]:
        """The links that lead to no note, or to several.

        Without `sites`, one like `/help/start` counts as a page of some website, and is left out.
        """
        doubtful = self._sorted_out()[1]
        page = "" if sites else " AND (target NOT LIKE '/%' OR target LIKE '%.md')"
        return [
            edge
            for edge in self._shown(f"x.rowid IN {EACH}{page}", each(doubtful))
            if not edge.destination and not self._resolver.leads_elsewhere(edge.source, edge.target)
        ]

    def pairs(self) -> set[tuple[int, int]]:
        """The ids at the two ends of each link from one note to another."""
        plain, doubtful = self._sorted_out()
        followed = self._shown(f"x.rowid IN {EACH}", each(doubtful))
        ends = ((e.source.id, e.destination.id) for e in followed if e.destination)
        return self._visible([*plain, *ends])

    def among(self, notes: list[NoteRef]) -> set[tuple[int, int]]:
        """The ids at the two ends of each link from one of these notes to another."""
        ids = {note.id for note in notes}
        found = self._shown(
            f"x.note IN {EACH} AND +x.tail IN {EACH}", each(ids), self._tails(notes)
        )
        pairs = {(edge.source.id, edge.destination.id) for edge in found if edge.destination}
        return {pair for pair in pairs if pair[0] != pair[1] and pair[1] in ids}

    def most_linked_to(self, most: int) -> dict[int, int]:
        """About how many links lead to each of the most linked notes, by its id.

        Links are counted by the last part of their target, and only one of each kind is followed.
        """
        sql = "SELECT min(rowid), count(*) FROM links GROUP BY tail ORDER BY 2 DESC LIMIT ?"
        counts = self._view.db.execute(sql, most).fetchall()
        found = ((self._shown("x.rowid = ?", row), count) for row, count in counts)
        return {e.destination.id: count for edges, count in found for e in edges if e.destination}

    def orphans(self) -> list[NoteRef]:
        """The notes that are joined to no other."""
        plain, doubtful = self._sorted_out()
        alone = set(self._view.db.column("SELECT id FROM notes WHERE markdown"))
        alone = alone.difference(*zip(*self._visible(plain), strict=True))
        # Only a link from or to one of these can change the answer.
        notes = self._view.notes(f"n.id IN {EACH} ORDER BY n.path", each(alone))
        where = f"x.rowid IN {EACH} AND (+x.note IN {EACH} OR +x.tail IN {EACH})"
        followed = self._shown(where, each(doubtful), each(alone), self._tails(notes))
        pairs = self._visible((e.source.id, e.destination.id) for e in followed if e.destination)
        alone = alone.difference(*zip(*pairs, strict=True))
        return [note for note in notes if note.id in alone]

    def _visible(self, pairs: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
        """The pairs that join two different notes, both of which the caller may see."""
        sql = f"SELECT id FROM notes n WHERE NOT ({self._view.visible})"
        hidden = set(self._view.db.column(sql))
        return {pair for pair in pairs if pair[0] != pair[1] and hidden.isdisjoint(pair)}

    def _sorted_out(self) -> tuple[list[tuple[int, int]], list[int]]:
        """The two ends of each link whose destination is plain, and the row ids of the others.

        A wikilink that spells the name of exactly one file leads there from any folder. Most links
        do, and the resolver would take ten times as long to say so.
        """
        files: dict[str, int] = {}
        spelt: dict[str, str] = {}
        for note, path, scope in self._view.db.execute(
            "SELECT id, path, scope FROM notes WHERE markdown"
        ):
            if scope not in self._view.hidden_scopes:
                name = path[path.rfind("/") + 1 : path.rfind(".")]
                spelt[name] = key = unicodedata.normalize("NFC", name).casefold().replace("_", "-")
                files[key] = 0 if key in files else note
        only = {name: files[key] for name, key in spelt.items() if not is_note_path(name)}
        plain, doubtful = [], []
        for row, note, target in self._view.db.execute(
            "SELECT rowid, note, iif(markdown, '', target) FROM links"
        ):
            if destination := only.get(target):
                plain.append((note, destination))
            else:
                doubtful.append(row)
        return plain, doubtful

    def possible_sources(self, paths: Iterable[str], new_names: Iterable[str]) -> list[str]:
        """Every note that may hold a link to one of these paths or names.

        Hidden text is not indexed, so all the notes that have some are included.
        """
        notes = self._view.notes(f"n.path IN {EACH}", each(paths), hidden=True)
        linking = f"n.withholds OR n.id IN (SELECT note FROM links WHERE tail IN {EACH})"
        tails = self._tails(notes, new_names)
        if any(note.private for note in notes):  # Its names are not stored either.
            linking += " OR n.id IN (SELECT note FROM links)"
        found = self._view.notes(f"n.markdown AND ({linking})", tails, hidden=True)
        return sorted(note.path for note in found)

    def _tails(self, notes: list[NoteRef], more: Iterable[str] = ()) -> str:
        names = set(more)
        for note in notes:
            names |= {note.path, note.title, note.permalink, *self._view.aliases(note)}
        return each(map(tail_of, names))

    def _shown(self, where: str, *parameters: object) -> Iterator[Edge]:
        sql = f"SELECT note, line, type, target, context, markdown FROM links x WHERE {where}"
        rows = self._view.db.execute(f"{sql} ORDER BY rowid", *parameters).fetchall()
        if len({row[3] for row in rows}) > _MANY:
            self._resolver.load_all()
        linking = self._view.notes(f"n.id IN {EACH}", each({row[0] for row in rows}))
        sources = {note.id: note for note in linking}
        rows = sorted((row for row in rows if row[0] in sources), key=lambda r: sources[r[0]].path)
        for note, line, kind, target, context, markdown in rows:
            source = sources[note]
            destination = self._resolver.follow(source.path, target, bool(markdown))
            if not destination or self._view.sees(destination):
                yield Edge(source, line, kind, target, context, destination)
