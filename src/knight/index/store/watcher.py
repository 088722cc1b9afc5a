"""File events, which spare a long-lived process a sweep before each answer."""

import ctypes
import errno
import logging
import os
import struct
import sys
from pathlib import Path
from typing import Protocol

from knight.workspace.text import read_text

_SILENT_SYSTEMS = ("9p", "cifs", "drvfs", "fakeowner", "fuse", "nfs", "smb", "vboxsf", "virtiofs")
"""Linux is told nothing of what another machine writes to these."""


class Watcher(Protocol):
    """Events gather until they are drained."""

    working: bool
    worthwhile_from: int
    """With fewer files than this, an answer sweeps instead."""

    def include(self, folder: Path) -> None:
        """Called by a sweep just before it lists a folder."""

    def drain(self) -> set[str] | None:
        """The files that changed since the last call; None if only a sweep can tell."""

    def close(self) -> None:
        """Stop watching."""


def start_watcher(roots: list[Path]) -> Watcher | None:
    """The best that this system offers, if anything."""
    try:
        if any(map(_is_silent, roots)):
            return None
        return KernelQueue() if sys.platform == "linux" else Watchfiles(roots)
    except OSError, RuntimeError:  # As when the system has no more watches to give.
        return None


class Watchfiles:
    """Events on any system. They come late, so they are awaited only where a sweep is slower."""

    worthwhile_from = 5000

    def __init__(self, roots: list[Path]) -> None:
        from watchfiles import watch

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        self._events = watch(
            *filter(Path.is_dir, roots),
            watch_filter=None,
            debounce=500,
            step=25,
            rust_timeout=50,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        next(self._events)
        self.working = True

    def include(self, folder: Path) -> None:
        """Whole trees are watched from the start."""

    def drain(self) -> set[str] | None:
        """Wait for a quiet moment. In a burst events get lost, so one counts as unknown."""
        try:
            files = {file for _, file in next(self._events)}
        except OSError, RuntimeError, StopIteration:
            self.working = False
            return None
        return files if len(files) < 100 else None

    def close(self) -> None:
        """Stop watching."""
        self.working = False
        self._events.close()


class KernelQueue:
    """Linux's inotify, read directly.

    An event is queued before the write that caused it returns, so an empty queue proves that
    nothing has changed. Through watchfiles' thread, events lag and are now and then dropped.
    """

    worthwhile_from = 0

    _EVENT = struct.Struct("iIII")
    # Modified, attributes, closed after writing, moved from and to, created, deleted; and the
    # folder itself deleted or moved.
    _WANTED = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._queue = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._queue < 0:
            raise OSError(ctypes.get_errno(), "inotify is not available")
        self._folders: dict[int, Path] = {}
        self.working = True

    def include(self, folder: Path) -> None:
        """Watch a folder. Since that comes before it is listed, no file falls between the two."""
        watch = self._libc.inotify_add_watch(self._queue, os.fsencode(folder), self._WANTED)
        if watch >= 0:
            self._folders[watch] = folder
        elif ctypes.get_errno() not in (errno.ENOENT, errno.EACCES):
            self.working = False

    def drain(self) -> set[str] | None:
        """Read the queue. An event with no name is about a whole folder, or an overflow."""
        files, known = set(), self.working
        while data := self._read():
            at = 0
            while at < len(data):
                watch, _, _, size = self._EVENT.unpack_from(data, at)
                at += self._EVENT.size + size
                name = os.fsdecode(data[at - size : at].rstrip(b"\0"))
                if name and watch in self._folders:
                    files.add(os.path.join(self._folders[watch], name))
                else:
                    known = False
        return files if known else None

    def close(self) -> None:
        """Stop watching."""
        self.working = False
        queue, self._queue = self._queue, -1
        os.close(queue)

    def _read(self) -> bytes:
        try:
            return os.read(self._queue, 1 << 16)
        except BlockingIOError:
            return b""


def _is_silent(root: Path) -> bool:
    mounts = [line.split()[1:3] for line in (read_text(Path("/proc/mounts")) or "").splitlines()]
    above = {at: kind for at, kind in mounts if root.is_relative_to(at.replace("\\040", " "))}
    return bool(above) and above[max(above, key=len)].startswith(_SILENT_SYSTEMS)
