"""Taking back what one operation did, and restoring files from its backup. Later work stays."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from knight.context.manifest import Manifest
from knight.errors import NotFoundError, RefusedError
from knight.upkeep import backups, gitfiles, scaffold
from knight.upkeep.backups import Backup, Step
from knight.workspace import conventions, disk
from knight.workspace.disk import Node, fingerprint
from knight.workspace.plan import Plan
from knight.workspace.text import plural

_NAMED_IN_A_REMARK = 20
_SAME_MOMENT = 2
"""Seconds, the coarsest that a file system keeps."""


def choose(root: Path, chosen: str | None) -> Backup:
    """The backup that was named; else the newest, passing over operations that changed nothing."""
    if chosen is not None:
        return backups.find(root, chosen)
    listed = backups.listed(root)
    if not listed:
        raise NotFoundError(
            f"{root} has no backup.", "`knight history` lists what `knight undo` can reverse."
        )
    return next((b for b in listed if (record := b.record()) is None or record.steps), listed[0])


def plan_rollback(plan: Plan, backup: Backup, *, restore_missing: bool = False) -> None:
    """Reverse the operation that followed a backup, and put back missing core files.

    A note that has gone may have been deleted on purpose, so it comes back only on request.
    """
    record = backup.record()
    if record is None:
        _plan_without_record(plan, backup)
        return
    steps = [step for step in record.steps if _may_touch(plan.root, step.path)]
    for step in reversed(steps):
        _plan_reversal(plan, backup, step)
    missing = [name for name in _missing(plan.root, backup) if plan.node(name) is None]
    for name in missing:
        if name in conventions.STANDING_FILES:
            # A later backup holds later work.
            _plan_copy(plan, newest_with(plan.root, name) or backup, name)
        elif restore_missing:
            _plan_copy(plan, backup, name)
    if not restore_missing and (
        offered := [name for name in missing if name not in conventions.STANDING_FILES]
    ):
        _remark(plan, "gone", offered, "in the backup; --restore-missing puts it back")


def plan_restore(plan: Plan, names: Iterable[str], backup: Backup | None) -> None:
    """Put single files back as a backup has them; by default the newest that has each."""
    for typed in names:
        name = posixpath.normpath(typed).removeprefix(f"{plan.root.as_posix()}/")
        source = backup or newest_with(plan.root, name)
        if not (source and _holds(source, name)):
            where = f"Backup {source.name} does not hold" if source else "No backup holds"
            raise NotFoundError(f"{where} a file {name}.", "Give its path within the workspace.")
        current = plan.node(name) if _is_inside(plan.root, name) else None
        saved = source.folder / name
        guarded = name.lower() in map(str.lower, (*conventions.PROTECTED, conventions.ENV))
        if not _is_inside(plan.root, name) or (current and (guarded or current.kind != "file")):
            raise RefusedError(
                f"Rollback does not overwrite {name}.", f"Copy what you need from {saved}."
            )
        _plan_copy(plan, source, name)


def newest_with(root: Path, name: str) -> Backup | None:
    """The newest backup that holds a file."""
    return next((backup for backup in backups.listed(root) if _holds(backup, name)), None)


def restorable(root: Path) -> list[str]:
    """The files that every workspace needs, that this one lacks, and that a backup holds."""
    missing = [name for name in conventions.STANDING_FILES if not os.path.lexists(root / name)]
    return [name for name in missing if _is_inside(root, name) and newest_with(root, name)]


def _plan_reversal(plan: Plan, backup: Backup, step: Step) -> None:
    current = plan.node(step.path)
    if fingerprint(current) == step.before or (current is None and step.after):
        return
    saved = disk.look(backup.folder / step.path) if step.before else None
    if fingerprint(current) != step.after:
        _remark(plan, "keep", [step.path], "edited since")
    elif step.before and current and step.path in conventions.PROTECTED:
        _remark(plan, "keep", [step.path], "protected")
    elif step.path == gitfiles.IGNORE and os.path.lexists(plan.root / conventions.ENV):
        _remark(plan, "keep", [step.path], "it keeps .env out of git")
    elif fingerprint(saved) != step.before:
        _remark(plan, "keep", [step.path], "its copy in the backup is damaged")
    elif saved:
        plan.put(step.path, saved, "as it was")
    elif not (current and current.kind == "folder") or _will_be_empty(plan, step.path):
        plan.delete(step.path, "added then, and not edited since")


def _plan_without_record(plan: Plan, backup: Backup) -> None:
    """knight-os only added files, so whatever differs from its backup is later work."""
    for name in _missing(plan.root, backup):
        _plan_copy(plan, backup, name)
    changed = [
        name
        for name in backup.files()
        if _may_touch(plan.root, name)
        and os.path.isfile(plan.root / name)
        and fingerprint(plan.node(name)) != fingerprint(disk.look(backup.folder / name))
    ]
    _remark(plan, "keep", changed, "edited since; --restore PATH takes the backup's copy")
    for name, added in _adopted_after(plan.root, backup):
        node = plan.node(name)
        if not node or node.kind != "file" or os.path.lexists(backup.folder / name):
            continue
        # It kept no hashes either, so only the file's time can show that nobody has saved it.
        if abs((plan.root / name).stat().st_mtime - added) < _SAME_MOMENT:
            plan.delete(name, "added then, and not saved since")
        else:
            _remark(plan, "keep", [name], "added then, but it may have been edited")


def _adopted_after(root: Path, backup: Backup) -> Iterator[tuple[str, float]]:
    """The files that knight-os adopted straight after a backup, and when."""
    names = [other.name for other in backups.listed(root)]
    for record in Manifest.read(root).records("files"):
        name = str(record["path"])
        try:
            added = datetime.fromisoformat(str(record.get("createdAt"))).astimezone(UTC)
        except ValueError:
            continue
        before = next((n for n in names if n <= added.strftime(backups.STAMP)), None)
        if before == backup.name and record.get("managedByKnight") and _may_touch(root, name):
            yield name, added.timestamp()


def _missing(root: Path, backup: Backup) -> list[str]:
    """The backup's files that the workspace has neither in their place nor anywhere else."""
    saved = backup.files()
    gone = [n for n in saved if not os.path.lexists(root / n) and _may_touch(root, n)]
    if not gone:
        return []
    known, sizes = set(saved), {os.lstat(backup.folder / name).st_size for name in gone} - {0}
    moved = {
        fingerprint(disk.look(root / name))
        for name, entry in backups.walk(root)
        if name not in known
        and entry.is_file(follow_symlinks=False)
        and entry.stat().st_size in sizes
    }
    return [
        name
        for name in gone
        if name in conventions.STANDING_FILES
        or fingerprint(disk.look(backup.folder / name)) not in moved
    ]


def _plan_copy(plan: Plan, backup: Backup, name: str) -> None:
    saved = disk.look(backup.folder / name)
    assert saved is not None
    mtime = os.lstat(backup.folder / name).st_mtime_ns
    mode = 0o600 if name == conventions.ENV and saved.mode else saved.mode
    state = "restore" if plan.node(name) else "missing; restore"
    plan.put(name, Node(saved.kind, saved.data, mode, mtime), f"{state} from {backup.name}")


def _holds(backup: Backup, name: str) -> bool:
    path = backup.folder / name
    return _is_inside(backup.folder, name) and (path.is_symlink() or path.is_file())


def _is_inside(root: Path, name: str) -> bool:
    """Whether a path stays within the folder, clear of links, of git and of the backups."""
    path = PurePosixPath(name)
    barred = {"..", ".git", conventions.BACKUPS_DIR}
    if (
        not path.parts
        or path.is_absolute()
        or barred & {*map(str.lower, path.parts)}
        or "\0" in name
    ):
        return False
    return scaffold.obstacle(root, name) is None


def _may_touch(root: Path, name: str) -> bool:
    return name != conventions.ENV and _is_inside(root, name)


def _will_be_empty(plan: Plan, folder: str) -> bool:
    doomed = {change.path for change in plan.changes if change.after is None}
    return all(child in doomed for child in (plan.root / folder).iterdir())


def _remark(plan: Plan, verb: str, names: Sequence[str], reason: str) -> None:
    plan.remarks += [f"  {verb:<7}{name}  ({reason})" for name in names[:_NAMED_IN_A_REMARK]]
    if len(names) > _NAMED_IN_A_REMARK:
        plan.remarks.append(f"  {verb:<7}{plural(len(names) - _NAMED_IN_A_REMARK, 'more file')}")
