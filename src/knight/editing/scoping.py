"""Keeping each note's scope through a move or a deletion.

A note can owe its scope to its place: a project's notes hold where its `main.md` says.
"""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from knight.editing.access import Access
from knight.errors import RefusedError
from knight.notes.frontmatter import read_frontmatter
from knight.notes.metadata import with_metadata
from knight.workspace.conventions import NOTE_SUFFIXES, is_note_path
from knight.workspace.plan import Plan
from knight.workspace.repositories import is_id
from knight.workspace.scope import KEY, project_main, stated_scope


@contextmanager
def keeping_scopes(
    access: Access, plan: Plan, moves: Mapping[str, str | None]
) -> Iterator[list[str]]:
    """Around planning `moves`, where None deletes: write in each scope that they would change.

    No key can say that a note holds everywhere. The user gets a warning for such a note, in the
    list that this yields, and an agent is refused.
    """
    ends = [path for pair in moves.items() for path in pair if path]
    projects = {posixpath.dirname(path) for path in ends if path == project_main(path)}
    bystanders = {
        path: path
        for folder in projects
        for path in access.scanner.files_under(f"{folder}/", *NOTE_SUFFIXES)
    }
    before = {
        new: _planned_scope(access, plan, old)
        for old, new in (bystanders | dict(moves)).items()
        if new and is_note_path(new)
    }
    warnings: list[str] = []
    yield warnings
    # A project's main note goes first, since the others follow it.
    for path in sorted(before, key=lambda path: path != project_main(path)):
        was, now = before[path], _planned_scope(access, plan, path)
        if now == was:
            continue
        if is_id(was):
            text = with_metadata(path, plan.read_text(path) or "", {KEY: was})
            plan.write_text(path, text, why=f"it stays in {was}")
        elif access.trusted:
            where = f"only in {now}" if now else "everywhere"
            warnings.append(f"{path} now holds {where}.")
        else:
            raise RefusedError(
                "That would change which repository a note belongs to.",
                "Choose another folder, or ask the user.",
            )
    warnings.sort()


def _planned_scope(access: Access, plan: Plan, path: str) -> str:
    scopes = (
        stated_scope(access.workspace, name, read_frontmatter(plan.peek(name)).values)
        for name in filter(None, (path, project_main(path)))
    )
    return next(filter(None, scopes), "")
