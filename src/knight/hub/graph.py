"""Follow links: context, backlinks, recent notes, tasks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypedDict, TypeVar

from knight.errors import NotFoundError, UsageError
from knight.hub import Operations
from knight.hub.editing.lookup import NoSuchNoteError, named, only_note
from knight.index import listings
from knight.index.database import EACH, each
from knight.index.dates import parse_timeframe
from knight.index.filters import notes_with
from knight.index.links import Edges, Link
from knight.index.listings import Statement, Summary, Task, summary
from knight.index.patterns import edges_at, notes_at
from knight.index.resolver import Resolver, bare
from knight.index.results import page_of
from knight.index.view import NoteRef, View
from knight.workspace.conventions import Caller

if TYPE_CHECKING:
    from knight.index.neighbourhood import Neighbourhood

T = TypeVar("T")

BUDGET = 8000
MIN_SHARE = 400
"""The least room worth giving one note. A page holds fewer notes rather than smaller ones."""
MAX_DEPTH = 10


class GraphContext(TypedDict):
    """The notes at a URL, each with its surroundings."""

    results: "list[Neighbourhood]"
    current_page: int
    page_size: int
    total: int
    has_more: bool


class Recent(TypedDict):
    """Notes changed since a moment, newest first."""

    since: str
    results: list[Summary]
    current_page: int
    total: int
    has_more: bool


class NoteLinks(TypedDict):
    """A note's edges in both directions."""

    note: Summary
    outgoing: list[Link]
    backlinks: list[Link]


class Graph(Operations):
    """Questions about notes and the links between them, answered from the files as they are."""

    def find(self, identifier: str, *, private: bool = False) -> list[NoteRef]:
        """The note that a title, alias, permalink, path or URL names; several if they tie.

        `private` lets the user, and nobody else, name a private note.
        """
        hidden = private and self.hub.caller is Caller.USER
        return self._ask(
            lambda view: Resolver(view).identify(identifier, hidden=hidden), complete=True
        )

    def resolve(self, identifier: str, *, private: bool = False) -> NoteRef:
        """The one note that an identifier names. The error suggests others, or lists a tie."""
        name, hidden = bare(identifier), private and self.hub.caller is Caller.USER
        return self._ask(
            lambda view: only_note(view, identifier, name, hidden=hidden), complete=True
        )

    def similar(self, text: str, limit: int = 5) -> list[NoteRef]:
        """Notes with a name like this one."""
        return self._ask(lambda view: listings.similar(view, bare(text), limit))

    def notes(self, url: str = "*", *, note_types: Sequence[str] = ()) -> list[NoteRef]:
        """The notes that a URL, folder or pattern names, newest first."""

        def listed(view: View) -> list[NoteRef]:
            if not note_types:
                return notes_at(view, url)
            typed = each(notes_with(view, "type", note_types))
            found = view.notes(f"n.id IN {EACH} ORDER BY n.modified DESC, n.path", typed)
            within = set(found if url == "*" else notes_at(view, url))
            return [note for note in found if note in within]

        return self._ask(listed, complete=True)

    def context(
        self,
        url: str,
        *,
        depth: int = 1,
        timeframe: str | None = None,
        page: int = 1,
        page_size: int = 10,
        max_related: int = 10,
        budget: int = BUDGET,
    ) -> GraphContext:
        """The notes at a `memory://` URL and those linked to them, within `budget` characters.

        A `timeframe` keeps only the related notes that changed in it.
        """
        from knight.index.neighbourhood import Reach, neighbourhood

        if not 0 <= depth <= MAX_DEPTH or max_related < 0 or budget < MIN_SHARE:
            raise UsageError(
                f"Depth must be 0 to {MAX_DEPTH}, the number of related notes 0 or more, "
                f"and the budget at least {MIN_SHARE} characters."
            )
        page_size = min(page_size, budget // MIN_SHARE)
        part = page_of(page, page_size)

        def gather(view: View) -> GraphContext:
            notes, follows = notes_at(view, url), None
            if not notes:
                notes, follows = edges_at(view, url)
            since = parse_timeframe(timeframe, view.now).timestamp() if timeframe else None
            reach = Reach(depth, max_related, budget // max(len(notes[part]), 1), since, follows)
            corpus = self.hub.index.corpus(view)
            return GraphContext(
                results=[neighbourhood(corpus, note, reach) for note in notes[part]],
                current_page=page,
                page_size=page_size,
                total=len(notes),
                has_more=len(notes) > part.stop,
            )

        found = self._ask(gather)
        if not found["total"] and "*" not in url:
            raise NoSuchNoteError(url, list(map(named, self.similar(url))))
        return found

    def links(self, identifier: str) -> NoteLinks:
        """A note's own links, and the links to it."""
        path = self.resolve(identifier).path

        def around(view: View) -> NoteLinks:
            for note in view.notes("n.path = ?", path):
                edges = Edges(view)
                return NoteLinks(
                    note=summary(view, note),
                    outgoing=[edge.report() for edge in edges.outgoing(note)],
                    backlinks=[edge.report() for edge in edges.incoming(note)],
                )
            raise NotFoundError(f"{path} has just gone.", "Search for it again.")

        return self._ask(around)

    def unresolved(self) -> list[Link]:
        """Links that lead to no note, or to several."""
        return self._ask(lambda view: [edge.report() for edge in Edges(view).unresolved()])

    def orphans(self) -> list[Summary]:
        """Notes with no link to or from another note."""
        return self._ask(lambda view: [summary(view, note) for note in Edges(view).orphans()])

    def recent(
        self,
        timeframe: str = "7d",
        *,
        note_types: Sequence[str] = (),
        page: int = 1,
        page_size: int = 10,
    ) -> Recent:
        """What changed in a timeframe. `entity`, `observation` and `relation` count as types."""
        part = page_of(page, page_size)
        holding = {"entity": "notes", "observation": "observations", "relation": "links"}

        def changed(view: View) -> Recent:
            since, wanted = parse_timeframe(timeframe, view.now), set(note_types)
            kinds = [f"n.id IN {EACH}"] + [
                "1" if table == "notes" else f"n.id IN (SELECT note FROM {table})"
                for kind, table in holding.items()
                if kind in wanted or not wanted
            ]
            notes = view.notes(
                f"n.modified >= ? AND ({' OR '.join(kinds)}) ORDER BY n.modified DESC, n.path",
                since.timestamp(),
                each(notes_with(view, "type", note_types)),
            )
            return Recent(
                since=since.isoformat(timespec="seconds"),
                results=[summary(view, note) for note in notes[part]],
                current_page=page,
                total=len(notes),
                has_more=len(notes) > part.stop,
            )

        return self._ask(changed)

    def tasks(self, *, closed: bool = False) -> list[Task]:
        """Open task notes, checkboxes and stated tasks; with `closed`, finished ones too."""
        return self._ask(lambda view: listings.tasks(view, closed))

    def observations(self, categories: Sequence[str] = ()) -> list[Statement]:
        """The observations of these categories that still hold, newest note first."""
        return self._ask(lambda view: listings.observations(view, categories))

    def names(self) -> dict[str, list[str]]:
        """Each title and alias, with the paths of the notes that have it."""
        return self._ask(listings.names)

    def _ask(self, question: Callable[[View], T], *, complete: bool = False) -> T:
        def noting(view: View) -> T:
            for notice in view.notices:
                self.hub.listener.warn(notice)
            return question(view)

        return self.hub.index.ask(noting, self.hub.caller, complete=complete)
