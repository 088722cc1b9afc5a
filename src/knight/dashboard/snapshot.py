"""The read-only file: the page's questions, answered ahead of time.

The file outlives the command, and an agent may read it, so it has nothing of a sealed repository.
Nor has it the journal or the record of prompts, which Knight keeps outside the workspace. It is
abridged to stay small, and the page says so wherever that shows.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from knight.dashboard import page
from knight.dashboard.answers import QUESTIONS, health, notes, repositories
from knight.dashboard.source import Page, Source
from knight.hub import Hub
from knight.workspace.conventions import STANDING_FILES
from knight.workspace.scope import EVERYWHERE

MOST_LISTED = 10_000
MOST_WHOLE = 300
WHOLE_CHARACTERS = 2_000_000

_PLAIN = (
    *("about", "candidates", "contradictions", "remembered", "note_map", "repositories"),
    *("days", "tasks", "projects", "agents"),
)
_BY_SCOPE = ("standing", "rules", "pitfalls")
_TASK = "Gathering the dashboard"


class Snapshot(NamedTuple):
    """The page, how many notes there are, and how many of them it has whole."""

    html: str
    notes: int
    whole: int


def take(hub: Hub) -> Snapshot:
    """Answer every question that the page can ask without a server."""
    source = Source(hub, is_live=False)
    with source.speaking(), hub.index.still(), ThreadPoolExecutor(1) as pool:
        pool.submit(source.examiner.report, source.overview.version())  # It takes the longest.
        listed, total = source.overview.latest(slice(0, MOST_LISTED))
        whole = _whole_notes(source, [note["file_path"] for note in listed[:MOST_WHOLE]])
        answers: dict[str, object] = {"latest": Page(items=listed, total=total)}
        steps = _steps(source)
        for done, (key, step) in enumerate(steps.items()):
            hub.listener.progress(_TASK, done, len(steps))
            answers[key] = step()
        hub.listener.progress(_TASK, len(steps), len(steps))
        with hub.listener.busy("the health check"):
            answers["findings"] = health.findings(source)
        return Snapshot(page.render({"answers": answers, "notes": whole}), total, len(whole))


def _steps(source: Source) -> dict[str, Callable[[], object]]:
    """What answers each question, under the key that the page looks up: its name and values."""
    scopes = [EVERYWHERE, *(str(it["id"]) for it in repositories.repositories(source))]
    asked = [*((name,) for name in _PLAIN), *((n, s) for n in _BY_SCOPE for s in scopes)]
    return {" ".join(words): partial(QUESTIONS[words[0]], source, *words[1:]) for words in asked}


def _whole_notes(source: Source, latest: list[str]) -> dict[str, object]:
    """The files that agents load, and then the latest notes."""
    paths = list(dict.fromkeys([*STANDING_FILES, *latest]))
    found = source.overview.opened(paths, WHOLE_CHARACTERS)
    return {note["file_path"]: notes.shown(source, note) for note in found}
