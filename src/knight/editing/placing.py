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
from knight.notes.names import file_stem, permalink_for
from knight.notes.parse import parse_head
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


def folder_for(access: Access, typed: str | None) -> str:
    """The folder that was asked for. Parts that are new lose their punctuation."""
    if typed is None or not typed.strip():
        return DEFAULT_FOLDER
    folder = ""
    for part in filter(None, access.relative(typed).split("/")):
        if access.is_extra(f"{part}/") and not folder:
            access.writable(f"{part}/")
        if not (access.root / folder / part).is_dir() and not part.startswith("."):
            part = file_stem(re.sub(r"[!-,:-@\[-^`{-~]", "", part))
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


def place(view: View, access: Access, folder: str, title: str, permalink: str) -> Place:
    """Choose the file for a title. A note of that title in the folder is the same note.

    A `permalink` that was asked for is numbered like any other if it is taken, as when an agent
    copies a note with its frontmatter.
    """
    resolver = Resolver(view)
    namesakes = [note.path for note in resolver.named(f"title:{title}") if view.sees(note)]
    path = _file_for(access, folder, title)
    here = [other for other in namesakes if posixpath.dirname(other) == folder]
    if here and path not in here and not (access.root / path).exists():
        path = here[0]
    base = permalink or permalink_for(path)
    permalink = next(
        candidate
        for candidate in itertools.chain([base], (f"{base}-{n}" for n in itertools.count(1)))
        if all(note.path == path for note in resolver.named(f"permalink:{candidate}"))
    )
    return Place(path, permalink, [other for other in namesakes if other != path])


def _file_for(access: Access, folder: str, title: str) -> str:
    """Names that differ only in case are one file on macOS and Windows, so they are here too."""
    base = file_stem(title)
    access.writable(posixpath.join(folder, f"{base}.md"))
    names = os.listdir(access.root / folder) if (access.root / folder).is_dir() else []
    start = folded(base)
    present = {folded(n): n for n in names if not n.isascii() or n.lower().startswith(start)}
    for number in itertools.count():
        name = f"{base}-{number}.md" if number else f"{base}.md"
        taken = name if name in names else present.get(folded(name))
        path = posixpath.join(folder, taken or name)
        if not taken:
            break
        other = parse_head(path, read_text(access.writable(path)) or "").title
        # Titles such as `a/b` and `a:b` share a file name and are still two notes.
        if folded(other) == folded(title) or (not number and file_stem(other) != base):
            break
    return path
