"""Where a turn was taken, and whether anything from there is stored or recalled."""

import os
import unicodedata
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from knight.conversations.conversation import Conversation, Turn
from knight.workspace import settings
from knight.workspace.location import Workspace
from knight.workspace.paths import expand
from knight.workspace.repositories import Repository, checkout_top, find_repository, known_folders
from knight.workspace.scope import EVERYWHERE, Known
from knight.workspace.text import read_text

_DEPTH_OF_CLIENT_WORK = 2
"""How far below a skipped folder its repositories are looked for, as in `clients/acme/api`."""
_MOST_FOLDERS = 500


class Place(NamedTuple):
    """A conversation in the repository that its turn belongs to; None is everywhere."""

    conversation: Conversation
    repository: Repository | None

    @property
    def scope(self) -> str:
        """The scope of what is stored there."""
        return self.repository.id if self.repository else EVERYWHERE


class Places:
    """Places turns, looking at each folder once. Use it for one operation only."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._skipped = workspace.config[settings.CAPTURE_SKIP_FOLDERS]
        self._found: dict[Conversation, Place | None] = {}

    def of(self, conversation: Conversation, turn: Turn) -> Place | None:
        """Where a turn is stored, or None if it began or ended in a skipped folder.

        It belongs where it began, unless the agent went on into a sealed repository.
        """
        began = self.at(conversation._replace(folder=turn.folder or conversation.folder))
        ended = (
            self.at(conversation._replace(folder=turn.last_folder)) if turn.last_folder else began
        )
        if not (began and ended):
            return None
        moved = ended.scope not in (began.scope, EVERYWHERE)
        return ended if moved and Known(self._workspace).is_sealed(ended.scope) else began

    def at(self, conversation: Conversation) -> Place | None:
        """The place of a conversation's folder, or None if that is skipped."""
        if conversation not in self._found:
            skipped = is_skipped(self._workspace, self._skipped, conversation.folder)
            place = Place(conversation, conversation.repository(self._workspace))
            self._found[conversation] = None if skipped else place
        return self._found[conversation]


def captures(workspace: Workspace, conversation: Conversation) -> bool:
    """Whether this conversation's turns are stored."""
    config = workspace.config
    return (
        config[settings.CAPTURE_ENABLED]
        and not _names(config[settings.CAPTURE_SKIP_AGENTS], conversation)
        and not is_skipped(workspace, config[settings.CAPTURE_SKIP_FOLDERS], conversation.folder)
    )


def recalls(workspace: Workspace, conversation: Conversation) -> bool:
    """Whether notes are offered to this conversation unasked."""
    config = workspace.config
    return (
        config[settings.RECALL_ENABLED]
        and not _names(config[settings.RECALL_SKIP_AGENTS], conversation)
        and not is_skipped(workspace, config[settings.RECALL_SKIP_FOLDERS], conversation.folder)
    )


def is_skipped(workspace: Workspace, typed: list[str], folder: Path | None) -> bool:
    """Whether a folder is at or below one of these, or in a worktree or clone of one that is.

    They may have wildcards, their letter case does not matter, and relative ones start at home.
    """
    tops = [expand(name.strip(), Path.home()) for name in typed if name.strip()]
    if folder is None or not tops:
        return False
    tops += [Path(os.path.realpath(top)) for top in tops]

    def is_below(place: Path) -> bool:
        return any(_is_below(place, top) for top in tops)

    if is_below(folder) or is_below(Path(os.path.realpath(folder))):
        return True
    repository = find_repository(workspace, folder)
    if repository is None:
        return False
    seen = [name for name, known in known_folders(workspace).items() if known == repository.id]
    checkouts = [repository.folder, *(expand(n) for n in (repository.id, *seen) if n[0] in "~/")]
    if any(map(is_below, checkouts)):
        return True
    # The same subfolder of another worktree or clone, such as `api/private`.
    inner = Path(os.path.realpath(folder))
    inner = inner.relative_to(checkout_top(inner) or inner)
    if any(is_below(checkout / inner) for checkout in checkouts):
        return True
    others = (find_repository(workspace, each) for top in set(tops) for each in _checkouts(top))
    return any(other and other.id == repository.id for other in others)


def current_branch(folder: Path | None) -> str:
    """The branch that is checked out in a folder, or an empty text."""
    top = checkout_top(folder) if folder else None
    if top is None or top == Path.home():
        return ""
    try:
        git = top / ".git"
        if git.is_file():
            git = top / (read_text(git) or "").removeprefix("gitdir:").strip()
        head = (read_text(git / "HEAD") or "").strip()
    except OSError:
        return ""
    branch = head.partition("ref: refs/heads/")[2]
    return branch if branch.isprintable() and branch != ".invalid" else ""


def _is_below(folder: Path, top: Path) -> bool:
    parts = top.parts[:-1] if top.name == "**" else top.parts
    if len(folder.parts) >= len(parts) and all(map(_matches, folder.parts, parts, strict=False)):
        return True
    return "**" in parts and _matches(f"{folder}/", f"{top}/*".replace("**/", "*"))


def _matches(name: str, pattern: str) -> bool:
    name, pattern = (unicodedata.normalize("NFC", text).casefold() for text in (name, pattern))
    return name == pattern or fnmatchcase(name, pattern)


def _checkouts(top: Path) -> Iterator[Path]:
    """The checkouts at and a little below a skipped folder, whether or not one was ever opened."""
    level = [Path(top.anchor)]
    for part in top.parts[1:]:
        level = [
            found
            for parent in level
            for found in (
                [parent / part]
                if os.path.isdir(parent / part)
                else [each for each in _folders_in(parent) if _matches(each.name, part)]
            )
        ]
    for depth in range(_DEPTH_OF_CLIENT_WORK, -1, -1):
        tops = {each for each in level[:_MOST_FOLDERS] if os.path.exists(each / ".git")}
        yield from tops
        parents = [each for each in level[:_MOST_FOLDERS] if depth and each not in tops]
        level = [each for parent in parents for each in _folders_in(parent)]


def _folders_in(parent: Path) -> list[Path]:
    try:
        return [Path(entry) for entry in os.scandir(parent) if entry.is_dir()]
    except OSError:
        return []


def _names(agents: list[str], conversation: Conversation) -> bool:
    return conversation.label in (agent.strip().lower() for agent in agents)
