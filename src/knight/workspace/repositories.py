"""Which repository a working folder belongs to, read from git's files without running git.

A repository's id is its remote without scheme, credentials or `.git`, such as
`example.com/team/api`. One with no remote, and a folder outside git, goes by its path, with the
home folder as `~` so that two machines agree.
"""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from knight.workspace import disk, paths
from knight.workspace.location import Workspace
from knight.workspace.text import digest, json_or_none, read_text, well_formed

_URL = r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>[^/:]+)(?::\d*)?/+(?P<path>[^?#]+).*"
_SCP = r"(?:[^/]*@)?(?P<host>[^/:]+):/*(?P<path>.+)"
_ID = r"[~/].*|[\w-]+(?:\.[\w-]+)+/\S.*|[\w-]+:[^/\s].*"
_MOST_LOCAL_CLONES = 4


class Repository(NamedTuple):
    """Where an agent works. `folder` is the top of the checkout, or of a worktree's main one."""

    id: str
    folder: Path

    @property
    def ids(self) -> frozenset[str]:
        """Its id, and the one that it had before it was given a remote."""
        return frozenset((self.id, path_id(self.folder)))

    @property
    def name(self) -> str:
        """What people call it. Two repositories may share a name."""
        return self.folder.name


def find_repository(workspace: Workspace, folder: Path | None) -> Repository | None:
    """The repository of a working folder. None stands for everywhere: home, or the workspace."""
    if folder is None:
        return None
    folder, home = Path(os.path.realpath(folder)), Path.home().resolve()
    if folder == home or not folder.name:
        return None
    for place in (folder, *folder.parents):
        if place == workspace.root:
            return None
        if place == home:  # Dotfiles kept in git do not make every folder one repository.
            break
        if found := _checkout(place, _MOST_LOCAL_CLONES):
            return None if found.folder == workspace.root else found
        if not place.exists() and (known := known_folders(workspace).get(path_id(place))):
            return Repository(known, place)
    return Repository(path_id(folder), folder)


def checkout_top(folder: Path) -> Path | None:
    """The top of the checkout or worktree that holds a folder."""
    return next((p for p in (folder, *folder.parents) if os.path.exists(p / ".git")), None)


def path_id(folder: Path) -> str:
    """The id of a repository that is known by its folder."""
    home = Path.home().resolve()
    inside = folder.is_relative_to(home)
    return well_formed((Path("~") / folder.relative_to(home) if inside else folder).as_posix())


def remote_id(url: str) -> str | None:
    """The id of a remote, in any of git's spellings; None for a local path."""
    found = re.fullmatch(_URL, url, re.I) or ("://" not in url and re.fullmatch(_SCP, url))
    if not found:
        return None
    host = re.sub(r"^(?:ssh|altssh|www)\.(?=.+\.)", "", found["host"].lower())
    path = found["path"].lower().rstrip("/").removesuffix(".git")
    if host == "dev.azure.com":  # Its ssh and https paths differ.
        path = path.removeprefix("v3/").replace("/_git/", "/")
    return f"{host}{'/' if '.' in host else ':'}{path}"


def is_id(text: str) -> bool:
    """Whether text is spelt as Knight spells a repository's id."""
    return re.fullmatch(_ID, text) is not None


def name_in(repository: str) -> str:
    """The last part of an id, which is usually the name of its folder."""
    return re.split("[/:]", repository)[-1]


def slug_of(repository: str) -> str:
    """A name for files and folders that no other repository shares."""
    name = re.sub(r"[^a-z0-9]+", "-", name_in(repository).lower()).strip("-")[:32]
    return f"{name or 'repository'}-{digest(repository.encode())[:8]}"


def known_folders(workspace: Workspace) -> dict[str, str]:
    """The id of each repository that this machine has seen, by its folders' path ids."""
    found = json_or_none(read_text(workspace.state.repositories) or "")
    return found if isinstance(found, dict) else {}


def register(workspace: Workspace, folder: Path | None) -> Repository | None:
    """Find a folder's repository, and record it for when the folder is gone."""
    repository = find_repository(workspace, folder)
    if repository and folder:
        top = checkout_top(Path(os.path.realpath(folder))) or repository.folder
        places = (repository.folder, top) if top != Path.home().resolve() else (repository.folder,)
        known = known_folders(workspace)
        if (updated := known | dict.fromkeys(map(path_id, places), repository.id)) != known:
            paths.private_folder(workspace.state.folder)
            disk.replace_private(workspace.state.repositories, json.dumps(updated).encode())
    return repository


def _checkout(top: Path, depth: int) -> Repository | None:
    try:
        git = top / ".git"
        if git.is_file():  # a worktree or a submodule
            git = top / (read_text(git) or "").removeprefix("gitdir:").strip()
        elif not git.is_dir():
            return None
        if common := read_text(git / "commondir"):
            git = (git / common.strip()).resolve()
            top = git.parent if git.name == ".git" else git
        url = _remote(read_text(git / "config") or "")
    except OSError:
        url = ""
    remote = remote_id(url)
    if url and not remote:  # a clone of a folder
        origin = (top / url.removeprefix("file://")).resolve()
        origin = origin.parent if origin.name == ".git" else origin
        source = _checkout(origin, depth - 1) if depth else None
        remote = source.id if source else path_id(origin)
    return Repository(remote or path_id(top), top)


def _remote(config: str) -> str:
    """The URL of `origin`, else of the first remote."""
    urls: dict[str, str] = {}
    for name, body in re.findall(r'(?im)^\s*\[remote "(.*)"\](.*(?:\n(?!\s*\[).*)*)', config):
        if url := re.search(r'(?im)^\s*url\s*=\s*"?(.+?)"?\s*$', body):
            urls.setdefault(name, url[1])
    return urls.get("origin") or next(iter(urls.values()), "")
