"""What this machine remembers between the hooks of one conversation. Owner-only and short-lived."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from knight.conversations.conversation import OWN_ID, Author, Conversation, Turn, short_digest
from knight.conversations.work import Call, Failure, Interjection, Work
from knight.workspace.disk import replace_private
from knight.workspace.location import Workspace
from knight.workspace.paths import names_in, private_folder

MAX_WAITING = 8
KEPT_SECONDS = 14 * 86_400
ABANDONED_SECONDS = 2 * 86_400
"""After this long, a turn that no hook has ended is stored as it stands."""


@dataclass
class Pending:
    """A conversation's record. Losing it costs at most a turn, which an import brings back."""

    path: Path
    conversation: Conversation
    waiting: list[Turn] = field(default_factory=list)
    """Clean turns that are in no note yet, oldest first."""
    last_prompt: str | None = None
    """A digest of the latest prompt heard, stored or not."""
    transcript: str | None = None
    """Where the agent records what it does about the waiting prompts."""

    @classmethod
    def of(cls, workspace: Workspace, conversation: Conversation) -> Pending:
        """The record of a conversation; empty if there is none, or it is damaged."""
        path = workspace.state.conversations / f"{conversation.key}.json"
        found = _load(path) or cls(path, conversation)
        found.conversation = conversation
        return found

    def hear(self, turn: Turn) -> None:
        """Keep a prompt until its turn ends. The same one, still unanswered, is kept once."""
        self.last_prompt = short_digest(turn.prompt, 12)
        if self.waiting and self.waiting[-1].prompt == turn.prompt:
            self.waiting.pop()
        earlier = [waiting for waiting in self.waiting if waiting.prompt][1 - MAX_WAITING :]
        self.waiting = [*earlier, turn._replace(id=turn.id or OWN_ID + os.urandom(8).hex())]

    def save(self) -> None:
        """Replace the record atomically."""
        if not self.path.exists():
            private_folder(self.path.parent.parent)
            private_folder(self.path.parent)
        record = {
            "conversation": self.conversation,
            "waiting": [turn._asdict() for turn in self.waiting],
            "last_prompt": self.last_prompt,
            "transcript": self.transcript,
        }
        text = json.dumps(record, default=str, ensure_ascii=False)
        replace_private(self.path, text.encode(errors="backslashreplace"))


def postpone(workspace: Workspace, conversation: Conversation, turns: list[Turn]) -> None:
    """Keep finished turns that could not be written, for whichever capture comes next."""
    path = workspace.state.postponed_turns / f"{time.time_ns()}-{os.getpid()}.json"
    Pending(path, conversation, turns).save()


def postponed(workspace: Workspace) -> list[Pending]:
    """The oldest few postponed records."""
    return _load_all(workspace.state.postponed_turns, MAX_WAITING)


def waiting_in(workspace: Workspace, key: str) -> list[Turn]:
    """The waiting turns of the conversation with this key."""
    record = _load(workspace.state.conversations / f"{key}.json")
    return record.waiting if record else []


def live(workspace: Workspace) -> list[Pending]:
    """The record of every recent conversation."""
    return _load_all(workspace.state.conversations)


def unanswered(workspace: Workspace) -> list[Pending]:
    """The records that have waiting turns, the latest first. Most have none, and are not parsed."""
    folder, found = workspace.state.conversations, postponed(workspace)
    for path in (f"{folder}/{name}" for name in names_in(folder) if name.endswith(".json")):
        with suppress(FileNotFoundError, IsADirectoryError), open(path, "rb") as file:
            if b'"waiting": []' not in file.read() and (record := _load(Path(path))):
                found.append(record)
    return sorted((it for it in found if it.waiting), key=lambda it: it.waiting[-1].time)[::-1]


def tidy(workspace: Workspace) -> None:
    """Postpone the turns that were abandoned, and drop the records that nothing needs."""
    for path in _older_than(ABANDONED_SECONDS, workspace.state.conversations):
        if (record := _load(path)) and record.waiting:
            late = private_folder(workspace.state.postponed_turns)
            with suppress(FileNotFoundError):  # Another hook may be tidying too.
                os.replace(path, late / f"{time.time_ns()}-{path.name}")
    drop_stale(workspace.state.conversations)


def drop_stale(folder: Path) -> None:
    """Delete the files in a folder of state that have not changed for two weeks."""
    for path in _older_than(KEPT_SECONDS, folder):
        path.unlink(missing_ok=True)


def _older_than(seconds: int, folder: Path) -> Iterator[Path]:
    limit = time.time() - seconds
    for path in (f"{folder}/{name}" for name in names_in(folder)):  # `Path` is slow in a hook.
        with suppress(FileNotFoundError):
            if os.stat(path).st_mtime < limit and os.path.isfile(path):
                yield Path(path)


def _load_all(folder: Path, most: int | None = None) -> list[Pending]:
    paths = sorted(folder.glob("*.json"))[:most]
    return [record for path in paths if (record := _load(path))]


def _load(path: Path) -> Pending | None:
    try:
        record = json.loads(path.read_bytes())
        agent, session, folder = record["conversation"]
        conversation = Conversation(agent, session, folder and Path(folder))
        waiting = list(map(_turn, record["waiting"]))
        last, transcript = record["last_prompt"], record.get("transcript")
        return Pending(path, conversation, waiting, last, transcript)
    except FileNotFoundError, IsADirectoryError, ValueError, KeyError, TypeError:
        return None


def _turn(values: dict[str, Any]) -> Turn:
    turn = Turn(**values)
    work = Work(*turn.work)
    failures = (Failure(Call(*call), why, fix and Call(*fix)) for call, why, fix in work.failures)
    return turn._replace(
        time=datetime.fromisoformat(values["time"]),
        author=Author(turn.author),
        interjections=tuple(Interjection(k, Call(*c), w) for k, c, w in turn.interjections),
        work=Work(
            work.branch, tuple(work.changed), tuple(failures), tuple(work.ran), tuple(work.left)
        ),
        folder=turn.folder and Path(turn.folder),
        last_folder=turn.last_folder and Path(turn.last_folder),
    )
