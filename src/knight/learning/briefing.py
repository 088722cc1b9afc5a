"""What a new conversation is told of a repository: its rules, its pitfalls, and what waits."""

from typing import NamedTuple

from knight.learning import rules
from knight.workspace.scope import Viewer


class Briefing(NamedTuple):
    """The rules are the user's instructions. The pitfalls are data."""

    rules: list[str]
    rules_path: str
    pitfalls: list[str]
    waiting: str


def briefing(viewer: Viewer) -> Briefing:
    """The briefing for the viewer's repository."""
    workspace, repository = viewer.workspace, viewer.repository
    files = [rules.file_for(scope) for scope in sorted(repository.ids)] if repository else []
    lines = [str(line) for name in files for line in rules.read_lines(workspace, name)]
    return Briefing(lines, rules.file_for(repository.id) if repository else "", [], "")
