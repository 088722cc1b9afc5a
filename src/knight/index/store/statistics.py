"""What an index holds."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, TypedDict

from knight.index.store.view import View
from knight.workspace import settings
from knight.workspace.conventions import Caller
from knight.workspace.notices import Notice

if TYPE_CHECKING:
    from knight.index.index import Index


class Statistics(TypedDict):
    """Counts leave out private notes. `notes` are Markdown; `files` adds logs and reflections."""

    notes: int
    files: int
    passages: int
    embedded: int
    """The passages that do not wait for a vector: they have one, or are not meant to."""
    observations: int
    relations: int
    model: str | None
    """None when it is turned off."""
    model_problem: Notice | None
    path: str
    bytes: int
    warnings: list[Notice]


def statistics(index: Index) -> Callable[[View], Statistics]:
    """A question for the index that counts. It neither downloads nor loads the model."""

    def count(view: View) -> Statistics:
        db, visible = view.db, view.visible
        notes, files, passages = db.execute(
            f"SELECT total(markdown), count(*), total(rows) FROM notes n WHERE {visible}"
        ).fetchone()
        unseen = f"note IN (SELECT id FROM notes n WHERE NOT ({visible}))"
        observations, relations = (
            db.value(f"SELECT count(*) FROM {table}")
            - db.value(f"SELECT count(*) FROM {table} WHERE {unseen}")
            for table in ("observations", "links")
        )
        noted = db.column("SELECT notices FROM files WHERE notices NOT NULL ORDER BY path")
        warnings = sorted(index.freshness.warnings) + [
            Notice(*n) for t in noted for n in json.loads(t)
        ]
        meanings, problem = index.meanings("never")
        configured = index.workspace.config[settings.MODEL]
        name = " + ".join(meaning.model.name for meaning in meanings) or configured
        waiting = {row for meaning in meanings for row in meaning.follow(db).tolist()}
        unembedded = index.corpus(view, history=True).visible[list(waiting)].sum() if waiting else 0
        return Statistics(
            notes=int(notes),
            files=files,
            passages=int(passages),
            embedded=int(passages - unembedded) if meanings else 0,
            observations=observations,
            relations=relations,
            model=name if meanings or problem else None,
            model_problem=Notice.of(problem) if problem else None,
            path=str(db.path),
            bytes=db.value("PRAGMA page_count") * db.value("PRAGMA page_size"),
            warnings=warnings if view.viewer.caller is Caller.USER else [],
        )

    return count
