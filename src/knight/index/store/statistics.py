"""What an index holds."""

import json
from typing import TYPE_CHECKING, TypedDict

from knight.index.embedding.model import NoModelError
from knight.index.store.view import View
from knight.workspace import settings
from knight.workspace.conventions import Caller
from knight.workspace.notices import Notice
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index.index import Index


class Statistics(TypedDict):
    """Counts leave out private notes. `notes` are Markdown; `files` adds logs and reflections."""

    notes: int
    files: int
    passages: int
    embedded: int
    observations: int
    relations: int
    model: str | None
    """None when it is turned off."""
    model_problem: Notice | None
    path: str
    bytes: int
    warnings: list[Notice]


def statistics(index: "Index", viewer: Viewer) -> Statistics:
    """Bring keyword search up to date and count. It neither downloads nor loads the model."""
    name, problem, meaning = index.workspace.config[settings.MODEL], None, None
    try:
        meaning = index.meaning("never")
    except NoModelError as error:
        problem = Notice.of(error)

    def count(view: View) -> Statistics:
        db, visible = view.db, view.visible
        notes, files, passages = db.execute(
            f"SELECT total(markdown), count(*), total(rows) FROM notes n WHERE {visible}"
        ).fetchone()
        observations, relations = (
            db.value(f"SELECT count(*) FROM {table} JOIN notes n ON n.id = note WHERE {visible}")
            for table in ("observations", "links")
        )
        noted = db.column("SELECT notices FROM files WHERE notices NOT NULL ORDER BY path")
        warnings = sorted(index.freshness.warnings) + [
            Notice(*n) for t in noted for n in json.loads(t)
        ]
        return Statistics(
            notes=int(notes),
            files=files,
            passages=int(passages),
            embedded=meaning.count(view) if meaning else 0,
            observations=observations,
            relations=relations,
            model=name if meaning or problem else None,
            model_problem=problem,
            path=str(db.path),
            bytes=db.value("PRAGMA page_count") * db.value("PRAGMA page_size"),
            warnings=warnings if viewer.caller is Caller.USER else [],
        )

    return index.ask(count, viewer)
