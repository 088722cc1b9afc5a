"""What an agent is told at the start: its project, the open tasks, and the last two days."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice, zip_longest

from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import USER, conversation_key
from knight.conversations.excerpts import Excerpts, Line
from knight.index import Index
from knight.index.graph import listings
from knight.index.store.view import NoteRef, View
from knight.notes.names import slug, without_suffix
from knight.workspace.conventions import PROJECTS_DIR
from knight.workspace.scope import Viewer

BUDGET = 3_200
"""In characters; at three bytes each it still passes every agent's cap on a hook's text."""

_INDEXING_SECONDS = 1.0
"""How long it spends on files that changed, before it answers from the rest."""
_LONGEST = 240
_MOST_TASKS = 10
_MOST_NOTES = 12
_DAILY = re.compile(r"(?:^|/)\d{4}-\d\d-\d\d[^/]*\.md$")


def brief(index: Index, viewer: Viewer, conversation: Conversation, shown: list[str]) -> str:
    """The block for a new context. `shown` is added to."""
    return index.ask(
        lambda view: _brief(view, conversation, shown), viewer, time_limit=_INDEXING_SECONDS
    )


def _brief(view: View, conversation: Conversation, shown: list[str]) -> str:
    excerpts = Excerpts("knight-brief", BUDGET, shown)
    project = _project_notes(view, conversation)
    today, yesterday = (view.now.date() - timedelta(days) for days in (0, 1))
    recent = [view.notes_of_day(day) for day in (today, yesterday)]
    sections = [
        _interleaved([_lines(view, note, "Project") for note in project]),
        islice(_tasks(view), _MOST_TASKS),
        _day(view, recent[0], "Today"),
        _day(view, recent[1], "Yesterday"),
        _statements(view, [*recent[0], *recent[1]]),
    ]
    # Each section gets an equal share, and then what the others left.
    for share in (excerpts.room // len(sections), excerpts.room // 3, excerpts.room):
        for section in sections:
            excerpts.fill(section, share, _LONGEST)
    return excerpts.text()


def _project_notes(view: View, conversation: Conversation) -> list[NoteRef]:
    """The notes of the project named like the working folder, or like the nearest one above it."""
    folder = conversation.folder
    if folder is None:
        return []
    candidates = sorted(
        {*view.notes_under(PROJECTS_DIR), *listings.of_types(view, ["project"])},
        key=lambda note: note.path,
    )
    named: dict[str, list[NoteRef]] = {}
    for note in candidates:
        inner = note.path.removeprefix(f"{PROJECTS_DIR}/")
        own = inner.partition("/")[0] if inner != note.path else note.path.rpartition("/")[2]
        titles = [note.title, *view.aliases(note)] if note.title != "main" else view.aliases(note)
        for name in {_bare(name) for name in (without_suffix(own), *titles)}:
            named.setdefault(name, []).append(note)
    for place in (folder, *folder.parents):
        if place == place.home():
            break
        if notes := named.get(_bare(place.name) or "/"):
            main = [n for n in notes if n.path.endswith(("/main.md", "/context-snapshot.md"))]
            return main[::-1] or notes[:2]
    return []


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", slug(name))


def _tasks(view: View) -> Iterator[Line]:
    tasks = listings.tasks(view, closed=False)
    task_notes = {task["file_path"] for task in tasks if task["kind"] == "note"}
    by_kind: dict[str, list[Line]] = {}
    for task in tasks:
        path, text = task["file_path"], task["text"]
        if task["kind"] == "note":
            step = f"; next: {task['next_step']}" if task["next_step"] else ""
            text = f"{text} ({task['status']}{step})"
        elif path in task_notes:
            continue
        line = Line("Open tasks:", path, 0, f"- [ ] {text}", f" ({path})")
        by_kind.setdefault(task["kind"], []).append(line)
    return _interleaved(list(by_kind.values()))


def _day(view: View, notes: list[NoteRef], label: str) -> Iterator[Line]:
    """The ends of a day's notes, where the latest was written."""
    own = [note for note in notes if not conversation_key(note.path) and _DAILY.search(note.path)]
    return _interleaved([_lines(view, note, label, latest=True) for note in own[:_MOST_NOTES]])


def _statements(view: View, notes: list[NoteRef]) -> Iterator[Line]:
    for note in notes:
        if conversation_key(note.path):
            for seen in reversed(listings.observations(view, (), note)):
                if seen["context"] == USER:
                    text = f"- [{seen['category']}] {seen['content']}"
                    yield Line(f"{note.path} ({note.date})", note.path, seen["line"], text)


def _lines(view: View, note: NoteRef, label: str, *, latest: bool = False) -> list[Line]:
    rows = view.lines_of(note, 60, last=latest)
    source = f"{label}: {note.path}"
    return [
        Line(source, note.path, line, content)
        for line, content in rows
        if not re.match(r"#{1,6} |<!--|title: |type: ", content)
    ]


def _interleaved(lists: list[list[Line]]) -> Iterator[Line]:
    """One from each in turn, so that no long list crowds out the others."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))
