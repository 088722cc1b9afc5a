"""Where things hold, and which of them a caller may see.

A scope is the id of one repository, or `EVERYWHERE`. It belongs to a whole file, which names it
under `repository`: in a note's frontmatter, or in each row of a file of reflections.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from knight.errors import RefusedError
from knight.workspace import conventions, paths, settings
from knight.workspace.conventions import Caller
from knight.workspace.location import Workspace
from knight.workspace.repositories import (
    Repository,
    find_repository,
    is_id,
    known_folders,
    name_in,
    path_id,
    remote_id,
    slug_of,
)

EVERYWHERE = ""
KEY = "repository"

_BY_NAME = "?"
"""Opens the scope of a note from Knight 1.0, which recorded only the name of a folder."""


class Viewer(NamedTuple):
    """Who is asking, and from where. The user sees every scope, and writes for everywhere."""

    workspace: Workspace
    """Whose seals apply."""
    caller: Caller = Caller.USER
    repository: Repository | None = None
    everywhere: bool = False
    """Whether the caller asked to read beyond its repository, or to write for everywhere."""
    named: frozenset[str] = frozenset()
    """The repositories that a prompt named from outside any."""

    def hidden(self, scopes: Iterable[str]) -> set[str]:
        """Those of these scopes that the caller may know nothing of."""
        if self.caller is Caller.USER:
            return set()
        own = self.repository.ids if self.repository else frozenset()
        others = set(scopes) - own - {EVERYWHERE}
        widened = self.caller is Caller.AGENT and (self.everywhere or self.named)
        if not widened and not any(scope.startswith(_BY_NAME) for scope in others):
            return others
        known = Known(self.workspace, self.repository)

        def is_open(scope: str) -> bool:
            found = known.resolve(scope)
            if found == EVERYWHERE or found in own:
                return True
            wanted = widened and (self.everywhere or found in self.named)
            return bool(wanted) and not known.is_sealed(scope)

        return {scope for scope in others if not is_open(scope)}

    def sees(self, scope: str) -> bool:
        """Whether the caller may know of what holds in a scope."""
        return not self.hidden([scope])

    def writing_scope(self) -> str:
        """The scope of what this caller stores. Nothing leaves a sealed repository."""
        if self.repository is None:
            return EVERYWHERE
        if not self.everywhere:
            return self.repository.id
        if Known(self.workspace, self.repository).is_sealed(self.repository.id):
            raise RefusedError(
                "This repository is sealed, so what is said in it stays in it.",
                "Leave out `everywhere`.",
            )
        return EVERYWHERE


class Known:
    """The repositories that this machine has seen, and the user's seals."""

    def __init__(self, workspace: Workspace, current: Repository | None = None) -> None:
        self._workspace = workspace
        self.folders = known_folders(workspace)
        """Each repository's id, by the path ids of its folders."""
        if current:
            self.folders[path_id(current.folder)] = current.id
        self._seals = [seal.rstrip("/") for seal in workspace.config[settings.SEALED]]

    def resolve(self, scope: str) -> str:
        """A scope under its present id. A name that fits none or several stays as it is."""
        if not scope.startswith(_BY_NAME):
            return self.folders.get(scope, scope)
        found = self._called(scope[1:])
        if scope[1:] == self._workspace.root.name:
            found.add(EVERYWHERE)
        return found.pop() if len(found) == 1 else scope

    def is_sealed(self, scope: str) -> bool:
        """Whether a scope is, or may be, that of a sealed repository."""
        if scope.startswith(_BY_NAME):
            name = scope[1:]
            return name in map(name_in, self._seals) or any(map(self.is_sealed, self._called(name)))
        names = [scope, *(folder for folder, known in self.folders.items() if known == scope)]
        names += filter(None, [self.folders.get(scope)])
        return any(
            f"{name}/".casefold().startswith(f"{seal}/".casefold())
            for name in names
            for seal in self._seals
            if seal
        )

    def named_in(self, prompt: str) -> frozenset[str]:
        """The repositories whose name is a word of a prompt. A name that two share is neither's."""
        words = {word.rstrip(".") for word in re.findall(r"[\w.-]+", prompt.casefold())}
        named: dict[str, set[str]] = {}
        for folder, repository in self.folders.items():
            for name in words & {name_in(folder).casefold(), name_in(repository).casefold()}:
                named.setdefault(name, set()).add(repository)
        return frozenset(found.pop() for found in named.values() if len(found) == 1)

    def _called(self, name: str) -> set[str]:
        return {known for folder, known in self.folders.items() if name_in(folder) == name}


def folder_for(scope: str) -> str:
    """The folder of the daily notes and rules that hold in a scope."""
    return f"{conventions.REPOSITORIES_DIR}/{slug_of(scope)}" if scope else "memory"


def stated_scope(workspace: Workspace, path: str, metadata: Mapping[str, object]) -> str:
    """The scope that a file's own frontmatter, or first row, gives it.

    People keep `repository` keys for other ends, such as bookmarks. So outside Knight's folders
    and the user's projects, the key counts only when it is spelt as Knight spells an id.
    """
    value = metadata.get(KEY)
    text = value.strip() if isinstance(value, str) else ""
    if conventions.is_quoted(path) or path.startswith(f"{conventions.REPOSITORIES_DIR}/"):
        folder = metadata.get("project") if metadata.get("agent") != "openclaw" else None
        return text or (f"{_BY_NAME}{folder}" if folder else EVERYWHERE)
    if not text:
        return EVERYWHERE
    if path.startswith(f"{conventions.PROJECTS_DIR}/") or metadata.get("type") == "project":
        if text[0] in "~/":
            found = find_repository(workspace, paths.expand(text))
            return found.id if found else EVERYWHERE
        return remote_id(text) or (text.lower() if is_id(text) else EVERYWHERE)
    return text if is_id(text) else EVERYWHERE


def project_main(path: str) -> str | None:
    """The note whose `repository` ties the whole project that this path is in."""
    found = re.match(rf"{conventions.PROJECTS_DIR}/[^/]+/", path)
    return f"{found[0]}main.md" if found else None
