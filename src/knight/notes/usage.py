"""Which fields a set of notes really uses: the ground for inferring a schema and for its drift."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from knight.notes.frontmatter import as_text
from knight.notes.model import LINKS_TO, Note, Value
from knight.notes.schema import Schema, TypeOf, is_spelled_as, loosely

REQUIRED_SHARE = 0.95
NEW_SHARE = 0.25
DROPPED_SHARE = 0.10

_BOOKKEEPING = frozenset(
    "title type permalink tags aliases schema settings created modified private shareable".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Usage:
    """One field across the notes. `source` is observation, relation or frontmatter."""

    name: str
    source: str
    count: int
    percentage: float
    """The share of the notes that have it, from 0 to 1."""
    type: str
    is_array: bool


@dataclass(frozen=True, slots=True)
class Drift:
    """How use has moved away from a schema."""

    new_fields: list[Usage]
    dropped_fields: list[Usage]
    cardinality_changes: list[str]


def field_usage(notes: Sequence[Note], type_of: TypeOf) -> list[Usage]:
    """Every field that the notes use, commonest first."""
    names: dict[str, tuple[str, str]] = {}
    uses: defaultdict[str, list[list[Value]]] = defaultdict(list)
    lists: Counter[str] = Counter()
    for note in notes:
        for key, (name, source, values, many) in _fields_of(note, type_of).items():
            names.setdefault(key, (name, source))
            uses[key].append(values)
            lists[key] += many
    found = []
    for key, (name, source) in names.items():
        count, kind = len(uses[key]), _type(source, [v for values in uses[key] for v in values])
        found.append(Usage(name, source, count, count / len(notes), kind, lists[key] * 2 > count))
    return sorted(found, key=lambda usage: -usage.count)


def suggest_schema(usage: Sequence[Usage], threshold: float) -> dict[str, str]:
    """A Picoschema map of the fields that at least `threshold` of the notes have."""
    return {
        field.name
        + ("" if field.percentage >= REQUIRED_SHARE else "?")
        + ("(array)" if field.is_array else ""): field.type
        for field in usage
        if field.percentage >= threshold
    }


def drift(schema: Schema, usage: Sequence[Usage]) -> Drift:
    """Compare what is declared with what is used."""
    used = {loosely(field.name): field for field in usage}
    declared = {loosely(field.name): field for field in (*schema.frontmatter, *schema.fields)}
    dropped, changes = [], []
    for key, field in declared.items():
        source = "relation" if field.is_relation else "observation"
        actual = used.get(key) or Usage(field.name, source, 0, 0.0, field.type, field.array)
        if actual.percentage < DROPPED_SHARE:
            if key not in _BOOKKEEPING:
                dropped.append(actual)
        elif actual.is_array != field.array:
            shapes = ("a single value", "an array")
            changes.append(
                f"{field.name}: declared as {shapes[field.array]}, "
                f"mostly used as {shapes[actual.is_array]}"
            )
    new = [f for key, f in used.items() if key not in declared and f.percentage >= NEW_SHARE]
    return Drift(new, dropped, changes)


def _fields_of(note: Note, type_of: TypeOf) -> dict[str, tuple[str, str, list[Value], bool]]:
    """Name, source, values and whether there are several, by loose name."""
    found: dict[str, tuple[str, str, list[Value], bool]] = {}
    stated: list[tuple[str, str, Value]] = [
        *((r.type, "relation", type_of(note, r)) for r in note.relations if r.type != LINKS_TO),
        *((o.category, "observation", o.text) for o in note.observations),
    ]
    for name, source, value in stated:
        name, source, values, _ = found.get(loosely(name), (name, source, [], False))
        values.append(value)
        found[loosely(name)] = (name, source, values, len(values) > 1)
    for name, value in note.metadata.items():
        if name not in _BOOKKEEPING and value is not None:
            values = value if isinstance(value, list) else [value]
            found.setdefault(loosely(name), (name, "frontmatter", values, isinstance(value, list)))
    return found


def _type(source: str, values: list[Value]) -> str:
    if source == "relation":
        types = Counter(as_text(value) for value in values if value).most_common(1)
        name = types[0][0] if types else "note"
        return name[0].upper() + name[1:]
    if any(isinstance(value, list | dict) for value in values):
        return "any"
    texts = [as_text(value) for value in values]
    kinds = ("integer", "number", "boolean") if texts else ()
    return next((k for k in kinds if all(is_spelled_as(k, text) for text in texts)), "string")
