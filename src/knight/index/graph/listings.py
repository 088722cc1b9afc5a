"""Lists drawn from the index: recent notes, tasks, observations and names."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TypedDict

from knight.index.search.filters import notes_with
from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View
from knight.language.terms import fold
from knight.notes.frontmatter import as_text
from knight.notes.validity import parse_moment
from knight.workspace.conventions import CONVERSATIONS_DIR

_SAID_TASK_DAYS = 14  # Nobody ticks off a task that was only said, so it lapses.

CLOSED = frozenset(
    ("done", "completed", "complete", "finished", "closed", "abandoned", "cancelled", "canceled")
)


class Summary(TypedDict):
    """A note in a list."""

    type: str
    note_type: str
    title: str
    permalink: str
    file_path: str
    date: str | None
    created_at: str
    """The frontmatter's `created`, or else the same as `updated_at`."""
    updated_at: str


class Statement(TypedDict):
    """An observation, with where it stands."""

    category: str
    content: str
    tags: list[str]
    context: str | None
    file_path: str
    line: int
    date: str | None


class Task(TypedDict):
    """A `note` of type task, a `checkbox`, or an `observation` of category task or todo."""

    kind: str
    text: str
    status: str
    file_path: str
    line: int
    date: str | None
    next_step: str | None
    """A task note's first open checkbox."""


def summary(view: View, note: NoteRef) -> Summary:
    """A note as lists show it."""
    created = parse_moment(as_text(view.metadata(note).get("created")))
    return Summary(
        type="entity",
        note_type=note.type,
        title=note.title,
        permalink=note.permalink,
        file_path=note.path,
        date=note.date,
        created_at=created.isoformat() if created else view.time_of(note),
        updated_at=view.time_of(note),
    )


def observations(
    view: View, categories: Sequence[str] = (), note: NoteRef | None = None
) -> list[Statement]:
    """The observations that still hold, of any of these categories, newest note first."""
    where, parameters = (f"x.note = {note.id}" if note else "1"), []
    if wanted := set(map(fold, categories)):
        present = view.db.column("SELECT DISTINCT category FROM observations")
        where += f" AND x.category IN {EACH}"
        parameters.append(each(category for category in present if fold(category) in wanted))
    rows = view.parts(
        "observations",
        "x.category, x.text, x.tags, x.context, x.line",
        f"{where} AND x.until > {view.today} ORDER BY n.modified DESC, n.path, x.line",
        *parameters,
    )
    return [
        Statement(
            category=category,
            content=text,
            tags=json.loads(tags),
            context=context,
            file_path=note.path,
            line=line,
            date=note.date,
        )
        for note, (category, text, tags, context, line) in rows
    ]


def tasks(view: View, closed: bool) -> list[Task]:
    """Task notes, then the other notes' checkboxes and stated tasks, each newest note first."""
    notes = of_types(view, ["task"])
    boxes = view.parts(
        "checkboxes",
        "x.text, x.line, x.done",
        f"({int(closed)} OR NOT x.done) ORDER BY n.modified DESC, n.path, x.line",
    )
    steps = {note.id: text for note, (text, _, done) in reversed(boxes) if not done}
    found = [
        _task("note", note.title, note.status or "active", note.path, 1, note.date)
        | {"next_step": steps.get(note.id)}
        for note in notes
        if closed or note.status not in CLOSED
    ]
    finished = {note.id for note in notes if note.status in CLOSED}
    found += [
        _task("checkbox", text, "done" if done else "open", note.path, line, note.date)
        for note, (text, line, done) in boxes
        if text.strip() and not _is_template(note.path) and (closed or note.id not in finished)
    ]
    oldest = (view.now.date() - timedelta(_SAID_TASK_DAYS)).isoformat()
    for stated in observations(view, ["task", "todo"]):
        path, day = stated["file_path"], stated["date"]
        lapsed = path.startswith(f"{CONVERSATIONS_DIR}/") and (day or "") < oldest
        if not _is_template(path) and (closed or not lapsed):
            status = "lapsed" if lapsed else "open"
            found.append(_task("observation", stated["content"], status, path, stated["line"], day))
    return found


def _task(kind: str, text: str, status: str, path: str, line: int, date: str | None) -> Task:
    return Task(
        kind=kind, text=text, status=status, file_path=path, line=line, date=date, next_step=None
    )


def _is_template(path: str) -> bool:
    """A template's boxes are there to be copied, not done."""
    *folders, name = path.casefold().split("/")
    return "templates" in folders or name.startswith("template-")


def names(view: View) -> dict[str, list[str]]:
    """Each title and alias, with the paths of the notes that have it."""
    found: dict[str, list[str]] = {}
    sql = (
        f"SELECT path, title, aliases FROM notes n WHERE markdown AND {view.visible} ORDER BY path"
    )
    for path, title, aliases in view.db.execute(sql):
        for name in (title,) if aliases == "[]" else dict.fromkeys([title, *json.loads(aliases)]):
            found.setdefault(name, []).append(path)
    return found


def similar(view: View, text: str, limit: int) -> list[NoteRef]:
    """The notes whose title, alias or file name is spelt most like a text."""
    from difflib import get_close_matches

    from knight.notes.names import stem

    paths: dict[str, list[str]] = {}
    for name, owners in names(view).items():
        paths.setdefault(fold(name), []).extend(owners)
        for path in owners:
            paths.setdefault(fold(stem(path)), []).append(path)
    wanted = fold(stem(text))[:200]
    close = get_close_matches(wanted, paths, limit, 0.7)
    close += sorted((name for name in paths if len(wanted) > 2 and wanted in name), key=len)[:limit]
    chosen = list(dict.fromkeys(path for name in close for path in sorted(paths[name])))[:limit]
    return sorted(view.notes(f"n.path IN {EACH}", each(chosen)), key=lambda n: chosen.index(n.path))


def of_types(view: View, note_types: Sequence[str]) -> list[NoteRef]:
    """The notes of any of these types, newest first."""
    typed = each(notes_with(view, "type", note_types))
    return view.notes(f"n.id IN {EACH} ORDER BY n.modified DESC, n.path", typed)


def changed_since(view: View, since: datetime, note_types: Sequence[str]) -> list[NoteRef]:
    """Changed notes, newest first. `entity`, `observation` and `relation` are types."""
    holding = {"entity": "notes", "observation": "observations", "relation": "links"}
    kinds = [f"n.id IN {EACH}"] + [
        "1" if table == "notes" else f"n.id IN (SELECT note FROM {table})"
        for kind, table in holding.items()
        if kind in note_types or not note_types
    ]
    return view.notes(
        f"n.modified >= ? AND ({' OR '.join(kinds)}) ORDER BY n.modified DESC, n.path",
        since.timestamp(),
        each(notes_with(view, "type", note_types)),
    )


def linkable_names(view: View) -> list[tuple[str, str, str]]:
    """The path, title and JSON list of aliases of each note that a conversation may mention."""
    return view.db.execute(
        f"""SELECT path, title, aliases FROM notes n WHERE {view.visible} AND markdown
        AND type NOT IN ('conversation', 'imported') AND title NOT GLOB '[12][0-9][0-9][0-9]-*'"""
    ).fetchall()
