"""Named projects: other folders of notes, from Knight's config or Basic Memory's."""

import os
from pathlib import Path

from knight.errors import KnightError, NotFoundError
from knight.workspace import paths, settings
from knight.workspace.location import Workspace
from knight.workspace.text import dig, parse_json_object, read_text


def basic_memory_home() -> Path:
    """Where Basic Memory keeps its config."""
    return paths.expand(os.environ.get("BASIC_MEMORY_CONFIG_DIR") or "~/.basic-memory")


def known_workspaces(workspace: Workspace) -> dict[str, Path]:
    """Each project's folder by name. Knight's own names win."""
    file = basic_memory_home() / "config.json"
    try:
        theirs = parse_json_object(read_text(file) or "", file).get("projects")
    except KnightError, OSError:  # Another program's broken config must not stop this one.
        theirs = None
    entries = (theirs if isinstance(theirs, dict) else {}) | workspace.config[settings.PROJECTS]
    places = {name: dig(entry, "path") or entry for name, entry in entries.items()}
    return {
        name: Path(workspace.root, os.path.expanduser(place)).resolve()
        for name, place in places.items()
        if isinstance(place, str) and place
    }


def open_workspace(workspace: Workspace, name: str) -> Workspace:
    """The project of that name, in any case. The workspace itself answers to its folder's name."""
    known = known_workspaces(workspace)
    folded = {key.casefold(): folder for key, folder in known.items()}
    if folder := known.get(name) or folded.get(name.casefold()):
        project = Workspace(folder)
        project.require_folder()
        return project
    if name.casefold() in ("main", workspace.root.name.casefold()):
        return workspace
    raise NotFoundError(
        f"There is no project called {name!r}.",
        f"Choose one of: {', '.join(sorted(known))}."
        if known
        else f"Leave the project out, or name its folder under `{settings.PROJECTS.key}` in "
        "knight.config.json.",
    )
