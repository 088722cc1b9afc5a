"""Making and comparing trees of files."""

import os
import subprocess
from pathlib import Path


def put(root, files):
    """Write `{relative path: text or bytes}` under a folder, byte for byte."""
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def snapshot(root):
    """Every path under a folder: a file's bytes, a link's target, None for a folder."""
    return {
        path.relative_to(root).as_posix(): (
            os.readlink(path) if path.is_symlink() else None if path.is_dir() else path.read_bytes()
        )
        for path in sorted(Path(root).rglob("*"))
    }


def live(root):
    """A workspace's snapshot without its backups."""
    return {k: v for k, v in snapshot(root).items() if not k.startswith(".knight-backups")}


def captured(root):
    """All the text of a workspace's conversation notes, oldest first."""
    return "".join(path.read_text() for path in sorted(root.glob("memory/conversations/*/*.md")))


def git(root, *words):
    """Run git in a folder, and return what it printed."""
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words]
    return subprocess.run(command, cwd=root, check=True, capture_output=True).stdout.decode()


def repository(folder, remote=None):
    """A new git repository with one commit."""
    folder.mkdir(parents=True)
    git(folder, "init", "-b", "main")
    git(folder, "commit", "--allow-empty", "-m", "Start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
