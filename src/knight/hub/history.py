"""What Knight changed, and taking it back."""

from datetime import datetime
from pathlib import Path
from typing import TypedDict

from knight.hub import Operations
from knight.workspace.journal import Entry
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

    def entries(self, limit: int = 20, *, automatic: bool = False) -> list[PastChange]:
        """The latest changes, newest first; with `automatic`, captures and refreshes too."""
        self._require_user("see the history")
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

    def undo(self, entry: int | None = None) -> Outcome[Entry]:
        """Reverse a change; by default the latest that the user asked for."""
        self._require_user("undo")
        outcome = self.hub.heartbeat.following(lambda: self.hub.writer.undo(entry))
        self.hub.context.follow(outcome.plan)
        return outcome
