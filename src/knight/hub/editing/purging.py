"""Clearing forgotten text from Knight's own records, and finding where else it remains."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from knight.hub import Caller, Hub
from knight.index.update import MAX_FILE_BYTES
from knight.notes.facts import claim
from knight.notes.names import is_note_path
from knight.workspace import disk
from knight.workspace.conventions import DASHBOARD, DASHBOARD_MARK
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import decode

_SPECIFIC = 8
"""Fewer characters than this would match records that have nothing to do with the fact."""


def is_specific(text: str) -> bool:
    """Whether text is long enough to be sought on its own."""
    return len(text.strip()) >= _SPECIFIC


def plan_dropping_dashboard(plan: Plan) -> None:
    """The page quotes notes, and can be made again. As a step, it stays out of the journal."""
    path = plan.root / DASHBOARD
    page = disk.look(path)
    if page and page.kind == "file" and DASHBOARD_MARK.encode() in page.data:
        plan.then(f"delete {DASHBOARD}", lambda: disk.swap(path, page, None))


def purge(hub: Hub, passages: list[str]) -> list[str]:
    """Clear the journal and the index. Returns the backups and other files that hold the text."""
    lines = [line.strip() for text in passages for line in text.split("\n") if line.strip()]
    # The bare claim also finds the line as it was before it was superseded or tagged.
    needles = [bare if is_specific(bare := claim(line)) else line for line in lines]
    needles = list(filter(is_specific, needles)) or needles
    hub.writer.scrub(needles)
    hub.index.purge()
    root = hub.workspace.root
    holders = [
        file.relative_to(root).as_posix()
        for file in _files(root)
        if any(map(_visible_text(file, hub.caller).__contains__, needles))
    ]
    history = ["Git history, if it was committed"] if (root / ".git").exists() else []
    return sorted(holders) + history


def _files(root: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(root):
        below[:] = [name for name in below if name not in (".git", "node_modules", ".venv")]
        files = (Path(folder, name) for name in names)
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def _visible_text(file: Path, caller: Caller) -> str:
    """An agent is told only of text that it could read, or purging would test its guesses."""
    if caller is not Caller.USER and not is_note_path(file.name):
        return ""
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            text = decode(stream.read(MAX_FILE_BYTES))
    except (OSError, EOFError, zlib.error):
        return ""
    return text if caller is Caller.USER else redact(text).text
