"""A stored turn as an agent is told of it: what was asked, the answer, and the files changed."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain

from knight.conversations.conversation import short_digest
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.excerpts import Quote, dated, quote
from knight.conversations.prompts import subject_of
from knight.conversations.turn_reader import Line, StoredTurn, read_turns
from knight.index import conversations
from knight.index.conversations import Section
from knight.index.store.view import NoteRef, View

CHANGED = "- Changed: "
ASK = 200
"""The most characters that are quoted of a request."""

_LINE = 320
_LINE_WITH_CODE = 700
_OPENING_LINES = 8
_FOLLOW_UPS = 3
_TASK_TERMS = 3
_TASK_TURNS = 6
_MOST_FAILURES = 2


class Exchange:
    """One turn of a conversation note. It is parsed when it is first needed."""

    def __init__(self, note: NoteRef, section: Section, before: Exchange | None) -> None:
        self.note, self.section, self.before = note, section, before
        self.after: Exchange | None = None
        if before:
            before.after = self

    @property
    def is_stored(self) -> bool:
        """False for a turn that has not ended, and so is in no note yet."""
        return bool(self.section.rows)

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
        return self.turn.work.changed if self._lists("Changed") else ()

    @property
    def has_work(self) -> bool:
        """Whether it changed a file or had a command fail."""
        return self._lists("Changed") or self._lists("Failed")

    def _lists(self, label: str) -> bool:
        opening = f"- {label}: "
        return any(line.startswith(opening) for line in self.section.lines)

    @cached_property
    def request(self) -> Line | None:
        """The line that best says what was asked. Of a plan, that is its title."""
        lines = self.turn.prompt[:_OPENING_LINES]
        whole = (line for line in lines if line.kind == "user" or line.text[-1:] != ":")
        telling = (line for line in whole if len(subject_of(line.text)) > 1)
        return next(chain(telling, lines), None)

    @cached_property
    def is_follow_up(self) -> bool:
        """Whether its prompt, such as `do it` or `commit`, names no subject of its own."""
        return len(self.subject) <= 1

    @cached_property
    def subject(self) -> frozenset[str]:
        """What the start of its prompt is about."""
        return subject_of(_words(self.turn.prompt[:_OPENING_LINES]))

    def task(self) -> Exchange:
        """The latest turn, up to this one, whose prompt says in full what the work is."""
        found = self
        for _ in range(_TASK_TURNS):
            if len(found.subject) >= _TASK_TERMS and found.turn.by_person:
                return found
            found = found.before or found
        return self.thread()[0]

    def words_near(self, number: int) -> str:
        """What was asked, how the reply opens, and the lines around one line of the note."""
        lines = self.turn.lines
        at = next((at for at, line in enumerate(lines) if line.end >= number), 0)
        opening = [*self.turn.prompt[:2], *self.turn.reply[:2], *self.turn.of("failed")]
        return _words([*opening, *lines[max(at - 1, 0) : at + 3]])

    def gist(self) -> str:
        """The start of its task's prompt and of its own, and its reply."""
        prompts = dict.fromkeys((self.task(), self))
        asked = [line for it in prompts for line in it.turn.prompt[:_OPENING_LINES]]
        return _words([*asked, *self.turn.reply[: 2 * _OPENING_LINES]])

    def thread(self) -> list[Exchange]:
        """The turn that raised its subject, and the follow-ups to that turn."""
        found = [self]
        while found[0].is_follow_up and found[0].before and len(found) <= _FOLLOW_UPS:
            found.insert(0, found[0].before)
        while (after := found[-1].after) and after.is_follow_up and len(found) <= _FOLLOW_UPS:
            found.append(after)
        return found

    def has(self, path: str, number: int) -> bool:
        """Whether a line of a note is one of its own."""
        return path == self.note.path and self.line_at(number) is not None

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
        runs_on = line.kind == "reply" and not line.code
        return found._replace(id=found.id if self.is_stored else "", reply=first if runs_on else 0)

    def asked(self, room: int = 0) -> list[Quote]:
        """What was asked, in a line. With `room`, as many lines as fit so many characters."""
        if not self.request:
            return []
        found = [self.quote(self.request, max(ASK, room), code=False)]
        for line in self.turn.prompt[:_OPENING_LINES] if room else ():
            if line.start > self.request.start and len(subject_of(line.text)) > 2:
                found.append(self.quote(line, code=False))
                if sum(len(it.text) for it in found) > room:
                    return found[:-1]
        return found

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

    def in_note(self, path: str) -> list[Exchange]:
        """The exchanges of the note at a path, if it may be seen."""
        if path not in self._read and (note := self.view.note_at(path)):
            self.of(note)
        return self._read.get(path, [])

    def at(self, path: str, line: int) -> Exchange | None:
        """The exchange that holds a line of a note."""
        above = [it for it in self.in_note(path) if it.section.first_line <= line]
        return above[-1] if above else None

    def has_work(self, path: str) -> bool:
        """Whether any turn of a note changed a file or had a command fail."""
        return any(it.has_work for it in self.in_note(path))

    def of_conversation(self, key: str, most_notes: int) -> list[Exchange]:
        """The exchanges in a conversation's latest notes, in order."""
        notes = conversations.notes_of(self.view, key)[-most_notes:]
        return [exchange for note in notes for exchange in self.of(note)]


def source_of(exchange: Exchange) -> str:
    """The line that heads what is quoted of a turn. The note's name tells the agent that had it."""
    note, branch = exchange.note, exchange.turn.branch
    agent = (conversation_key(note.path) or "").rpartition("-")[0]
    where = note.path if exchange.is_stored else f"{agent} had not finished its turn"
    return dated(where, note.date, branch and f"on {branch}")


def changed_in(turns: Sequence[Exchange], most: int, first: Collection[str] = ()) -> list[Quote]:
    """One line for the files of some turns, cut to `most`, with those in `first` first."""
    names = sorted(files_of(turns), key=lambda name: name not in first)
    if not names:
        return []
    last = next(it for it in reversed(turns) if it.changed)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    # Many turns change the same files, so this line is known by its place.
    digest = short_digest(f"{last.note.path} {last.section.heading} {last.changed}", 10)
    line = last.quote(last.turn.of("changed")[0])
    return [line._replace(text=f"Changed: {', '.join(names[:most])}{rest}", digest=digest)]


def changed_at(view: View, rows: Iterable[int]) -> dict[int, tuple[int, tuple[str, ...]]]:
    """The line number and the files of those of some passages that list changed files, by row."""
    return {
        row: (line, read_turns(f"## 00:00\n{text}")[0].work.changed)
        for row, (line, text) in conversations.lines_at(view, rows, CHANGED).items()
    }


def files_of(turns: Sequence[Exchange]) -> list[str]:
    """The files that some turns changed, the latest first."""
    return list(dict.fromkeys(name for it in reversed(turns) for name in it.changed))


def _words(lines: Sequence[Line]) -> str:
    return "\n".join(f"{line.text[:_LINE]} {line.code[:_LINE]}" for line in lines)
