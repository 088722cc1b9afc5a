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

from knight.conversations import quoting, turn_format
from knight.conversations.conversation import OWN_ID, Conversation, Turn, short_digest
from knight.conversations.places import Place
from knight.editing.retractions import Retractions
from knight.errors import RefusedError
from knight.notes.scopes import scope_line
from knight.workspace.conventions import CONVERSATIONS_DIR, DELETED_TURNS, RECORD_MARK
from knight.workspace.paths import names_in
from knight.workspace.patterns import regex
from knight.workspace.plan import Plan
from knight.workspace.repositories import Repository
from knight.workspace.scope import KEY
from knight.workspace.secrets import redact
from knight.workspace.text import decode

FULL_NOTE = 32_000
"""Bytes after which a day's conversation continues in a new note."""

NO_PROMPT = short_digest("", 6)

Links = Callable[[str, Repository | None], list[str]]
"""Gives the wikilinks of the notes that a text mentions, among those seen from a repository."""

_MARK = regex(rf"^{RECORD_MARK}turn (\w+) (\w+) ([\w-]+)( imported)? -->", re.M)
_NAME = regex(r"\d{4}-\d\d-\d\d-(.+-[0-9a-f]{10})(?:-(\d+))?\.md")
_UNIQUE_ID = 20  # An id this long is unique beyond its conversation, so forks share it.


class Mark(NamedTuple):
    """Short digests of a turn's prompt, reply and id."""

    prompt: str
    reply: str
    id: str
    imported: bool = False
    invented: bool = False
    """Whether the id is Knight's own, which no transcript has. This is not written."""

    @classmethod
    def of(cls, conversation: Conversation, turn: Turn, *, imported: bool = False) -> Mark:
        """The mark of a turn whose text is already clean."""
        name = turn.id or ""
        scope = "" if len(name) >= _UNIQUE_ID else conversation.key
        number = short_digest(scope + name, 10) if name else "-"
        prompt, reply = short_digest(turn.prompt, 6), short_digest(turn.reply, 4)
        return cls(prompt, reply, number, imported, name.startswith(OWN_ID))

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
    plan: Plan, place: Place, turns: Iterable[tuple[Turn, Mark]], links: Links, title: str = ""
) -> list[str]:
    """Append turns to their days' notes, and return those notes' paths."""
    retractions, key = Retractions.read(plan.root), place.conversation.key
    added: dict[str, tuple[str, list[str]]] = {}
    day, part, size, path = "", 0, 0, ""
    for turn, mark in turns:
        if not (text := turn_text(place, turn, mark, retractions, links)):
            continue
        if day != turn.time.date().isoformat():
            day, part, size = turn.time.date().isoformat(), 0, FULL_NOTE
        while size >= FULL_NOTE:
            part += 1
            path = f"{CONVERSATIONS_DIR}/{day[:7]}/{day}-{key}{f'-{part}' if part > 1 else ''}.md"
            size = _size(plan, path, place)
        added.setdefault(path, (day, []))[1].append(text)
        size += len(text.encode())
    for path, (day, texts) in added.items():
        plan.append(path, "".join(texts), opening=_opening(place, day, title, retractions))
    return list(added)


def turn_text(
    place: Place, turn: Turn, mark: Mark, retractions: Retractions, links: Links | None = None
) -> str:
    """What a note gets for a clean turn, less whatever the user has forgotten since it was said."""
    if retractions.bars(place.scope, turn.time):
        return ""
    # Splitting and joining can form a secret's shape anew, and readers filter whole notes.
    whole = redact(turn_format.body(turn, place.conversation.speaker)).text
    body = retractions.strike(whole, place.scope, turn.time)
    if retractions.strike(turn.work.branch, place.scope, turn.time) != turn.work.branch:
        turn = turn._replace(work=turn.work._replace(branch=""))
    said = f"{turn.prompt}\n{turn.reply}" if body == whole else body
    mentioned = links(said, place.repository) if links else []
    return f"\n{turn_format.heading(turn, mentioned)}\n{mark}\n\n{body}\n"


def keep_marks(plan: Plan) -> None:
    """Record the turns of the notes that a plan deletes, so that no import brings them back."""
    plan_left_out(
        plan,
        [
            (key, mark)
            for change in plan.changes
            if change.before and not change.after
            if (key := conversation_key(plan.name(change.path)))
            for mark in marks_in(decode(change.before.data))
        ],
    )


def plan_left_out(plan: Plan, marks: list[tuple[str, Mark]]) -> None:
    """Record turns, each with its conversation's key, that no import is to store."""
    if marks:
        lines = "".join(f"{mark} {key}\n" for key, mark in marks)
        plan.append(DELETED_TURNS, lines, why="so that an import leaves them out")


def frontmatter(repository: Repository | None, **values: str) -> str:
    """Frontmatter of plain words: no value can add a key, a link or a `private` flag."""
    lines = []
    for key, value in values.items():
        words = " ".join(re.sub(r"[\[\]<>:]", " ", quoting.safe(value, 10_000)).split())[:120]
        if words:
            bare = key in ("type", "date", "agent")
            lines.append(f"{key}: {words if bare else json.dumps(words, ensure_ascii=False)}\n")
    return f"---\n{''.join(lines)}{scope_line(repository.id if repository else '')}---\n"


def _size(plan: Plan, path: str, place: Place) -> int:
    """A note counts as full if it has another scope, or cannot be added to without damage."""
    try:
        text = plan.read_text(path) or ""
    except RefusedError:
        return FULL_NOTE
    head = text.replace("\r\n", "\n").partition("\n---\n")[0] + "\n"
    if place.repository:
        fits = f"\n{scope_line(place.scope)}" in head
    else:  # Before there were scopes, a note only named its folder.
        named = "\nproject:" in head and place.conversation.label != "openclaw"
        fits = not named and f"\n{KEY}:" not in head
    return len(text.encode()) if fits or not text else FULL_NOTE


def _opening(place: Place, day: str, title: str, retractions: Retractions) -> str:
    conversation, repository = place
    named = repository or (conversation.folder if conversation.label == "openclaw" else None)
    project = named.name if named else ""
    where = f" in {project}" if project else ""
    title = title and retractions.strike(title, place.scope, None)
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
