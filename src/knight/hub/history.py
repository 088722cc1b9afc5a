"""What Knight changed, and taking it back."""

from datetime import datetime
from pathlib import Path
from typing import TypedDict

from knight.hub.operations import Operations, for_user
from knight.workspace.journal import JournalEntry
from knight.workspace.paths import name_of
from knight.workspace.plan import Outcome


class PastChange(TypedDict):
    """A journal entry, without any of the text that it holds."""

    id: int
    time: str
    title: str
    automatic: bool
    undone: bool
    changes: list[dict[str, str]]


class History(Operations):
    """The journal, and undo."""

    @for_user("see the history")
    def entries(self, limit: int = 20, *, automatic: bool = False) -> list[PastChange]:
        """The latest changes, newest first; with `automatic`, captures and refreshes too."""
        root = self.hub.workspace.root
        zone = self.hub.workspace.now().tzinfo
        return [
            PastChange(
                id=entry.id,
                time=datetime.fromisoformat(entry.time).astimezone(zone).isoformat(),
                title=entry.title,
                automatic=entry.automatic,
                undone=entry.undone,
                changes=[{"action": d.action, "path": name_of(Path(d.path), root)} for d in deltas],
            )
            for entry, deltas in self.hub.writer.history(limit, automatic=automatic)
        ]

    @for_user("undo")
    def undo(self, entry: int | None = None) -> Outcome[JournalEntry]:
        """Reverse a change; by default the latest that the user asked for."""
        outcome = self.hub.heartbeat.following(lambda: self.hub.writer.undo(entry))
        self.hub.context.follow(outcome.plan)
        return outcome
