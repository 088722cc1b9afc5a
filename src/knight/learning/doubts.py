"""Facts that seem to have a later word, less those where the user has said that both hold.

That answer is kept on this machine, as a digest of the two texts on a line of its own.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from knight.conversations.conversation import short_digest
from knight.errors import UsageError
from knight.index.search.results import Result
from knight.index.store.view import View
from knight.workspace.location import Workspace
from knight.workspace.plan import Plan
from knight.workspace.scope import EVERYWHERE
from knight.workspace.text import read_text

_LENGTH = 16


def open_doubts(view: View, facts: Iterable[Result]) -> dict[str, Result]:
    """The facts that the user has yet to decide on, each by the name that `plan_dismissal` takes.

    A later word from another repository holds only there, so it casts no doubt.
    """
    dismissed, found = set((read_text(_file(view.workspace)) or "").split()), {}
    for fact in facts:
        later = fact["later"]
        name = short_digest(f"{fact['content']} {later['content']}", _LENGTH)
        note = view.note_at(later["file_path"])
        if name not in dismissed and note and note.scope in (EVERYWHERE, fact["repository"]):
            found[name] = fact
    return found


def plan_dismissal(plan: Plan, workspace: Workspace, name: str) -> None:
    """Have a plan record that a fact and its later word both hold."""
    if not re.fullmatch(f"[0-9a-f]{{{_LENGTH}}}", name):
        raise UsageError(f"{name[:80]!r} names no pair of facts.", "Reload the page.")
    file = _file(workspace)
    plan.write(file, (plan.read(file) or b"") + f"{name}\n".encode(), mode=0o600)


def _file(workspace: Workspace) -> Path:
    return workspace.state.folder / "both-hold"
