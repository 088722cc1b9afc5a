"""What a change to notes works with: one caller's limits, the index and the writer."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from knight.editing.access import Access
from knight.errors import KnightError, RefusedError
from knight.index import Index
from knight.index.store.view import View
from knight.workspace.notices import Notice
from knight.workspace.plan import Outcome, Plan
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.workspace.writer import Writer


Propose = Callable[[Plan, str, str, str], object]
"""Files a candidate in a plan, given a source's path, its text and the text proposed for it."""


class Editor:
    """One caller during one operation on a workspace's notes."""

    def __init__(self, viewer: Viewer, index: Index, writer: Writer) -> None:
        self.workspace = writer.workspace
        self.workspace.require_folder()
        self.viewer, self.index, self.writer = viewer, index, writer
        self.access = Access(self.workspace, viewer)
        self.propose: Propose = _refuse

    def ask[T](
        self,
        question: Callable[[View], T],
        *,
        complete: bool = False,
        time_limit: float | None = None,
    ) -> T:
        """Ask the index about the notes that this caller may see."""
        return self.index.ask(question, self.viewer, complete=complete, time_limit=time_limit)

    def across_repositories(self) -> Editor:
        """The same caller, reaching every repository that is not sealed.

        It is for work on the caller's behalf, of which nothing may be told to the caller.
        """
        return Editor(self.viewer._replace(everywhere=True), self.index, self.writer)

    def commit[T](self, title: str, build: Callable[[Plan], T], *, ask: bool = False) -> Outcome[T]:
        """Apply a plan and index what it wrote. If only the indexing fails, that is a notice."""

        def with_candidates(plan: Plan) -> T:
            self.access.proposed.clear()
            value = build(plan)
            for change in self.access.proposed:
                self.propose(plan, *change)
            return value

        outcome = self.writer.commit(title, with_candidates, ask=ask)
        try:
            if outcome.applied:
                self.index.changed(change.path for change in outcome.plan.changes)
        except KnightError as error:
            self.writer.listener.warn(Notice.of(error))
        return outcome


def _refuse(plan: Plan, path: str, before: str, after: str) -> None:
    raise RefusedError(
        f"Every agent loads {path}, so it cannot be changed from inside a repository.",
        "Ask the user to make the change.",
    )
