"""Writing a history of any size into notes, as a series of plans that each fit in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from knight.conversations import speakers
from knight.conversations.conversation import Author, Conversation, Turn
from knight.conversations.conversation_notes import Links, Mark, plan_turns
from knight.conversations.imported_files import plan_file
from knight.conversations.messages import Message, drafts_of
from knight.conversations.places import Place, Places
from knight.conversations.stored_turns import StoredTurns
from knight.conversations.transcripts.records import MemoryFile
from knight.editing.retractions import Retractions
from knight.errors import RefusedError
from knight.workspace import settings
from knight.workspace.notices import Listener, Notice
from knight.workspace.plan import Plan
from knight.workspace.repositories import register
from knight.workspace.text import plural
from knight.workspace.writer import Writer

# A batch is written under the lock that hooks wait for, so it is kept short.
BATCH_CHARACTERS = 1_000_000
BATCH_CONVERSATIONS = 200


@dataclass
class Tally:
    """What came, or would come, from one agent."""

    conversations: int = 0
    turns: int = 0
    files: int = 0
    already_stored: int = 0
    first_day: str | None = None
    last_day: str | None = None

    def __str__(self) -> str:
        parts = []
        if self.turns:
            days = " to ".join(dict.fromkeys([str(self.first_day), str(self.last_day)]))
            count = plural(self.conversations, "conversation")
            parts.append(f"{plural(self.turns, 'turn')} in {count} ({days})")
        if self.files:
            parts.append(plural(self.files, "instruction or memory file"))
        if self.already_stored:
            parts.append(f"{plural(self.already_stored, 'turn')} already stored")
        return ", ".join(parts) or "nothing new"


@dataclass
class Report:
    """The outcome of an import."""

    agents: dict[str, Tally] = field(default_factory=dict)
    notes: int = 0
    """How many notes were created or added to."""
    excluded: int = 0
    """Conversations and files left out because their folder is in `capture.skip_folders`."""
    problems: list[str] = field(default_factory=list)
    failed: int = 0
    """How many of the problems cost a whole file, or the rest of one."""
    changes: list[int] = field(default_factory=list)
    """The journal's entries."""

    def lines(self) -> list[str]:
        """The summary for people."""
        lines = [f"  {agent}: {tally}" for agent, tally in sorted(self.agents.items())]
        if self.excluded:
            lines.append(f"  {self.excluded:,} left out by {settings.CAPTURE_SKIP_FOLDERS.key}")
        return lines


class _Run(NamedTuple):
    place: Place
    title: str
    turns: list[Turn]


class _Planned(NamedTuple):
    run: _Run
    new: list[tuple[Turn, Mark]]
    paths: list[str]


@dataclass
class _OnlyWarnings(Listener):
    """Each batch's progress would hide that of the whole."""

    listener: Listener

    def warn(self, notice: Notice) -> None:
        self.listener.warn(notice)


class Importer:
    """Give it messages and files, then call `finish`."""

    def __init__(self, writer: Writer, links: Links) -> None:
        self.report = Report()
        self._writer = replace(writer, listener=_OnlyWarnings(writer.listener))
        self._links = links
        self._workspace = writer.workspace
        self._stored = StoredTurns(self._workspace.root)
        self._places = Places(self._workspace)
        self._retractions = Retractions.read(self._workspace.root)
        self._registered: set[Path | None] = set()
        self._runs: list[_Run] = []
        self._files: list[tuple[Place, MemoryFile, str]] = []
        self._size = 0
        self._in_batches = False
        self._keys: set[str] = set()
        self._paths: set[str] = set()
        self._shown: Plan | None = None

    def add_messages(self, messages: Iterable[Message], saved: datetime) -> None:
        """Queue the turns of one file, which was last saved at that time."""
        said = self._without_memories(messages, saved)
        for _, session in groupby(said, lambda message: message.conversation[:2]):
            excluded = False
            for opening, turn in self._finished_turns(session, saved):
                place = self._places.of(opening.conversation, turn)
                excluded |= place is None
                if place and self._admits(place, turn.time):
                    self._add_turn(place, opening.title, turn)
            self.report.excluded += excluded

    def add_file(self, file: MemoryFile, text: str, saved: datetime) -> None:
        """Queue an instruction or memory file."""
        place = self._places.at(Conversation(file.agent, "", file.folder))
        self.report.excluded += place is None
        if place and self._admits(place, saved):
            self._files.append((place, file, text))
            self._grow(len(text))

    def problem(self, message: str, *, failed: bool = False) -> None:
        """Report something that was skipped."""
        if message not in self.report.problems:
            self.report.problems.append(message)
            self.report.failed += failed
            self._writer.listener.warn(Notice("import", message))

    def finish(self) -> Report:
        """Write what is queued. A dry run shows its first batch, and the totals of them all."""
        self._flush()
        self.report.notes = len(self._paths)
        if self._writer.preview:
            plan = self._shown or Plan(self._workspace.root, "import")
            plan.remarks += [f"In all, {plural(len(self._paths), 'note')}:", *self.report.lines()]
            self._writer.preview(plan)
        return self.report

    def _without_memories(self, messages: Iterable[Message], saved: datetime) -> Iterator[Message]:
        for message in messages:
            if message.role == "memory":
                name = Path("export", message.title.replace("/", " "))
                self.add_file(MemoryFile(message.conversation.agent, name), message.text, saved)
            else:
                yield message

    def _finished_turns(
        self, session: Iterable[Message], saved: datetime
    ) -> Iterator[tuple[Message, Turn]]:
        now, zone = self._workspace.now(), self._workspace.zone()
        for draft, following in pairwise(chain(drafts_of(session, saved), [None])):
            if draft and (following or not draft.is_running(now)):
                turn = draft.turn()._replace(time=draft.time.astimezone(zone))
                is_blank = not turn.prompt and turn.author is Author.USER
                if speakers.is_worth_storing(turn) and (not is_blank or turn.work.changed):
                    yield draft.opening, turn

    def _admits(self, place: Place, said: datetime) -> bool:
        """Whether what was said there by then may be stored. If so, its folder is registered."""
        if self._retractions.bars(place.scope, said):
            return False
        if place.repository and not self._writer.preview:
            if (folder := place.conversation.folder) not in self._registered:
                register(self._workspace, folder)
            self._registered.add(folder)
        return True

    def _add_turn(self, place: Place, title: str, turn: Turn) -> None:
        last = self._runs[-1].place if self._runs else None
        if not last or (last.conversation[:2], last.scope) != (place.conversation[:2], place.scope):
            self._runs.append(_Run(place, title, []))
        self._runs[-1].turns.append(turn)
        self._grow(len(turn.prompt) + len(turn.reply) + sum(map(len, turn.work.ran)) + 100)

    def _grow(self, characters: int) -> None:
        self._size += characters
        if self._size > BATCH_CHARACTERS or len(self._runs) > BATCH_CONVERSATIONS:
            self._in_batches = True
            self._flush()

    def _flush(self) -> None:
        if not (self._runs or self._files):
            return
        if self._writer.preview:
            plan = Plan(self._workspace.root, "import")
            planned, files = self._build(plan)
            self._shown = self._shown or (plan if plan.changes else None)
        else:
            # A long series would push the user's own changes out of the journal.
            outcome = self._writer.commit("import", self._build, automatic=self._in_batches)
            planned, files = outcome.value
            self.report.changes += [outcome.entry] if outcome.entry else []
        for item in planned:
            self._count(item)
        for (_, file, _), path in zip(self._files, files, strict=True):
            self.report.agents.setdefault(file.agent, Tally()).files += path is not None
        self._paths.update(filter(None, files))
        self._runs, self._files, self._size = [], [], 0

    def _build(self, plan: Plan) -> tuple[list[_Planned], list[str | None]]:
        self._stored.refresh({f"{turn.time:%Y-%m}" for run in self._runs for turn in run.turns})
        planned, in_batch = [], set()
        for run in self._runs:
            marks = [Mark.of(run.place.conversation, turn, imported=True) for turn in run.turns]
            new = []
            for at in self._stored.missing(run.place.conversation.key, marks):
                if (identity := (marks[at].id, marks[at].prompt)) not in in_batch:
                    in_batch.add(identity)
                    new.append((run.turns[at], marks[at]))
            paths = plan_turns(plan, run.place, new, self._links, run.title)
            planned.append(_Planned(run, new, paths))
        return planned, [self._plan_file(plan, *file) for file in self._files]

    def _plan_file(self, plan: Plan, place: Place, file: MemoryFile, text: str) -> str | None:
        try:
            return plan_file(plan, self._workspace, place, file, text)
        except RefusedError as error:
            self.problem(str(error), failed=True)
            return None

    def _count(self, item: _Planned) -> None:
        key = item.run.place.conversation.key
        tally = self.report.agents.setdefault(item.run.place.conversation.label, Tally())
        tally.already_stored += len(item.run.turns) - len(item.new)
        if not item.new:
            return
        for _, mark in item.new:
            self._stored.add(key, mark)
        days = [turn.time.date().isoformat() for turn, _ in item.new]
        days += filter(None, (tally.first_day, tally.last_day))
        tally.first_day, tally.last_day = min(days), max(days)
        tally.turns += len(item.new)
        tally.conversations += key not in self._keys
        self._keys.add(key)
        self._paths.update(item.paths)
