"""What an agent is told at the start: its project, the open tasks, and the last two days."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice, zip_longest

from knight.index import listings
from knight.index.view import NoteRef, View
from knight.learning.conversations.conversation import Conversation
from knight.learning.conversations.conversation_notes import USER, key_of
from knight.learning.conversations.handout import Handout, Line
from knight.notes.names import slug, without_suffix
from knight.workspace.conventions import PROJECTS_DIR

BUDGET = 3_200
"""In characters; at three bytes each it still passes every agent's cap on a hook's text."""

_LONGEST = 240
_MOST_TASKS = 10
_MOST_NOTES = 12
_DAILY = re.compile(r"(?:^|/)\d{4}-\d\d-\d\d[^/]*\.md$")


def brief(view: View, conversation: Conversation, shown: list[str]) -> str:
    """The block for a new context. `shown` is added to."""
    handout = Handout("knight-brief", BUDGET, shown)
    project = _project_notes(view, conversation)
    today, yesterday = (view.now.date() - timedelta(days) for days in (0, 1))
    dated = "n.date = ? AND n.markdown ORDER BY n.modified DESC, n.path"
    recent = [view.notes(dated, day.isoformat()) for day in (today, yesterday)]
    sections = [
        _interleaved([_lines(view, note, "Project") for note in project]),
        islice(_tasks(view), _MOST_TASKS),
        _day(view, recent[0], "Today"),
        _day(view, recent[1], "Yesterday"),
        _statements(view, [*recent[0], *recent[1]]),
    ]
    # Each section gets an equal share, and then what the others left.
    for share in (handout.room // len(sections), handout.room // 3, handout.room):
        for section in sections:
            handout.fill(section, share, _LONGEST)
    return handout.text()


def _project_notes(view: View, conversation: Conversation) -> list[NoteRef]:
    """The notes of the project named like the working folder, or like the nearest one above it."""
    top, folder = conversation.project_folder, conversation.folder
    if top is None or folder is None:
        return []
    candidates = view.notes(
        "n.markdown AND (n.path GLOB ? OR lower(n.type) = 'project') ORDER BY n.path",
        f"{PROJECTS_DIR}/*",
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
    own = [note for note in notes if not key_of(note.path) and _DAILY.search(note.path)]
    return _interleaved([_lines(view, note, label, latest=True) for note in own[:_MOST_NOTES]])


def _statements(view: View, notes: list[NoteRef]) -> Iterator[Line]:
    for note in notes:
        if key_of(note.path):
            for seen in reversed(listings.observations(view, (), note)):
                if seen["context"] == USER:
                    text = f"- [{seen['category']}] {seen['content']}"
                    yield Line(f"{note.path} ({note.date})", note.path, seen["line"], text)


def _lines(view: View, note: NoteRef, label: str, *, latest: bool = False) -> list[Line]:
    rows = view.db.execute(
        f"""SELECT start_line, content FROM passages p WHERE row >= ? AND row < ? AND NOT EXISTS
        (SELECT 1 FROM observations WHERE note = ? AND passage = p.row - ? AND until <= ?)
        ORDER BY row {"DESC" if latest else ""} LIMIT 60""",
        *(note.first_row, note.first_row + note.rows, note.id, note.first_row, view.today),
    )
    source = f"{label}: {note.path}"
    return [
        Line(source, note.path, line, content)
        for line, content in rows
        if not re.match(r"#{1,6} |<!--|title: |type: ", content)
    ]


def _interleaved(lists: list[list[Line]]) -> Iterator[Line]:
    """One from each in turn, so that no long list crowds out the others."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))
