"""A file's bytes as what the index keeps of it. Only text that passed the filter is kept."""

import io
from collections.abc import Iterator
from typing import NamedTuple

from knight.index.graph.resolver import OTHER_LINKS, names_of
from knight.index.store.database import OWN, PRIVATE, SHAREABLE
from knight.index.store.held import clean_name
from knight.index.store.passages import Passage, split_lines, split_note
from knight.index.store.scopes import scope_of
from knight.notes.links import may_have_others
from knight.notes.model import Note
from knight.notes.names import permalink_for, stem
from knight.notes.parse import parse_note
from knight.notes.validity import date_in_name
from knight.workspace import conventions, secrets, templates
from knight.workspace.conventions import is_note_path
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.scope import EVERYWHERE
from knight.workspace.text import decode, encoding_warning, json_lines, well_formed

REFLECTION_FIELDS = ("context", "what_worked", "what_failed", "next_time")


class Document(NamedTuple):
    """A note, log or file of reflections. Of a private note there is only a path and `names`."""

    note: Note
    passages: list[Passage]
    names: set[str]
    """What it can be looked up by. They are stored as hashes."""
    audience: int = OWN
    withholds: bool = False
    """Whether the filter took anything out, which may have included links."""
    scope: str = EVERYWHERE


def read_document(
    workspace: Workspace, path: str, data: bytes, reflections: bool
) -> Document | None:
    """None for a file that Knight wrote and that says nothing of its own."""
    original = decode(data)
    if conventions.is_generated(original) or (
        path not in conventions.STANDING_FILES
        and templates.is_unedited(path, original, workspace.config)
    ):
        return None
    text, held = secrets.redact(original)
    if held and held[0].kind == secrets.PRIVATE_NOTE:
        bare = Note(path, stem(path), "note", permalink_for(path))
        return Document(bare, [], names_of(parse_note(path, original)), PRIVATE, True)
    if is_note_path(path):
        note = parse_note(path, text)
        audience = SHAREABLE if note.shareable else OWN
        names = names_of(note) | ({OTHER_LINKS} if may_have_others(text) else set())
        document = Document(
            note,
            split_note(note, text),
            names if held else names | {clean_name(original)},
            audience,
            bool(held),
            scope_of(workspace, path, note.metadata),
        )
    else:
        kind = "reflection" if reflections else "log"
        note = Note(path, stem(path), kind, permalink_for(path), date=date_in_name(path))
        lines = text.replace("\r\n", "\n").split("\n")
        is_json = path.endswith(".jsonl")
        rows = dict(json_lines(io.StringIO(text), path, lambda _: None)) if is_json else {}
        found = _rows(lines, rows) if is_json else _paragraphs(lines)
        scope = scope_of(workspace, path, next(iter(rows.values()), {}))
        document = Document(note, list(found), set(), scope=scope)
    note.warnings = [Notice(w.code, w.cause, w.next_step, path) for w in note.warnings]
    if warning := encoding_warning(path, original):
        note.warnings.append(warning)
    return document


def _rows(lines: list[str], rows: dict[int, dict[str, object]]) -> Iterator[Passage]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield from split_lines(number, line, _words_in_row(rows.get(number, {})))


def _words_in_row(row: dict[str, object]) -> str:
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
