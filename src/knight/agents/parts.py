"""The pieces that Knight puts among an agent's files, each with its exact inverse."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from knight.context.generated import OWNER_ONLY, is_intact, same_text
from knight.errors import KnightError, RefusedError
from knight.workspace import jsonedit
from knight.workspace.disk import Node
from knight.workspace.jsonedit import Trail
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.text import decode, parse_json_object

MANAGED = "Knight-managed"
"""Stands somewhere in every file that is wholly Knight's."""

_YAML = ".yaml"


def runs_knight(value: object) -> bool:
    """Whether a config entry is one that Knight wrote: only those name the launcher."""
    return "/.knight/bin/knight" in json.dumps(value, default=str)


class Part(ABC):
    """One piece of a connection. Installing it twice changes nothing."""

    shared = False
    """Whether the rest of its file is the user's."""
    follows = False
    """Whether it is a hook that every sync adds, updates or removes, once connect has added any."""

    def __init__(self, role: str, path: Path) -> None:
        self.role = role
        """`context`, `server`, `hooks`, `skills`, or an `option`, which the user may take away."""
        self.path = path

    @abstractmethod
    def install(self, plan: Plan) -> None:
        """Plan to put it in place, or up to date."""

    @abstractmethod
    def remove(self, plan: Plan) -> None:
        """Plan to take it out, if it is there."""

    def is_there(self, plan: Plan) -> bool:
        """Whether it is installed, up to date or not."""
        trial = plan.fork()
        self.remove(trial)
        return trial.node(self.path) != plan.node(self.path)


class OwnFile(Part):
    """A file that is wholly Knight's: text, a link to a path, or None for no file."""

    def __init__(self, role: str, path: Path, content: str | Path | None) -> None:
        super().__init__(role, path)
        self.follows = role == "hooks"
        self.content = content

    def obstacle(self, plan: Plan) -> str:
        """Why what stands there now is not Knight's to replace; empty if it is."""
        node = plan.node(self.path)
        if node is None or (node.kind == "link" and node.data.endswith(b".knight.md")):
            return ""
        if node.kind != "file" or MANAGED not in decode(node.data):
            return "is not Knight's"
        return "was edited by hand" if is_intact(decode(node.data)) is False else ""

    def install(self, plan: Plan) -> None:
        if obstacle := self.obstacle(plan):
            if self.content is None:
                return
            raise RefusedError(
                f"{shorten(self.path)} {obstacle}, so it was left alone.",
                "Move what you want to keep into the workspace, delete the file, and connect.",
            )
        node = plan.node(self.path)
        if self.content is None:
            plan.delete(self.path, self.role)
        elif isinstance(self.content, Path):
            plan.put(self.path, Node("link", os.fsencode(self.content)), self.role)
        elif node is None or not same_text(decode(node.data), self.content):
            data = self.content.encode(errors="replace")
            plan.put(self.path, Node("file", data, OWNER_ONLY), self.role)

    def remove(self, plan: Plan) -> None:
        obstacle = self.obstacle(plan)
        if not obstacle:
            plan.delete(self.path, self.role)
        elif self.content is not None:
            plan.remarks.append(f"{shorten(self.path)} {obstacle}, so it was left there.")


class Shared(Part):
    """Something in a file that is the user's. A dotfile manager's link is followed, and stays."""

    shared = True

    def __init__(self, role: str, path: Path) -> None:
        super().__init__(role, path.resolve())

    def save(self, plan: Plan, text: str) -> None:
        """Plan the file's new text. A new one is the owner's alone: agents keep keys in these."""
        mode = None if plan.node(self.path) else OWNER_ONLY
        plan.write_text(self.path, text, mode=mode, why=self.role)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Give an edit's complaint the name of its file."""
    try:
        yield
    except KnightError as error:
        raise KnightError(f"{shorten(path)}: {error.problem}", error.next_step) from None


def read_settings(
    plan: Plan, path: Path, *, comments: bool = False
) -> tuple[str, dict[str, object]]:
    """A JSON or YAML file's text and object; both empty where there is no file."""
    text = plan.read_text(path.resolve()) or ""
    if path.suffix == _YAML:
        from knight.agents import yamledit

        with naming(path):
            return text, yamledit.load(text)
    return text, parse_json_object(jsonedit.plain(text) if comments else text, path)


def value_at(value: object, trail: Trail) -> object:
    """The value at the end of a trail, or None."""
    for key in trail:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return None
    return value


class Entry(Shared):
    """One value in a JSON or YAML file. `comments` is for the agents that allow them in JSON."""

    wanted = True
    """Installing an entry that is not wanted takes it out."""

    def __init__(
        self, role: str, path: Path, trail: Trail, value: object, comments: bool = False
    ) -> None:
        super().__init__(role, path)
        self.trail = tuple(trail)
        self.value = value
        self.comments = comments
        self._named = path
        """The path before links are followed, whose ending tells the format."""

    @abstractmethod
    def find(self, data: object) -> Trail | None:
        """Where Knight's value is now."""

    @abstractmethod
    def addition(self, data: object) -> tuple[Trail, object]:
        """Where to put what, when it is not there."""

    def install(self, plan: Plan) -> None:
        if not self.wanted:
            self.remove(plan)
            return
        text, data = self._read(plan)
        with naming(self.path):
            found = self.find(data)
            trail, value = (found, self.value) if found else self.addition(data)
            current = value_at(data, trail)
            if isinstance(current, dict) and isinstance(value, dict):
                value = current | value  # what the user added to the entry stays
            if current != value:
                self.save(plan, self._editor().put(text, trail, value))

    def remove(self, plan: Plan) -> None:
        text, data = self._read(plan)
        if not (trail := self.find(data)):
            return
        # What held nothing else goes with it; a hook's group is nothing without its handlers.
        while len(trail) > 1 and self._alone_in(value_at(data, trail[:-1]), trail):
            trail = trail[:-1]
        with naming(self.path):
            self.save(plan, self._editor().remove(text, trail))

    def _read(self, plan: Plan) -> tuple[str, dict[str, object]]:
        return read_settings(plan, self._named, comments=self.comments)

    def _editor(self) -> ModuleType:
        return import_module("knight.agents.yamledit") if self._named.suffix == _YAML else jsonedit

    @staticmethod
    def _alone_in(holder: object, trail: Trail) -> bool:
        in_group = trail[-1] == "hooks" and isinstance(trail[-2], int)
        return in_group or (isinstance(holder, list | dict) and len(holder) == 1)

    def _items(self, data: object, trail: Trail) -> list[object]:
        found = value_at(data, trail)
        return found if isinstance(found, list) else []


class ServerEntry(Entry):
    """An MCP server's entry. One of that name that the user wrote is theirs."""

    def find(self, data: object) -> Trail | None:
        return self.trail if runs_knight(value_at(data, self.trail)) else None

    def addition(self, data: object) -> tuple[Trail, object]:
        if value_at(data, self.trail) is not None:
            raise server_name_taken(str(self.trail[-1]))
        return self.trail, self.value


class ListItem(Entry):
    """An item of a list."""

    def find(self, data: object) -> Trail | None:
        items = self._items(data, self.trail)
        return (*self.trail, items.index(self.value)) if self.value in items else None

    def addition(self, data: object) -> tuple[Trail, object]:
        return (*self.trail, len(self._items(data, self.trail))), self.value


class Default(Entry):
    """A setting that Knight needs, unless the user has chosen a value."""

    def __init__(self, path: Path, trail: Trail, value: object, comments: bool = False) -> None:
        super().__init__("option", path, trail, value, comments)

    def find(self, data: object) -> Trail | None:
        return self.trail if value_at(data, self.trail) == self.value else None

    def addition(self, data: object) -> tuple[Trail, object]:
        chosen = value_at(data, self.trail)
        return self.trail, self.value if chosen is None else chosen


class FormatVersion(Default):
    """The version in a file of hooks. It stays for as long as the file has other hooks."""

    def __init__(self, path: Path, *, comments: bool = False) -> None:
        super().__init__(path, ("version",), 1, comments)

    def find(self, data: object) -> Trail | None:
        return self.trail if data == {"version": self.value} else None


def server_name_taken(name: str) -> KnightError:
    """The refusal to replace a server that the user set up."""
    return RefusedError(
        f"an MCP server named {name} is there already, and Knight did not write it.",
        "Remove or rename that entry, and connect again.",
    )


def server(command: list[str]) -> dict[str, object]:
    """The usual entry of a stdio server."""
    return {"command": command[0], "args": command[1:]}
