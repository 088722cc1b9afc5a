"""A conversation, its turns, and the settings that switch capture and recall off."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from knight.conversations.work import Interjection, Work
from knight.workspace.location import Workspace
from knight.workspace.repositories import Repository, find_repository
from knight.workspace.text import digest

USER = "User"
OWN_ID = "knight:"
"""Opens the id that Knight gives a turn when the agent gives none."""

_SPEAKERS = {
    "claude-ai": "Claude",
    "chatgpt": "ChatGPT",
    "opencode": "OpenCode",
    "openclaw": "OpenClaw",
    "vscode": "VSCode",
}


def short_digest(text: str, length: int) -> str:
    """The start of a text's hash, whatever its spacing."""
    return digest(" ".join(text.split()).encode(errors="replace"))[:length]


class Conversation(NamedTuple):
    """One agent's session, under the id that the agent gave it, and its working folder."""

    agent: str
    session: str
    folder: Path | None = None

    @property
    def label(self) -> str:
        """The agent's name as it may stand in a path."""
        kept = "".join(c if c.isascii() and c.isalnum() else "-" for c in self.agent.lower())
        return kept[:32].strip("-") or "agent"

    @property
    def key(self) -> str:
        """Names the conversation in its notes' paths, the same on every machine."""
        return f"{self.label}-{short_digest(self.session, 10)}"

    @property
    def speaker(self) -> str:
        """What the agent's lines are attributed to."""
        return _SPEAKERS.get(self.label, self.label.capitalize())

    def repository(self, workspace: Workspace) -> Repository | None:
        """Where its words belong; None is everywhere, as for OpenClaw's private chat."""
        return None if self.label == "openclaw" else find_repository(workspace, self.folder)


class Author(StrEnum):
    """Who wrote a prompt."""

    USER = "user"
    PLAN = "plan"
    """The agent: it is the plan that the user approved."""
    PROGRAM = "program"
    """A program that runs the agent from a template."""
    REPORT = "report"
    """The agent's host, to say that work in the background has ended."""
    UNATTENDED = "unattended"
    """A schedule, a channel, a heartbeat or another agent."""


class Turn(NamedTuple):
    """What the user said and the agent's final reply. `id` is the agent's, where it has one."""

    prompt: str
    reply: str
    time: datetime
    id: str | None = None
    author: Author = Author.USER
    interjections: tuple[Interjection, ...] = ()
    work: Work = Work()
    folder: Path | None = None
    """Where it began. A session can move."""
    last_folder: Path | None = None
