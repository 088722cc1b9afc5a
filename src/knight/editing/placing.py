"""Where a note goes, and the permalink that it gets there."""

import itertools
import os
import posixpath
import re
from typing import NamedTuple

from knight.editing.access import Access, folded
from knight.errors import UsageError
from knight.index.graph.resolver import Resolver
from knight.index.store.view import View
from knight.notes.names import file_stem, permalink_for, without_suffix
from knight.notes.parse import parse_head
from knight.workspace import settings
from knight.workspace.conventions import REPOSITORIES_DIR
from knight.workspace.scope import folder_for, project_main
from knight.workspace.secrets import redact
from knight.workspace.text import read_text

DEFAULT_FOLDER = "memory"
"""OpenClaw indexes this folder too."""


class Place(NamedTuple):
    """The path for a title, which may hold that note already, and a permalink that is free."""

    path: str
    permalink: str
    namesakes: list[str]
    """Other notes with the same title."""


def asked_folder(access: Access, typed: str | None) -> str | None:
    """The folder that was asked for, if any. Parts that are new lose their punctuation."""
    if typed is None or not typed.strip():
        return None
    folder = ""
    for part in filter(None, access.relative(typed).split("/")):
        if access.is_extra(f"{part}/") and not folder:
            access.writable(f"{part}/")
        plain = file_stem(re.sub(r"[!-,:-@\[-^`{-~]", "", part))
        if plain != part and part[0] != "." and not access.has_folder(posixpath.join(folder, part)):
            part = plain
        folder = posixpath.join(folder, part)
    require_portable(access, folder)
    return folder


def require_portable(access: Access, path: str) -> None:
    """Fail on a new name that another system would refuse, or that holds a secret."""
    if redact(path).held and not access.trusted:
        raise UsageError("That name holds what looks like a secret.", "Choose another.")
    parts = path.split("/")
    for count, part in enumerate(parts, 1):
        if re.search(r'[<>:"|?*]', part) and not access.root.joinpath(*parts[:count]).exists():
            raise UsageError(f"{part!r} cannot be a name.", 'Leave out < > : " | ? and *.')


def place(view: View, access: Access, folder: str | None, title: str, permalink: str) -> Place:
    """Choose the file for a title. A note of that title in the folder is the same note.

    A `permalink` that was asked for is numbered like any other if it is taken, as when an agent
    copies a note with its frontmatter.
    """
    resolver = Resolver(view)
    namesakes = [note.path for note in resolver.named(f"title:{title}") if view.sees(note)]
    holds_in = access.viewer.writing_scope()

    def file_in(folder: str) -> str:
        path = _file_for(access, folder, title)
        here = [other for other in namesakes if posixpath.dirname(other) == folder]
        return here[0] if here and not (access.root / path).exists() else path

    asked = posixpath.join(DEFAULT_FOLDER if folder is None else folder, f"{file_stem(title)}.md")
    access.composable(asked)
    own = file_in(posixpath.dirname(in_own_folder(holds_in, asked)))
    path = file_in(posixpath.dirname(asked))
    if holds_in and (access.root / own).exists():
        path = own
    elif not (access.root / path).exists():
        by_default = bool(holds_in) and folder is None
        path = own if by_default or not is_free(access, asked, holds_in) else path
    base = permalink or permalink_for(asked if path == own else path)
    permalink = next(
        candidate
        for candidate in itertools.chain([base], (f"{base}-{n}" for n in itertools.count(1)))
        if all(note.path == path for note in resolver.named(f"permalink:{candidate}"))
    )
    return Place(path, permalink, [other for other in namesakes if other != path])


def in_own_folder(scope: str, path: str) -> str:
    """The path that stands for another inside a scope's own folder."""
    if not scope:
        return f"{DEFAULT_FOLDER}/{posixpath.basename(path)}"
    inner = re.sub(rf"^(?:{REPOSITORIES_DIR}/[^/]+|{DEFAULT_FOLDER})/", "", path)
    return f"{folder_for(scope)}/{inner}"


def is_free(access: Access, path: str, scope: str) -> bool:
    """Whether an agent's note of a scope can take a path, rather than go in the scope's folder.

    Being turned away from one path would show that a hidden note is there. So once anything is
    sealed, a repository's notes are turned away from every shared path alike.
    """
    if access.trusted:
        return True
    if access.is_out_of_scope(path) or access.is_in_other_repository(path):
        return False
    if tied := access.scope_of(path, ""):
        return access.owns(tied) and access.owns(scope)
    ties_others = path == project_main(path) and access.has_folder(posixpath.dirname(path))
    return not scope or not (ties_others or access.workspace.config[settings.SEALED])


def additions_to(access: Access, path: str) -> str | None:
    """The note that takes what the caller's repository adds to a note that holds everywhere."""
    repository = access.viewer.repository
    return repository and in_own_folder(repository.id, f"{without_suffix(path)} (additions).md")


def _file_for(access: Access, folder: str, title: str) -> str:
    """Names that differ only in case are one file on macOS and Windows, so they are here too."""
    base = file_stem(title)
    names = os.listdir(access.root / folder) if (access.root / folder).is_dir() else []
    start = folded(base)
    present = {folded(n): n for n in names if not n.isascii() or n.lower().startswith(start)}
    for number in itertools.count():
        name = f"{base}-{number}.md" if number else f"{base}.md"
        taken = name if name in names else present.get(folded(name))
        path = posixpath.join(folder, taken or name)
        if not taken:
            break
        if access.is_out_of_scope(path):
            continue
        other = parse_head(path, read_text(access.writable(path)) or "").title
        # Titles such as `a/b` and `a:b` share a file name and are still two notes.
        if folded(other) == folded(title) or (not number and file_stem(other) != base):
            break
    return path
