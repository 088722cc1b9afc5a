"""What an index holds."""

from typing import TYPE_CHECKING, TypedDict

from knight.index.model import NoModelError
from knight.index.view import View
from knight.workspace import settings
from knight.workspace.conventions import Caller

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
    model_problem: str | None
    path: str
    bytes: int
    warnings: list[str]


def statistics(index: "Index", caller: Caller) -> Statistics:
    """Bring keyword search up to date and count. It neither downloads nor loads the model."""
    name, problem, meaning = index.workspace.config[settings.MODEL], None, None
    try:
        meaning = index.meaning("never")
    except NoModelError as error:
        problem = str(error)

    def count(view: View) -> Statistics:
        db, visible = view.db, view.visible
        notes, files, passages = db.execute(
            f"SELECT total(markdown), count(*), total(rows) FROM notes n WHERE {visible}"
        ).fetchone()
        observations, relations = (
            db.value(f"SELECT count(*) FROM {table} JOIN notes n ON n.id = note WHERE {visible}")
            for table in ("observations", "links")
        )
        noted = db.column("SELECT warning FROM files WHERE warning != '' ORDER BY path")
        warnings = sorted(index.freshness.warnings) + [w for t in noted for w in t.split("\n")]
        return Statistics(
            notes=int(notes),
            files=files,
            passages=int(passages),
            embedded=meaning.count(db, view.audience) if meaning else 0,
            observations=observations,
            relations=relations,
            model=name if meaning or problem else None,
            model_problem=problem,
            path=str(db.path),
            bytes=db.value("PRAGMA page_count") * db.value("PRAGMA page_size"),
            warnings=[] if caller is Caller.SHARED else warnings,
        )

    return index.ask(count, caller)
