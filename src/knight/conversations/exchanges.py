"""A stored turn as an agent is told of it: what was asked, the answer, and the files changed."""

from collections.abc import Collection, Sequence
from functools import cached_property

from knight.conversations.conversation import short_digest
from knight.conversations.excerpts import Quote, quote
from knight.conversations.prompts import subject_of
from knight.conversations.turn_reader import Line, StoredTurn, read_turns
from knight.index import conversations
from knight.index.conversations import Section
from knight.index.store.view import NoteRef, View

ASK = 200
"""The most characters that are quoted of a request."""

_LINE = 320
_LINE_WITH_CODE = 700
_FOLLOW_UPS = 3
_MOST_FAILURES = 2


class Exchange:
    """One turn of a conversation note. It is parsed when it is first needed."""

    def __init__(self, note: NoteRef, section: Section, before: "Exchange | None") -> None:
        self.note, self.section, self.before = note, section, before
        self.after: Exchange | None = None
        if before:
            before.after = self

    @cached_property
    def turn(self) -> StoredTurn:
        """Its lines. Under a heading that is not a turn's, they are read as if it were."""
        heading, first, lines, _ = self.section
        text = "\n".join(lines)
        turns = read_turns(f"## {heading}\n{text}", first - 1)
        return (turns or read_turns(f"## 00:00\n{text}", first - 1))[0]

    @cached_property
    def changed(self) -> tuple[str, ...]:
        """The files that it changed."""
        return self.turn.work.changed

    @cached_property
    def request(self) -> Line | None:
        """The line that best says what was asked. Of a plan, that is its title."""
        lines = self.turn.prompt[:8]
        telling = [line for line in lines if len(subject_of(line.text)) > 1]
        whole = [line for line in telling if line.kind != "plan" or line.text[-1] != ":"]
        return next(iter(whole or telling or lines), None)

    @cached_property
    def is_follow_up(self) -> bool:
        """Whether its prompt, such as `do it` or `commit`, names no subject of its own."""
        said = " ".join(f"{line.text} {line.code[:200]}" for line in self.turn.prompt[:8])
        return len(subject_of(said)) <= 1

    def thread(self) -> list["Exchange"]:
        """The turn that raised its subject, and the follow-ups to that turn."""
        found = [self]
        while found[0].is_follow_up and found[0].before and len(found) <= _FOLLOW_UPS:
            found.insert(0, found[0].before)
        while (after := found[-1].after) and after.is_follow_up and len(found) <= _FOLLOW_UPS:
            found.append(after)
        return found

    def line_at(self, number: int) -> Line | None:
        """The list item that holds a line of the note."""
        return next((line for line in self.turn.lines if line.start <= number <= line.end), None)

    def quote(self, line: Line, longest: int | None = None, *, code: bool = True) -> Quote:
        """One of its lines, by default with the code below it."""
        first = self.section.first_line
        last = line.end if code else line.start
        content = "\n".join(self.section.lines[line.start - first : last - first + 1])
        longest = longest or (_LINE_WITH_CODE if code and line.code else _LINE)
        found = quote(self.note.path, line.start, content, longest)
        return found._replace(reply=first) if line.kind == "reply" and not line.code else found

    def asked(self) -> list[Quote]:
        """What was asked, in a line."""
        return [self.quote(self.request, ASK, code=False)] if self.request else []

    def files(self, most: int, first: Collection[str] = ()) -> list[Quote]:
        """The line that lists its files, cut to `most` of them, with those in `first` first."""
        names = sorted(self.changed, key=lambda name: name not in first)
        found = [self.quote(line) for line in self.turn.of("changed")[:1]]
        # Many turns change the same files, so this line is known by its place.
        return [
            it._replace(text=f"Changed: {listed(names, most)}", digest=short_digest(it.id, 10))
            for it in found
        ]

    def fixes(self) -> list[Quote]:
        """Its failed commands for which another then worked."""
        lines = [
            line
            for line in self.turn.of("failed")
            if (failure := line.failure) and failure.worked not in (None, failure.call)
        ]
        return [self.quote(line) for line in lines[:_MOST_FAILURES]]


class Exchanges:
    """The exchanges of the notes in a view. Each note is read once."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._read: dict[str, list[Exchange]] = {}

    def of(self, note: NoteRef) -> list[Exchange]:
        """A note's exchanges in order."""
        if note.path not in self._read:
            found: list[Exchange] = []
            for section in conversations.sections(self.view, note):
                found.append(Exchange(note, section, found[-1] if found else None))
            self._read[note.path] = found
        return self._read[note.path]

    def at(self, path: str, line: int) -> Exchange | None:
        """The exchange that holds a line of a note."""
        if path not in self._read and (note := self.view.note_at(path)):
            self.of(note)
        above = [it for it in self._read.get(path, ()) if it.section.first_line <= line]
        return above[-1] if above else None

    def has_work(self, path: str) -> bool:
        """Whether any turn of a note changed a file or had a command fail."""
        self.at(path, 0)
        lines = (line for it in self._read.get(path, ()) for line in it.section.lines)
        return any(line.startswith(("- Changed: ", "- Failed: ")) for line in lines)

    def of_conversation(self, key: str, most_notes: int) -> list[Exchange]:
        """The exchanges in a conversation's latest notes, in order."""
        notes = conversations.notes_of(self.view, key)[-most_notes:]
        return [exchange for note in notes for exchange in self.of(note)]


def source_of(exchange: Exchange) -> str:
    """The line that heads what is quoted of a turn. The note's name tells the agent that had it."""
    note, branch = exchange.note, exchange.turn.branch
    return f"{note.path} ({note.date}{f', on {branch}' if branch else ''})"


def listed(names: Sequence[str], most: int) -> str:
    """Names in a line, with a count of those that are left out."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
