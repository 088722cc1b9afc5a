"""What this machine remembers between the hooks of one conversation. Owner-only and short-lived."""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from knight.conversations.conversation import Conversation, Turn
from knight.workspace.disk import replace_private
from knight.workspace.location import Workspace
from knight.workspace.paths import private_folder

MAX_WAITING = 8
MAX_SHOWN = 2000
KEPT_SECONDS = 14 * 86_400


@dataclass
class Pending:
    """A conversation's record. Losing it costs at most a turn, which an import brings back."""

    path: Path
    conversation: Conversation
    waiting: list[Turn] = field(default_factory=list)
    """Clean turns that are in no note yet, oldest first."""
    last_prompt: str | None = None
    """A digest of the latest prompt heard, stored or not."""
    shown: list[str] = field(default_factory=list)
    """Digests of the lines that the agent has been given since its context began."""

    @classmethod
    def of(cls, workspace: Workspace, conversation: Conversation) -> "Pending":
        """The record of a conversation; empty if there is none, or it is damaged."""
        path = workspace.state.conversations / f"{conversation.key}.json"
        found = _load(path) or cls(path, conversation)
        found.conversation = conversation
        return found

    def save(self) -> None:
        """Replace the record atomically."""
        if not self.path.exists():
            private_folder(self.path.parent.parent)
            _drop_stale(private_folder(self.path.parent))
        agent, session, folder = self.conversation
        record = {
            "conversation": [agent, session, folder and str(folder)],
            "waiting": [dict(zip(Turn._fields[:5], turn, strict=False)) for turn in self.waiting],
            "last_prompt": self.last_prompt,
            "shown": self.shown[-MAX_SHOWN:],
        }
        replace_private(self.path, json.dumps(record, default=str).encode())


def postpone(workspace: Workspace, conversation: Conversation, turns: list[Turn]) -> None:
    """Keep finished turns that could not be written, for whichever capture comes next."""
    path = workspace.state.postponed_turns / f"{time.time_ns()}-{os.getpid()}.json"
    Pending(path, conversation, turns).save()


def postponed(workspace: Workspace) -> list[Pending]:
    """The oldest few postponed records."""
    paths = sorted((workspace.state.postponed_turns).glob("*.json"))[:MAX_WAITING]
    return [record for path in paths if (record := _load(path))]


def _load(path: Path) -> Pending | None:
    try:
        record = json.loads(path.read_bytes())
        agent, session, folder = record["conversation"]
        waiting = [
            Turn(**turn | {"time": datetime.fromisoformat(turn["time"])})
            for turn in record["waiting"]
        ]
        conversation = Conversation(agent, session, folder and Path(folder))
        return Pending(path, conversation, waiting, record["last_prompt"], record["shown"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _drop_stale(folder: Path) -> None:
    oldest = time.time() - KEPT_SECONDS
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):  # Another hook may be tidying too.
            if entry.is_file() and entry.stat().st_mtime < oldest:
                os.unlink(entry)
