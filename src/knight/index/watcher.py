"""File events, with a way to be sure that none is still on its way."""

import logging
import os
import shutil
import tempfile
import time
from pathlib import Path

from watchfiles import watch

BARRIER_SECONDS = 0.25
MAX_EVENTS = 2000
"""Past this many at once the system may have dropped some."""


class Watcher:
    """Events gather in watchfiles' own thread, and cost nothing until they are drained.

    They arrive late but in order. So once an event for a file of our own has come through, so
    has that of every change made before it.
    """

    def __init__(self, roots: list[Path]) -> None:
        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        self.roots = roots
        self._folder = os.path.realpath(tempfile.mkdtemp(prefix="knight-watch-"))
        self._barriers = 0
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
        self.working = True
        try:
            next(self._events)
        except (OSError, RuntimeError):  # As when the system has no more watches to give.
            self.working = False

    def drain(self) -> set[str] | None:
        """The files that changed since the last call; None if that is not known for certain."""
        changed: set[str] = set()
        try:
            # A new folder is watched only after its event is sent, hence the second barrier.
            if self.working and self._barrier(changed) and (not changed or self._barrier(changed)):
                return changed if len(changed) < MAX_EVENTS else None
        except (OSError, RuntimeError, StopIteration):
            self.working = False
        return None

    def close(self) -> None:
        """Stop watching."""
        self.working = False
        self._events.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _barrier(self, changed: set[str]) -> bool:
        self._barriers += 1
        marker = os.path.join(self._folder, str(self._barriers))
        os.close(os.open(marker, os.O_CREAT | os.O_WRONLY))
        os.unlink(marker)
        deadline = time.monotonic() + BARRIER_SECONDS
        while time.monotonic() < deadline:
            files = {file for _, file in next(self._events)}
            changed.update(file for file in files if not file.startswith(self._folder))
            if marker in files:
                return True
        return False
