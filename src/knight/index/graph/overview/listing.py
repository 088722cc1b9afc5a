"""Notes as lists show them: the latest changed first, with their opening words."""

from typing import NamedTuple, TypedDict

from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View

_OPENING_PASSAGES = 4
_OPENING_LENGTH = 200


class Listed(TypedDict):
    """A note in a list."""

    file_path: str
    title: str
    updated_at: str
    repository: str | None
    opening: str
    """Its first lines that still hold. It ends in an ellipsis if there is more."""


class Totals(NamedTuple):
    """How many notes each repository has, by its scope."""

    notes: dict[str, int]
    latest: dict[str, str]
    """The last day with a dated note, in each scope that has one."""


def latest(view: View, part: slice) -> tuple[list[Listed], int]:
    """Some of the notes, the latest changed first, and how many there are."""
    order = f"ORDER BY n.modified DESC LIMIT {part.stop - part.start} OFFSET {part.start}"
    return listed(view, view.notes(f"n.markdown {order}")), count(view)


def count(view: View) -> int:
    """How many notes the viewer may see."""
    return int(view.db.value(f"SELECT count(*) FROM notes n WHERE {view.visible} AND markdown"))


def totals(view: View) -> Totals:
    """The size and the latest day of each repository."""
    rows = view.db.execute(
        f"SELECT scope, count(*), max(date) FROM notes n "
        f"WHERE scope != '' AND {view.visible} AND markdown GROUP BY scope"
    ).fetchall()
    return Totals({scope: n for scope, n, _ in rows}, {scope: d for scope, _, d in rows if d})


def unseen_paths(view: View) -> list[str]:
    """The files that the viewer may know nothing of."""
    return view.db.column(f"SELECT path FROM notes n WHERE NOT ({view.visible})")


def version(view: View) -> str:
    """A text that changes whenever any note does."""
    sql = "SELECT epoch || '-' || next_row || '-' || (SELECT count(*) FROM notes) FROM state"
    return str(view.db.value(sql))


def listed(view: View, notes: list[NoteRef]) -> list[Listed]:
    """These notes with their openings."""
    lines: dict[int, list[str]] = {}
    for number, content in view.db.execute(
        f"""SELECT n.id, substr(p.content, 1, {_OPENING_LENGTH + 1}) FROM notes n JOIN passages p
        ON p.row >= n.first_row AND p.row < n.first_row + min(n.rows, {_OPENING_PASSAGES})
        WHERE n.id IN {EACH} AND p.content NOT LIKE 'title:%' AND p.content NOT LIKE '#%'
        AND NOT EXISTS (SELECT 1 FROM observations
            WHERE note = n.id AND passage = p.row - n.first_row AND until <= {view.today})""",
        each(note.id for note in notes),
    ):
        lines.setdefault(number, []).append(content)
    return [
        Listed(
            file_path=note.path,
            title=note.title,
            updated_at=view.time_of(note),
            repository=note.scope or None,
            opening=_opening("\n".join(lines.get(note.id, ())), note),
        )
        for note in notes
    ]


def _opening(text: str, note: NoteRef) -> str:
    has_more = len(text) > _OPENING_LENGTH or note.rows > _OPENING_PASSAGES
    return text[:_OPENING_LENGTH] + " …" * has_more
