"""The facts that were remembered, and the statements that were captured, the latest first."""

from typing import TypedDict

from knight.index.conversations import passage_on
from knight.index.store.view import View
from knight.notes.address import passage_id
from knight.notes.facts import claim
from knight.workspace.conventions import CONVERSATIONS_DIR, REPOSITORIES_DIR, is_quoted

_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
_HOMES = (f"memory/{_DAY}.md", f"{REPOSITORIES_DIR}/*/{_DAY}.md", f"{CONVERSATIONS_DIR}/*")
_SPEAKER = " (User)"


class Remembered(TypedDict):
    """A fact that still holds."""

    id: str
    """What `forget` and `supersedes` take."""
    text: str
    category: str
    file_path: str
    start_line: int
    date: str | None
    repository: str | None
    is_captured: bool
    """Whether it was said in a conversation, rather than stored with `remember`."""


def remembered(view: View, part: slice) -> tuple[list[Remembered], int]:
    """Some of the facts, and how many there are. Tasks have a list of their own."""
    homes = " UNION ALL ".join(f"SELECT id FROM notes WHERE path GLOB '{glob}'" for glob in _HOMES)
    where = (
        f"x.note IN ({homes}) AND x.until > {view.today} "
        "AND lower(x.category) NOT IN ('task', 'todo', 'note')"
    )
    order = "ORDER BY n.date DESC, n.modified DESC, n.path, x.line DESC LIMIT ? OFFSET ?"
    found = []
    for note, (line, category) in view.parts(
        "observations", "x.line, x.category", f"{where} {order}", part.stop - part.start, part.start
    ):
        first, content = passage_on(view, note, line) or (line, "")
        found.append(
            Remembered(
                id=passage_id(note.path, first, first + content.count("\n"), content),
                text=claim(content.removesuffix(_SPEAKER)),
                category=category,
                file_path=note.path,
                start_line=first,
                date=note.date,
                repository=note.scope or None,
                is_captured=is_quoted(note.path),
            )
        )
    sql = f"SELECT count(*) FROM observations x JOIN notes n ON n.id = x.note WHERE {view.visible}"
    return found, view.db.value(f"{sql} AND {where}")
