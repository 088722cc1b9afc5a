"""Lists drawn from the index: recent notes, observations and names."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypedDict

from knight.index.search.filters import notes_with
from knight.index.store.database import EACH, each
from knight.index.store.view import NoteRef, View
from knight.language.terms import fold
from knight.notes.frontmatter import as_text
from knight.notes.validity import parse_moment


class Summary(TypedDict):
    """A note in a list."""

    type: str
    note_type: str
    title: str
    permalink: str
    file_path: str
    date: str | None
    created_at: str
    """The frontmatter's `created`, or else the same as `updated_at`."""
    updated_at: str


class Statement(TypedDict):
    """An observation, with where it stands."""

    category: str
    content: str
    tags: list[str]
    context: str | None
    file_path: str
    line: int
    date: str | None


def summary(view: View, note: NoteRef) -> Summary:
    """A note as lists show it."""
    created = parse_moment(as_text(view.metadata(note).get("created")))
    return Summary(
        type="entity",
        note_type=note.type,
        title=note.title,
        permalink=note.permalink,
        file_path=note.path,
        date=note.date,
        created_at=created.isoformat() if created else view.time_of(note),
        updated_at=view.time_of(note),
    )


def observations(
    view: View, categories: Sequence[str] = (), notes: Iterable[NoteRef] | None = None
) -> list[Statement]:
    """The observations that still hold, of any of these categories, newest note first."""
    where, parameters = "1", []
    if notes is not None:
        where, parameters = f"n.id IN {EACH}", [each(note.id for note in notes)]
    if wanted := set(map(fold, categories)):
        present = view.db.column("SELECT DISTINCT category FROM observations")
        where += f" AND x.category IN {EACH}"
        parameters.append(each(category for category in present if fold(category) in wanted))
    rows = view.parts(
        "observations",
        "x.category, x.text, x.tags, x.context, x.line",
        f"{where} AND x.until > {view.today} ORDER BY n.modified DESC, n.path, x.line",
        *parameters,
    )
    return [
        Statement(
            category=category,
            content=text,
            tags=json.loads(tags),
            context=context,
            file_path=note.path,
            line=line,
            date=note.date,
        )
        for note, (category, text, tags, context, line) in rows
    ]


def names(view: View) -> dict[str, list[str]]:
    """Each title and alias, with the paths of the notes that have it."""
    found: dict[str, list[str]] = {}
    sql = (
        f"SELECT path, title, aliases FROM notes n WHERE markdown AND {view.visible} ORDER BY path"
    )
    for path, title, aliases in view.db.execute(sql):
        for name in (title,) if aliases == "[]" else dict.fromkeys([title, *json.loads(aliases)]):
            found.setdefault(name, []).append(path)
    return found


def similar(view: View, text: str, limit: int) -> list[NoteRef]:
    """The notes whose title, alias or file name is spelt most like a text."""
    from difflib import get_close_matches

    from knight.notes.names import stem

    paths: dict[str, list[str]] = {}
    for name, owners in names(view).items():
        paths.setdefault(fold(name), []).extend(owners)
        for path in owners:
            paths.setdefault(fold(stem(path)), []).append(path)
    wanted = fold(stem(text))[:200]
    close = get_close_matches(wanted, paths, limit, 0.7)
    close += sorted((name for name in paths if len(wanted) > 2 and wanted in name), key=len)[:limit]
    chosen = list(dict.fromkeys(path for name in close for path in sorted(paths[name])))[:limit]
    return sorted(view.notes(f"n.path IN {EACH}", each(chosen)), key=lambda n: chosen.index(n.path))


def of_types(view: View, note_types: Sequence[str]) -> list[NoteRef]:
    """The notes of any of these types, newest first."""
    typed = each(notes_with(view, "type", note_types))
    return view.notes(f"n.id IN {EACH} ORDER BY n.modified DESC, n.path", typed)


def changed_since(
    view: View, since: datetime, note_types: Sequence[str], page: slice
) -> tuple[list[NoteRef], int]:
    """A page of the changed notes, newest first, and how many there are.

    `entity`, `observation` and `relation` count as types.
    """
    holding = {"observation": "observations", "relation": "links"}
    kinds = [
        f"n.id IN (SELECT note FROM {holding[kind]})" for kind in holding if kind in note_types
    ]
    kinds.append("1" if not note_types or "entity" in note_types else "0")
    where = f"n.modified >= ? AND (n.id IN {EACH} OR {' OR '.join(kinds)})"
    given = since.timestamp(), each(notes_with(view, "type", note_types))
    order = f"ORDER BY n.modified DESC, n.path LIMIT {page.stop - page.start} OFFSET {page.start}"
    total = view.db.value(f"SELECT count(*) FROM notes n WHERE {view.visible} AND {where}", *given)
    return view.notes(f"{where} {order}", *given), total
