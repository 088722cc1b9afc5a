"""The messages of a stored conversation, and the turns that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from typing import Literal, NamedTuple

from knight.conversations import injected
from knight.conversations.capture import clean_prompt, clean_reply
from knight.conversations.conversation import Conversation, Turn, short_digest

STILL_RUNNING = timedelta(hours=1)
"""For how long a last turn with no reply is taken to be unfinished, rather than abandoned."""


class Message(NamedTuple):
    """One thing said. A `tool` message only tells that the agent had not finished."""

    conversation: Conversation
    role: Literal["user", "agent", "tool"]
    text: str = ""
    time: datetime | None = None
    id: str | None = None
    title: str = ""


@dataclass
class _Open:
    turn: Turn
    active: datetime
    said: list[str] = field(default_factory=list)
    answered: bool = False

    def hear(self, message: Message) -> None:
        self.active = message.time or self.active
        if message.role == "tool":
            self.answered = False
        elif message.text.strip():
            self.said = [*self.said[-20:], message.text] if self.answered else [message.text]
            self.answered = True

    def finish(self) -> Iterator[Turn]:
        reply = "\n".join(self.said)
        if not injected.is_quiet(reply) and (reply or not injected.is_command(self.turn.prompt)):
            yield self.turn._replace(reply=clean_reply(reply))


def turns_of(
    messages: Iterable[Message], zone: tzinfo | None, saved: datetime, now: datetime
) -> Iterator[Turn]:
    """One conversation's clean turns, each with an id. `saved` dates those that have no time."""
    current: _Open | None = None
    used: dict[str, str] = {}
    time = saved
    for number, message in enumerate(messages):
        time = message.time or time
        if message.role != "user":
            if current:
                current.hear(message)
            continue
        prompt = clean_prompt(message.text, message.conversation)
        # Context slipped into a running turn does not end it; a prompt that a program sent does.
        if current and (prompt or current.answered or injected.is_automatic(message.text)):
            yield from current.finish()
            current = None
        if prompt:
            name = message.id or str(number)
            wording = short_digest(f"{message.time} {prompt}", 10)
            if used.setdefault(name, wording) != wording:
                name += wording
            current = _Open(Turn(prompt, "", time.astimezone(zone), name), time)
    if current and (current.answered or abs(now - current.active) > STILL_RUNNING):
        yield from current.finish()
