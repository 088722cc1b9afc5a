"""A tool's `project` argument: the same caller, in another folder of notes."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from knight.errors import RefusedError
from knight.hub import Caller, Hub
from knight.tools.tool import Arguments
from knight.workspace import settings
from knight.workspace.other_workspaces import known_workspaces

if TYPE_CHECKING:
    from knight.index import Index
    from knight.index.search.results import Results

_OPEN: WeakKeyDictionary[Index, dict[Path, Index]] = WeakKeyDictionary()
"""Other projects' indexes stay open for as long as the server's own, with their models loaded."""


def in_project(hub: Hub, name: str) -> Hub:
    """The hub of a named project; with no name, the hub itself."""
    if not name:
        return hub
    _require_owner(hub)
    other = hub.in_project(name)
    if other is not hub:
        if _overlaps(hub, other.workspace.root):
            raise RefusedError(f"The project {name} overlaps the workspace.", "Leave it out.")
        if other.workspace.config[settings.SEALED]:
            other.viewer = other.viewer._replace(everywhere=False, named=frozenset())
        other.index = _OPEN.setdefault(hub.index, {}).setdefault(other.workspace.root, other.index)
        other.index.workspace.reload()
    return other


def every_project(hub: Hub) -> list[str]:
    """A name for each folder that can be searched, the workspace's own being empty."""
    _require_owner(hub)
    known = known_workspaces(hub.workspace).items()
    names = {root: name for name, root in known if root.is_dir() and not _overlaps(hub, root)}
    return list((names | {hub.workspace.root: ""}).values())


def search_projects(hub: Hub, names: list[str], arguments: Arguments) -> Results:
    """One page from several projects. A result from another one says which in `project`."""
    from knight.index.search.results import Result, page_of

    class Elsewhere(Result):
        project: str

    page, size = arguments.pop("page", 1), arguments.pop("page_size", 10)
    part = page_of(page, size)
    results: list[Result] = []
    total = 0
    for name in names:
        found = in_project(hub, name).search.search(**arguments, page_size=part.stop)
        total += found["total"]
        for result in found["results"]:
            heading = " ".join(filter(None, [result["heading"], f"(project {name})"]))
            results.append(
                Elsewhere({**result, "heading": heading, "project": name}) if name else result
            )
    results.sort(key=lambda result: -result["relevance"])
    return {
        **found,
        "results": results[part],
        "current_page": page,
        "page_size": size,
        "total": total,
        "has_more": total > part.stop,
    }


def _overlaps(hub: Hub, root: Path) -> bool:
    """Scopes and protected names go by paths from the root, which such a project would shift."""
    return hub.workspace.root.is_relative_to(root) or root.is_relative_to(
        hub.workspace.root / "memory"
    )


def _require_owner(hub: Hub) -> None:
    if hub.caller is Caller.SHARED:
        raise RefusedError("A shared conversation cannot choose a project.", "Leave it out.")
