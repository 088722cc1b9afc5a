"""Moving and deleting notes and folders."""

import itertools
import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from knight.editing.access import Access, folded
from knight.editing.editor import Editor
from knight.editing.lookup import Named, find_note
from knight.editing.placing import in_own_folder, is_free, require_portable
from knight.editing.relinking import mend_links
from knight.editing.scoping import keeping_scopes
from knight.errors import NotFoundError, RefusedError, UsageError
from knight.index.graph.resolver import bare
from knight.notes.names import without_suffix
from knight.notes.parse import parse_head
from knight.workspace.conventions import is_note_path
from knight.workspace.patterns import regex
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import redact

_LITTER = ".DS_Store"
_RECORDS = regex(r"memory/(?:reflections|rule-[^/]+)(?:/|$)")
"""Refused whatever they hold, so that the answer says nothing of another repository's."""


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


def move(
    editor: Editor, identifier: str, destination: str | None, folder: str | None, is_directory: bool
) -> Outcome[Moved]:
    """Move a note or folder, then mend the links that would no longer lead where they did."""
    access = editor.access
    source = _subject(editor, identifier, is_directory)
    asked = _destination(access, source, destination, folder, is_directory)

    def build(plan: Plan) -> Moved:
        files, folders = _contents(access, plan, source, is_directory)
        moves = {
            path: _open_path(access, plan, path, asked + path[len(source) :]) for path in files
        }
        if source in moves or all(new.startswith(f"{asked}/") for new in moves.values()):
            target = moves.get(source, asked)
            for old in reversed(folders):
                plan.mkdir(asked + old[len(source) :])
        else:
            target = posixpath.commonpath([posixpath.dirname(new) for new in moves.values()])
        with keeping_scopes(access, plan, moves) as warnings:
            for old, new in moves.items():
                plan.move(old, new)
        for old in folders:
            plan.delete(old)
        updated, unmended = editor.ask(
            lambda view: mend_links(view, access, plan, moves), complete=True
        )
        causes = (access.why_unlisted(new) for new in moves.values() if is_note_path(new))
        if cause := next(filter(None, causes), None):
            warnings.append(f"No search will find it there. {cause}")
        warnings += unmended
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

    return editor.commit(f"move {source} to {asked}", build)


def delete(
    editor: Editor, identifier: str, *, is_directory: bool, record: Callable[[Plan], None]
) -> Outcome[Deleted]:
    """Delete a note or folder. `record` adds to the plan whatever must outlast the notes."""
    access = editor.access
    path = _subject(editor, identifier, is_directory)

    def build(plan: Plan) -> Deleted:
        files, folders = _contents(access, plan, path, is_directory)
        names = _names(plan, path)
        for file in files:
            if not access.trusted and is_note_path(file) and redact(plan.peek(file)).held:
                raise RefusedError(
                    f"{file} holds hidden text, so an agent cannot delete it.", "Ask the user to."
                )
        with keeping_scopes(access, plan, dict.fromkeys(files)) as warnings:
            for gone in (*files, *folders):
                plan.delete(gone)
        plan.remarks += warnings
        record(plan)
        return Deleted(**names, deleted=True, files=len(files))

    return editor.commit(f"delete {path}", build)


def _subject(editor: Editor, identifier: str, is_directory: bool) -> str:
    """The note, or the real folder of the workspace other than its root, that is named."""
    access = editor.access
    access.require_writer()
    if not is_directory:
        return find_note(editor, identifier, to_change=True)
    folder = access.relative(bare(identifier))
    if not folder:
        raise RefusedError("That is the whole workspace.", "Name a folder inside it.")
    if not access.trusted and _RECORDS.match(folded(folder)):
        raise RefusedError(f"{folder} is for Knight's own records.", "Ask the user.")
    if access.real_name(f"{folder}/_") != f"{folder}/_" or not access.has_folder(folder):
        raise NotFoundError(f"There is no folder {folder}.", "Give its path in the workspace.")
    return folder


def _destination(
    access: Access, source: str, destination: str | None, folder: str | None, is_directory: bool
) -> str:
    """The new path. For a note, a destination that is a folder keeps the file's name."""
    if bool(destination) == bool(folder):
        raise UsageError("A move needs one destination.", "Give either a new path or a folder.")
    typed = destination or folder or ""
    path = access.relative(typed)
    if folder or not path or (not is_directory and (typed[-1] == "/" or access.has_folder(path))):
        path = posixpath.join(path, posixpath.basename(source))
    elif not is_directory and not is_note_path(path):
        if re.search(r"\.[A-Za-z]{1,5}$|(?:^|/)\.[^/]*$", path):
            raise RefusedError(f"{path} is not the name of a note.", "End the name in .md.")
        path += ".md"
    require_portable(access, path)
    if path == source or path.startswith(f"{source}/"):
        raise RefusedError(f"{source} cannot be moved onto or into itself.", "Choose another path.")
    # The index knows a file by its real path, whichever linked folder leads to it.
    beside = access.real_name(posixpath.join(posixpath.dirname(path), "_"))
    return beside[:-1] + posixpath.basename(path) if beside else path


def _open_path(access: Access, plan: Plan, old: str, new: str) -> str:
    """Where a file goes: as asked, unless a hidden repository has that place."""
    if new.endswith(f"/{_LITTER}"):
        return new
    access.composable(new)
    if access.trusted:
        return new
    scope = access.scope_of(old, plan.peek(old))
    if access.confined and not access.owns(scope):
        # A name is something said, so a sealed repository gives none to a note outside it.
        access.viewer._replace(everywhere=True).writing_scope()
    taken = plan.node(new) is not None and not access.is_out_of_scope(new)
    if taken or is_free(access, new, scope) or access.owns(access.scope_of(new, "")):
        return new
    base = without_suffix(own := in_own_folder(scope, new))
    numbered = (f"{base}-{number}.md" for number in itertools.count(1))
    return next(
        path
        for path in itertools.chain([own], numbered)
        if plan.node(path) is None or not access.is_out_of_scope(path)
    )


def _contents(
    access: Access, plan: Plan, path: str, is_directory: bool
) -> tuple[list[str], list[str]]:
    """The files at or under a path, and its folders, deepest first. All may be removed.

    The files of a repository that is hidden from the caller are passed over, with their folders.
    """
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
    staying = set(filter(access.is_out_of_scope, files))
    files = [file for file in files if file not in staying]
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
    kept = {parent.as_posix() for file in staying for parent in Path(file).parents}
    return files, [folder for folder in folders if folder not in kept]


def _names(plan: Plan, path: str) -> Named:
    note = parse_head(path, redact(plan.peek(path)).text)
    return Named(title=note.title, permalink=note.permalink, file_path=path)
