"""The first screen: what waits for the user's decision."""

from knight import __version__
from knight.dashboard.source import Page, Source
from knight.workspace import settings
from knight.workspace.paths import shorten


def about(source: Source) -> dict[str, object]:
    """Whose workspace it is, and how far it has been set up."""
    workspace, overview = source.hub.workspace, source.overview
    days = overview.days()
    return {
        "user_name": workspace.config[settings.USER_NAME],
        "folder": shorten(workspace.root),
        "knight_version": __version__,
        "now": workspace.now().isoformat(timespec="seconds"),
        "notes": sum(day["notes"] + day["conversations"] for day in days),
        "conversations": sum(day["conversations"] for day in days),
        "is_indexing": overview.is_indexing(),
        "is_set_up": workspace.data_version() > 0,
        "is_connected": bool(source.hub.agents.connected()),
    }


def version(source: Source) -> str:
    """A text that changes when the answers may have."""
    return source.overview.version()


def candidates(source: Source, offset: int = 0) -> Page:
    """Lessons and facts that wait to be accepted."""
    found = source.overview.learned()["candidates"]
    return source.page([it for it in found if not it["replaces"]], offset)


def contradictions(source: Source, offset: int = 0) -> Page:
    """Proposed changes to the sources, and then the facts that have a later word."""
    changes = [it for it in source.overview.learned()["candidates"] if it["replaces"]]
    proposed = {(it["target"], it["replaces"]) for it in changes}
    others = [
        {**fact, "doubt": name}
        for name, fact in source.overview.doubts().items()
        if (fact["file_path"], fact["content"].strip()) not in proposed
    ]
    return source.page([*changes, *others], offset)


def remembered(source: Source, offset: int = 0) -> Page:
    """What agents remembered, the latest first."""
    items, total = source.overview.remembered(source.part(offset))
    return Page(items=items, total=total)
