"""Clearing forgotten text from Knight's own records, and finding where else it remains."""

import gzip
import zlib
from pathlib import Path

from knight.editing.editor import Editor
from knight.index.store.update import MAX_FILE_BYTES
from knight.notes.facts import claim
from knight.workspace import disk
from knight.workspace.conventions import DASHBOARD, DASHBOARD_MARK, Caller, is_note_path
from knight.workspace.listing import every_file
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


def purge(editor: Editor, passages: list[str]) -> list[str]:
    """Clear the journal and the index. Returns the backups and other files that hold the text."""
    lines = [line.strip() for text in passages for line in text.split("\n") if line.strip()]
    # The bare claim also finds the line as it was before it was superseded or tagged.
    needles = [bare if is_specific(bare := claim(line)) else line for line in lines]
    needles = list(filter(is_specific, needles)) or needles
    editor.writer.scrub(needles)
    editor.index.purge()
    root = editor.workspace.root
    holders = [
        path
        for path, file in every_file(root, hidden=True)
        if file.is_file(follow_symlinks=False)
        and any(map(_visible_text(root / path, editor.viewer.caller).__contains__, needles))
    ]
    history = ["Git history, if it was committed"] if (root / ".git").exists() else []
    return sorted(holders) + history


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
