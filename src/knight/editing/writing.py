"""Writing a whole note, and editing part of one."""

import posixpath
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from knight.editing import placing
from knight.editing.access import Access
from knight.editing.draft import Draft, filter_incoming
from knight.editing.editor import Editor
from knight.editing.lookup import Named, NoSuchNoteError, find_note
from knight.errors import KnightError, RefusedError, UsageError
from knight.index.graph.resolver import bare
from knight.index.store.update import MAX_FILE_BYTES
from knight.notes.edit import Edit, body_splices
from knight.notes.frontmatter import as_list, as_text, read_frontmatter
from knight.notes.metadata import compose, metadata_splices, with_metadata
from knight.notes.model import Value
from knight.notes.names import without_suffix
from knight.notes.parse import parse_head
from knight.workspace import scope
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import redact
from knight.workspace.text import (
    newline_of,
    well_formed,
    with_newline,
)

MAX_TITLE = 1000
_OUTLASTING = ("permalink", "private", "shareable", scope.KEY)
"""Keys that an overwrite keeps unless it names them."""
_ADDING = ("append", "prepend", "insert_before_section", "insert_after_section")
_NAMING_SECONDS = 1.0
"""How long a write waits for the index, which it needs only to keep permalinks apart."""


class Written(Named):
    """A note as it now stands. `action` is created, updated, unchanged or proposed."""

    checksum: str
    action: str
    similar_notes: list[str]
    """For a new note, the paths of others with its title."""
    warnings: list[str]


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
    """Create a note in the caller's scope or, with `overwrite`, give one a whole new text."""
    access = editor.access
    access.require_writer()
    title = _title(title if access.trusted else filter_incoming(title).text)
    folder = placing.asked_folder(access, directory)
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
        keys = given | ({"permalink": place.permalink} if wanted else {})
        draft.replace(_whole_text(draft, content, keys, place.permalink))
        if not draft.exists:
            _give_scope(access, draft)
        return _saved(draft, place.namesakes[:3])

    return editor.commit(f"write {title[:80]}", build)


def edit(
    editor: Editor,
    identifier: str,
    edit: Edit,
    *,
    expected_checksum: str | None = None,
    create: bool = False,
) -> Outcome[Written]:
    """Change part of a note. What a repository adds to a wider note is kept in one of its own."""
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
        access.composable(path)
        splices = body_splices(path, draft.view, edit)
        adds = edit.operation in _ADDING and not (edit.metadata or draft.needs_approval)
        if adds and access.would_spread(draft.scope):
            return _add_beside(plan, access, draft, edit)
        draft.change(splices)
        if edit.metadata:
            _require_same_names(path, draft.view, edit.metadata)
            draft.change(metadata_splices(path, draft.view, edit.metadata))
        return _saved(draft, [])

    return editor.commit(f"edit {path} ({edit.operation})", build)


def _give_scope(access: Access, draft: Draft) -> None:
    """A new note holds where it was written, whatever an agent's frontmatter says."""
    holds_in = access.viewer.writing_scope()
    if holds_in or (not access.trusted and access.scope_of(draft.path, draft.text)):
        draft.replace(with_metadata(draft.path, draft.text, {scope.KEY: holds_in or None}))


def _add_beside(plan: Plan, access: Access, wider: Draft, edit: Edit) -> Written:
    draft = Draft(plan, access, placing.additions_to(access, wider.path) or "")
    if not draft.exists:
        title = f"{parse_head(wider.path, wider.view).title} (additions)"
        link = f"Adds to [{Path(wider.path).stem}](/{quote(wider.path)}).\n\n"
        draft.replace(compose(draft.path, link, {"title": title, "type": "note"}))
        _give_scope(access, draft)
    heading = f"## {edit.section.lstrip('# ')}\n\n" if edit.section else ""
    added = Edit("append", f"{heading}{edit.content}")
    draft.change(body_splices(draft.path, draft.view, added))
    written = _saved(draft, [])
    written["warnings"].append(
        f"{wider.path} holds everywhere, so this is kept beside it for this repository. "
        "To add it for every repository, pass everywhere: true."
    )
    return written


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


def _saved(draft: Draft, namesakes: list[str]) -> Written:
    if len(draft.text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise KnightError(
            f"{draft.path} would be over {MAX_FILE_BYTES >> 20} MB, too large to index.",
            "Split it into several notes.",
        )
    saved = draft.save()
    note = parse_head(draft.path, redact(draft.text[: read_frontmatter(draft.text).body]).text)
    note.warnings = parse_head(draft.path, draft.text).warnings
    done = "proposed" if draft.needs_approval else "updated" if draft.exists else "created"
    action = done if draft.changed else "unchanged"
    others = [f"{path} has the same title." for path in namesakes]
    return Written(
        title=note.title,
        permalink=note.permalink,
        file_path=draft.path,
        checksum=saved,
        action=action,
        similar_notes=namesakes,
        warnings=[*note.warnings, *draft.notices, *others],
    )
