"""Making and comparing trees of files."""

import os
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
