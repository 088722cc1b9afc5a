"""File events, with a way to be sure that none is still on its way."""

import logging
import os
import time
from pathlib import Path

from watchfiles import watch

from knight.workspace.paths import private_folder
from knight.workspace.text import read_text

BARRIER_SECONDS = 0.25
MAX_EVENTS = 2000
"""Past this many at once the system may have dropped some."""

_SILENT_SYSTEMS = ("9p", "cifs", "drvfs", "fakeowner", "fuse", "nfs", "smb", "vboxsf", "virtiofs")
"""Linux is told nothing of what another machine writes to these."""


class Watcher:
    """Events gather in watchfiles' own thread, and cost nothing until they are drained.

    They arrive late but in order. So once an event for a file of our own has come through, so
    has that of every change made before it.
    """

    def __init__(self, roots: list[Path], barriers: Path) -> None:
        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        self._roots = _identities(roots)
        self._folder = os.path.realpath(private_folder(barriers))
        self._events = watch(
            *filter(Path.is_dir, roots),
            self._folder,
            watch_filter=None,
            debounce=1,
            step=0,
            rust_timeout=1,
            yield_on_timeout=True,
            force_polling=False,
            ignore_permission_denied=True,
        )
        self.working = not any(map(_is_silent, roots))
        try:
            if self.working:
                next(self._events)
        except (OSError, RuntimeError):  # As when the system has no more watches to give.
            self.working = False

    def covers(self, roots: list[Path]) -> bool:
        """Whether it is at work on these folders, and not on others that once had their names."""
        return self.working and self._roots == _identities(roots)

    def drain(self) -> set[str] | None:
        """The files that changed since the last call; None if that is not known for certain."""
        changed: set[str] = set()
        try:
            # A new folder is watched only after its event is sent, hence the second barrier.
            if self.working and self._barrier(changed) and (not changed or self._barrier(changed)):
                self.working = changed.isdisjoint(self._roots)
                return changed if self.working and len(changed) < MAX_EVENTS else None
        except (OSError, RuntimeError, StopIteration):
            pass
        self.working = False
        return None

    def close(self) -> None:
        """Stop watching."""
        self.working = False
        self._events.close()

    def _barrier(self, changed: set[str]) -> bool:
        marker = os.path.join(self._folder, os.urandom(8).hex())
        os.close(os.open(marker, os.O_CREAT | os.O_WRONLY))
        os.unlink(marker)
        deadline = time.monotonic() + BARRIER_SECONDS
        while time.monotonic() < deadline:
            files = {file for _, file in next(self._events)}
            changed.update(file for file in files if not file.startswith(self._folder))
            if marker in files:
                return True
        return False


def _identities(roots: list[Path]) -> dict[str, int]:
    return {str(root): root.stat().st_ino for root in roots if root.is_dir()}


def _is_silent(root: Path) -> bool:
    mounts = [line.split()[1:3] for line in (read_text(Path("/proc/mounts")) or "").splitlines()]
    above = {at: kind for at, kind in mounts if root.is_relative_to(at.replace("\\040", " "))}
    return bool(above) and above[max(above, key=len)].startswith(_SILENT_SYSTEMS)
