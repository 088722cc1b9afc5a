"""From an identifier to the one note that it names, among those that the caller may know of."""

import os
from typing import TypedDict

from knight.editing.access import Access
from knight.editing.editor import Editor
from knight.errors import KnightError, NotFoundError, UsageError
from knight.index.graph import listings
from knight.index.graph.resolver import Resolver, bare
from knight.index.store.view import NoteRef, View
from knight.workspace.conventions import is_note_path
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


def find_note(editor: Editor, identifier: str, *, to_change: bool = False) -> str:
    """The path of the note named by a path, title, alias, permalink or memory:// URL."""
    access, text = editor.access, bare(well_formed(identifier))
    if not text or "\0" in text:
        raise UsageError("No note was named.", "Give its title, permalink or path.")
    text = text.removeprefix(os.path.join(access.root, ""))
    if _is_open_file(access, text):
        return text

    def identify(view: View) -> str:
        note = only_note(view, identifier, text, hidden=access.trusted)
        names = (note.path, note.title, note.permalink, *view.aliases(note))
        if to_change and text.count("#") > max(name.count("#") for name in names):
            raise UsageError(
                f"{identifier!r} names a heading, but this acts on all of {note.path}.",
                "Name the note alone; an edit takes the heading as its section.",
            )
        return note.path

    return editor.ask(identify, complete=to_change)


def _is_open_file(access: Access, path: str) -> bool:
    """An exact path needs no index, so it works at once however much is still to be indexed."""
    parts = path.split("/")
    if not is_note_path(path) or {"", ".", ".."} & set(parts) or "\\" in path:
        return False
    file = access.scanner.file_of(path)
    if access.trusted:
        return os.path.isfile(file)
    if not access.scanner.look(path) or access.scanner.is_ignored(path):
        return False
    return access.may_read(path, read_text(file) or "")
