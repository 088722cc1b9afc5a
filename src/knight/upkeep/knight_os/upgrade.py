"""Bringing a workspace up to this version of Knight."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from knight.upkeep import scaffold
from knight.upkeep.knight_os.scripts import is_knight_os_script, is_unedited_launcher, script_files
from knight.workspace import conventions
from knight.workspace.plan import Plan
from knight.workspace.text import read_text, with_newline

LOG = "UPGRADE.md"
RETIRED_SCRIPTS = "scripts/knight-os"


class Migration(NamedTuple):
    """The step from one data format to the next. It only adds or transforms."""

    version: int
    summary: str
    plan: Callable[[Plan], object]


MIGRATIONS = (
    Migration(
        1,
        "Create the missing memory folders, and record the format in `.knight-version`.",
        lambda plan: scaffold.plan_folders(plan, conventions.MEMORY_FOLDERS),
    ),
)


def plan_migrations(plan: Plan, current: int, today: date | None) -> list[Migration]:
    """Plan the pending migrations in order, logging them under `today` if that is given.

    The version changes in the same plan as the files, so an interrupted run leaves the old format
    whole and the next run starts from it again.
    """
    pending = [migration for migration in MIGRATIONS if migration.version > current]
    for migration in pending:
        migration.plan(plan)
        if today and not (plan.root / LOG).is_symlink():
            entry = f"\n## v{migration.version} — {today}\n\n{migration.summary}\n"
            plan.append(LOG, entry, opening="# Upgrades\n")
    if pending:
        why = f"format {current} → {pending[-1].version}"
        plan.write_text(conventions.VERSION_FILE, f"{pending[-1].version}\n", why=why)
    return pending


def outlook(current: int, items: Sequence[scaffold.Item]) -> list[str]:
    """The formats, the migrations between them, and the files that an upgrade leaves alone."""
    kept = [item.path for item in items if item.action == "preserve" and item.path[-1] != "/"]
    others = [path for path in kept if path not in conventions.PROTECTED]
    return [
        f"Data format: {current} found, {conventions.DATA_VERSION} current.",
        *(f"Migration to {m.version}: {m.summary}" for m in MIGRATIONS if m.version > current),
        f"Protected, and never overwritten: {', '.join(conventions.PROTECTED)}.",
        *([f"Also left as they are: {', '.join(others)}."] if others else []),
    ]


def stale_launchers(root: Path) -> list[str]:
    """The launchers that an earlier Knight wrote and nobody has edited."""
    return [
        name
        for name, wanted in script_files().items()
        if is_unedited_launcher(text := _script(root, name)) and with_newline(text, "\n") != wanted
    ]


def knight_os_scripts(root: Path) -> list[str]:
    """The scripts that are still knight-os's own programs."""
    return [name for name in script_files() if is_knight_os_script(_script(root, name))]


def plan_launchers(plan: Plan, *, replace_knight_os: bool) -> None:
    """Add missing launchers and refresh unedited ones.

    Nothing shows whether a knight-os script was edited, so one is replaced only on the user's
    word, and is kept in a folder of its own.
    """
    wanted = script_files()
    scaffold.plan_scripts(plan)
    for name in stale_launchers(plan.root):
        plan.write(name, wanted[name].encode(), why="unedited launcher")
    old = knight_os_scripts(plan.root)
    for name in old if replace_knight_os else []:
        kept = f"{RETIRED_SCRIPTS}/{Path(name).name}"
        while os.path.lexists(plan.root / kept):
            kept += ".old"
        if reason := scaffold.obstacle(plan.root, kept):
            plan.remarks.append(f"{name} was not replaced: {reason}.")
            continue
        plan.put(kept, plan.node(name), "the script of knight-os, as it was")
        plan.write(name, wanted[name].encode(), mode=0o755, why="now starts Knight")
    if old and not replace_knight_os:
        plan.remarks.append(
            f"Still running knight-os: {', '.join(old)}. "
            "`knight upgrade --replace-scripts` swaps them and keeps a copy."
        )


def _script(root: Path, name: str) -> str:
    path = root / name
    usable = path.is_file() and not path.is_symlink() and not scaffold.obstacle(root, name)
    return (read_text(path) or "") if usable else ""
