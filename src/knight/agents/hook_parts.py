"""Knight's handlers among an agent's hooks, and which of them are wanted now."""

from pathlib import Path

from knight.agents.base import Link
from knight.agents.dialects import DIALECTS
from knight.agents.parts import Entry, runs_knight, value_at
from knight.learning import guards
from knight.workspace.jsonedit import Trail
from knight.workspace.plan import Plan


class HookEntry(Entry):
    """Knight's handler of one event, which stands in the event's list."""

    def __init__(self, path: Path, event: str, handler: dict[str, object], matcher: str | None):
        self.event = event
        self._matcher = {"matcher": matcher} if matcher else {}
        super().__init__("hooks", path, ("hooks", event), self._entry(handler))

    def find(self, data: object) -> Trail | None:
        return self._find_in(data, self.trail)

    def addition(self, data: object) -> tuple[Trail, object]:
        return (*self.trail, len(self._items(data, self.trail))), self.value

    def _entry(self, handler: dict[str, object]) -> dict[str, object]:
        return {**handler, **self._matcher}

    def _find_in(self, data: object, trail: Trail) -> Trail | None:
        for at, handler in enumerate(self._items(data, trail)):
            if runs_knight(handler) and " hook " in str(handler):
                return (*trail, at)
        return None


class GroupedHook(HookEntry):
    """A handler inside a group that has the matcher, as Claude Code writes them."""

    def find(self, data: object) -> Trail | None:
        groups = range(len(self._items(data, self.trail)))
        found = (self._find_in(data, (*self.trail, group, "hooks")) for group in groups)
        return next(filter(None, found), None)

    def install(self, plan: Plan) -> None:
        data = self._read(plan)[1]
        found = self.find(data) if self._matcher else None
        if found and value_at(data, (*found[:-2], "matcher")) != self._matcher["matcher"]:
            self.remove(plan)  # the group may hold the user's handlers too, so it is not edited
        super().install(plan)

    def addition(self, data: object) -> tuple[Trail, object]:
        trail, handler = super().addition(data)
        return trail, {**self._matcher, "hooks": [handler]}

    def _entry(self, handler: dict[str, object]) -> dict[str, object]:
        return handler


def is_guarded(link: Link) -> bool:
    """Whether the workspace has a guard, in any scope."""
    return guards.exist(link.root)


def hooks(
    agent: str,
    link: Link,
    path: Path,
    handler: dict[str, object] | None = None,
    *,
    form: type[HookEntry] = GroupedHook,
    comments: bool = False,
) -> list[HookEntry]:
    """A part for each event of an agent's dialect. `handler` replaces the usual entry."""
    dialect, guarded = DIALECTS[agent], is_guarded(link)
    scoped = bool(guards.repository_files(str(link.root)))
    handler = handler or {"type": "command", "command": link.hook(agent), "timeout": 15}
    parts: list[HookEntry] = []
    earlier: set[str] = set()
    for event, kind in dialect.events.items():
        tools = dialect.tools(event, guarded=guarded, scoped=scoped)
        part = form(path, event, handler, f"^({'|'.join(tools)})$" if tools else None)
        part.comments, part.wanted = comments, tools != ()
        # The main event of a start, a prompt or a reply stays as the user has left it.
        part.follows = kind not in ("start", "prompt", "stop") or kind in earlier
        parts.append(part)
        earlier.add(kind)
    return parts
