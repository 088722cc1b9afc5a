"""Each repository: where it stands, what it has learned, and what its agents were given."""

from knight.dashboard.source import Page, Source
from knight.workspace.scope import Known

_CONVERSATIONS = 2
_DELIVERIES = 10


def repositories(source: Source) -> list[dict[str, object]]:
    """The repositories, the one last worked in first. `scopes` are the ids that its notes bear."""
    resolve = Known(source.hub.workspace).resolve
    notes, latest = source.overview.totals()
    scopes: dict[str, list[str]] = {}
    for scope in notes:
        scopes.setdefault(resolve(scope), []).append(scope)
    found = [
        {
            **repository,
            "scopes": (its := scopes.get(repository["id"], [])),
            "notes": sum(notes[scope] for scope in its),
            "latest": max((latest.get(scope, "") for scope in its), default=""),
        }
        for repository in source.hub.repositories.known()
        if source.is_live or not repository["sealed"]
    ]
    return sorted(found, key=lambda repository: str(repository["latest"]), reverse=True)


def standing(source: Source, scope: str) -> object:
    """How the last conversations left the work."""
    return source.overview.standing(scope, _CONVERSATIONS)


def rules(source: Source, scope: str, offset: int = 0) -> Page:
    """The rules that hold in just this scope, those that keep being broken first."""
    resolve = Known(source.hub.workspace).resolve
    found = [
        r for r in source.overview.learned()["rules"] if resolve(r["repository"] or "") == scope
    ]
    return source.page(sorted(found, key=lambda rule: not rule["recurring"]), offset)


def pitfalls(source: Source, scope: str, offset: int = 0) -> Page:
    """The commands that keep failing there."""
    return source.page(source.hub.learning.pitfalls(scope), offset)


def given(source: Source, scope: str, offset: int = 0) -> dict[str, object]:
    """What the latest prompts were given. They are not counted, so there is no total."""
    found = source.hub.conversations.why(offset + _DELIVERIES + 1, scope)[offset:]
    return {"items": found[:_DELIVERIES], "has_more": len(found) > _DELIVERIES}
