"""What changed on each day.

A note counts on the day of its last edit, whatever date it bears. A conversation counts on the day
it was had, since an import writes months of them at once.
"""

from collections import Counter
from datetime import date, datetime, time, timedelta
from typing import TypedDict

from knight.index.graph.overview.listing import listed
from knight.index.store.view import View
from knight.workspace.conventions import CONVERSATIONS_DIR

_IS_CONVERSATION = (
    f"(n.path > '{CONVERSATIONS_DIR}/' AND n.path < '{CONVERSATIONS_DIR}0' AND n.date IS NOT NULL)"
)
_STEP = 900
"""Every time zone is a whole number of these seconds from UTC."""


class Day(TypedDict):
    """How much changed on a day."""

    day: str
    notes: int
    conversations: int
    reflections: int
    """Files of reflections, and logs."""


class Changed(TypedDict):
    """A file that changed."""

    file_path: str
    title: str
    opening: str | None
    """How it began, if it is a conversation. The titles of those are much alike."""
    repository: str | None


def days(view: View) -> list[Day]:
    """Every day on which something changed, the latest first."""
    counts: Counter[tuple[str, str]] = Counter()
    zone = view.workspace.zone()
    for when, is_note, number in view.db.execute(
        f"""SELECT iif({_IS_CONVERSATION}, n.date, CAST(n.modified / {_STEP} AS INTEGER)),
        n.markdown, count(*) FROM notes n WHERE {view.visible} GROUP BY 1, 2"""
    ):
        if isinstance(when, str):
            counts[when, "conversations"] += number
        else:
            day = datetime.fromtimestamp(when * _STEP, zone).date().isoformat()
            counts[day, "notes" if is_note else "reflections"] += number
    return [
        Day(
            day=day,
            notes=counts[day, "notes"],
            conversations=counts[day, "conversations"],
            reflections=counts[day, "reflections"],
        )
        for day in sorted({day for day, _ in counts}, reverse=True)
    ]


def changed_on(view: View, day: date, part: slice) -> list[Changed]:
    """Some of a day's files: its notes, the latest first, and then its conversations."""
    zone = view.workspace.zone()
    start, end = (datetime.combine(day + timedelta(n), time(), zone).timestamp() for n in (0, 1))
    edited = view.notes(
        f"n.modified >= ? AND n.modified < ? AND NOT {_IS_CONVERSATION} "
        "ORDER BY n.modified DESC LIMIT ?",
        *(start, end, part.stop),
    )
    had = view.notes(
        f"{_IS_CONVERSATION} AND n.date = ? ORDER BY n.modified DESC LIMIT ?",
        *(day.isoformat(), part.stop - len(edited)),
    )
    openings = {
        it["file_path"]: it["opening"] for it in listed(view, had[part.start - part.stop :])
    }
    return [
        Changed(
            file_path=note.path,
            title=note.title,
            opening=openings.get(note.path),
            repository=note.scope or None,
        )
        for note in (edited + had)[part]
    ]
