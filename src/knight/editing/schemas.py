"""Validating notes against their schemas, inferring a schema, and comparing one with its use."""

from dataclasses import asdict
from typing import TypedDict

from knight.editing.access import Access
from knight.editing.editor import Editor
from knight.editing.lookup import find_note
from knight.errors import KnightError, NotFoundError, UsageError
from knight.index.graph import listings
from knight.index.graph.indexed_notes import indexed_notes
from knight.index.graph.resolver import Resolver
from knight.index.search.filters import notes_with
from knight.index.store.view import View
from knight.notes.frontmatter import as_text
from knight.notes.model import Note, Relation
from knight.notes.names import stem
from knight.notes.parse import parse_note
from knight.notes.schema import Schema, loosely, problems, read_schema
from knight.notes.usage import REQUIRED_SHARE, drift, field_usage, suggest_schema
from knight.workspace.secrets import redact
from knight.workspace.text import read_text


class Checked(TypedDict):
    """One note's result. Shortfalls are errors under a strict schema, else warnings."""

    note_identifier: str
    file_path: str
    schema_entity: str
    passed: bool
    warnings: list[str]
    errors: list[str]


class Validation(TypedDict):
    """The results for all the notes that were checked."""

    note_type: str | None
    total_notes: int
    valid_count: int
    warning_count: int
    error_count: int
    results: list[Checked]


class Inference(TypedDict):
    """A schema that fits the notes of a type as they are."""

    note_type: str
    notes_analyzed: int
    field_frequencies: list[dict[str, object]]
    suggested_schema: dict[str, str]
    suggested_required: list[str]
    suggested_optional: list[str]
    excluded: list[str]


class Difference(TypedDict):
    """Fields in use that a schema lacks, fields of it that fell out of use, and changed shapes."""

    note_type: str
    schema_found: bool
    notes_analyzed: int
    new_fields: list[dict[str, object]]
    dropped_fields: list[dict[str, object]]
    cardinality_changes: list[str]


def validate(
    editor: Editor, note_type: str | None = None, identifier: str | None = None
) -> Validation:
    """Check one note, the notes of a type or, given neither, every note that has a schema."""
    access = editor.access
    path = find_note(editor, identifier) if identifier else None

    def check(view: View) -> list[Checked]:
        library = _Library(view, access)
        notes = library.read([path]) if path else library.governed(note_type)
        if path and note_type and notes and loosely(notes[0].type) != loosely(note_type):
            raise UsageError(f"{path} is not of type {note_type}.", "Name the note alone.")
        results = [result for note in notes if (result := library.check(note))]
        if not results and (path or (note_type and not library.schema_note(note_type))):
            raise _no_schema(note_type or (notes[0].type if notes else "note"))
        return results

    results = editor.ask(check, complete=True)
    return Validation(
        note_type=note_type,
        total_notes=len(results),
        valid_count=sum(result["passed"] for result in results),
        warning_count=sum(len(result["warnings"]) for result in results),
        error_count=sum(len(result["errors"]) for result in results),
        results=results,
    )


def infer(editor: Editor, note_type: str, threshold: float = 0.25) -> Inference:
    """Suggest a schema of the fields that at least `threshold` of a type's notes have."""
    if not 0 <= threshold <= 1:
        raise UsageError(f"The threshold {threshold} is not a share.", "Give one from 0 to 1.")

    def infer(view: View) -> Inference:
        library = _Library(view, editor.access)
        notes = library.of_type(note_type)
        usage = field_usage(notes, library.type_of)
        kept = [field for field in usage if field.percentage >= threshold]
        return Inference(
            note_type=note_type,
            notes_analyzed=len(notes),
            field_frequencies=list(map(asdict, usage)),
            suggested_schema=suggest_schema(usage, threshold),
            suggested_required=[f.name for f in kept if f.percentage >= REQUIRED_SHARE],
            suggested_optional=[f.name for f in kept if f.percentage < REQUIRED_SHARE],
            excluded=[field.name for field in usage if field.percentage < threshold],
        )

    return editor.ask(infer, complete=True)


def diff(editor: Editor, note_type: str) -> Difference:
    """Compare a type's schema with the fields that its notes have."""

    def diff(view: View) -> Difference:
        library = _Library(view, editor.access)
        if not (declared := library.schema_note(note_type)):
            raise _no_schema(note_type)
        notes = library.of_type(note_type)
        found = drift(read_schema(declared), field_usage(notes, library.type_of))
        return Difference(
            note_type=note_type,
            schema_found=True,
            notes_analyzed=len(notes),
            new_fields=list(map(asdict, found.new_fields)),
            dropped_fields=list(map(asdict, found.dropped_fields)),
            cardinality_changes=found.cardinality_changes,
        )

    return editor.ask(diff, complete=True)


class _Library:
    """The notes and schemas that a caller may see."""

    def __init__(self, view: View, access: Access) -> None:
        self._view, self._access, self._resolver = view, access, Resolver(view)
        self._schemas = self.read(sorted(note.path for note in listings.of_types(view, ["schema"])))

    def read(self, paths: list[str]) -> list[Note]:
        """From the files, through the filter: the index has no warnings about broken YAML."""
        texts = ((path, read_text(self._access.scanner.file_of(path))) for path in paths)
        return [
            parse_note(path, redact(text).text)
            for path, text in texts
            if text is not None and self._access.may_read(path, text)
        ]

    def of_type(self, note_type: str) -> list[Note]:
        if notes := self.governed(note_type):
            return notes
        raise NotFoundError(
            f"No note is of type {note_type!r}.", "Set `type` in the frontmatter of some."
        )

    def governed(self, note_type: str | None) -> list[Note]:
        """The notes of a type or, without one, all that have or name a schema."""
        types = [note_type] if note_type else list(map(_entity, self._schemas))
        ids = notes_with(self._view, "type", types)
        if not note_type:
            naming = self._view.notes_with_key("schema")
            ids += [note.id for note in naming if loosely(note.type) != "schema"]
        return indexed_notes(self._view, ids)

    def schema_note(self, name: str) -> Note | None:
        wanted = loosely(name.strip("[]"))
        by_entity = [note for note in self._schemas if loosely(_entity(note)) == wanted]
        by_name = [
            note
            for note in self._schemas
            if wanted in map(loosely, (note.title, note.permalink, note.path, stem(note.path)))
        ]
        return next(iter(by_entity + by_name), None)

    def check(self, note: Note) -> Checked | None:
        entity, strict = note.type, True
        try:
            if not (schema := self._schema_for(note)):
                return None
            entity, strict = schema.entity, schema.strict
            found = problems(note, schema, self.type_of, self._view.now.date())
        except KnightError as error:  # One broken schema must not stop the other notes.
            found = [str(error)]
        return Checked(
            note_identifier=note.title,
            file_path=note.path,
            schema_entity=entity,
            passed=not (strict and found),
            warnings=[] if strict else found,
            errors=found if strict else [],
        )

    def type_of(self, note: Note, link: Relation) -> str | None:
        found = self._resolver.follow(note.path, link.target, link.markdown)
        return found.type if found and self._view.sees(found) else None

    def _schema_for(self, note: Note) -> Schema | None:
        own = note.metadata.get("schema")
        if isinstance(own, dict) and loosely(note.type) != "schema":
            return read_schema(note)
        declared = self.schema_note(as_text(own) or note.type)
        if as_text(own) and not declared:
            raise _no_schema(as_text(own))
        return read_schema(declared) if declared else None


def _entity(schema: Note) -> str:
    return as_text(schema.metadata.get("entity")) or schema.title


def _no_schema(name: str) -> NotFoundError:
    return NotFoundError(
        f"There is no schema for {name!r}.",
        f"Infer one, and save it in a note with `type: schema` and `entity: {name}`.",
    )
