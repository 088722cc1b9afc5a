"""Where turns are stored and how they are written.

A conversation has its own note for each day, continued in another when it grows large, so
agents and machines do not append to the same file. Each turn carries a mark, which is how a
turn that is already stored is known on any machine, even after its words were purged.
"""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from knight.conversations import quoting
from knight.conversations.conversation import USER as USER
from knight.conversations.conversation import Conversation, Turn, short_digest
from knight.conversations.turn_format import render
from knight.errors import RefusedError
from knight.notes.scopes import scope_line
from knight.workspace.conventions import CONVERSATIONS_DIR, DELETED_TURNS, RECORD_MARK
from knight.workspace.location import Workspace
from knight.workspace.paths import names_in
from knight.workspace.plan import Plan
from knight.workspace.repositories import Repository
from knight.workspace.text import decode

FULL_NOTE = 32_000
"""Bytes after which a day's conversation continues in a new note."""

NO_PROMPT = short_digest("", 6)

Links = Callable[[str], list[str]]
"""Gives the wikilinks of the notes that a text mentions."""

_MARK = re.compile(rf"^{RECORD_MARK}turn (\w+) (\w+) ([\w-]+)( imported)? -->", re.M)
_NAME = re.compile(r"\d{4}-\d\d-\d\d-(.+-[0-9a-f]{10})(?:-(\d+))?\.md")
_UNIQUE_ID = 20  # An id this long is unique beyond its conversation, so forks share it.


class Mark(NamedTuple):
    """Short digests of a turn's prompt, reply and id."""

    prompt: str
    reply: str
    id: str
    imported: bool = False

    @classmethod
    def of(cls, conversation: Conversation, turn: Turn, *, imported: bool = False) -> "Mark":
        """The mark of a turn whose text is already clean."""
        name = turn.id or ""
        scope = "" if len(name) >= _UNIQUE_ID else conversation.key
        number = short_digest(scope + name, 10) if name else "-"
        return cls(short_digest(turn.prompt, 6), short_digest(turn.reply, 4), number, imported)

    def __str__(self) -> str:
        origin = " imported" if self.imported else ""
        return f"{RECORD_MARK}turn {self.prompt} {self.reply} {self.id}{origin} -->"


def marks_in(text: str) -> list[Mark]:
    """The marks of a note's turns, in order."""
    return [Mark(m[1], m[2], m[3], bool(m[4])) for m in _MARK.finditer(text)]


def conversation_key(path: str) -> str | None:
    """The key of the conversation that a path is a note of."""
    match = _NAME.fullmatch(path.rpartition("/")[2])
    return match[1] if match and path.startswith(f"{CONVERSATIONS_DIR}/") else None


def months_in(root: Path) -> list[str]:
    """The months that have conversation notes, such as `2026-05`, oldest first."""
    return sorted(name for name in names_in(root / CONVERSATIONS_DIR) if name[:4].isdecimal())


def list_notes(root: Path, months: Iterable[str], key: str = "") -> list[str]:
    """Those months' conversation notes, oldest first; with `key`, one conversation's."""
    found = []
    for month in months:
        for name in names_in(root / CONVERSATIONS_DIR / month):
            if key in name and (match := _NAME.fullmatch(name)):
                found.append((name[:10], int(match[2] or 1), f"{CONVERSATIONS_DIR}/{month}/{name}"))
    return [path for *_, path in sorted(found)]


def plan_turns(
    plan: Plan,
    conversation: Conversation,
    turns: Iterable[tuple[Turn, Mark]],
    links: Links,
    title: str = "",
) -> list[str]:
    """Append turns to their days' notes, and return those notes' paths."""
    added: dict[str, tuple[str, list[str]]] = {}
    day, part, size, path = "", 0, 0, ""
    for turn, mark in turns:
        if day != turn.time.date().isoformat():
            day, part, size = turn.time.date().isoformat(), 0, FULL_NOTE
        while size >= FULL_NOTE:
            part += 1
            name = f"{day}-{conversation.key}{f'-{part}' if part > 1 else ''}.md"
            path = f"{CONVERSATIONS_DIR}/{day[:7]}/{name}"
            size = _size(plan, path)
        text = render(conversation, turn, str(mark), links(f"{turn.prompt}\n{turn.reply}"))
        added.setdefault(path, (day, []))[1].append(text)
        size += len(text.encode())
    for path, (day, texts) in added.items():
        plan.append(
            path,
            "".join(texts),
            opening=_opening(
                conversation, conversation.repository(Workspace(plan.root)), day, title
            ),
        )
    return list(added)


def keep_marks(plan: Plan) -> None:
    """Record the turns of the notes that a plan deletes, so that no import brings them back."""
    lines = [
        f"{mark} {key}\n"
        for change in plan.changes
        if change.before and not change.after and (key := conversation_key(plan.name(change.path)))
        for mark in marks_in(decode(change.before.data))
    ]
    if lines:
        plan.append(DELETED_TURNS, "".join(lines), why="so that an import leaves them out")


def frontmatter(repository: Repository | None, **values: str) -> str:
    """Frontmatter of plain words: no value can add a key, a link or a `private` flag."""
    lines = []
    for key, value in values.items():
        words = " ".join(re.sub(r"[\[\]<>:]", " ", quoting.safe(value, 10_000)).split())[:120]
        if words:
            bare = key in ("type", "date", "agent")
            lines.append(f"{key}: {words if bare else json.dumps(words, ensure_ascii=False)}\n")
    return f"---\n{''.join(lines)}{scope_line(repository.id if repository else '')}---\n"


def _size(plan: Plan, path: str) -> int:
    """A note that cannot be added to without damage counts as full."""
    try:
        return len((plan.read_text(path) or "").encode())
    except RefusedError:
        return FULL_NOTE


def _opening(
    conversation: Conversation, repository: Repository | None, day: str, title: str
) -> str:
    place = repository or (conversation.folder if conversation.label == "openclaw" else None)
    project = place.name if place else ""
    where = f" in {project}" if project else ""
    return frontmatter(
        repository,
        title=f"{title} ({conversation.speaker})"
        if title
        else f"{conversation.speaker}{where}, {day}",
        type="conversation",
        date=day,
        agent=conversation.label,
        project=project,
    )
