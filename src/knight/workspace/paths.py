"""Paths that people type, and Knight's own folders outside any workspace."""

import os
import re
import sys
from pathlib import Path

from knight.errors import UsageError
from knight.workspace.text import digest


def expand(typed: str | Path, base: Path | None = None) -> Path:
    """An absolute path for what a user typed: `~` expands, and a relative one starts at `base`."""
    text = str(typed)
    if not text.strip() or "\0" in text:
        raise UsageError(f"{text!r} is not a path.", "Name a file or folder.")
    if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]|\\\\", text):
        raise UsageError(
            f"{text} is a Windows path, which this system cannot open.",
            "Under WSL, C:\\Notes is written /mnt/c/Notes.",
        )
    return Path(os.path.abspath(os.path.join(base or "", os.path.expanduser(text))))


def shorten(path: Path) -> str:
    """A path for messages, with the home folder as `~`."""
    home = Path.home()
    return str("~" / path.relative_to(home)) if path.is_relative_to(home) else str(path)


def name_of(path: Path, root: Path) -> str:
    """A path as the user knows it: from the workspace's root, if it is inside."""
    inside = path.is_relative_to(root) and path != root
    return path.relative_to(root).as_posix() if inside else shorten(path)


def names_in(folder: Path) -> list[str]:
    """What a folder holds, in no order; nothing where there is no such folder."""
    try:
        return os.listdir(folder)
    except FileNotFoundError, NotADirectoryError:
        return []


def knight_home() -> Path:
    """The folder of the user-level config and of state that cannot be rebuilt."""
    return Path.home() / ".knight"


def cache_home() -> Path:
    """The folder of the indexes, which can be deleted at any moment.

    XDG_CACHE_HOME is not consulted: some agents start servers and hooks with little more than
    HOME, and they must find the same index as the user's shell does.
    """
    if chosen := os.environ.get("KNIGHT_CACHE_DIR"):
        return expand(chosen)
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "knight"


def folder_key(root: Path) -> str:
    """A readable name for a workspace that no other folder on this machine shares."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-")[:32]
    return f"{name or 'workspace'}-{digest(os.fsencode(root))[:12]}"


def private_folder(path: Path) -> Path:
    """Create one of Knight's own folders, readable by its owner alone, and return it."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
