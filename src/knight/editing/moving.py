"""Moving and deleting notes and folders."""

import os
import posixpath
import re
from pathlib import Path

from knight.editing.access import Access
from knight.editing.editor import Editor
from knight.editing.lookup import Named
from knight.editing.placing import require_portable
from knight.editing.relinking import Relinker
from knight.errors import NotFoundError, RefusedError, UsageError
from knight.notes.parse import parse_head
from knight.workspace.conventions import is_note_path
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact

_LITTER = ".DS_Store"


class Moved(Named):
    """A note or folder at its new path, and the notes whose links were changed to follow."""

    moved: bool
    source: str
    destination: str
    files: int
    links_updated: list[str]
    warnings: list[str]


class Deleted(Named):
    """A note or folder that is gone, until it is undone."""

    deleted: bool
    files: int


def existing_folder(access: Access, typed: str) -> str:
    """A real folder of the workspace, other than its root."""
    folder = access.relative(typed)
    if not folder:
        raise RefusedError("That is the whole workspace.", "Name a folder inside it.")
    if (
        not (access.root / folder).is_dir()
        or (access.root / folder).resolve() != access.root / folder
    ):
        raise NotFoundError(f"There is no folder {folder}.", "Give its path in the workspace.")
    return folder


def destination_of(
    access: Access, source: str, destination: str | None, folder: str | None, is_directory: bool
) -> str:
    """The new path. For a note, a destination that is a folder keeps the file's name."""
    if bool(destination) == bool(folder):
        raise UsageError("A move needs one destination.", "Give either a new path or a folder.")
    typed = destination or folder or ""
    path = access.relative(typed)
    is_folder = typed.endswith("/") or (access.root / path).is_dir()
    if folder or not path or (is_folder and not is_directory):
        path = posixpath.join(path, posixpath.basename(source))
    elif not is_directory and not is_note_path(path):
        if re.search(r"\.[A-Za-z]{1,5}$|(?:^|/)\.[^/]*$", path):
            raise RefusedError(f"{path} is not the name of a note.", "End the name in .md.")
        path += ".md"
    require_portable(access, path)
    if path == source or path.startswith(f"{source}/"):
        raise RefusedError(f"{source} cannot be moved onto or into itself.", "Choose another path.")
    # The index knows a file by its real path, whichever linked folder leads to it.
    real = (access.root / path).parent.resolve() / posixpath.basename(path)
    return real.relative_to(access.root).as_posix() if real.is_relative_to(access.root) else path


def plan_move(editor: Editor, plan: Plan, source: str, target: str, is_directory: bool) -> Moved:
    """Move the files, then mend the links that would no longer lead where they did."""
    access = editor.access
    files, folders = _contents(access, plan, source, is_directory)
    moves = {path: target + path[len(source) :] for path in files}
    for new in moves.values():
        if not new.endswith(f"/{_LITTER}"):
            access.writable(new)
    for old in reversed(folders):
        plan.mkdir(target + old[len(source) :])
    for old, new in moves.items():
        plan.move(old, new)
    for old in folders:
        plan.delete(old)
    updated, warnings = editor.ask(
        lambda view: Relinker(view, access, plan, moves).run(), complete=True
    )
    plan.remarks += warnings
    return Moved(
        **_names(plan, target),
        moved=True,
        source=source,
        destination=target,
        files=len(files),
        links_updated=updated,
        warnings=warnings,
    )


def plan_delete(access: Access, plan: Plan, path: str, is_directory: bool) -> Deleted:
    """Delete the files. An agent cannot delete text that is hidden from it."""
    files, folders = _contents(access, plan, path, is_directory)
    names = _names(plan, path)
    for file in files:
        if not access.trusted and is_note_path(file) and redact(plan.peek(file)).held:
            raise RefusedError(
                f"{file} holds hidden text, so an agent cannot delete it.", "Ask the user to."
            )
    for gone in (*files, *folders):
        plan.delete(gone)
    return Deleted(**names, deleted=True, files=len(files))


def _contents(
    access: Access, plan: Plan, path: str, is_directory: bool
) -> tuple[list[str], list[str]]:
    """The files at or under a path, and its folders, deepest first. All may be removed."""
    if not is_directory:
        access.removable(path)
        if plan.node(path) is None:
            raise NotFoundError(f"{path} is no longer there.", "Search for it again.")
        return [path], []
    access.writable(f"{path}/note.md")
    files, folders = [], []
    for folder, below, names in os.walk(access.root / path, topdown=False):
        links = [name for name in below if os.path.islink(os.path.join(folder, name))]
        folders.append(Path(folder).relative_to(access.root).as_posix())
        files += [f"{folders[-1]}/{name}" for name in sorted(names + links)]
    for file in files:
        if access.trusted or file.endswith(f"/{_LITTER}"):
            continue
        # The file is not named: it may be one that the agent is not to know of.
        if access.objection(file) or not access.may_read(file, plan.peek(file)):
            raise RefusedError(
                f"{path} holds files that are not open to agents.",
                "Take its notes one at a time, or ask the user.",
            )
        access.removable(file)
    return files, folders


def _names(plan: Plan, path: str) -> Named:
    note = parse_head(path, redact(plan.peek(path)).text)
    return Named(title=note.title, permalink=note.permalink, file_path=path)
