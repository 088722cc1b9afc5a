"""Erasing purged words from the journal and the other state, while other changes stay undoable."""

import os
import shutil
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from knight.workspace import disk, relocation
from knight.workspace.conventions import RECOVERED_DIR
from knight.workspace.delta import Delta
from knight.workspace.disk import Node, fingerprint
from knight.workspace.erasing import Eraser
from knight.workspace.journal import Journal
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.paths import cache_home
from knight.workspace.plan import Change
from knight.workspace.state import State, hook_failures_folder

_UNKNOWN = "file:?"
"""The fingerprint of a version that can no longer be made."""


def scrub_state(
    workspace: Workspace, journal: Journal, texts: Iterable[str], purge: int | None
) -> None:
    """See `Writer.scrub`. State that a moved or deleted workspace left behind is reached too."""
    eraser = Eraser(texts)
    _scrub_journal(journal, eraser, purge)
    for folder in (workspace.state.folder, hook_failures_folder(), workspace.root / RECOVERED_DIR):
        _scrub_folder(folder, eraser)
    shutil.rmtree(workspace.cache_dir / "learning", ignore_errors=True)
    for folder, _ in relocation.left_behind(workspace.root):
        shutil.rmtree(cache_home() / folder.name, ignore_errors=True)
        _scrub_folder(folder, eraser)
        if (folder / State.JOURNAL).exists():
            with closing(Journal(folder / State.JOURNAL, Listener())) as other:
                _scrub_journal(other, eraser, None)


def _scrub_journal(journal: Journal, eraser: Eraser, purge: int | None) -> None:
    """Rewrite the history of each file as if the words had never been in it.

    `purge` is the entry that removed them from the files. It is dropped.
    """
    for path in journal.paths():
        rows = journal.deltas_of(path)
        if any(_holds(eraser, delta) for _, _, delta in rows):
            for number, delta in _rewritten(rows, eraser, purge):
                journal.replace_delta(number, delta)
        if eraser.holds(path) and not os.path.lexists(path):
            journal.move(path, _without_words(Path(path), eraser))
    journal.retitle(lambda title: eraser.mask(title, "…"))
    if purge is not None:
        journal.drop(purge)


def _scrub_folder(folder: Path, eraser: Eraser) -> None:
    """Erase the words from every record in a folder of state but the journal."""
    for parent, _, names in os.walk(folder):
        for name in names:
            path = Path(parent, name)
            if name.endswith(".lock") or name.startswith(State.JOURNAL):
                continue
            if name.endswith(".damaged"):
                path.unlink(missing_ok=True)
            elif (node := disk.look(path)) and node.kind == "file":
                erased = eraser.erase_in_file(node.data, name)
                if erased != node.data:
                    disk.replace_private(path, erased)


def _holds(eraser: Eraser, delta: Delta) -> bool:
    sides = (delta.removed, delta.inserted)
    return any(eraser.erase_in_file(side, delta.path) != side for side in sides)


def _without_words(path: Path, eraser: Eraser) -> str:
    if os.path.lexists(path):
        return str(path)
    name = eraser.mask(path.name, "purged")
    return os.path.join(_without_words(path.parent, eraser), name)


def _rewritten(
    rows: list[tuple[int, int, Delta]], eraser: Eraser, purge: int | None
) -> list[tuple[int, Delta]]:
    """One file's deltas, newest first, made anew from the versions that they lead back to."""
    path = Path(rows[0][2].path)

    def erased(node: Node | None) -> Node | None:
        return node and replace(node, data=eraser.erase_in_file(node.data, path.name))

    version = disk.look(path)
    if erased(version) != version:  # The file keeps the words, so its fingerprints still hold.
        return [(number, _blanked(delta, eraser)) for number, _, delta in rows]
    clean, found = version, []
    for number, entry, delta in rows:
        if fingerprint(version) != delta.after:  # another program wrote the file in between
            version = Node("file", delta.inserted) if delta.after else None
            clean = erased(version)
        if fingerprint(version) != delta.after:
            found.append((number, _cut(delta, eraser)))
            continue
        version = delta.reverse(version)
        before = clean if entry == purge and version and clean else erased(version)
        found.append((number, Delta.of(Change(path, before, clean))))
        clean = before
    return found


def _blanked(delta: Delta, eraser: Eraser) -> Delta:
    """Reversing needs only the length of what was inserted."""
    inserted = eraser.erase_in_file(delta.inserted, delta.path)
    return delta._replace(
        removed=eraser.erase_in_file(delta.removed, delta.path),
        inserted=delta.inserted if inserted == delta.inserted else bytes(len(delta.inserted)),
    )


def _cut(delta: Delta, eraser: Eraser) -> Delta:
    """Without the whole file, the change can still be found by its lines."""
    removed, inserted = (
        eraser.erase_in_file(side, delta.path) for side in (delta.removed, delta.inserted)
    )
    if (removed, inserted) == (delta.removed, delta.inserted):
        return delta
    return delta._replace(
        before=delta.before and _UNKNOWN, after=_UNKNOWN, removed=removed, inserted=inserted
    )
