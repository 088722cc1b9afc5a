"""The workspace as a whole: what the dashboard asks beyond the other groups' operations."""

import sys
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import TypedDict

from knight import __version__
from knight.context.project_list import PROJECTS, Project, read_projects
from knight.conversations.standing import Standing, standing
from knight.hub import Caller, Hub, Listener
from knight.hub.learning import Rules
from knight.hub.memo import Memo
from knight.hub.operations import Operations, for_user
from knight.index.graph.overview import listing, note_map, timeline
from knight.index.graph.overview.listing import Listed, Totals
from knight.index.graph.overview.note_map import NoteMap
from knight.index.graph.overview.opened import Opened, opened
from knight.index.graph.overview.remembered import Remembered, remembered
from knight.index.graph.tasks import Task
from knight.index.search.results import Result
from knight.index.store.view import View
from knight.learning.doubts import open_doubts, plan_dismissal
from knight.learning.reflections import read_reflections
from knight.upkeep.saved_page import plan_page
from knight.workspace import settings
from knight.workspace.plan import Outcome
from knight.workspace.scope import Known


class Glance(TypedDict):
    """Whose workspace it is, and how much it holds."""

    version: str
    generated: str
    language: str
    ai_name: str
    user_name: str
    counts: dict[str, int]


class Overview(Operations):
    """The whole workspace at a glance, as the dashboard shows it."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.reader = hub
        """The hub whose view of the notes the answers are from."""
        self._learned, self._tasks = Memo[Rules](), Memo[list[Task]]()
        self._doubts = Memo[dict[str, Result]]()

    @for_user("see the dashboard")
    def without_sealed(self) -> Overview:
        """The same operations, with nothing of a sealed repository in their answers."""
        other = Overview(self.hub)
        outside = self.hub.viewer._replace(caller=Caller.AGENT, repository=None, everywhere=True)
        other.reader = self.hub.viewing(outside)
        return other

    @for_user("see the dashboard")
    def glance(self) -> Glance:
        """Gather the main figures."""
        workspace = self.hub.workspace
        return Glance(
            version=__version__,
            generated=workspace.now().isoformat(timespec="seconds"),
            language=workspace.config[settings.LANGUAGE],
            ai_name=workspace.config[settings.AI_NAME],
            user_name=workspace.config[settings.USER_NAME],
            counts={
                "notes": self._ask(listing.count),
                "links": self._ask(note_map.link_count),
                "active_projects": sum(project["active"] for project in self.projects()),
                "open_tasks": len(self.tasks()),
                "reflections": len(read_reflections(workspace, Listener())),
                "rules": len(self.learned()["rules"]),
            },
        )

    @for_user("see the dashboard")
    def version(self) -> str:
        """A text that changes with any note, with any change by Knight, and with the day."""
        workspace = self.hub.workspace
        journal = workspace.state.journal  # To read it would be to wait for any writer.
        written = journal.stat().st_mtime_ns if journal.exists() else 0
        return f"{self._ask(listing.version)} {written} {workspace.now().date()}"

    @for_user("see the dashboard")
    def is_indexing(self) -> bool:
        """Whether some notes are missing from the answers, since they wait to be indexed."""
        return self._ask(lambda view: any(notice.code == "indexing" for notice in view.notices))

    @for_user("see the dashboard")
    def learned(self) -> Rules:
        """The candidates and rules, analysed again only after a change."""
        return self._learned.get(self.version(), self.reader.learning.rules)

    @for_user("see the dashboard")
    def tasks(self) -> list[Task]:
        """The open tasks, read again only after a change."""
        return self._tasks.get(self.version(), self.reader.graph.tasks)

    @for_user("see the dashboard")
    def doubts(self) -> dict[str, Result]:
        """The facts that seem to have a later word, by the names that `dismiss` takes."""

        def find() -> dict[str, Result]:
            facts = self.reader.search.contradicted(sys.maxsize)
            return self._ask(lambda view: open_doubts(view, facts))

        return self._doubts.get(self.version(), find)

    @for_user("decide on facts")
    def dismiss(self, doubt: str) -> Outcome[None]:
        """Record that a fact and its later word both hold, so that they are not raised again."""
        return self.hub.writer.commit(
            "keep both facts", lambda plan: plan_dismissal(plan, self.hub.workspace, doubt)
        )

    @for_user("see the dashboard")
    def projects(self) -> list[Project]:
        """The projects in PROJECTS.md. Each one's `link` is the path of its note, if it has one."""
        return [
            project | {"link": note["targets"].get(project["link"] or "")}
            for note in self.opened([PROJECTS])
            for project in read_projects(note["text"])
        ]

    @for_user("see the dashboard")
    def latest(self, part: slice) -> tuple[list[Listed], int]:
        """Some of the notes, the latest changed first, and how many there are."""
        return self._ask(lambda view: listing.latest(view, part))

    @for_user("see the dashboard")
    def opened(self, paths: Sequence[str], room: int | None = None) -> list[Opened]:
        """Whole notes with their links and backlinks; with `room`, up to so many characters."""
        return self._ask(lambda view: list(opened(view, paths, room)))

    @for_user("see the dashboard")
    def unseen_paths(self) -> list[str]:
        """The files that the answers leave out: private notes, and perhaps sealed ones."""
        return self._ask(listing.unseen_paths)

    @for_user("see the dashboard")
    def remembered(self, part: slice) -> tuple[list[Remembered], int]:
        """Some of the remembered facts, the latest first, and how many there are."""
        return self._ask(lambda view: remembered(view, part))

    @for_user("see the dashboard")
    def days(self) -> list[timeline.Day]:
        """How much changed on each day, the latest first."""
        return self._ask(timeline.days)

    @for_user("see the dashboard")
    def changed_on(self, day: date, part: slice) -> list[timeline.Changed]:
        """Some of the files that changed on a day."""
        return self._ask(lambda view: timeline.changed_on(view, day, part))

    @for_user("see the dashboard")
    def totals(self) -> Totals:
        """The number of notes and the latest day of each scope."""
        return self._ask(listing.totals)

    @for_user("see the dashboard")
    def standing(self, scope: str, most: int) -> list[Standing]:
        """How the last conversations in a repository, or outside any, left the work."""
        resolve = Known(self.hub.workspace).resolve

        def read(view: View) -> list[Standing]:
            return standing(view, [s for s in ("", *view.scopes()) if resolve(s) == scope], most)

        return self._ask(read)

    @for_user("see the dashboard")
    def note_map(self, most: int, folder: str = "", around: str = "") -> NoteMap:
        """A folder's notes and links: at most the best linked ones, and those `around` a path."""
        return self._ask(lambda view: note_map.note_map(view, most, folder, around))

    @for_user("save the dashboard")
    def save_page(self, html: str, output: str | Path | None = None) -> Outcome[Path]:
        """Write the page for its owner alone and, in the workspace, keep it out of git."""
        return self.hub.writer.commit(
            "dashboard", lambda plan: plan_page(plan, html, output), automatic=True
        )

    def _ask[T](self, question: Callable[[View], T]) -> T:
        return self.hub.index.ask(question, self.reader.viewer)
