"""Picoschema: reading a schema note and checking notes against it."""

import datetime as dt
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from knight.errors import KnightError
from knight.notes.frontmatter import as_list, as_text
from knight.notes.model import Note, Relation, Value
from knight.workspace.patterns import regex

SCALARS = ("string", "integer", "number", "boolean", "any")

TypeOf = Callable[[Note, Relation], str | None]
"""The type of the note that a relation leads to, or None while there is no such note."""

_KEY = regex(r"([^?()]+)(\?)?\s*(?:\(\s*(array|enum|object)\s*(?:,.*)?\))?(\?)?")
_SPELLINGS = {
    "integer": re.compile(r"[+-]?[0-9]+"),
    "number": re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"),
    "boolean": re.compile(r"(?i)true|false|yes|no"),
}


@dataclass(frozen=True, slots=True)
class Field:
    """One declared field. `type` is a scalar's name, `enum`, `object` or a note type."""

    name: str
    type: str
    required: bool
    array: bool = False
    choices: tuple[str, ...] = ()
    children: tuple[Field, ...] = ()

    @property
    def is_relation(self) -> bool:
        """Whether the field is met by a link to another note."""
        return self.type not in (*SCALARS, "enum", "object")


@dataclass(frozen=True, slots=True)
class Schema:
    """What notes of one type should hold. `path` is the note that declares it."""

    path: str
    entity: str
    fields: tuple[Field, ...]
    frontmatter: tuple[Field, ...] = ()
    strict: bool = False


def loosely(name: str) -> str:
    """A type or field name in the form in which two are compared."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def read_schema(note: Note) -> Schema:
    """The schema that a note declares, as a schema note or inline."""
    declared, settings = note.metadata.get("schema"), note.metadata.get("settings")
    settings = settings if isinstance(settings, dict) else {}
    if not isinstance(declared, dict):
        raise KnightError(
            " ".join([f"{note.path} has no `schema` map in its frontmatter.", *note.warnings]),
            "Add one, with a line such as `name: string` for each field.",
        )
    mode = as_text(settings.get("validation")).casefold() or "warn"
    if mode not in ("warn", "strict", "error"):
        raise KnightError(f"{note.path} sets validation to {mode!r}.", "Use warn or strict.")
    own_name = note.title if loosely(note.type) == "schema" else note.type
    return Schema(
        path=note.path,
        entity=as_text(note.metadata.get("entity")) or own_name,
        fields=_fields(note.path, declared),
        frontmatter=_fields(note.path, settings.get("frontmatter")),
        strict=mode != "warn",
    )


def problems(note: Note, schema: Schema, type_of: TypeOf, today: dt.date) -> list[str]:
    """Where the note falls short. Frontmatter keys count as fields; superseded facts do not."""
    stated: dict[str, list[Value]] = {}
    for observation in note.observations:
        if not observation.is_superseded(today):
            words = observation.text.split()
            while len(words) > 1 and words[-1].lstrip("#") in observation.tags:
                words.pop()
            stated.setdefault(loosely(observation.category), []).append(" ".join(words))
    found: list[str] = []
    for field in schema.fields:
        if field.is_relation:
            found += _check_relation(note, field, type_of)
        else:
            found += _check(field, note.metadata, stated, "")
    for field in schema.frontmatter:
        found += _check(field, note.metadata, {}, "frontmatter ")
    return found


def is_spelled_as(kind: str, text: str) -> bool:
    """Whether the text is an `integer`, `number` or `boolean`. Any text is of any other kind."""
    return kind not in _SPELLINGS or bool(_SPELLINGS[kind].fullmatch(text))


def _fields(path: str, declared: Value) -> tuple[Field, ...]:
    if not isinstance(declared, dict):
        return ()
    return tuple(_field(path, key, value) for key, value in declared.items())


def _field(path: str, key: str, value: Value) -> Field:
    if not (match := _KEY.fullmatch(key)):
        raise KnightError(
            f"{path} declares a field {key!r} that cannot be read.",
            "Write name or name?, then optionally (array), (enum) or (object).",
        )
    name, required, array = match[1].strip(), not (match[2] or match[4]), match[3] == "array"
    if isinstance(value, dict) or match[3] == "object":
        return Field(name, "object", required, array, children=_fields(path, value))
    if isinstance(value, list) or match[3] == "enum":
        if isinstance(value, str) and value.startswith("["):
            value = value[1:].partition("]")[0]
        choices = tuple(choice.strip("\"'") for choice in as_list(value))
        return Field(name, "enum", required, array, choices)
    kind = as_text(value).partition(",")[0].strip() or "any"
    if kind not in SCALARS and kind[0].islower():
        raise KnightError(
            f"{path} gives the field {name!r} the unknown type {kind!r}.",
            f"Use {', '.join(SCALARS)} or a capitalised note type.",
        )
    return Field(name, kind, required, array)


def _check_relation(note: Note, field: Field, type_of: TypeOf) -> Iterator[str]:
    name = loosely(field.name)
    links = [link for link in note.relations if loosely(link.type) == name]
    if field.required and not links:
        yield f"Missing required relation: {field.name} (add `- {field.name} [[{field.type}]]`)"
    for link in links:
        actual = type_of(note, link)
        if actual is not None and loosely(actual) != loosely(field.type):
            yield f"{field.name}: [[{link.target}]] is of type {actual}, not {field.type}"


def _check(
    field: Field, keys: dict[str, Value], stated: dict[str, list[Value]], prefix: str
) -> Iterator[str]:
    name, label = loosely(field.name), prefix + field.name
    values = list(stated.get(name, ()))
    for key, value in keys.items():
        if loosely(key) == name and value is not None and value != "":
            values += value if field.array and isinstance(value, list) else [value]
    if field.type == "object" and not values:
        # In a body, an object's members are observations: `[address.city]` or just `[city]`.
        members = {
            member: found
            for member in (loosely(child.name) for child in field.children)
            if (found := stated.get(f"{name}.{member}") or stated.get(member))
        }
        for child in field.children if members else ():
            yield from _check(child, {}, members, f"{label}.")
        if members:
            return
    if field.required and not values:
        yield f"Missing required field: {label}"
    for value in values:
        yield from _check_value(field, value, label, value in stated.get(name, ()))


def _check_value(field: Field, value: Value, label: str, observed: bool) -> Iterator[str]:
    text = as_text(value)
    if field.type == "object":
        if isinstance(value, dict):
            for child in field.children:
                yield from _check(child, value, {}, f"{label}.")
        elif not observed:
            yield f"{label}: expected a map of keys"
    elif isinstance(value, list | dict):
        if field.type != "any":
            yield f"{label}: expected one {field.type} value, found a list or map"
    elif field.type == "enum" and text not in field.choices:
        yield f"{label}: {text[:80]!r} is not one of {', '.join(field.choices)}"
    elif not is_spelled_as(field.type, text):
        yield f"{label}: expected {field.type}, found {text[:80]!r}"
