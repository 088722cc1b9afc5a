"""What changed, and what is to be done."""

from datetime import date

from knight.dashboard.source import Source
from knight.index.graph.tasks import SOON

_NAMES_A_DAY = 30
_DAYS = 14
_CHART_DAYS = 60
_CHANGES = 20


def days(source: Source, offset: int = 0) -> dict[str, object]:
    """The days on which something changed, the latest first, each with its first few names."""
    found, first = source.overview.days(), slice(0, _NAMES_A_DAY)
    items = [
        {**it, "items": source.overview.changed_on(date.fromisoformat(it["day"]), first)}
        for it in found[offset : offset + _DAYS]
    ]
    return {"items": items, "total": len(found), "chart": found[:_CHART_DAYS]}


def day(source: Source, day: date, offset: int = 0) -> dict[str, object]:
    """More of one day's names."""
    return {"items": source.overview.changed_on(day, source.part(offset))}


def changes(source: Source, offset: int = 0) -> dict[str, object]:
    """The changes that Knight was asked to make, and can undo."""
    found = source.hub.history.entries(offset + _CHANGES + 1)[offset:]
    return {"items": found[:_CHANGES], "has_more": len(found) > _CHANGES}


def tasks(source: Source, offset: int = 0) -> dict[str, object]:
    """The open tasks by due date, and how many are overdue or due within a week."""
    found = source.overview.tasks()
    soon = (source.hub.workspace.now().date() + SOON).isoformat()
    return {**source.page(found, offset), "due": sum((t["due"] or "~") <= soon for t in found)}


def projects(source: Source, offset: int = 0) -> dict[str, object]:
    """The projects, the active ones first."""
    found = sorted(source.overview.projects(), key=lambda project: not project["active"])
    return {**source.page(found, offset), "active": sum(project["active"] for project in found)}
