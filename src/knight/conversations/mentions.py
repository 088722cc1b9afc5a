"""The existing notes that a text names, as wikilinks."""

import re
from contextlib import suppress

from knight.errors import KnightError
from knight.index import Index
from knight.index.graph.mentionable import WORD, Name, starting_with
from knight.workspace import conventions
from knight.workspace.repositories import Repository
from knight.workspace.scope import Viewer
from knight.workspace.secrets import is_private
from knight.workspace.text import read_text

MAX_LINKS = 8

_GENERIC = """about agent agents archive changelog config context daily draft error errors files
general heartbeat ideas identity inbox index issues links main memory notes overview plan project
projects readme redlines soul summary task tasks template test tests the this today todo tools
untitled user"""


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
        self._tables: dict[str, dict[str, set[Name]]] = {}
        """For each word that was looked up, the names that start with it, by their words."""

    def links(self, text: str) -> list[str]:
        words = WORD.findall(text)
        lowered = [word.lower() for word in words]
        self._look_up(set(lowered) - self._tables.keys())
        links: dict[str, str] = {}
        at = 0
        while at < len(words) and len(links) < MAX_LINKS:
            length, names = self._longest(lowered, at)
            if len({name.path for name in names}) == 1 and _is_meant(words[at], length):
                links.setdefault(min(names).path, _link(min(names)))
            at += length
        return [link for path, link in links.items() if link and self._is_open(path)]

    def _longest(self, words: list[str], at: int) -> tuple[int, set[Name]]:
        if table := self._tables[words[at]]:
            for length in range(min(12, len(words) - at), 0, -1):
                if names := table.get(" ".join(words[at : at + length])):
                    return length, names
        return 1, set()

    def _look_up(self, new: set[str]) -> None:
        self._tables |= {word: {} for word in new}
        with suppress(KnightError, OSError):  # A turn without its links is still worth storing.
            found = self._index.peek(lambda view: starting_with(view, new), self._viewer)
            for name in found or ():
                if (words := name.words) and words[0] in new:
                    self._tables[words[0]].setdefault(" ".join(words), set()).add(name)

    def _is_open(self, path: str) -> bool:
        """The index may be behind on a note that was deleted or made private."""
        if path.startswith("@"):  # in a folder outside the workspace
            return True
        try:
            text = read_text(self._workspace.root / path)
        except OSError:
            return False
        return text is not None and not is_private(text)


def _is_meant(written: str, length: int) -> bool:
    """A short word is a name only with its capital: `Go`, but not `go`."""
    if length > 1:
        return True
    if written.lower() in _GENERIC.split() or written.isdecimal():
        return False
    return len(written) >= 5 or (len(written) >= 3 and not written.islower())


def _link(name: Name) -> str:
    target, label = name.title, ""
    if name.title == "main":
        target, label = name.path.removesuffix(".md"), name.text
    if re.search(r"[\[\]|#^<>`\\\n«]", target + label):
        return ""
    return f"[[{target}|{label}]]" if label else f"[[{target}]]"
