"""What each agent is given, and what is wrong."""

from knight.agents import NAMES, agents_named
from knight.dashboard.examiner import Problem
from knight.dashboard.source import Source
from knight.errors import KnightError
from knight.workspace.conventions import is_note_path
from knight.workspace.scope import folder_for


def agents(source: Source) -> list[dict[str, object]]:
    """Each agent's context by source, the connected ones first."""
    found: list[dict[str, object]] = []
    for agent in agents_named(NAMES):
        try:
            given = source.hub.context.inspect(agent.name)["agent"]
        except KnightError:  # The findings say why.
            continue
        found.append({**given, "title": agent.title, "text": None})
    return sorted(found, key=lambda agent: not agent["connected"])


def findings(source: Source, offset: int = 0) -> dict[str, object]:
    """The doctor's findings. The file names nothing private or sealed, not even in a count."""
    report, unseen = (
        source.examiner.report(source.overview.version()),
        set(source.overview.unseen_paths()),
    )
    found = report["problems"]
    if not source.is_live:
        names = _sealed_names(source)
        found = [it for it in found if it["file_path"] not in unseen and not _mentions(it, names)]

    def can_open(path: str) -> bool:
        return is_note_path(path) and path[0] not in "~/." and path not in unseen

    return {
        "items": [
            {**it, "is_note": can_open(it["file_path"])} for it in found[source.part(offset)]
        ],
        "total": len(found),
        "errors": sum(it["severity"] == "error" for it in found),
        "fixable": sum(it["is_fixable"] for it in found),
        "facts": report["facts"] if source.is_live else [],
    }


def _sealed_names(source: Source) -> list[str]:
    sealed = [it for it in source.hub.repositories.known() if it["sealed"]]
    return [name for it in sealed for name in (it["id"], folder_for(it["id"]), *it["folders"])]


def _mentions(problem: Problem, names: list[str]) -> bool:
    return any(
        name in f"{problem['file_path']} {problem['message']} {problem['step']}" for name in names
    )
