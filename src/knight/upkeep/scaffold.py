"""Adding what a workspace lacks, without touching anything that it has."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from knight.language.identify import code_of
from knight.upkeep.knight_os.scripts import script_files
from knight.workspace import conventions, templates
from knight.workspace.plan import Plan

FOLDERS = ("memory", *conventions.MEMORY_FOLDERS, "output", "scripts")

_SIGNS_OF_MEMORY = (
    *conventions.PROTECTED,
    *("AGENTS.md", "memory", "projects", "logs", "reflections"),
)


class Item(NamedTuple):
    """What became of one of Knight's files or folders. A folder's path ends in `/`."""

    path: str
    action: Literal["preserve", "add", "sidecar", "manual"]
    reason: str = ""
    beside: str | None = None
    """The user's file that a sidecar stands next to."""


def has_memory(root: Path) -> bool:
    """Whether someone already lives in this folder."""
    return any(os.path.lexists(root / name) for name in _SIGNS_OF_MEMORY)


def obstacle(root: Path, name: str) -> str | None:
    """Why nothing may be written at a path: a link or a file stands where a folder would."""
    for parent in reversed(Path(name).parents[:-1]):
        if (root / parent).is_symlink():
            return f"{parent.as_posix()} is a link, and Knight does not write through links"
        if (root / parent).exists() and not (root / parent).is_dir():
            return f"{parent.as_posix()} is not a folder"
    return None


def plan_folders(plan: Plan, names: Iterable[str] = FOLDERS) -> list[Item]:
    """Create the missing folders."""
    items = []
    for name in names:
        if (plan.root / name).is_dir():
            items.append(Item(f"{name}/", "preserve"))
        elif reason := obstacle(plan.root, f"{name}/any"):
            items.append(Item(f"{name}/", "manual", reason))
        else:
            plan.mkdir(name, why="add")
            items.append(Item(f"{name}/", "add"))
    return items


def plan_file(
    plan: Plan, name: str, text: str, *, mode: int | None = None, why: str = "add"
) -> Item:
    """Create a file unless anything at all, even a dangling link, has its name."""
    if os.path.lexists(plan.root / name):
        return Item(name, "preserve")
    if reason := obstacle(plan.root, name):
        return Item(name, "manual", reason)
    if plan.node(name) is None:
        plan.write_text(name, text, mode=mode, why=why)
    return Item(name, "add")


def template(name: str, values: Mapping[str, str]) -> str:
    """A template filled in, in the language that the values name."""
    return templates.render(name, values, code_of(values["LANGUAGE"]))


def plan_templates(
    plan: Plan, values: Mapping[str, str], *, skip: Collection[str] = ()
) -> list[Item]:
    """Create the missing templates."""
    names = [name for name in templates.TEMPLATES if name not in skip]
    return [plan_file(plan, name, template(name, values)) for name in names]


def plan_scripts(plan: Plan) -> list[Item]:
    """Create the missing launchers in `scripts/`."""
    return [plan_file(plan, name, text, mode=0o755) for name, text in script_files().items()]
