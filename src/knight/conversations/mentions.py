"""The existing notes that a text names, as wikilinks."""

import json
import re
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from knight.errors import KnightError
from knight.index import Index
from knight.index.graph import listings
from knight.workspace import conventions
from knight.workspace.repositories import Repository
from knight.workspace.scope import Viewer
from knight.workspace.secrets import is_private
from knight.workspace.text import read_text

MAX_LINKS = 8

_WORD = re.compile(r"[^\W_\u3400-\u9fff]+[+#]*|[\u3400-\u9fff]")
_GENERIC = """about agent agents archive changelog config context daily draft error errors files
general heartbeat ideas identity inbox index issues links main memory notes overview plan project
projects readme redlines soul summary task tasks template test tests the this today todo tools
untitled user"""


class _Name(NamedTuple):
    text: str
    path: str
    title: str


class Mentions:
    """Links for turns. A turn names only notes that an agent in its repository may know of."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._names: dict[Repository | None, _Names] = {}

    def __call__(self, text: str, repository: Repository | None) -> list[str]:
        """A link for each note that the text names without ambiguity, in order."""
        if repository not in self._names:
            viewer = Viewer(self._index.workspace, conventions.Caller.AGENT, repository)
            self._names[repository] = _Names(self._index, viewer)
        return self._names[repository].links(text)


class _Names:
    """It reads the index as it stands, and never waits for or builds one."""

    def __init__(self, index: Index, viewer: Viewer) -> None:
        self._index, self._viewer, self._workspace = index, viewer, index.workspace
        self._tables: dict[str, dict[str, list[_Name]]] = {}

    def links(self, text: str) -> list[str]:
        if not self._by_first_word:
            return []
        words = _WORD.findall(text)
        lowered = [word.lower() for word in words]
        links: dict[str, str] = {}
        at = 0
        while at < len(words) and len(links) < MAX_LINKS:
            length, names = self._longest(lowered, at)
            if len({name.path for name in names}) == 1 and _is_meant(names[0], words[at], length):
                links.setdefault(names[0].path, _link(names[0]))
            at += length
        return [link for path, link in links.items() if link and self._is_open(path)]

    def _longest(self, words: list[str], at: int) -> tuple[int, list[_Name]]:
        if words[at] in self._by_first_word:
            table = self._table(words[at])
            for length in range(min(12, len(words) - at), 0, -1):
                if names := table.get(" ".join(words[at : at + length])):
                    return length, names
        return 1, []

    def _table(self, first: str) -> dict[str, list[_Name]]:
        """Most names start with a word that the text lacks, and are never split into words."""
        if first not in self._tables:
            table = self._tables[first] = {}
            for name in map(_Name._make, self._by_first_word[first]):
                table.setdefault(" ".join(_WORD.findall(name.text.lower())), []).append(name)
        return self._tables[first]

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[str, str, str]]]:
        found: dict[str, list[tuple[str, str, str]]] = {}
        for path, title, aliases in self._rows():
            names = [title] if aliases == "[]" else [title, *json.loads(aliases)]
            if path.endswith("/main.md") and path.startswith(conventions.PROJECTS_DIR):
                names.append(path.split("/")[-2])
            for name in names:
                if first := _WORD.search(name):
                    found.setdefault(first[0].lower(), []).append((name, path, title))
        return found

    def _rows(self) -> list[tuple[str, str, str]]:
        # A turn without its links is still worth storing.
        with suppress(KnightError, OSError):
            return self._index.peek(listings.linkable_names, self._viewer) or []
        return []

    def _is_open(self, path: str) -> bool:
        """The index may be behind on a note that was deleted or made private."""
        if path.startswith("@"):  # in a folder outside the workspace
            return True
        try:
            text = read_text(self._workspace.root / path)
        except OSError:
            return False
        return text is not None and not is_private(text)


def _is_meant(name: _Name, written: str, length: int) -> bool:
    """A short word is a name only with its capital: `Go`, but not `go`."""
    if length > 1:
        return True
    if written.lower() in _GENERIC.split() or written.isdecimal():
        return False
    return len(written) >= 5 or (len(written) >= 3 and not written.islower())


def _link(name: _Name) -> str:
    target, label = name.title, ""
    if name.title == "main":
        target, label = name.path.removesuffix(".md"), name.text
    if re.search(r"[\[\]|#^<>`\\\n«]", target + label):
        return ""
    return f"[[{target}|{label}]]" if label else f"[[{target}]]"
