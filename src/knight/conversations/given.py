"""What each conversation was handed, and why. It is kept on this machine, and holds no text.

Lines are recorded by id and prompts by digest, so what the user forgets is gone from here too.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from knight.conversations.conversation import Conversation
from knight.conversations.pending import drop_stale
from knight.workspace.disk import replace_private
from knight.workspace.location import Workspace
from knight.workspace.paths import private_folder

Reason = Literal[
    "match",
    "earlier",
    "exchange",
    "error",
    "files",
    "handoff",
    "own",
    "unfinished",
    "lately",
    "candidates",
    "rule",
    "pitfall",
    "task",
    "project",
    "recent",
]

MOST_DELIVERIES = 20
MOST_DIGESTS = 2000


class Item(NamedTuple):
    """One line that was handed over. `score` is how well it bore on the prompt, from 0 to 1."""

    id: str
    reason: Reason
    score: float | None = None


class Delivery(NamedTuple):
    """What one hook handed over."""

    time: str
    prompt: str | None
    """The digest that marks the prompt's turn in its note; None for a brief."""
    items: list[Item]
    characters: int
    silence: str = ""
    """Why nothing was sought or found."""


@dataclass
class Given:
    """One conversation's record. If it is lost, some lines are handed over a second time."""

    path: Path
    agent: str
    scope: str = ""
    deliveries: list[Delivery] = field(default_factory=list)
    briefed: list[str] = field(default_factory=list)
    recalled: list[str] = field(default_factory=list)
    """The digests of the lines in the agent's context: from its brief, and since then."""
    newest: int = 0
    """How many of `recalled` the last delivery added."""

    @classmethod
    def of(cls, workspace: Workspace, conversation: Conversation) -> Given:
        """The record of a conversation; empty if there is none, or it is damaged."""
        path = workspace.state.given / f"{conversation.key}.json"
        return _load(path) or cls(path, conversation.label)

    @property
    def known(self) -> list[str]:
        """The digests of all that the agent has."""
        return self.briefed + self.recalled

    def take_back(self, prompt: str | None) -> None:
        """Undo the last delivery if it was for this prompt, since it never reached the agent."""
        if self.deliveries and self.deliveries[-1].prompt == prompt:
            self.deliveries.pop()
            del self.recalled[len(self.recalled) - self.newest :]
            self.newest = 0

    def add(self, delivery: Delivery, digests: list[str]) -> None:
        """Record a delivery that joins the agent's context."""
        self.deliveries.append(delivery)
        self.recalled += digests
        self.newest = len(digests)

    def start(self, delivery: Delivery, digests: list[str]) -> None:
        """Record the brief of a new context. The same brief as before is listed once."""
        briefs = [earlier for earlier in self.deliveries if earlier.prompt is None]
        if not briefs or briefs[-1].items != delivery.items:
            self.deliveries.append(delivery)
        self.briefed, self.recalled, self.newest = digests, [], 0

    def save(self) -> None:
        """Replace the record atomically."""
        if not self.path.exists():
            private_folder(self.path.parent.parent)
            drop_stale(private_folder(self.path.parent))
        record = {
            "agent": self.agent,
            "scope": self.scope,
            "deliveries": self.deliveries[-MOST_DELIVERIES:],
            "briefed": self.briefed,
            "recalled": self.recalled[-MOST_DIGESTS:],
            "newest": self.newest,
        }
        replace_private(self.path, json.dumps(record).encode())


def records(workspace: Workspace) -> list[Given]:
    """Every conversation's record."""
    return [record for path in workspace.state.given.glob("*.json") if (record := _load(path))]


def _load(path: Path) -> Given | None:
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        record = Given(path, **json.loads(path.read_bytes()))
        stored = (Delivery(*delivery) for delivery in record.deliveries)
        record.deliveries = [it._replace(items=[Item(*one) for one in it.items]) for it in stored]
        return record
    return None
