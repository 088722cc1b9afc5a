"""Remember, supersede and forget."""

from collections.abc import Sequence

from knight.editing import facts
from knight.editing.facts import Forgotten, Remembered
from knight.hub.operations import Operations, for_private
from knight.workspace.plan import Outcome


class Facts(Operations):
    """A fact is named by a search result's id, by `path:line`, or by its own words."""

    @for_private("change notes")
    def remember(
        self,
        text: str,
        *,
        category: str | None = None,
        tags: Sequence[str] = (),
        supersedes: str | None = None,
    ) -> Outcome[Remembered]:
        """Add a fact to today's note, unless it is known. The one it supersedes is kept, dated."""
        return facts.remember(
            self.hub.editor, text, category=category, tags=tags, supersedes=supersedes
        )

    @for_private("change notes")
    def forget(self, *targets: str, purge: bool = False) -> Outcome[Forgotten]:
        """Remove passages from their notes.

        `purge` also clears them from the index and the journal, so it cannot be undone. It takes
        the words of a fact that was forgotten earlier, too, when the user asks.
        """
        return facts.forget(self.hub.editor, *targets, purge=purge, sync=self.hub.context.follow)
