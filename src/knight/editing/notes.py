"""Reading, writing, editing, moving and deleting whole notes."""

import posixpath
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from knight.editing import moving, placing
from knight.editing.access import Access
from knight.editing.draft import Draft, checksum, filter_incoming, require_note_size
from knight.editing.editor import Editor
from knight.editing.lookup import Named, NoSuchNoteError, find_note
from knight.errors import KnightError, RefusedError, UsageError
from knight.index.graph.resolver import bare
from knight.index.store.update import MAX_FILE_BYTES
from knight.notes.address import parse_address
from knight.notes.edit import Edit, body_splices
from knight.notes.frontmatter import as_list, as_text, read_frontmatter
from knight.notes.metadata import compose, metadata_splices, with_metadata
from knight.notes.model import Value
from knight.notes.names import without_suffix
from knight.notes.parse import parse_head
from knight.notes.splice import line_starts
from knight.workspace import scope
from knight.workspace.notices import Notice
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import is_private, redact, summarise
from knight.workspace.text import (
    decode,
    encoding_warning,
    newline_of,
    read_bytes,
    well_formed,
    with_newline,
)

MAX_TITLE = 1000
_OUTLASTING = ("permalink", "private", "shareable", scope.KEY)
"""Keys that an overwrite keeps unless it names them."""
_NAMING_SECONDS = 1.0
"""How long a write waits for the index, which it needs only to keep permalinks apart."""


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


class Written(Named):
    """A note as it now stands. `action` is created, updated or unchanged."""

    checksum: str
    action: str
    similar_notes: list[str]
    """For a new note, the paths of others with its title."""
    warnings: list[str]


def read(
    editor: Editor, identifier: str, *, start_line: int | None = None, end_line: int | None = None
) -> Reading:
    """See `Notes.read` in the hub."""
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
    )


def write(
    editor: Editor,
    title: str,
    content: str,
    *,
    directory: str | None = None,
    tags: Sequence[str] = (),
    note_type: str | None = None,
    metadata: Mapping[str, Value] | None = None,
    overwrite: bool = False,
    expected_checksum: str | None = None,
) -> Outcome[Written]:
    """See `Notes.write` in the hub."""
    access = editor.access
    access.require_writer()
    title = _title(title if access.trusted else filter_incoming(title).text)
    folder = placing.folder_for(access, directory)
    given = _given_keys(title, content, tags, note_type, metadata or {})
    wanted = as_text(given.get("permalink") or read_frontmatter(content).values.get("permalink"))

    def build(plan: Plan) -> Written:
        place = editor.ask(
            lambda view: placing.place(view, access, folder, title, wanted),
            time_limit=_NAMING_SECONDS,
        )
        draft = Draft(plan, access, place.path)
        if draft.exists and not overwrite:
            raise RefusedError(
                f"{place.path} already exists.",
                "Append to it with an edit, choose another title, or ask to overwrite it.",
            )
        draft.expect(expected_checksum)
        old = draft.text
        keys = given | ({"permalink": place.permalink} if wanted else {})
        if not draft.exists and (holds_in := editor.viewer.writing_scope()):
            keys[scope.KEY] = holds_in
        draft.replace(_whole_text(draft, content, keys, place.permalink))
        return _saved(draft, old, place.namesakes[:3])

    return editor.commit(f"write {title[:80]}", build)


def edit(
    editor: Editor,
    identifier: str,
    edit: Edit,
    *,
    expected_checksum: str | None = None,
    create: bool = False,
) -> Outcome[Written]:
    """See `Notes.edit` in the hub."""
    access = editor.access
    access.require_writer()
    if create and (edit.operation not in ("append", "prepend") or edit.section):
        raise UsageError("create goes only with append or prepend, without a section.")
    try:
        path = find_note(editor, identifier, to_change=True)
    except NoSuchNoteError:
        if not create:
            raise
        folder, name = posixpath.split(without_suffix(bare(identifier)))
        return write(
            editor,
            name,
            edit.content or "",
            directory=folder,
            metadata=edit.metadata,
            expected_checksum=expected_checksum,
        )

    def build(plan: Plan) -> Written:
        draft = Draft(plan, access, path)
        if not draft.exists:
            raise NoSuchNoteError(identifier, [])
        draft.expect(expected_checksum)
        old = draft.text
        draft.change(body_splices(path, draft.view, edit))
        if edit.metadata:
            _require_same_names(path, draft.view, edit.metadata)
            draft.change(metadata_splices(path, draft.view, edit.metadata))
        return _saved(draft, old, [])

    return editor.commit(f"edit {path} ({edit.operation})", build)


def move(
    editor: Editor,
    identifier: str,
    destination: str | None = None,
    *,
    folder: str | None = None,
    is_directory: bool = False,
) -> Outcome[moving.Moved]:
    """See `Notes.move` in the hub."""
    access = editor.access
    access.require_writer()
    source = _subject(editor, access, identifier, is_directory)
    target = moving.destination_of(access, source, destination, folder, is_directory)
    return editor.commit(
        f"move {source} to {target}",
        lambda plan: moving.plan_move(editor, plan, source, target, is_directory),
    )


def delete(
    editor: Editor, identifier: str, *, is_directory: bool, record: Callable[[Plan], None]
) -> Outcome[moving.Deleted]:
    """See `Notes.delete` in the hub. `record` adds to the plan whatever must outlast the notes."""
    access = editor.access
    access.require_writer()
    path = _subject(editor, access, identifier, is_directory)

    def build(plan: Plan) -> moving.Deleted:
        deleted = moving.plan_delete(access, plan, path, is_directory)
        record(plan)
        return deleted

    return editor.commit(f"delete {path}", build)


def _subject(editor: Editor, access: Access, identifier: str, is_directory: bool) -> str:
    if is_directory:
        return moving.existing_folder(access, bare(identifier))
    return find_note(editor, identifier, to_change=True)


def _line_range(path: str, start: int | None, end: int | None, total: int) -> tuple[int, int]:
    first = 1 if start is None else start
    if not 1 <= first <= max(total, 1) or (end is not None and end < first):
        raise UsageError(
            f"{path} has no lines {first} to {'the end' if end is None else end}.",
            f"Its lines run from 1 to {total}.",
        )
    return first, min(total if end is None else end, total)


def _title(typed: str) -> str:
    title = unicodedata.normalize("NFC", " ".join(well_formed(typed).split()))
    if not 1 <= len(title) <= MAX_TITLE:
        raise UsageError(f"A title has 1 to {MAX_TITLE:,} characters.", "Give one that does.")
    return title


def _given_keys(
    title: str,
    content: str,
    tags: Sequence[str],
    note_type: str | None,
    metadata: Mapping[str, Value],
) -> dict[str, Value]:
    """The frontmatter that the arguments ask for. Tags from every source add up."""
    given = {**metadata, "title": title} | ({"type": note_type} if note_type else {})
    if tags or metadata.get("tags"):
        own = read_frontmatter(content).values.get("tags")
        every = (*as_list(own), *as_list(metadata.get("tags")), *as_list(",".join(tags)))
        given["tags"] = list(dict.fromkeys(tag.lstrip("#") for tag in every))
    return given


def _whole_text(draft: Draft, content: str, given: dict[str, Value], permalink: str) -> str:
    old, new = read_frontmatter(draft.text), read_frontmatter(content)
    if old.present and not new.present:
        head = with_metadata(draft.path, draft.text[: old.body], given).rstrip("\r\n")
        text = f"{head}\n\n{content}" + ("" if content.endswith("\n") else "\n")
    else:
        kept = {key: old.values[key] for key in _OUTLASTING if key in old.values}
        defaults = {"type": "note", "permalink": permalink} | kept
        missing = {key: value for key, value in defaults.items() if key not in new.values}
        text = compose(draft.path, content, missing | given)
    return with_newline(text, newline_of(draft.text)) if draft.exists else text


def _require_same_names(path: str, text: str, metadata: Mapping[str, Value]) -> None:
    note = parse_head(path, text)
    for key, current in (("title", note.title), ("permalink", note.permalink)):
        if metadata.get(key, current) != current:
            raise UsageError(
                f"metadata cannot change the {key} of {path}, since links depend on it.",
                "Move the note, or use find_replace on that line.",
            )


def _saved(draft: Draft, old: str, namesakes: list[str]) -> Written:
    if len(draft.text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise KnightError(
            f"{draft.path} would be over {MAX_FILE_BYTES >> 20} MB, too large to index.",
            "Split it into several notes.",
        )
    saved = draft.save()
    note = parse_head(draft.path, redact(draft.text).text)
    others = [f"{path} has the same title." for path in namesakes]
    return Written(
        title=note.title,
        permalink=note.permalink,
        file_path=draft.path,
        checksum=saved,
        action="created" if not draft.exists else "unchanged" if old == draft.text else "updated",
        similar_notes=namesakes,
        warnings=[*note.warnings, *draft.notices, *others],
    )
