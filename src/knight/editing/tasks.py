"""Closing a task in its file. A recurring one moves on to its next date."""

import datetime as dt
import re
from typing import TypedDict

from knight.editing.draft import Draft
from knight.editing.editor import Editor
from knight.errors import ChangedSinceReadError, NotFoundError, UsageError
from knight.index.graph.tasks import Found, Task, find_tasks
from knight.language import schedules
from knight.language.terms import content_terms, terms
from knight.notes import facts
from knight.notes.metadata import metadata_splices
from knight.notes.model import Value
from knight.notes.parse import parse_note
from knight.notes.splice import Splice, line_starts
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import redact
from knight.workspace.text import newline_of


class Closed(TypedDict):
    """The task as it was and, if it recurs, the day on which it is due next."""

    task: Task
    next_due: str | None
    awaits_user: bool
    """Whether it stays open until the user accepts a candidate, as in a file all agents load."""


def close(editor: Editor, name: str) -> Outcome[Closed]:
    """Close the one open task that has this id, this `path:line` or these words."""
    task = _choose(editor.ask(lambda view: list(find_tasks(view)), complete=True), name.strip())
    today, (due, _, recurrence, _) = editor.workspace.now().date(), task.schedule
    following = None
    if recurrence and due:
        start = today if "when done" in task.text else due
        following = recurrence.next_after(start, start)

    def build(plan: Plan) -> Closed:
        draft = Draft(plan, editor.access, task.note.path)
        if task.kind == "note":
            values: dict[str, Value] = {"due": str(following)} if following else {"status": "done"}
            draft.change(metadata_splices(draft.path, draft.view, values))
        else:
            splices = _ticked if task.kind == "checkbox" else _ended
            draft.splice(splices(draft.text, task, today, following))
        draft.save(own_words=False)
        next_due = following.isoformat() if following else None
        return Closed(task=task.report(), next_due=next_due, awaits_user=draft.needs_approval)

    return editor.commit(f"tasks done {task.id}", build)


def _choose(tasks: list[Found], name: str) -> Found:
    wanted = set(content_terms(name))
    found = (
        [task for task in tasks if name in (task.id, f"{task.note.path}:{task.line}")][:1]
        or [task for task in tasks if task.text.casefold() == name.casefold()]
        or [task for task in tasks if wanted and wanted.issubset(terms(task.text))]
    )
    if not found:
        raise NotFoundError(
            f"No open task matches {name[:200]!r}.", "List the tasks, and give an id."
        )
    if len(found) > 1:
        offered = [f"{task.id}  {task.text[:120]}" for task in found[:10]]
        raise UsageError(f"{len(found)} open tasks match.", "\n".join(["Give one id:", *offered]))
    return found[0]


def _ticked(text: str, task: Found, today: dt.date, following: dt.date | None) -> list[Splice]:
    """As Obsidian Tasks does it: the next occurrence is a new line above the ticked one."""
    boxes = parse_note(task.note.path, redact(text).text).checkboxes
    if not any((box.line, box.text, box.done) == (task.line, task.text, False) for box in boxes):
        raise _changed(task)
    start, end = line_starts(text)[task.line - 1 : task.line + 1]
    line = re.sub(r" \^[\w-]+$", "", text[start:end].rstrip())  # A block's id must stay last.
    mark = line.index("[") + 1
    splices = [Splice(start + mark, start + mark + 1, "x")]
    if schedules.has_task_syntax(line):
        splices.append(Splice(start + len(line), start + len(line), f" ✅ {today}"))
    if following and task.schedule.due:
        again = schedules.with_next_dates(
            f"{line[:mark]} {line[mark + 1 :]}", _stamp(task), following
        )
        splices.append(Splice(start, start, again + newline_of(text)))
    return splices


def _ended(text: str, task: Found, today: dt.date, following: dt.date | None) -> list[Splice]:
    """A stated task ends as a superseded fact does. One that recurs gets its next date instead."""
    note = parse_note(task.note.path, text)
    shown = parse_note(task.note.path, redact(text).text).observations
    block = next((b for b in facts.current(note, today) if b.start_line == task.line), None)
    if block is None or not any((seen.line, seen.text) == (task.line, task.text) for seen in shown):
        raise _changed(task)
    splice = facts.end_validity(block.text, line_starts(text)[task.line - 1], note.date, today)
    if following:
        splice = splice._replace(text=re.sub(r"@\S+ $", f"@due:{following} ", splice.text))
    return [splice]


def _stamp(task: Found) -> dt.date:
    """The date that the line itself bears, which a report of the task as done may have passed."""
    return schedules.read_schedule(task.text, task.written).due or task.written


def _changed(task: Found) -> ChangedSinceReadError:
    return ChangedSinceReadError(f"{task.note.path} changed meanwhile.", "List the tasks again.")
