"""Respelling links after a move, each in the style in which it was written."""

import posixpath
import re
from urllib.parse import quote

from knight.errors import RefusedError
from knight.notes.model import Relation
from knight.notes.names import stem, without_suffix
from knight.notes.splice import Splice
from knight.workspace.conventions import is_note_path

_BREAKS_WIKILINK = re.compile(r"[\[\]|`]|#[^\s#]")
_BREAKS_DESTINATION = re.compile(r"[%#?<>\\()\s]")


def path_from(source: str, target: str) -> str:
    """The workspace path that `target` names when it is read as a path in the note at `source`."""
    folder = "" if target.startswith("/") else posixpath.dirname(source)
    return posixpath.normpath(posixpath.join(folder, target.lstrip("/")))


def is_path(link: Relation) -> bool:
    """Whether the link is written as a path from its own note, or from the root."""
    return link.markdown or link.target.startswith(("/", "./", "../"))


def names_file(link: Relation, path: str) -> bool:
    """Whether a wikilink spells the file's name or the end of its path, as Obsidian needs."""
    written = without_suffix(link.target).casefold()
    return f"/{without_suffix(path)}".casefold().endswith(f"/{written}")


def spellings(link: Relation, source: str, destination: str) -> list[str]:
    """Targets that may lead from `source` to `destination`, nearest to the link's style first."""
    keeps_suffix = is_note_path(link.target) or not is_note_path(destination)
    name = destination if keeps_suffix else without_suffix(destination)
    relative = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{source}"))
    dotted = relative if relative.startswith("../") else f"./{relative}"
    if link.target.startswith("/"):
        return [f"/{name}"]
    if link.markdown and not link.target.startswith("./"):
        return [relative, dotted]
    if is_path(link):
        return [dotted]
    short = posixpath.basename(name) if keeps_suffix else stem(destination)
    return [name, dotted] if "/" in link.target else [short, name, dotted]


def respell(text: str, link: Relation, target: str) -> Splice:
    """What gives the link a new target. Its label, heading and title stay."""
    start, end = link.span
    if not link.markdown:
        if _BREAKS_WIKILINK.search(target):
            raise RefusedError(
                f"A wikilink cannot name {target!r}, so links to it would break.",
                "Choose a name without # | ` or square brackets.",
            )
        return Splice(start, end, target)
    bracketed = text[start - 1] == "<"

    def escape(match: re.Match[str]) -> str:
        return match[0] if bracketed and match[0] in " ()" else quote(match[0])

    return Splice(start, end, _BREAKS_DESTINATION.sub(escape, target))
