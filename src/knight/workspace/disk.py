"""The single-path operations under the writer. Each is atomic and durable."""

import errno
import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from knight.errors import ChangedSinceReadError, RefusedError
from knight.workspace.text import digest

Kind = Literal["file", "link", "folder"]


@dataclass(frozen=True, slots=True)
class Node:
    """What stands at a path. `data` is a file's bytes or a link's target."""

    kind: Kind
    data: bytes = b""
    mode: int | None = None
    """Permission bits; None leaves them to the umask."""
    mtime_ns: int | None = field(default=None, compare=False)
    """A modification time to keep, as for a file that moves."""


def fingerprint(node: Node | None) -> str:
    """Equal for two nodes when they have the same kind and content."""
    return "" if node is None else f"{node.kind}:{digest(node.data)}"


def look(path: Path) -> Node | None:
    """What is at a path now. A link is not followed."""
    try:
        mode = os.lstat(path).st_mode
    except FileNotFoundError, NotADirectoryError:
        return None
    if stat.S_ISLNK(mode):
        return Node("link", os.fsencode(os.readlink(path)))
    if stat.S_ISDIR(mode):
        return Node("folder", mode=stat.S_IMODE(mode))
    if not stat.S_ISREG(mode):
        raise RefusedError(f"{path} is not a regular file.", "Move it out of the way.")
    return Node("file", path.read_bytes(), stat.S_IMODE(mode))


def check(path: Path, expected: Node | None) -> None:
    """Fail unless the path still holds what was read."""
    if fingerprint(look(path)) != fingerprint(expected):
        raise ChangedSinceReadError(
            f"{path} changed while Knight was working on it.", "Nothing was lost; try again."
        )


def new_token() -> str:
    """What keeps one operation's staging files apart from another's."""
    return os.urandom(6).hex()


def staging_path(path: Path, token: str) -> Path:
    """Where new content waits, beside its destination, until it is whole."""
    return path.with_name(f".knight-{token}.tmp")


def swap(path: Path, before: Node | None, after: Node | None, token: str = "") -> None:
    """Turn `before` into `after`. A folder that others have put files in is left standing."""
    if after is None:
        check(path, before)
        _remove(path, before)
    elif after.kind == "folder":
        path.mkdir(mode=after.mode or 0o777, exist_ok=True)
    else:
        staged = staging_path(path, token or new_token())
        try:
            _stage(staged, after)
            check(path, before)  # as late as possible, after the slow flush
            os.replace(staged, path)
        finally:
            staged.unlink(missing_ok=True)
    flush_folder(path.parent)


def _stage(staged: Path, node: Node) -> None:
    if node.kind == "link":
        os.symlink(os.fsdecode(node.data), staged)
        return
    mode = 0o666 if node.mode is None else node.mode
    with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(node.data)
        file.flush()
        if node.mode is not None:
            os.chmod(staged, node.mode)
        if node.mtime_ns is not None:
            os.utime(staged, ns=(node.mtime_ns, node.mtime_ns))
        _flush(file.fileno())


def _flush(descriptor: int) -> None:
    """On macOS `fsync` leaves the data in the drive's cache, so more is asked for first."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _remove(path: Path, node: Node | None) -> None:
    if node is None or node.kind != "folder":
        path.unlink(missing_ok=True)
        return
    try:
        path.rmdir()
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise


def flush_folder(folder: Path) -> None:
    """Make a folder's list of names durable. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_private(path: Path, data: bytes) -> None:
    """Replace one of Knight's own records atomically, for its owner alone. It is not flushed."""
    staged = staging_path(path, new_token())
    with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(staged, path)
