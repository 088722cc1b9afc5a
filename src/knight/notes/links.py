"""Finding the links that a move must mend, and respelling each in its own style."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote

from knight.errors import RefusedError
from knight.notes.inline import markdown_link
from knight.notes.model import LINKS_TO, Note, Relation
from knight.notes.names import stem, without_suffix
from knight.notes.splice import Splice, line_starts
from knight.workspace.conventions import is_note_path
from knight.workspace.patterns import regex

_BREAKS_WIKILINK = regex(r"[\[\]|`]|#[^\s#]")
_BREAKS_DESTINATION = regex(r"[%#?<>\\()\s\"']")
_CODE_OR_COMMENT = r"`[^`\n]*+`|<!--.*?-->"
_HTML = regex(
    rf"""(?is){_CODE_OR_COMMENT}|<[a-z]++\s(?:[^<>]{{0,500}}?\s)?(?:href|src)=(["'])(?P<to>[^<>\n]+?)\1"""
)
_MEMORY = regex(
    rf"""(?s){_CODE_OR_COMMENT}|memory://(?P<to>[^\s<>()\[\]|#"'`]*[^\s<>()\[\]|#"'`.,;:!?])"""
)


def may_have_others(text: str) -> bool:
    """Whether a text may have HTML links or memory:// URLs, which the index does not record."""
    return (
        "memory://" in text or re.search(r"""=["'](?i:(?<=href..)|(?<=src..))""", text) is not None
    )


def html_links(note: Note, text: str) -> Iterator[Relation]:
    """The relative `href` and `src` attributes of a note, which are paths as Markdown links are."""
    for line, match in _in_prose(_HTML, note, text):
        if link := markdown_link(f"<{match['to']}>", 0, len(match["to"]) + 2, line):
            start = match.start("to")
            yield link._replace(span=(start, start + link.span[1] - link.span[0]))


def memory_links(note: Note, text: str) -> Iterator[Relation]:
    """The memory:// URLs of a note, each with what follows the scheme as its target."""
    for line, match in _in_prose(_MEMORY, note, text):
        yield Relation(LINKS_TO, match["to"], None, None, line, match.span("to"))


def _in_prose(
    pattern: re.Pattern[str], note: Note, text: str
) -> Iterator[tuple[int, re.Match[str]]]:
    if not may_have_others(text):
        return
    starts = line_starts(text)
    for block in note.blocks:
        if block.kind != "code":
            found = pattern.finditer(text, starts[block.start_line - 1], starts[block.end_line])
            yield from ((block.start_line, match) for match in found if match["to"])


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
    opener = text[start - 1]
    bracketed = opener == "<"

    def escape(match: re.Match[str]) -> str:
        as_is = (bracketed and match[0] in " ()") or (match[0] in "\"'" and match[0] != opener)
        return match[0] if as_is else quote(match[0])

    return Splice(start, end, _BREAKS_DESTINATION.sub(escape, target))
