"""Full copies of a workspace, each with a record of what the operation after it changed.

A backup is a plain tree, as in knight-os. The record uses relative paths and lives in the backup,
so a rollback works after the workspace has moved or the journal has forgotten the operation.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from knight.errors import KnightError, NotFoundError, RefusedError
from knight.workspace import disk
from knight.workspace.conventions import BACKUPS_DIR
from knight.workspace.notices import Listener
from knight.workspace.paths import private_folder
from knight.workspace.plan import Plan
from knight.workspace.text import plural, to_json

RECORD = ".knight-operation.json"
STAMP = "%Y-%m-%dT%H-%M-%S"
_UNFINISHED = ".unfinished-"
_FLUSHED_SINGLY = 200
_NAME = r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d.*"


class Step(NamedTuple):
    """One path that an operation changed, by the fingerprints of what it held."""

    path: str
    before: str
    after: str


class Record(NamedTuple):
    """What an operation set out to change."""

    operation: str
    steps: list[Step]


@dataclass(frozen=True)
class Backup:
    """A complete backup."""

    folder: Path

    @property
    def name(self) -> str:
        """The time it was made, in UTC, and whatever makes it unique."""
        return self.folder.name

    def record(self) -> Record | None:
        """None for a backup of knight-os, which kept no record, or where it is damaged."""
        try:
            data = json.loads((self.folder / RECORD).read_bytes())
            steps = [Step(*map(str, step)) for step in data["steps"]]
            return Record(str(data["operation"]), steps)
        except OSError, ValueError, LookupError, TypeError:
            return None

    def files(self) -> list[str]:
        """The workspace's files and links that it holds."""
        return [name for name, entry in walk(self.folder) if not _is_folder(entry)]


def listed(root: Path) -> list[Backup]:
    """The complete backups, newest first."""
    try:
        entries = list(os.scandir(root / BACKUPS_DIR))
    except FileNotFoundError, NotADirectoryError:
        return []
    names = [e.name for e in entries if _is_folder(e) and re.fullmatch(_NAME, e.name)]
    return [Backup(root / BACKUPS_DIR / name) for name in sorted(names, reverse=True)]


def find(root: Path, chosen: str) -> Backup:
    """A backup by its name, or by its number in the list."""
    for number, backup in enumerate(listed(root), 1):
        if chosen.rstrip("/") in (str(number), backup.name, f"{BACKUPS_DIR}/{backup.name}"):
            return backup
    raise NotFoundError(f"There is no backup {chosen!r}.", "See `knight rollback --list`.")


def walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """What belongs in a backup, parents first. Git keeps its own history, and links stay links."""
    with os.scandir(folder) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        name = prefix + entry.name
        if entry.name == BACKUPS_DIR or name in (".git", RECORD):
            continue
        if _is_folder(entry):
            yield name, entry
            yield from walk(Path(entry.path), f"{name}/")
        elif entry.is_symlink() or entry.is_file():
            yield name, entry


def plan_backup(plan: Plan, operation: str, listener: Listener) -> str:
    """Have a plan back the workspace up before its changes, and return the backup's name."""
    home = plan.root / BACKUPS_DIR
    if os.path.lexists(home) and not home.is_dir():
        raise RefusedError(f"{home} is not a folder.", "Move it out of the way and try again.")
    name = _free_name(plan.root)

    def back_up() -> None:
        steps = [
            Step(plan.name(change.path), *map(disk.fingerprint, (change.before, change.after)))
            for change in plan.changes
            if plan.root in change.path.parents
        ]
        try:
            _make(plan.root, name, Record(operation, steps), listener)
        except OSError as error:
            raise KnightError(
                f"Cannot back up {error.filename or plan.root}: {error.strerror}.",
                "Nothing was changed; check its permissions and the free space, and try again.",
            ) from error

    plan.first(f"back up the workspace to {BACKUPS_DIR}/{name}", back_up)
    return name


def plan_prune(plan: Plan, keep: int) -> list[str]:
    """Have a plan delete all but the newest backups, and return the names of those that go."""
    doomed = listed(plan.root)[keep:]

    def prune() -> None:
        for backup in doomed:
            # Renamed first, so that a half-deleted backup is never listed.
            backup.folder.rename(backup.folder.with_name(_UNFINISHED + backup.name))
        _sweep(plan.root / BACKUPS_DIR)

    if doomed:
        plan.first(f"delete {plural(len(doomed), 'backup')}, which cannot be undone", prune)
        plan.remarks += [f"         {BACKUPS_DIR}/{backup.name}" for backup in doomed]
    return [backup.name for backup in doomed]


def _free_name(root: Path) -> str:
    """A name that sorts after every other, even where the clock has gone back."""
    names, now = [backup.name for backup in listed(root)], datetime.now(UTC).strftime(STAMP)
    stamp = max([now, *(name[: len(now)] for name in names)])
    taken = [name for name in names if name.startswith(stamp)]
    counts = [int(found[1]) for name in taken if (found := re.search(r"_(\d+)$", name))]
    return f"{stamp}_{max(counts, default=1) + 1:03}" if taken else stamp


def _make(root: Path, name: str, record: Record, listener: Listener) -> None:
    home = private_folder(root / BACKUPS_DIR)
    home.chmod(0o700)  # knight-os left it readable by everyone
    # Ignored from inside too, so that no state of the workspace's .gitignore can expose it.
    if not os.path.lexists(home / ".gitignore"):
        (home / ".gitignore").write_text("*\n")
    _sweep(home)
    staged = private_folder(home / (_UNFINISHED + name))
    try:
        entries = list(walk(root))
        for done, (relative, entry) in enumerate(entries, 1):
            _copy(entry, staged / relative)
            listener.progress("Backing up", done, len(entries))
        (staged / RECORD).write_text(to_json(record._asdict()), encoding="utf-8")
        _flush(staged, [RECORD, *(name for name, entry in entries if not entry.is_symlink())])
        staged.rename(home / name)
        disk.flush_folder(home)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _copy(entry: os.DirEntry[str], target: Path) -> None:
    if _is_folder(entry):
        target.mkdir(mode=0o700)
        return
    try:
        shutil.copy2(entry.path, target, follow_symlinks=False)
    except FileNotFoundError:
        if os.path.lexists(entry.path):  # otherwise it was deleted a moment ago
            raise


def _flush(folder: Path, names: list[str]) -> None:
    """Get a copy onto the disk. For a large one, flushing everything at once is far quicker."""
    if len(names) > _FLUSHED_SINGLY and os.name == "posix":
        os.sync()
        return
    for name in [*names, "."]:
        with suppress(FileNotFoundError):
            disk.flush_folder(folder / name)  # the same call serves for a file


def _sweep(home: Path) -> None:
    """Remove what an interrupted backup or prune left. The caller holds the writer's lock."""
    for leftover in home.glob(f"{_UNFINISHED}*"):
        shutil.rmtree(leftover)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False)
