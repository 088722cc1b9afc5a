"""Finding notes, and opening one."""

from knight.dashboard.markdown import render
from knight.dashboard.source import Page, Source
from knight.errors import NotFoundError
from knight.index.graph.overview.opened import Opened
from knight.index.search.results import RELEVANT, result_text
from knight.workspace.translation import _

_HITS = 20
_MOST_ON_MAP = 1_500


def search(source: Source, query: str, offset: int = 0) -> dict[str, object]:
    """Passages, best first. Those after the last relevant one are marked `is_weak`."""
    found = source.reader.search.search(query, page=offset // _HITS + 1, page_size=_HITS)
    relevant = (at for at, hit in enumerate(found["results"], 1) if hit["relevance"] >= RELEVANT)
    strong = max(relevant, default=0)
    hits = [
        {**hit, "content": result_text(hit), "is_weak": at >= strong}
        for at, hit in enumerate(found["results"])
    ]
    return {"items": hits, "total": found["total"], "notices": found["notices"]}


def latest(source: Source, offset: int = 0) -> Page:
    """Every note, the latest changed first."""
    items, total = source.overview.latest(source.part(offset))
    return Page(items=items, total=total)


def note(source: Source, name: str) -> dict[str, object]:
    """A whole note, by its path or any other name."""
    overview = source.overview
    found = overview.opened([name]) or overview.opened(
        [it.path for it in source.reader.graph.find(name)[:1]]
    )
    if not found:
        raise NotFoundError(
            _("There is no note {name} to show.").format(name=name),
            _("It may have been moved, or it is private or not a note."),
        )
    return shown(source, found[0])


def shown(source: Source, note: Opened) -> dict[str, object]:
    """A note for the page, with its text as HTML."""
    today = source.hub.workspace.now().date()
    html, properties = render(note["file_path"], note["text"], note["targets"], today)
    backlinks = note["backlinks"]
    return {
        "file_path": note["file_path"],
        "title": note["title"],
        "updated_at": note["updated_at"],
        "repository": note["repository"],
        "html": html,
        "properties": properties,
        "backlinks": Page(
            items=backlinks if source.is_live else backlinks[: source.page_size],
            total=len(backlinks),
        ),
    }


def note_map(source: Source, folder: str = "", around: str = "") -> object:
    """The notes and links to draw."""
    return source.overview.note_map(_MOST_ON_MAP, folder, around)
