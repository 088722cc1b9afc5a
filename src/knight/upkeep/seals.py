"""Sealing repositories, as entries of the `sealed` setting."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypedDict

from knight.editing.purging import plan_dropping_dashboard
from knight.errors import NotFoundError, RefusedError
from knight.upkeep.configure import plan_config
from knight.workspace import settings
from knight.workspace.conventions import CONFIG
from knight.workspace.location import Workspace
from knight.workspace.paths import names_in, shorten
from knight.workspace.plan import Plan
from knight.workspace.repositories import find_repository, name_in, path_id
from knight.workspace.scope import Known

_SEARCH_DEPTH = 3


class RepositoryData(TypedDict):
    """A repository, with the folders in which this machine has seen it."""

    id: str
    name: str
    folders: list[str]
    sealed: bool


def listed(workspace: Workspace, scopes: Iterable[str]) -> list[RepositoryData]:
    """The repositories of these scopes and those that this machine has seen, by name."""
    known = Known(workspace)
    ids = {
        *map(known.resolve, [*scopes, *workspace.config[settings.SEALED]]),
        *known.folders.values(),
    }
    found = [
        RepositoryData(
            id=repository,
            name=name_in(repository).lstrip("?"),
            folders=[folder for folder, its in known.folders.items() if its == repository],
            sealed=known.is_sealed(repository),
        )
        for repository in ids
        if repository
    ]
    return sorted(found, key=lambda data: (data["name"], data["id"]))


def plan_seal(plan: Plan, workspace: Workspace, folder: Path) -> list[str]:
    """Seal a folder, and by id each repository in it, so that other clones are sealed too."""
    workspace.reload()
    if not folder.is_dir() and path_id(folder.resolve()) not in Known(workspace).folders:
        raise NotFoundError(f"{shorten(folder)} is not a folder.", "Name a repository's folder.")
    entries = ids_in(workspace, folder)
    _store(plan, workspace, [*workspace.config[settings.SEALED], *entries])
    plan_dropping_dashboard(plan)
    return entries


def plan_unseal(plan: Plan, workspace: Workspace, folder: Path) -> list[str]:
    """Remove the entries that sealing this folder would add."""
    workspace.reload()
    seals, entries = workspace.config[settings.SEALED], ids_in(workspace, folder)
    kept = [seal for seal in seals if seal not in entries]
    if above := next((seal for seal in kept if entries[0].startswith(f"{seal}/")), None):
        raise RefusedError(
            f"{shorten(folder)} is sealed as part of {above}.", "Unseal that folder."
        )
    if kept == seals:
        raise NotFoundError(f"{shorten(folder)} is not sealed.", "See `knight repositories`.")
    _store(plan, workspace, kept)
    return [seal for seal in seals if seal in entries]


def _store(plan: Plan, workspace: Workspace, seals: list[str]) -> None:
    plan_config(plan, workspace.root / CONFIG, {settings.SEALED.key: list(dict.fromkeys(seals))})


def ids_in(workspace: Workspace, folder: Path) -> list[str]:
    """The folder's path id, then the ids of the repositories in it."""
    repository = find_repository(workspace, folder)
    if repository is None:
        raise RefusedError(
            f"{shorten(folder)} is no repository: what is said there holds everywhere.",
            "Name the folder of a repository, or one that holds several.",
        )
    top = path_id(repository.folder)
    seen = [
        its for place, its in Known(workspace).folders.items() if f"{place}/".startswith(f"{top}/")
    ]
    inside = (
        find_repository(workspace, place) for place in _checkouts(repository.folder, _SEARCH_DEPTH)
    )
    return list(
        dict.fromkeys([top, repository.id, *seen, *(found.id for found in inside if found)])
    )


def _checkouts(folder: Path, depth: int) -> Iterator[Path]:
    names = names_in(folder) if os.access(folder, os.R_OK) else []
    if ".git" in names:
        yield folder
    elif depth:
        for name in sorted(names):
            if not name.startswith(".") and not (folder / name).is_symlink():
                yield from _checkouts(folder / name, depth - 1)
