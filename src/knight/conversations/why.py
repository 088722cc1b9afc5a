"""What agents were given, read back from the notes as they are now, for the user to check."""

from datetime import datetime
from typing import TypedDict

from knight.conversations import pending, quoting
from knight.conversations.conversation import short_digest
from knight.conversations.conversation_notes import marks_in
from knight.conversations.given import Delivery, Given, Item, Reason, records
from knight.conversations.turn_reader import read_turns
from knight.index import conversations
from knight.index.store.view import View
from knight.notes.address import Address, digest, parse_address
from knight.workspace.conventions import is_quoted
from knight.workspace.scope import Known
from knight.workspace.secrets import redact
from knight.workspace.text import read_text

EXPLANATIONS: dict[Reason, str] = {
    "match": "it matches the prompt, or is the latest word on a line that does",
    "earlier": "it matches the prompt, but a later word came first",
    "exchange": "it is part of an exchange that matches the prompt",
    "error": "the prompt has the same error",
    "files": "that turn changed files which the prompt names or this conversation has changed",
    "handoff": "it tells where the work stood",
    "own": "it is this conversation's own work, from before it was compacted",
    "unfinished": "a turn was cut off before it was stored (`knight forget --about` covers it)",
    "lately": "it lists the files that this repository's latest conversations changed",
    "candidates": "candidates are waiting for you (`knight rules list`)",
    "rule": "it is one of the repository's rules (`knight rules list`)",
    "pitfall": "it was learned from commands that kept failing (`knight rules list`)",
    "task": "it is an open task",
    "project": "it is in the notes of the project named like the folder",
    "recent": "it was written or said today or yesterday",
}
_SILENCES = {
    "routine": "A routine request needs no earlier conversation.",
    "": "Nothing that the agent lacked bore on it.",
}
_PROMPT_CHARACTERS = 200


class LineData(TypedDict):
    """A line that was handed over."""

    id: str | None
    """What `forget` takes. None for a line that Knight composed, or that is no longer there."""
    file_path: str | None
    text: str | None
    """The whole passage, of which the agent may have had only the start."""
    reason: Reason
    explanation: str
    score: float | None


class DeliveryData(TypedDict):
    """What one prompt, or the start of one context, was given."""

    time: str
    agent: str
    conversation: str
    repository: str | None
    kind: str
    """`brief` or `recall`."""
    prompt: str | None
    """Its start, if its turn is stored or waits to be."""
    characters: int
    lines: list[LineData]
    silence: str | None
    """Why there are no lines."""


def deliveries(view: View, limit: int, scope: str | None) -> list[DeliveryData]:
    """The latest deliveries, newest first; with `scope`, only those in one repository."""
    known = Known(view.workspace)
    found = [
        (delivery, record)
        for record in records(view.workspace)
        if scope is None or known.resolve(record.scope) == known.resolve(scope)
        for delivery in record.deliveries
    ]
    found.sort(key=lambda it: datetime.fromisoformat(it[0].time), reverse=True)
    reader = _Reader(view)
    return [reader.delivery(delivery, record) for delivery, record in found[:limit]]


class _Reader:
    """Notes as an agent may be shown them, each read once."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._lines: dict[str, list[str]] = {}

    def delivery(self, delivery: Delivery, record: Given) -> DeliveryData:
        key = record.path.stem
        return DeliveryData(
            time=datetime.fromisoformat(delivery.time).isoformat(timespec="seconds"),
            agent=record.agent,
            conversation=key,
            repository=record.scope or None,
            kind="recall" if delivery.prompt else "brief",
            prompt=self._prompt(key, delivery.prompt) if delivery.prompt else None,
            characters=delivery.characters,
            lines=list(map(self._line, delivery.items)),
            silence=None if delivery.items else _SILENCES.get(delivery.silence),
        )

    def _line(self, item: Item) -> LineData:
        address = parse_address(item.id)
        text = self._passage(address) if address else None
        if address and text and is_quoted(address.note):
            text = quoting.unescape(text)
        return LineData(
            id=item.id if text else None,
            file_path=address.note if address else None,
            text=text,
            reason=item.reason,
            explanation=EXPLANATIONS.get(item.reason, item.reason),
            score=item.score and round(item.score, 2),
        )

    def _passage(self, address: Address) -> str | None:
        """The addressed lines, wherever in their note they have moved to."""
        lines, height = self._read(address.note), address.end_line - address.start_line + 1
        for first in sorted(range(len(lines)), key=lambda at: abs(at + 1 - address.start_line)):
            text = "\n".join(lines[first : first + height])
            if address.digest in (None, digest(text)):
                return text
        return None

    def _prompt(self, key: str, mark: str) -> str | None:
        for note in reversed(conversations.notes_of(self._view, key)):
            lines = self._read(note.path)
            for turn in read_turns("\n".join(lines)):
                if any(it.prompt == mark for it in marks_in("".join(lines[turn.start :][:1]))):
                    return " ".join(line.text for line in turn.prompt)[:_PROMPT_CHARACTERS] or None
        waiting = (turn.prompt for turn in pending.waiting_in(self._view.workspace, key))
        return next(
            (it[:_PROMPT_CHARACTERS] for it in waiting if short_digest(it, 6) == mark), None
        )

    def _read(self, path: str) -> list[str]:
        if path not in self._lines:
            text = self._view.note_at(path) and read_text(self._view.workspace.root / path)
            self._lines[path] = redact(text or "").text.replace("\r\n", "\n").split("\n")
        return self._lines[path]
