"""The scope of a file, for the index and for whatever reads a file without it."""

from collections.abc import Mapping

from knight.workspace.location import Workspace
from knight.workspace.scope import KEY, project_main, stated_scope
from knight.workspace.text import read_text, well_formed


def scope_of(workspace: Workspace, path: str, metadata: Mapping[str, object]) -> str:
    """A file's own scope, or else that of the project that it is in."""
    scope = stated_scope(workspace, path, metadata)
    if not scope and (main := project_main(path)) and main != path:
        return scope_of_text(workspace, main, read_text(workspace.root / main) or "")
    return well_formed(scope)


def scope_of_text(workspace: Workspace, path: str, text: str) -> str:
    """The scope of a note that has this text."""
    metadata: Mapping[str, object] = {}
    if KEY in text or "project" in text:  # Most notes need no YAML parser.
        from knight.notes.frontmatter import read_frontmatter

        metadata = read_frontmatter(text).values
    return scope_of(workspace, path, metadata)
