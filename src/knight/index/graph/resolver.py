"""From what someone typed, in a link or as an identifier, to the note it means.

Links are stored as written and resolved when asked for, so none can go stale.
"""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from knight.index.store.database import hash64
from knight.index.store.scopes import scope_of
from knight.index.store.view import NoteRef, View
from knight.language.terms import fold
from knight.notes.links import path_from
from knight.notes.model import Note, Relation
from knight.notes.names import permalink_for, slug, without_suffix
from knight.workspace.conventions import NOTE_SUFFIXES, is_note_path
from knight.workspace.other_workspaces import known_workspaces

OTHER_LINKS = "links=other"
"""The name under which notes are found that may have HTML links or memory:// URLs."""

_NAMED = "n.id IN (SELECT note FROM names WHERE name = ?)"


def names_of(note: Note) -> set[str]:
    """Everything that a note answers to, each with the kind of name that it is."""
    path = unicodedata.normalize("NFC", note.path)
    segments = _loose(path).split("/")
    return {
        f"path:{path}",
        f"permalink:{_composed(note.permalink)}",
        f"unprefixed:{note.permalink.partition('/')[2]}",
        f"slug:{permalink_for(path)}",
        f"title:{_composed(note.title)}",
        f"folded:{fold(note.title)}",
        f"slugged:{slug(note.title)}",
        f"loose:{_loose(path)}",
        *(f"alias:{fold(alias)}" for alias in note.aliases),
        *(f"ending:{'/'.join(segments[at:])}" for at in range(1, len(segments))),
    }


def facet(kind: str, value: str) -> str:
    """The name under which notes of a tag, type or status are found."""
    value = fold(value).strip()
    return f"{kind}={slug(value) or value if kind == 'type' else value.lstrip('#')}"


def tail_of(name: str) -> int:
    """A key that a link shares with one of the names of any note it could resolve to."""
    last = without_suffix(name.rstrip("/")).rpartition("/")[2].rpartition("::")[2]
    return hash64(re.sub(r"[\W_]+", "", slug(fold(last))))


def stem_of(path: str) -> int:
    """A key for a file's name, without its folder and suffix."""
    return hash64(_loose(_composed(path.rpartition("/")[2])))


def link_stem(link: Relation) -> int | None:
    """The `stem_of` the files that a wikilink names outright; None if it may mean something else.

    Where exactly one file has that key, the link leads there from any folder.
    """
    is_name = not (link.markdown or "/" in link.target or is_note_path(link.target))
    return stem_of(link.target) if is_name else None


def bare(identifier: str) -> str:
    """An identifier less `memory://`, brackets and label."""
    text = identifier.strip().removeprefix("memory://")
    if text.startswith(("[[", "![[")) and text.endswith("]]"):
        text = text.removeprefix("!")[2:-2].partition("|")[0]
    return text.strip()


class Resolver:
    """Resolves against the index, or against the index as it would be after some `changes`.

    `changes` gives the note that will be at a path, or None where there will be none. A note
    that holds in a repository hidden from the caller is treated as if it did not exist.
    """

    def __init__(self, view: View, changes: Mapping[str, Note | None] | None = None) -> None:
        self._view = view
        self._changes = changes or {}
        self._found: dict[str, list[NoteRef]] = {}
        self._added: dict[str, list[NoteRef]] = {}
        self._followed: dict[tuple[str, str, bool], list[NoteRef]] = {}
        self._elsewhere: dict[tuple[str, str], bool] = {}
        self._every: dict[int, list[NoteRef]] | None = None
        for path, note in self._changes.items():
            if note:
                ref = NoteRef(
                    0, path, note.title, note.permalink, note.type, None, None, 0, 1, 0, 0
                )._replace(scope=scope_of(view.workspace, path, note.metadata))
                for name in names_of(note):
                    self._added.setdefault(name, []).append(ref)

    def identify(self, identifier: str, *, hidden: bool = False) -> list[NoteRef]:
        """The note that an identifier names, or all that fit equally well, or none."""
        text = bare(identifier)
        note, _, heading = text.rpartition("#")
        for spelling in (text, heading and note.strip()):
            if spelling and (found := self._first(self._names(spelling, None), hidden)):
                repository = self._view.viewer.repository
                return [n for n in found if repository and n.scope in repository.ids] or found
        return []

    def load_all(self) -> None:
        """Read every name at once, before following every link. Not for use with `changes`."""
        notes = {note.id: note for note in self._view.notes("1", hidden=True)}
        self._every = every = dict[int, list[NoteRef]]()
        for name, note in self._view.db.execute("SELECT name, note FROM names"):
            if notes[note].scope not in self._view.hidden_scopes:
                every.setdefault(name, []).append(notes[note])

    def follow(self, source: str, target: str, markdown: bool = False) -> NoteRef | None:
        """Where a link in the note at `source` leads. It may be a note the caller cannot see."""
        key = (_base(source, target), target, markdown)
        if key not in self._followed:
            self._followed[key] = self._fitting(source, target, markdown)
        found = self._followed[key]
        if len(found) > 1:  # Two repositories may each have a note of that name.
            scopes = {note.scope for note in self.named(f"path:{_composed(source)}")}
            found = [note for note in found if note.scope in scopes]
        return found[0] if len(found) == 1 else None

    def _fitting(self, source: str, target: str, markdown: bool) -> list[NoteRef]:
        names = self._path_names(source, target) if markdown else self._names(target, source)
        found = self._first(names, hidden=True)
        if markdown and not found and not target.startswith(("./", "../")):
            # Obsidian's default is to write the shortest path that is unique.
            found = self._first(self._names(target.lstrip("/"), ""), hidden=True)
        return found

    def named(self, name: str) -> list[NoteRef]:
        """The notes, private ones too, that have one of the names of `names_of`."""
        if self._every is not None:
            return self._every.get(hash64(name), [])
        if name not in self._found:
            stored = self._view.notes(_NAMED, hash64(name), hidden=True)
            kept = [
                note
                for note in stored
                if note.path not in self._changes and note.scope not in self._view.hidden_scopes
            ]
            self._found[name] = sorted(kept + self._added.get(name, []), key=lambda n: n.path)
        return self._found[name]

    def without_project(self, text: str) -> str:
        """The text less a leading name of this project, as Basic Memory's permalinks have."""
        parts = re.split("::|/", text, maxsplit=1)
        return parts[1] if len(parts) > 1 and slug(parts[0]) in self._own_names else text

    def leads_elsewhere(self, source: NoteRef, target: str) -> bool:
        """Whether a link names a folder, a file that is not indexed, or another project."""
        if (key := (_base(source.path, target), target)) not in self._elsewhere:
            self._elsewhere[key] = self._leads_elsewhere(source, target)
        return self._elsewhere[key]

    def _leads_elsewhere(self, source: NoteRef, target: str) -> bool:
        project = slug(re.split("::|/", target, maxsplit=1)[0])
        if project != slug(target) and project in self._projects.keys() - self._own_names:
            return True
        path = path_from(source.path, target)
        if not ("/" in target or "." in target) or self._is_out_of_scope(path):
            return False
        return os.path.exists(self._view.workspace.root / path)

    def _is_out_of_scope(self, path: str) -> bool:
        """Whether a file or folder has notes, and all of them are in hidden repositories."""
        if not self._view.hidden_scopes:
            return False
        where = "(n.path = ? OR n.path > ? AND n.path < ?)"
        notes = self._view.notes(where, path, f"{path}/", f"{path}0", hidden=True)
        return bool(notes) and {note.scope for note in notes} <= self._view.hidden_scopes

    @cached_property
    def _projects(self) -> dict[str, Path]:
        return {slug(name): root for name, root in known_workspaces(self._view.workspace).items()}

    @cached_property
    def _own_names(self) -> set[str]:
        root = self._view.workspace.root
        unclaimed = {"main": root, slug(root.name): root}
        return {name for name, folder in (unclaimed | self._projects).items() if folder == root}

    def _first(self, names: Iterator[str], hidden: bool) -> list[NoteRef]:
        """The first name that fits decides. Only an exact title or path breaks a tie."""
        best: list[NoteRef] = []
        for name in names:
            if not best:
                best = [note for note in self.named(name) if hidden or self._view.sees(note)]
            elif name.startswith(("title:", "path:")):
                best = [note for note in self.named(name) if note in best] or best
            if len(best) == 1:
                break
        return best

    def _names(self, text: str, source: str | None) -> Iterator[str]:
        text = _composed(text)
        if text.startswith(("/", "./", "../")):
            yield from self._path_names(source or "", text)
            return
        if source is not None:
            # As in Obsidian, a link names a file before a title, and its own folder comes first.
            for path in dict.fromkeys((path_from(source, text), text)):
                yield from _exact_paths(path)
                yield f"loose:{_loose(path)}"
            yield f"ending:{_loose(text)}"
        yield from _plain_names(text)
        if (inner := self.without_project(text)) != text:
            yield from _plain_names(inner)

    def _path_names(self, source: str, target: str) -> Iterator[str]:
        path = _composed(path_from(source, target))
        if source.startswith("@") and target.startswith("/"):  # The root of an extra folder.
            path = f"{source.partition('/')[0]}/{path}"
        yield from _exact_paths(path)
        yield f"loose:{_loose(path)}"


def _base(source: str, target: str) -> str:
    """The folder on which a link's destination depends; one from the root depends on none."""
    return "" if target[:1] == "/" and source[:1] != "@" else source.rpartition("/")[0]


def _plain_names(text: str) -> Iterator[str]:
    if is_note_path(text):
        yield f"path:{text}"
    yield f"permalink:{text}"
    # A slug drops symbols, and `C++` must not be taken for `C`.
    slugged = "" if re.search(r"[^\w\s/.,:'()&!?’-]", text) else slug(text)
    if slugged:
        yield f"permalink:{slugged}"
    yield f"title:{text}"
    yield from _exact_paths(text)
    yield f"loose:{_loose(text)}"
    yield f"folded:{fold(text)}"
    yield f"alias:{fold(text)}"
    yield f"ending:{_loose(text)}"
    if slugged:
        yield from (f"slug:{slugged}", f"unprefixed:{slugged}", f"slugged:{slugged}")


def _exact_paths(path: str) -> Iterator[str]:
    return (f"path:{_composed(path)}{suffix}" for suffix in ("", *NOTE_SUFFIXES))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _loose(path: str) -> str:
    return without_suffix(path).casefold().replace("_", "-")
