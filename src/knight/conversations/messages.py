"""The messages of a transcript, and the turns that they make."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from knight.conversations import calls, injected, speakers
from knight.conversations.calls import ToolCall, WorkLog
from knight.conversations.conversation import Author, Conversation, Turn, short_digest
from knight.conversations.speakers import Prompt
from knight.conversations.work import Call, Interjection

STILL_RUNNING = timedelta(hours=1)
"""For how long a last turn with no reply is taken to be unfinished, rather than abandoned."""

MAX_INTERJECTIONS = 20
MAX_INTERJECTION = 2_000

_REWINDABLE = 200
"""How many turns are held back in case the user rewinds past them."""


class Message(NamedTuple):
    """One thing said or done.

    A `tool` message without a call only tells that the agent had not finished. `rewind` takes back
    that many of the user's latest messages, with all that followed them. `memory` is a memory
    file inside a data export, named by `title`.
    """

    conversation: Conversation
    role: Literal["user", "agent", "tool", "rewind", "memory"]
    text: str = ""
    time: datetime | None = None
    id: str | None = None
    title: str = ""
    author: Author = Author.USER
    call: ToolCall | None = None
    branch: str = ""
    taken_back: int = 0


@dataclass
class Draft:
    """A turn as it is being read. Cleaning is left until it is known to be wanted."""

    opening: Message
    prompt: Prompt
    time: datetime
    id: str
    position: int
    """How many of the user's messages came before it."""
    active: datetime
    answered: bool = False
    _said: list[str] = field(default_factory=list)
    _log: WorkLog = field(default_factory=WorkLog)
    _interjections: list[Interjection] = field(default_factory=list)
    _branch: str = ""
    _last_folder: Path | None = None

    def hear(self, message: Message) -> None:
        """Take in what the agent said or did next."""
        self.active = message.time or self.active
        self._branch = message.branch or self._branch
        self._last_folder = message.conversation.folder
        if message.call:
            self._take(message.call)
        if message.role == "tool":
            self.answered = False
        elif message.text.strip():
            self._said = [*self._said[-20:], message.text] if self.answered else [message.text]
            self.answered = True

    def is_running(self, now: datetime) -> bool:
        """Whether the agent may still be at work on it."""
        return not self.answered and abs(now - self.active) <= STILL_RUNNING

    @cached_property
    def words(self) -> str:
        """Its prompt as it is stored."""
        return speakers.clean_prompt(self.prompt.text)

    def turn(self, folder: Path | None = None) -> Turn:
        """The clean turn. `folder` is where it began, for a transcript that does not tell."""
        folder = self.opening.conversation.folder or folder
        interjections = (
            Interjection(kind, calls.clean(call, folder), _typed(words))
            for kind, call, words in self._interjections
        )
        return Turn(
            self.words,
            speakers.clean_reply("\n".join(self._said)),
            self.time,
            self.id,
            self.prompt.author,
            tuple(interjections),
            self._log.work(folder, self._branch or self.opening.branch),
            folder,
            self._last_folder,
        )

    def _take(self, tool: ToolCall) -> None:
        words = None if tool.outcome == "worked" else speakers.words_on_refusing(tool.output)
        if words is None and tool.outcome != "refused":
            self._log.add(tool)
            given = speakers.answers(tool.name, tool.arguments, tool.output)
            for question, answer in given if tool.outcome == "worked" else ():
                self._interject(Interjection("asked", Call(question, tool.name), answer))
        elif words or tool.call.text:
            self._interject(Interjection("refused", tool.call, words or ""))

    def _interject(self, new: Interjection) -> None:
        # One refusal is repeated for every call that was waiting with it.
        last = self._interjections[-1] if self._interjections else None
        repeated = last and new.kind == last.kind == "refused" and new.words in ("", last.words)
        if not repeated and len(self._interjections) < MAX_INTERJECTIONS:
            self._interjections.append(new)


def drafts_of(messages: Iterable[Message], saved: datetime) -> Iterator[Draft]:
    """One session's turns, less those that were rewound. `saved` dates those with no time."""
    held: deque[Draft] = deque()
    used: dict[str, str] = {}
    time, position = saved, 0
    for number, message in enumerate(messages):
        time = message.time or time
        if message.role == "rewind":
            position -= message.taken_back
            while held and held[-1].position >= position:
                held.pop()
        elif message.role == "user":
            prompt = speakers.read_prompt(message.text, message.conversation.label, message.author)
            # Context slipped into a running turn does not end it.
            is_context = not prompt.text and prompt.author is not Author.UNATTENDED
            if not is_context or not held or held[-1].answered:
                name = message.id or str(number)
                wording = short_digest(f"{message.time} {prompt.text}", 10)
                if prompt.text and used.setdefault(name, wording) != wording:
                    name += wording
                held.append(Draft(message, prompt, time, name, position, time))
            position += 1
        elif held:
            held[-1].hear(message)
        if len(held) > _REWINDABLE:
            yield held.popleft()
    yield from held


def _typed(words: str) -> str:
    return speakers.clean_prompt(injected.own_words(words, ""), MAX_INTERJECTION)
