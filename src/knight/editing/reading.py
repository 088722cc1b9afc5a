"""Reading a note, as far as the caller may see it."""

import os

from knight.editing import placing
from knight.editing.access import Access
from knight.editing.draft import checksum, require_note_size
from knight.editing.editor import Editor
from knight.editing.lookup import Named, NoSuchNoteError, find_note
from knight.errors import RefusedError, UsageError
from knight.notes.address import parse_address
from knight.notes.frontmatter import read_frontmatter
from knight.notes.model import Value
from knight.notes.parse import parse_head
from knight.notes.splice import line_starts
from knight.workspace.notices import Notice
from knight.workspace.secrets import is_private, redact, summarise
from knight.workspace.text import (
    decode,
    encoding_warning,
    read_bytes,
    read_text,
)


class Reading(Named):
    """A note's text as the secret filter shows it, from `start_line` to `end_line`."""

    content: str
    frontmatter: dict[str, Value]
    checksum: str
    start_line: int
    end_line: int
    total_lines: int
    body_line: int
    warnings: list[Notice]
    additions: str | None
    """What was appended to it in the caller's repository, which holds only there."""


def read(
    editor: Editor, identifier: str, *, start_line: int | None = None, end_line: int | None = None
) -> Reading:
    """A note or some of its lines, through the secret filter."""
    access = editor.access
    address = parse_address(identifier)
    path = find_note(editor, address.note if address and address.digest else identifier)
    require_note_size(file := access.scanner.file_of(path), path)
    data = read_bytes(file)
    if data is None or not access.may_read(path, original := decode(data)):
        raise NoSuchNoteError(identifier, [])
    if is_private(original):
        raise RefusedError(
            f"{path} is marked private, so Knight does not show it.", "Open the file itself."
        )
    shown = redact(original)
    note, starts = parse_head(path, shown.text), line_starts(shown.text)
    total = len(starts) - 1 - (starts[-1] == starts[-2])
    first, last = _line_range(path, start_line, end_line, total)
    held = Notice("held-back", f"Held back: {summarise(shown.held)}.") if shown.held else None
    return Reading(
        title=note.title,
        permalink=note.permalink,
        file_path=path,
        content=shown.text[starts[first - 1] : starts[last]],
        frontmatter=note.metadata,
        checksum=checksum(data, shown),
        start_line=first,
        end_line=last,
        total_lines=total,
        body_line=note.body_line,
        warnings=[w for w in (*note.warnings, encoding_warning(path, original), held) if w],
        additions=_additions(access, path) if last == total else None,
    )


def _additions(access: Access, path: str) -> str | None:
    own = placing.additions_to(access, path)
    if not own or not os.path.isfile(access.root / own):
        return None
    text = read_text(access.root / own) or ""
    if not access.may_read(own, text):
        return None
    shown = redact(text).text
    return f"[Added in this repository, in {own}]\n{shown[read_frontmatter(shown).body :].strip()}"


def _line_range(path: str, start: int | None, end: int | None, total: int) -> tuple[int, int]:
    first = 1 if start is None else start
    if not 1 <= first <= max(total, 1) or (end is not None and end < first):
        raise UsageError(
            f"{path} has no lines {first} to {'the end' if end is None else end}.",
            f"Its lines run from 1 to {total}.",
        )
    return first, min(total if end is None else end, total)
