"""Follow links: context, backlinks, recent notes, tasks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypedDict

from knight.editing.lookup import NoSuchNoteError, named, only_note
from knight.errors import NotFoundError, UsageError
from knight.hub.operations import Operations, for_anyone, for_private
from knight.index.graph import listings, tasks
from knight.index.graph.links import Edges, Link
from knight.index.graph.listings import Statement, Summary, summary
from knight.index.graph.resolver import Resolver, bare
from knight.index.graph.tasks import Task
from knight.index.graph.urls import edges_at, notes_at
from knight.index.search.results import page_of
from knight.index.store.view import NoteRef, View
from knight.language.dates import parse_timeframe
from knight.workspace.conventions import Caller

if TYPE_CHECKING:
    from knight.editing.tasks import Closed
    from knight.index.graph.neighbourhood import Neighbourhood
    from knight.workspace.plan import Outcome


BUDGET = 8000
MIN_SHARE = 400
"""The least room worth giving one note. A page holds fewer notes rather than smaller ones."""
MAX_DEPTH = 10


class GraphContext(TypedDict):
    """The notes at a URL, each with its surroundings."""

    results: list[Neighbourhood]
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

    @for_anyone
    def find(self, identifier: str, *, private: bool = False) -> list[NoteRef]:
        """The note that a title, alias, permalink, path or URL names; several if they tie.

        `private` lets the user, and nobody else, name a private note.
        """
        hidden = private and self.hub.caller is Caller.USER
        return self._ask(
            lambda view: Resolver(view).identify(identifier, hidden=hidden), complete=True
        )

    @for_anyone
    def resolve(self, identifier: str, *, private: bool = False) -> NoteRef:
        """The one note that an identifier names. The error suggests others, or lists a tie."""
        name, hidden = bare(identifier), private and self.hub.caller is Caller.USER
        return self._ask(
            lambda view: only_note(view, identifier, name, hidden=hidden), complete=True
        )

    @for_anyone
    def similar(self, text: str, limit: int = 5) -> list[NoteRef]:
        """Notes with a name like this one."""
        return self._ask(lambda view: listings.similar(view, bare(text), limit))

    @for_anyone
    def notes(self, url: str = "*", *, note_types: Sequence[str] = ()) -> list[NoteRef]:
        """The notes that a URL, folder or pattern names, newest first."""

        def listed(view: View) -> list[NoteRef]:
            if not note_types:
                return notes_at(view, url)
            found = listings.of_types(view, note_types)
            within = set(found if url == "*" else notes_at(view, url))
            return [note for note in found if note in within]

        return self._ask(listed, complete=True)

    @for_anyone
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
        from knight.index.graph.neighbourhood import Reach, neighbourhood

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

    @for_anyone
    def links(self, identifier: str) -> NoteLinks:
        """A note's own links, and the links to it."""
        path = self.resolve(identifier).path

        def around(view: View) -> NoteLinks:
            if note := view.note_at(path):
                edges = Edges(view)
                return NoteLinks(
                    note=summary(view, note),
                    outgoing=[edge.report() for edge in edges.outgoing(note)],
                    backlinks=[edge.report() for edge in edges.incoming(note)],
                )
            raise NotFoundError(f"{path} has just gone.", "Search for it again.")

        return self._ask(around)

    @for_anyone
    def unresolved(self) -> list[Link]:
        """Links that lead to no note, or to several."""
        return self._ask(lambda view: [edge.report() for edge in Edges(view).unresolved()])

    @for_anyone
    def orphans(self) -> list[Summary]:
        """Notes with no link to or from another note."""
        return self._ask(lambda view: [summary(view, note) for note in Edges(view).orphans()])

    @for_anyone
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

        def changed(view: View) -> Recent:
            since = parse_timeframe(timeframe, view.now)
            notes, total = listings.changed_since(view, since, note_types, part)
            return Recent(
                since=since.isoformat(timespec="seconds"),
                results=[summary(view, note) for note in notes],
                current_page=page,
                total=total,
                has_more=total > part.stop,
            )

        return self._ask(changed)

    @for_anyone
    def tasks(self, *, closed: bool = False, due: str | bool = False) -> list[Task]:
        """Open task notes, checkboxes and stated tasks by due date; with `closed`, all of them.

        `due` keeps those that are overdue or due within a week, or by a day such as `Friday`.
        """
        return self._ask(lambda view: tasks.tasks(view, closed, tasks.last_day(due, view.now)))

    @for_private("close tasks")
    def close_task(self, task: str) -> Outcome[Closed]:
        """Mark a task as done, named by its id or its words. A recurring one gets its next date."""
        from knight.editing.tasks import close
        from knight.hub.notes import editor_for

        outcome = close(editor_for(self.hub), task)
        self.hub.context.follow(outcome.plan)
        return outcome

    @for_anyone
    def observations(self, categories: Sequence[str] = ()) -> list[Statement]:
        """The observations of these categories that still hold, newest note first."""
        return self._ask(lambda view: listings.observations(view, categories))

    @for_anyone
    def names(self) -> dict[str, list[str]]:
        """Each title and alias, with the paths of the notes that have it."""
        return self._ask(listings.names)

    def _ask[T](self, question: Callable[[View], T], *, complete: bool = False) -> T:
        def noting(view: View) -> T:
            for notice in view.notices:
                self.hub.listener.warn(notice)
            return question(view)

        with self.hub.listener.busy("the notes and their links"):
            return self.hub.index.ask(noting, self.hub.viewer, complete=complete)
