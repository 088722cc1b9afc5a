"""Writing a scope into a new note."""

import json

from knight.workspace.scope import KEY


def scope_line(scope: str) -> str:
    """The line of frontmatter that gives a note its scope; empty for everywhere."""
    return f"{KEY}: {json.dumps(scope, ensure_ascii=False)}\n" if scope else ""


def scope_frontmatter(scope: str) -> str:
    """Frontmatter that says only where a note holds; empty for everywhere."""
    return f"---\n{scope_line(scope)}---\n" if scope else ""
