"""The tasks in the notes: their due dates, and whether the user has said that they are done."""

import datetime as dt
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypedDict

from knight.errors import UsageError
from knight.index.graph.listings import of_types
from knight.index.store.view import NoteRef, View
from knight.language import schedules
from knight.language.dates import find_periods
from knight.language.schedules import Schedule
from knight.notes.address import digest
from knight.notes.frontmatter import as_text
from knight.notes.validity import parse_moment
from knight.workspace.conventions import is_daily_note, is_quoted
from knight.workspace.patterns import regex

CLOSED = frozenset(
    ("done", "completed", "complete", "finished", "closed", "abandoned", "cancelled", "canceled")
)
SOON = dt.timedelta(7)
"""How far ahead a task counts as due, unless a day is named."""

_LAPSE = dt.timedelta(14)
"""A task that was only said lapses this long after it was due or, if undated, was said."""
_MOST_REPORTS = 200
_SENTENCE = regex(r"(?<=[.!?。！？])\s*|;|,? but ")
_USERS_LINE = regex(r"- User: (.*)|- \[(?!task\])\w+\] (.*) \(User\)")
_OWN_LINE = regex(r"\s*[-*+] (?!\[(?:.|task|todo)\])(?:\[\w+\] )?(.*)")


class Task(TypedDict):
    """A `note` of type task, a `checkbox`, or an `observation` of category task or todo."""

    id: str
    """What `tasks done` takes. It stays the same while the task's file and words do."""
    kind: str
    text: str
    status: str
    file_path: str
    line: int
    date: str | None
    next_step: str | None
    """A task note's first open checkbox."""
    due: str | None
    recurrence: str | None
    repository: str | None


class Found(NamedTuple):
    """A task as its file has it."""

    kind: str
    note: NoteRef
    line: int
    text: str
    status: str
    written: dt.date
    schedule: Schedule
    next_step: str | None = None

    @property
    def id(self) -> str:
        """See `Task.id`."""
        return digest(f"{self.note.path} {self.text}")

    @property
    def is_open(self) -> bool:
        """Whether it is still to be done."""
        return self.status not in CLOSED and self.status != "lapsed"

    def report(self) -> Task:
        """The task as front ends show it."""
        due, _, recurrence, _ = self.schedule
        return Task(
            id=self.id,
            kind=self.kind,
            text=self.text,
            status=self.status,
            file_path=self.note.path,
            line=self.line,
            date=self.note.date,
            next_step=self.next_step,
            due=due.isoformat() if due else None,
            recurrence=recurrence.words if recurrence else None,
            repository=self.note.scope or None,
        )


def tasks(view: View, closed: bool = False, until: dt.date | None = None) -> list[Task]:
    """The open tasks; with `closed`, all. With `until`, only those due by that day."""
    return [found.report() for found in find_tasks(view, closed, until)]


def describe(task: Task, today: dt.date) -> str:
    """A task in one line, with its state and how its due date stands to today."""
    details = [task["status"]] if task["kind"] == "note" or task["status"] == "lapsed" else []
    if task["next_step"]:
        details.append(f"next: {task['next_step']}")
    if task["due"]:
        is_late = task["due"] < today.isoformat() and task["status"] not in CLOSED
        when = "today" if task["due"] == today.isoformat() else task["due"]
        details.append(f"overdue since {when}" if is_late else f"due {when}")
    words = schedules.without_due_date(task["text"]) if task["due"] else task["text"]
    return " ".join((words + (f" ({'; '.join(details)})" if details else "")).split())


def last_day(due: str | bool, now: dt.datetime) -> dt.date | None:
    """The day that `Friday`, `this month` or `10d` reaches to. True is a week ahead."""
    if isinstance(due, bool):
        return now.date() + SOON if due else None
    if days := re.fullmatch(r"(\d{1,4}) ?([dw])", due):
        return now.date() + dt.timedelta(int(days[1]) * (7 if days[2] == "w" else 1))
    for text in (due, f"in {due}"):
        if periods := find_periods(text, now, ahead=True).values():
            return max(period.last for period in periods)
    raise UsageError(
        f"{due[:80]!r} names no day.", "Write today, Friday, this month, 10d or 2026-05-08."
    )


def find_tasks(
    view: View,
    closed: bool = False,
    until: dt.date | None = None,
    only: Callable[[Found], bool] | None = None,
) -> Iterator[Found]:
    """Tasks by due date, then the undated ones, newest note first.

    Each costs a search for word that it was done, so narrow them with `only`, and take no more
    than are needed.
    """
    written = [*filter(only, [*_notes_and_checkboxes(view, closed), *_observations(view, closed)])]
    # A recurring task's date only moves on, so one that is written for later is not due.
    written = [t for t in written if not until or (t.schedule.due or dt.date.max) <= until]
    dated = [_as_of_today(view, task) for task in written if task.schedule.due]
    dated.sort(key=lambda task: task.schedule.due or dt.date.max)
    undated = (_as_of_today(view, task) for task in written if not task.schedule.due)
    for part in (dated, undated):
        for task in part:
            if (closed or task.is_open) and (not until or (task.schedule.due or until) <= until):
                yield task


def _notes_and_checkboxes(view: View, closed: bool) -> Iterator[Found]:
    notes = of_types(view, ["task"])
    order = "ORDER BY n.modified DESC, n.path, x.line"
    boxes = view.parts(
        "checkboxes", "x.text, x.line, x.done, x.timed", f"({int(closed)} OR NOT x.done) {order}"
    )
    steps = {note.id: text for note, (text, _, done, _) in reversed(boxes) if not done}
    for note in notes:
        values = view.metadata(note)
        due = parse_moment(as_text(values.get("due") or values.get("scheduled")))
        repeats = as_text(values.get("recurrence") or values.get("repeat"))
        text = f"{note.title} {f'📅 {due.date()}' if due else ''} {repeats}"
        task = _found(view, "note", note, 1, text, note.status or "active")
        yield task._replace(text=note.title, next_step=steps.get(note.id))
    finished = {note.id for note in notes if note.status in CLOSED}
    for note, (text, line, done, timed) in boxes:
        if text.strip() and not _is_template(note.path) and (closed or note.id not in finished):
            yield _found(view, "checkbox", note, line, text, "done" if done else "open", timed)


def _observations(view: View, closed: bool) -> Iterator[Found]:
    where = f"lower(x.category) IN ('task', 'todo') AND ({int(closed)} OR x.until > {view.today})"
    for note, (text, line, kind, starts, until) in view.parts(
        "observations",
        "x.text, x.line, x.kind, x.starts, x.until",
        f"{where} ORDER BY n.modified DESC, n.path, x.line",
    ):
        if not _is_template(note.path):
            task = _found(
                view, "observation", note, line, text, "open" if until > view.today else "done"
            )
            if kind == "due" and starts:
                due = dt.date.fromordinal(starts)
                task = task._replace(schedule=task.schedule._replace(due=due, until=due))
            yield task


def _found(
    view: View, kind: str, note: NoteRef, line: int, text: str, status: str, timed: bool = True
) -> Found:
    written = _day_of(view, note)
    schedule = (
        schedules.read_schedule(text, written, is_exact=bool(note.date)) if timed else Schedule()
    )
    return Found(kind, note, line, text, status, written, schedule)


def _as_of_today(view: View, task: Found) -> Found:
    """The task after what the user has said since, and after the days that have passed."""
    today, (due, until, recurrence, stamped) = view.now.date(), task.schedule
    if not task.is_open:
        return task
    done = _day_reported_done(view, task)
    if recurrence and due:
        if not stamped:  # Nobody ticks off "every Tuesday", so it is never overdue.
            due = recurrence.next_after(due, today - dt.timedelta(1))
        if done and (due <= done or (stamped and task.written < done)):
            due = recurrence.next_after(due, max(due, done))
        return task._replace(schedule=task.schedule._replace(due=due))
    if done:
        return task._replace(status="done")
    has_lapsed = is_quoted(task.note.path) and (until or task.written) + _LAPSE < today
    return task._replace(status="lapsed") if has_lapsed else task


def _day_reported_done(view: View, task: Found) -> dt.date | None:
    """The last day on which the user said, in a conversation or a daily note, that they did it."""
    subject = schedules.subject_terms(task.text)
    rows = view.rows_with_rarest(subject[1:] or subject)[-_MOST_REPORTS:]
    days = []
    for note, line, content in view.dated_passages_at(rows):
        if not note.date or (task.note.scope and note.scope not in (task.note.scope, "")):
            continue
        day = dt.date.fromisoformat(note.date)
        is_later = line > task.line if note.id == task.note.id else day >= task.written
        shape = (
            _USERS_LINE if is_quoted(note.path) else _OWN_LINE if is_daily_note(note.path) else None
        )
        if is_later and shape and (said := shape.match(content)):
            sentences = _SENTENCE.split(said[said.lastindex or 1])
            days += [day] * any(schedules.says_done(sentence, subject) for sentence in sentences)
    return max(days, default=None)


def _day_of(view: View, note: NoteRef) -> dt.date:
    if note.date:
        return dt.date.fromisoformat(note.date)
    return dt.datetime.fromtimestamp(note.modified, view.now.tzinfo).date()


def _is_template(path: str) -> bool:
    """A template's boxes are there to be copied, not done."""
    *folders, name = path.casefold().split("/")
    return "templates" in folders or name.startswith("template-")
