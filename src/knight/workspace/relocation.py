"""Having a workspace's state and index follow it when its folder is moved or renamed.

Nothing is stored in the workspace for this. State whose workspace is no longer where it was
belongs to a folder that is the same one on disk, or that holds the files as the journal left them.
A copy is no move, since the original is still in its place.
"""

import json
import os
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knight.workspace import paths
from knight.workspace.state import State, state_home
from knight.workspace.text import json_or_none, read_bytes

if TYPE_CHECKING:
    from knight.workspace.journal import Journal

_FILES_COMPARED = 50


class Location(NamedTuple):
    """Where the workspace of a state folder was last seen."""

    root: Path
    inode: int | None
    former: list[str]
    """The places that it was moved from."""


def follow(root: Path) -> None:
    """If this folder is a workspace that was moved here, bring its state and index along."""
    state, inode = State(root), _inode(root)
    known = _recorded(state.folder)
    if inode is None or (known and known[:2] == (root, inode)):
        return
    if known is None or known.root == root:
        moved = [
            (place.inode == inode, folder.stat().st_mtime, folder, place)
            for folder, place in left_behind(root)
            if _is_same(folder, place, root)
            and (place.inode == inode or not state.journal.exists())
        ]
        if not moved:
            return
        *_, folder, known = max(moved)
        _write(folder, known)
        if not _rename(folder, state.folder):
            return  # another process was first
    _rename(
        paths.cache_home() / paths.folder_key(known.root), paths.cache_home() / state.folder.name
    )
    if state.journal.exists():
        from knight.workspace.lock import locked

        with locked(state.lock("write"), 30), closing(_journal(state.folder)) as journal:
            journal.move(str(known.root), str(root))
    former = [place for place in (*known.former, str(known.root)) if place != str(root)]
    _write(state.folder, Location(root, inode, former))


def record(root: Path) -> None:
    """Note where a workspace is, before anything is kept about it."""
    folder, inode = State(root).folder, _inode(root)
    known = _recorded(folder)
    if known is None or (known.root == root and known.inode != inode):
        _write(paths.private_folder(folder), Location(root, inode, known.former if known else []))


def former_places(root: Path) -> list[Path]:
    """Where this workspace was before, as far as no other folder has taken the place."""
    follow(root)
    known = _recorded(State(root).folder)
    return [Path(place) for place in known.former if not os.path.isdir(place)] if known else []


def moved_to(root: Path) -> Path:
    """Where the workspace that was here is now known to be; else the same path."""
    if not root.is_dir():
        for name in paths.names_in(state_home()):
            known = _recorded(state_home() / name)
            if known and str(root) in known.former and known.root.is_dir():
                return known.root
    return root


def left_behind(root: Path) -> list[tuple[Path, Location]]:
    """The state folders of other workspaces that are no longer where they were."""
    found = []
    for name in paths.names_in(state_home()):
        folder = state_home() / name
        if name == paths.folder_key(root) or not (place := _recorded(folder) or _derived(folder)):
            continue
        there = _inode(place.root) if place.root.resolve() == place.root else None
        if there is None or place.inode == _inode(root) != there:
            found.append((folder, place))
    return found


def _is_same(folder: Path, place: Location, root: Path) -> bool:
    """A system gives a deleted folder's inode to a new one, so the files are asked too."""
    from knight.workspace import disk

    written: dict[str, str] = {}
    if (folder / State.JOURNAL).exists():
        with closing(_journal(folder)) as journal:
            written = journal.latest_files(str(place.root), _FILES_COMPARED)
    present = [name for name in written if os.path.isfile(root / name)]
    if place.inode == _inode(root):
        return bool(present) or (not written and bool(paths.names_in(root)))
    alike = [name for name in present if disk.fingerprint(disk.look(root / name)) == written[name]]
    return bool(alike) and 2 * len(alike) >= len(present) and 2 * len(present) >= len(written)


def _recorded(folder: Path) -> Location | None:
    with suppress(OSError):
        match json_or_none(read_bytes(folder / State.LOCATION) or b""):
            case {"root": str(root), "inode": int() | None as inode, "former": list(former)}:
                return Location(Path(root), inode, list(map(str, former)))
    return None


def _derived(folder: Path) -> Location | None:
    """Knight 1.0 kept no record, but the folder is named after a path above the journal's files."""
    if not (folder / State.JOURNAL).exists():
        return None
    with closing(_journal(folder)) as journal:
        parents = {parent for path in journal.paths() for parent in Path(path).parents}
    roots = [parent for parent in parents if paths.folder_key(parent) == folder.name]
    return Location(roots[0], None, []) if roots else None


def _write(folder: Path, place: Location) -> None:
    from knight.workspace.disk import replace_private

    record = {**place._asdict(), "root": str(place.root)}
    replace_private(folder / State.LOCATION, json.dumps(record).encode())


def _journal(folder: Path) -> Journal:
    from knight.workspace.journal import Journal
    from knight.workspace.notices import Listener

    return Journal(folder / State.JOURNAL, Listener())


def _inode(root: Path) -> int | None:
    """The device is left out, since its number can change when a machine starts."""
    try:
        return os.stat(root).st_ino
    except OSError:
        return None


def _rename(old: Path, new: Path) -> bool:
    """What is in the way belonged to a workspace that stood at the new place earlier."""
    import shutil

    aside = old.with_name(f"{old.name}.{os.getpid()}")
    try:
        os.rename(old, aside)
    except FileNotFoundError:
        return False
    shutil.rmtree(new, ignore_errors=True)
    os.rename(aside, new)
    return True
