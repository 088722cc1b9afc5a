"""The edges between notes: outgoing, incoming, unresolved, and the notes that have none."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypedDict

from knight.index.graph.resolver import Resolver, tail_of
from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View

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
        self._plain = (
            "(SELECT iif(count(*) = 1, min(n.id), NULL) FROM notes n "
            f"WHERE n.stem = x.stem AND {view.in_scope})"
        )
        """Where the link `x` leads, if it names exactly one file. The resolver is much slower."""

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
        page = "" if sites else " AND (target NOT LIKE '/%' OR target LIKE '%.md')"
        return [
            edge
            for edge in self._shown(self._doubtful() + page)
            if not edge.destination and not self._resolver.leads_elsewhere(edge.source, edge.target)
        ]

    def pairs(self) -> set[tuple[int, int]]:
        """The ids at the two ends of each link from one note to another."""
        sql = f"SELECT x.note, {self._plain} FROM links x WHERE {self._joins()}"
        return {*self._view.db.execute(sql), *self._pairs(self._doubtful())}

    def among(self, notes: list[NoteRef]) -> set[tuple[int, int]]:
        """The ids at the two ends of each link from one of these notes to another."""
        ids = {note.id for note in notes}
        where = f"x.note IN {EACH} AND +x.tail IN {EACH}"
        return {
            pair for pair in self._pairs(where, each(ids), self._tails(notes)) if pair[1] in ids
        }

    def most_linked_to(self, most: int) -> dict[int, int]:
        """About how many links lead to each of the most linked notes, by its id.

        Links are counted by the last part of their target, and only one of each kind is followed.
        """
        sql = "SELECT min(rowid), count(*) FROM links GROUP BY tail ORDER BY 2 DESC LIMIT ?"
        counts = dict(self._view.db.execute(sql, most))
        found = self._followed(f"x.rowid IN {EACH}", each(counts))
        return {edge.destination.id: counts[row] for row, edge in found if edge.destination}

    def orphans(self) -> list[NoteRef]:
        """The notes that are joined to no other."""
        joined = f"SELECT 1 FROM links x WHERE {self._joins()} AND"
        notes = self._view.notes(
            f"n.markdown AND NOT EXISTS ({joined} x.note = n.id) "
            f"AND NOT EXISTS ({joined} x.stem = n.stem)"
        )
        where = f"x.note IN {EACH} OR x.tail IN {EACH}"
        pairs = self._pairs(where, each(note.id for note in notes), self._tails(notes))
        linked = set(chain.from_iterable(pairs))
        return sorted((note for note in notes if note.id not in linked), key=lambda n: n.path)

    def _joins(self) -> str:
        """The condition that the link `x` plainly leads from one visible note to another."""
        unseen = f"FROM notes n WHERE NOT ({self._view.visible})"
        return (
            f"{self._plain} != x.note AND x.note NOT IN (SELECT id {unseen}) "
            f"AND x.stem NOT IN (SELECT stem {unseen} AND {self._view.in_scope})"
        )

    def _doubtful(self) -> str:
        """The condition that only the resolver can tell where the link `x` leads."""
        unique = (
            f"SELECT stem FROM notes n WHERE {self._view.in_scope} GROUP BY 1 HAVING count(*) = 1"
        )
        return f"(x.stem IS NULL OR x.stem IN (SELECT stem FROM links EXCEPT {unique} ORDER BY 1))"

    def _pairs(self, where: str, *parameters: object) -> set[tuple[int, int]]:
        found = self._shown(where, *parameters)
        ends = ((edge.source.id, edge.destination.id) for edge in found if edge.destination)
        return {pair for pair in ends if pair[0] != pair[1]}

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
        return (edge for _, edge in self._followed(where, *parameters))

    def _followed(self, where: str, *parameters: object) -> Iterator[tuple[int, Edge]]:
        """The links that meet a condition, each with its row id, by their notes' paths."""
        view = self._view
        columns = f"rowid, note, {self._plain}, target, markdown, line, type, context"
        rows = view.db.execute(
            f"SELECT {columns} FROM links x WHERE {where}", *parameters
        ).fetchall()
        if len({row[3] for row in rows if not row[2]}) > _MANY:
            self._resolver.load_all()
        ends = each({end for row in rows for end in row[1:3] if end})
        notes = {note.id: note for note in view.notes(f"n.id IN {EACH}", ends)}
        rows = [row for row in rows if row[1] in notes and (not row[2] or row[2] in notes)]
        rows.sort(key=lambda row: (notes[row[1]].path, row[0]))
        for row, note, plain, target, markdown, line, kind, context in rows:
            source = notes[note]
            destination = notes.get(plain) or self._resolver.follow(source.path, target, markdown)
            if not destination or view.sees(destination):
                yield row, Edge(source, line, kind, target, context, destination)
