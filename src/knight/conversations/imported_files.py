"""Other agents' instruction and memory files, copied into notes as quoted data."""

import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

from knight.conversations import injected, quoting
from knight.conversations.conversation import Conversation, short_digest
from knight.conversations.conversation_notes import frontmatter
from knight.notes.frontmatter import read_frontmatter
from knight.notes.names import slug
from knight.workspace.conventions import IMPORTED_DIR, RECORD_MARK
from knight.workspace.location import Workspace
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.repositories import Repository
from knight.workspace.secrets import is_private

MAX_CHARACTERS = 2_000_000

_MARK = re.compile(rf"^{RECORD_MARK}lines ([0-9a-f ]+) -->", re.M)


class MemoryFile(NamedTuple):
    """A file that an agent loads by itself: everywhere, or only in `folder`."""

    agent: str
    path: Path
    folder: Path | None = None


def note_prefix(conversation: Conversation, repository: Repository | None) -> str:
    """How the notes start that hold this agent's files for a repository, or for everywhere."""
    scope = f"in-{_name(repository.name)}" if repository else "user"
    return f"{IMPORTED_DIR}/{conversation.label}/{scope}--"


def plan_file(plan: Plan, file: MemoryFile, text: str, today: date) -> str | None:
    """Append the lines that no earlier import took, and return the note if there are any."""
    if is_private(text):
        return None
    owner = Conversation(file.agent, "", file.folder)
    repository = owner.repository(Workspace(plan.root))
    tail = "/".join(file.path.parts[-2:])
    path = f"{note_prefix(owner, repository)}{_name(file.path.stem)}-{short_digest(tail, 4)}.md"
    taken = set(" ".join(_MARK.findall(plan.read_text(path) or "")).split())
    body = injected.reply_words(text[read_frontmatter(text).body :])
    lines: list[str] = []
    digests = []
    for piece in quoting.introduced(quoting.safe(body, MAX_CHARACTERS)):
        if (digest := short_digest(piece.text, 8)) not in taken:
            if piece.language is not None and not lines:
                lines.append(quoting.quote(_speaker(file), quoting.Piece("(code)")))
            lines.append(quoting.quote(_speaker(file), piece))
            digests.append(digest)
    if not lines:
        return None
    opening = frontmatter(
        repository,
        title=f"{file.path.name} of {owner.speaker}",
        type="imported",
        agent=owner.label,
        project=repository.name if repository else "",
        source=shorten(file.path),
    )
    section = f"\n## Imported on {today}\n{RECORD_MARK}lines {' '.join(digests)} -->\n\n"
    plan.append(path, section + "\n".join(lines) + "\n", opening=opening)
    return path


def _speaker(file: MemoryFile) -> str:
    return re.sub(r"[^\w.-]+", "-", file.path.name)[:60].lstrip("-_.")


def _name(text: str) -> str:
    return slug(text).replace("/", "-").strip(".")[:40] or "file"
