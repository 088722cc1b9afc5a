"""Writing a history of any size into notes, as a series of plans that each fit in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from knight.conversations.conversation import Conversation, Turn, is_inside
from knight.conversations.conversation_notes import Links, Mark, plan_turns
from knight.conversations.imported_files import MemoryFile, plan_file
from knight.conversations.messages import Message, turns_of
from knight.conversations.stored_turns import StoredTurns
from knight.errors import RefusedError
from knight.workspace import settings
from knight.workspace.notices import Listener, Notice
from knight.workspace.plan import Plan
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
    conversation: Conversation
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
        self._skipped = self._workspace.config[settings.CAPTURE_SKIP_FOLDERS]
        self._runs: list[_Run] = []
        self._files: list[tuple[MemoryFile, str]] = []
        self._size = 0
        self._in_batches = False
        self._keys: set[str] = set()
        self._paths: set[str] = set()
        self._shown: Plan | None = None

    def add_messages(self, messages: Iterable[Message], saved: datetime) -> None:
        """Queue the turns of one file, which was last saved at that time."""
        now, zone = self._workspace.now(), self._workspace.zone()
        for (conversation, title), group in groupby(messages, lambda m: (m.conversation, m.title)):
            if is_inside(self._skipped, conversation.folder):
                self.report.excluded += 1
                continue
            for turn in turns_of(group, zone, saved, now):
                if not self._runs or self._runs[-1].conversation is not conversation:
                    self._runs.append(_Run(conversation, title, []))
                self._runs[-1].turns.append(turn)
                self._grow(len(turn.prompt) + len(turn.reply) + 100)

    def add_file(self, file: MemoryFile, text: str) -> None:
        """Queue an instruction or memory file."""
        if is_inside(self._skipped, file.folder):
            self.report.excluded += 1
        else:
            self._files.append((file, text))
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
        for (file, _), path in zip(self._files, files, strict=True):
            self.report.agents.setdefault(file.agent, Tally()).files += path is not None
        self._paths.update(filter(None, files))
        self._runs, self._files, self._size = [], [], 0

    def _build(self, plan: Plan) -> tuple[list[_Planned], list[str | None]]:
        self._stored.refresh({f"{turn.time:%Y-%m}" for run in self._runs for turn in run.turns})
        planned, in_batch = [], set()
        for run in self._runs:
            marks = [Mark.of(run.conversation, turn, imported=True) for turn in run.turns]
            new = []
            for at in self._stored.missing(run.conversation.key, marks):
                if (identity := (marks[at].id, marks[at].prompt)) not in in_batch:
                    in_batch.add(identity)
                    new.append((run.turns[at], marks[at]))
            paths = plan_turns(plan, run.conversation, new, self._links, run.title)
            planned.append(_Planned(run, new, paths))
        return planned, [self._plan_file(plan, file, text) for file, text in self._files]

    def _plan_file(self, plan: Plan, file: MemoryFile, text: str) -> str | None:
        try:
            return plan_file(plan, file, text, self._workspace.now().date())
        except RefusedError as error:
            self.problem(str(error), failed=True)
            return None

    def _count(self, item: _Planned) -> None:
        key = item.run.conversation.key
        tally = self.report.agents.setdefault(item.run.conversation.label, Tally())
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
