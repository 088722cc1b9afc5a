"""Knight's handlers among an agent's hooks, and which of them are wanted now."""

from pathlib import Path

from knight.agents.base import Link
from knight.agents.dialects import DIALECTS
from knight.agents.parts import InJson, runs_knight
from knight.workspace.jsonedit import Trail
from knight.workspace.plan import Plan

_ESSENTIAL = 3
"""A dialect's first events, for the start, the prompt and the reply, are what `connect` means."""


class JsonHook(InJson):
    """Knight's handler of one event, in a group of its own. An unwanted one is taken out."""

    def __init__(
        self,
        path: Path,
        event: str,
        handler: dict[str, object],
        *,
        matcher: str | None,
        wanted: bool,
        comments: bool,
    ) -> None:
        super().__init__("hooks", path, ("hooks", event), handler, comments)
        self.event = event
        self.wanted = wanted
        self._matcher = {"matcher": matcher} if matcher else {}

    def install(self, plan: Plan) -> None:
        if self.wanted:
            super().install(plan)
        else:
            self.remove(plan)

    def find(self, data: object) -> Trail | None:
        for group in range(len(self._items(data, self.trail))):
            trail = (*self.trail, group, "hooks")
            for at, handler in enumerate(self._items(data, trail)):
                if is_knights_hook(handler):
                    return (*trail, at)
        return None

    def addition(self, data: object) -> tuple[Trail, object]:
        group = {**self._matcher, "hooks": [self.value]}
        return (*self.trail, len(self._items(data, self.trail))), group


def is_knights_hook(handler: object) -> bool:
    """Whether Knight wrote this handler."""
    return runs_knight(handler) and " hook " in str(handler)


def is_guarded(link: Link) -> bool:
    """Whether the workspace has a guard, in any scope."""
    from knight.learning import guards

    return guards.exist(str(link.root))


def hooks(
    agent: str, link: Link, path: Path, handler: dict[str, object], *, comments: bool = False
) -> list[JsonHook]:
    """A part for each event of an agent's dialect. `handler` adds to the usual entry."""
    dialect, guarded = DIALECTS[agent], is_guarded(link)
    parts = [
        JsonHook(
            path,
            event,
            {"type": "command", "command": link.hook(agent), **handler},
            matcher=dialect.matcher(event),
            wanted=dialect.wanted(event, guarded=guarded),
            comments=comments,
        )
        for event in dialect.events
    ]
    for part in parts[_ESSENTIAL:]:
        part.follows = True
    return parts
