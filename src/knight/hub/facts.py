"""Remember, supersede and forget."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from knight.hub.notes import editor_for
from knight.hub.operations import Operations, for_private, for_user
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome, Plan

if TYPE_CHECKING:
    from knight.editing.forgetting import Forgetting, Forgotten
    from knight.editing.remembering import Remembered


class Facts(Operations):
    """A fact is named by a search result's id, by `path:line`, or by its own words.

    Forgetting is one change that `knight undo` reverses. With `purge`, which is the user's alone,
    the text also leaves the index, the journal and Knight's other records, and there is no undo.
    """

    @for_private("change notes")
    def remember(
        self,
        text: str,
        *,
        category: str | None = None,
        tags: Sequence[str] = (),
        supersedes: str | None = None,
        long_term: bool = False,
    ) -> Outcome[Remembered]:
        """Add a fact to today's note or, for the user, straight to `long_term` memory.

        The one that it supersedes is kept as history, and so are that one's echoes.
        """
        from knight.editing.remembering import remember

        outcome = remember(
            editor_for(self.hub),
            text,
            category=category,
            tags=tags,
            supersedes=supersedes,
            long_term=long_term,
        )
        if supersedes or long_term:
            self.hub.context.follow(outcome.plan)
        return outcome

    @for_private("change notes")
    def forget(self, *targets: str, purge: bool = False) -> Outcome[Forgotten]:
        """Remove passages from their notes, with their echoes in conversations and imports.

        A purge also takes the words of a fact that was forgotten earlier.
        """
        from knight.editing.forgetting import forget

        return forget(self._forgetting(purge), targets)

    @for_user("forget a person or subject")
    def forget_about(self, subject: str, *, purge: bool = False) -> Outcome[Forgotten]:
        """Remove every line that names a person or subject, by any alias, and its own notes."""
        from knight.editing.subjects import forget_about

        return forget_about(self._forgetting(purge), subject)

    @for_user("forget a repository")
    def forget_in(self, folder: str | Path, *, purge: bool = False) -> Outcome[Forgotten]:
        """Remove all that is stored for a folder's repository, and for any below it."""
        from knight.editing.subjects import forget_in
        from knight.upkeep.seals import ids_in

        place = expand(folder)
        return forget_in(self._forgetting(purge), place, ids_in(self.hub.workspace, place))

    def _forgetting(self, purge: bool) -> Forgetting:
        from knight.conversations.conversation_notes import keep_marks
        from knight.editing.forgetting import Forgetting
        from knight.learning.proposals import plan_dropping

        def record(plan: Plan, texts: list[str]) -> None:
            keep_marks(plan)
            plan_dropping(plan, texts)

        return Forgetting(editor_for(self.hub), purge, record, self.hub.context.follow)
