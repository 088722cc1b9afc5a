"""A file's bytes as what the index keeps of it. Only text that passed the filter is kept."""

from collections.abc import Iterator
from typing import NamedTuple

from knight.index.database import OWN, PRIVATE, SHAREABLE
from knight.index.passages import Passage, split_lines, split_note
from knight.index.resolver import names_of
from knight.notes.model import Note
from knight.notes.names import is_note_path, permalink_for, stem
from knight.notes.parse import parse_note
from knight.notes.validity import date_in_name
from knight.workspace import conventions, secrets, settings, templates
from knight.workspace.location import Workspace
from knight.workspace.text import decode, encoding_warning, json_or_none, well_formed

REFLECTION_FIELDS = ("context", "what_worked", "what_failed", "next_time")


class Entry(NamedTuple):
    """A note, log or file of reflections. Of a private note there is only a path and `names`."""

    note: Note
    passages: list[Passage]
    names: set[str]
    """What it can be looked up by. They are stored as hashes."""
    audience: int = OWN
    withholds: bool = False
    """Whether the filter took anything out, which may have included links."""


def read_entry(workspace: Workspace, path: str, data: bytes, reflections: bool) -> Entry | None:
    """None for a file that Knight wrote and that says nothing of its own."""
    original = decode(data)
    if conventions.is_generated(original) or _is_stock_sidecar(workspace, path, original):
        return None
    text, held = secrets.redact(original)
    if held and held[0].kind == secrets.PRIVATE_NOTE:
        bare = Note(path, stem(path), "note", permalink_for(path))
        return Entry(bare, [], names_of(parse_note(path, original)), PRIVATE, True)
    if is_note_path(path):
        note = parse_note(path, text)
        audience = SHAREABLE if note.shareable else OWN
        entry = Entry(note, split_note(note, text), names_of(note), audience, bool(held))
    else:
        kind = "reflection" if reflections else "log"
        note = Note(path, stem(path), kind, permalink_for(path), date=date_in_name(path))
        lines = text.replace("\r\n", "\n").split("\n")
        found = _rows(lines) if path.endswith(".jsonl") else _paragraphs(lines)
        entry = Entry(note, list(found), set())
    note.warnings = [f"{path}: {warning}" for warning in note.warnings]
    if warning := encoding_warning(path, text):
        note.warnings.append(warning)
    return entry


def _is_stock_sidecar(workspace: Workspace, path: str, text: str) -> bool:
    if not (name := conventions.TEMPLATE_OF.get(path)):
        return False
    shown = (settings.AI_NAME, settings.USER_NAME, settings.TIMEZONE, settings.LANGUAGE)
    values = {setting.key.upper(): workspace.config[setting] for setting in shown}
    return templates.is_blank(name, text) or text.split() == templates.render(name, values).split()


def _rows(lines: list[str]) -> Iterator[Passage]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield from split_lines(number, line, _words_in_row(line))


def _words_in_row(line: str) -> str:
    row = json_or_none(line)
    if not isinstance(row, dict):
        return ""
    values = [row[key] for key in REFLECTION_FIELDS if key in row] or row.values()
    text = ". ".join(value for value in values if value and isinstance(value, str))
    # Escapes can hide a secret from the first pass, and can spell half a character.
    return secrets.redact(well_formed(text)).text


def _paragraphs(lines: list[str]) -> Iterator[Passage]:
    start = 0
    for at, line in enumerate([*lines, ""]):
        if not line.strip():
            if at > start:
                yield from split_lines(start + 1, "\n".join(lines[start:at]))
            start = at + 1
