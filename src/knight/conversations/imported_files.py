"""Other agents' instruction and memory files, copied into notes as quoted data."""

import re

from knight.conversations import injected, quoting
from knight.conversations.conversation import Conversation, short_digest
from knight.conversations.conversation_notes import frontmatter
from knight.conversations.places import Place
from knight.conversations.transcripts.records import MemoryFile
from knight.editing.retractions import Retractions
from knight.notes.frontmatter import read_frontmatter
from knight.notes.names import slug
from knight.workspace.conventions import IMPORTED_DIR, RECORD_MARK
from knight.workspace.location import Workspace
from knight.workspace.paths import shorten
from knight.workspace.patterns import regex
from knight.workspace.plan import Plan
from knight.workspace.repositories import Repository, slug_of
from knight.workspace.scope import Known, stated_scope
from knight.workspace.secrets import is_private

MAX_CHARACTERS = 2_000_000

_MARK = regex(rf"^{RECORD_MARK}lines ([0-9a-f ]+) -->", re.M)


def note_prefix(conversation: Conversation, repository: Repository | None) -> str:
    """How the notes start that hold this agent's files for a repository, or for everywhere."""
    scope = f"in-{slug_of(repository.id)}" if repository else "user"
    return f"{IMPORTED_DIR}/{conversation.label}/{scope}--"


def plan_file(
    plan: Plan, workspace: Workspace, place: Place, file: MemoryFile, text: str
) -> str | None:
    """Append the lines that no earlier import took, and return the note if there are any."""
    if is_private(text):
        return None
    owner, repository = place
    ending = f"{_name(file.path.stem)}-{short_digest('/'.join(file.path.parts[-2:]), 4)}.md"
    path = note_prefix(owner, repository) + ending
    taken = _marked(plan.read_text(path) or "")
    body = injected.reply_words(text[read_frontmatter(text).body :])
    quoted = {
        short_digest(piece.text, 8): quoting.quote(_speaker(file), piece)
        for piece in quoting.introduced(quoting.safe(body, MAX_CHARACTERS))
    }
    if repository:
        named = f"{IMPORTED_DIR}/{owner.label}/in-{_name(repository.name)}--{ending}"
        taken |= _taken_under_a_name(workspace, named, plan.peek(named), repository, quoted)
    digests = [digest for digest in quoted if digest not in taken]
    if not digests:
        return None
    # The file's date says nothing of a line's, so all that was ever retracted applies.
    retractions = Retractions.read(plan.root)
    lines = list(filter(None, (retractions.strike(quoted[d], place.scope, None) for d in digests)))
    if lines and lines[0].startswith(" "):
        lines.insert(0, quoting.quote(_speaker(file), quoting.Piece("(code)")))
    today = workspace.now().date()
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


def _marked(note: str) -> set[str]:
    return set(" ".join(_MARK.findall(note)).split())


def _taken_under_a_name(
    workspace: Workspace, path: str, note: str, repository: Repository, quoted: dict[str, str]
) -> set[str]:
    """What needs no import because of a note from Knight 1.0, which went by the folder's name.

    Where two repositories share that name the note serves neither, and each gets its own lines
    again, except those that the user has removed.
    """
    scope = stated_scope(workspace, path, read_frontmatter(note).values)
    if Known(workspace, repository).resolve(scope) == repository.id:
        return _marked(note)
    return {digest for digest in _marked(note) if quoted.get(digest, "") not in note}


def _speaker(file: MemoryFile) -> str:
    return re.sub(r"[^\w.-]+", "-", file.path.name)[:60].lstrip("-_.")


def _name(text: str) -> str:
    return slug(text).replace("/", "-").strip(".")[:40] or "file"
