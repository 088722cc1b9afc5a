"""Notes rebuilt from the index, for questions about many at once that need no body text."""

import json
from datetime import date

from knight.index.store.database import EACH, FOREVER, each
from knight.index.store.view import View
from knight.notes.model import Note, Observation, Relation, Validity


def indexed_notes(view: View, ids: list[int]) -> list[Note]:
    """The visible notes among these, by path, with frontmatter, observations and relations."""
    wanted = each(ids)
    notes = {
        number: Note(path, title, kind, permalink, metadata=json.loads(metadata))
        for number, path, title, kind, permalink, metadata in view.db.execute(
            "SELECT id, path, title, type, permalink, metadata FROM notes n "
            f"WHERE {view.visible} AND markdown AND id IN {EACH} ORDER BY path",
            wanted,
        )
    }
    among, shown = f"WHERE note IN {EACH} ORDER BY rowid", each(notes)
    for number, category, text, tags, context, kind, starts, ends, line in view.db.execute(
        "SELECT note, category, text, tags, context, kind, starts, ends, line "
        f"FROM observations {among}",
        shown,
    ):
        validity = Validity(kind, _day(starts), _day(ends)) if kind else None
        found = Observation(category, text, tuple(json.loads(tags)), context, validity, line)
        notes[number].observations.append(found)
    for number, kind, target, context, line, markdown in view.db.execute(
        f"SELECT note, type, target, context, line, markdown FROM links {among}", shown
    ):
        link = Relation(kind, target, None, context, line, (0, 0), bool(markdown))
        notes[number].relations.append(link)
    return list(notes.values())


def _day(ordinal: int) -> date | None:
    return date.fromordinal(ordinal) if 0 < ordinal < FOREVER else None
