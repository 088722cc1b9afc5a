"""From an identifier to the one note that it names, among those that the caller may know of."""

import os
from typing import TypedDict

from knight.errors import KnightError, NotFoundError, UsageError
from knight.hub import Caller, Hub
from knight.hub.editing.guard import Guard
from knight.index import listings
from knight.index.resolver import Resolver, bare
from knight.index.view import NoteRef, View
from knight.notes.names import is_note_path
from knight.notes.parse import parse_head
from knight.workspace.conventions import is_generated
from knight.workspace.plan import Plan
from knight.workspace.secrets import is_private
from knight.workspace.text import read_text, well_formed


class Named(TypedDict):
    """A note, by each of the names that tools take."""

    title: str
    permalink: str
    file_path: str


class NoSuchNoteError(NotFoundError):
    """No note has the name. `similar` are those whose names come close."""

    def __init__(self, identifier: str, similar: list[Named], notice: str = "") -> None:
        names = ", ".join(f"{note['title']} ({note['file_path']})" for note in similar)
        step = f"Did you mean {names}?" if similar else "Search for it, and use its path."
        super().__init__(f"There is no note {identifier[:200]!r}. {notice}".strip(), step)
        self.similar = similar


class AmbiguousNoteError(KnightError):
    """Several notes have the name."""

    def __init__(self, identifier: str, similar: list[Named]) -> None:
        paths = ", ".join(note["file_path"] for note in similar[:20])
        super().__init__(f"{identifier!r} names {len(similar)} notes: {paths}.", "Use its path.")
        self.similar = similar


def named(note: NoteRef) -> Named:
    """An indexed note's names."""
    return Named(title=note.title, permalink=note.permalink, file_path=note.path)


def only_note(view: View, typed: str, name: str, *, hidden: bool) -> NoteRef:
    """The one indexed note with a name. An error quotes it as `typed`, and offers others."""
    found = Resolver(view).identify(name, hidden=hidden)
    if len(found) > 1:
        raise AmbiguousNoteError(typed, list(map(named, found)))
    if not found:
        close = list(map(named, listings.similar(view, name, 5)))
        raise NoSuchNoteError(typed, close, " ".join(view.notices))
    return found[0]


def find_note(hub: Hub, guard: Guard, identifier: str, *, to_change: bool = False) -> str:
    """The path of the note named by a path, title, alias, permalink or memory:// URL."""
    text = bare(well_formed(identifier))
    if not text or "\0" in text:
        raise UsageError("No note was named.", "Give its title, permalink or path.")
    text = text.removeprefix(os.path.join(guard.root, ""))
    if _is_open_file(guard, text):
        return text

    def identify(view: View) -> str:
        note = only_note(view, identifier, text, hidden=guard.trusted)
        names = (note.path, note.title, note.permalink, *view.aliases(note))
        if to_change and text.count("#") > max(name.count("#") for name in names):
            raise UsageError(
                f"{identifier!r} names a heading, but this acts on all of {note.path}.",
                "Name the note alone; an edit takes the heading as its section.",
            )
        return note.path

    return hub.index.ask(identify, hub.caller, complete=to_change)


def is_open_to(caller: Caller, path: str, text: str) -> bool:
    """Whether the text, just read, is for this caller. The index may be a moment behind."""
    if caller is Caller.USER:
        return True
    if is_private(text) or is_generated(text):
        return False
    return caller is Caller.AGENT or parse_head(path, text).shareable


def reindex(hub: Hub, plan: Plan) -> None:
    """Index what a plan wrote. The files are already safe, so a failure is only a warning."""
    try:
        if not hub.preview:
            hub.index.changed(change.path for change in plan.changes)
    except KnightError as error:
        hub.listener.warn(str(error))


def _is_open_file(guard: Guard, path: str) -> bool:
    """An exact path needs no index, so it works at once however much is still to be indexed."""
    parts = path.split("/")
    if not is_note_path(path) or {"", ".", ".."} & set(parts) or "\\" in path:
        return False
    file = guard.scanner.file_of(path)
    if guard.trusted:
        return os.path.isfile(file)
    if not guard.scanner.look(path) or guard.scanner.is_ignored(path):
        return False
    return is_open_to(guard.caller, path, read_text(file) or "")
