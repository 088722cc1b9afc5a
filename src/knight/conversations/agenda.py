"""The tasks that an agent is told of."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from knight.conversations.excerpts import Quote, cut, quote
from knight.index import conversations
from knight.index.graph import tasks
from knight.index.store.view import View

_LONGEST = 240
_MOST_DUE = 12
_MOST_OPEN = 6


def due(view: View, until: date) -> Iterator[tuple[str, Quote]]:
    """The tasks that are due by a day, soonest first, each with the heading for it."""
    heading = f"Tasks due by {until} (today is {view.now.date()}):"
    for task in islice(tasks.find_tasks(view, until=until), _MOST_DUE):
        yield heading, _quoted(view, task)


def undated(view: View) -> Iterator[tuple[str, Quote]]:
    """The newest open tasks of the agent's repository. A task note stands for its steps."""
    scopes = conversations.own_scopes(view)

    def wanted(task: tasks.Found) -> bool:
        is_step = task.kind != "note" and task.note.type.casefold() == "task"
        return task.note.scope in scopes and not task.schedule.due and not is_step

    for task in islice(tasks.find_tasks(view, only=wanted), _MOST_OPEN):
        yield "Open tasks:", _quoted(view, task)


def _quoted(view: View, task: tasks.Found) -> Quote:
    path, text = task.note.path, tasks.describe(task.report(), view.now.date())
    passage = task.kind != "note" and conversations.passage_on(view, task.note, task.line)
    found = (
        quote(path, *passage, _LONGEST)
        if passage
        else quote(path, 0, text, _LONGEST)._replace(id="")
    )
    return found._replace(text=f"{cut(text, _LONGEST)} ({path})", line=0)
