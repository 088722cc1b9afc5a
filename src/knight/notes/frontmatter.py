"""Reading the YAML at the top of a note, leniently and without changing what was written."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from knight.notes.model import Value
from knight.workspace.notices import Notice
from knight.workspace.patterns import regex

if TYPE_CHECKING:
    import yaml

MAX_DEPTH = 32
MAX_VALUES = 50_000
MAX_ALIASED_CHARACTERS = 1_000_000

_OPENING = regex(r"\ufeff?---[ \t]*\r?\n")
_CLOSING = regex(r"^(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)", re.MULTILINE)
_KEY = regex(
    r"""^(?:"([^"\n]*)"[ \t]*|'([^'\n]*)'[ \t]*|([^\s#:"'\[{-][^:\n]*)):(?=\s|\Z)""", re.MULTILINE
)
_NUMBER = regex(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
_WORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}


class Frontmatter(NamedTuple):
    """The YAML is `text[start:end]` and the body begins at `body`. With none, all are equal."""

    values: dict[str, Value]
    start: int
    end: int
    body: int
    warning: Notice | None = None

    @property
    def present(self) -> bool:
        """Whether the note has frontmatter, sound or broken."""
        return self.body > self.start


class Entry(NamedTuple):
    """A top-level key. Its value is at `[colon + 1:end]`; `end` is where the next key starts."""

    key: str
    start: int
    colon: int
    end: int


class BadYamlError(ValueError):
    """The text is not YAML, or is too large once its aliases are expanded."""


def read_frontmatter(text: str) -> Frontmatter:
    """Find and read the frontmatter. Broken YAML gives the keys that can be read, and a warning."""
    top = int(text.startswith("\ufeff"))
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return Frontmatter({}, top, top, top)
    start, end, body = opening.end(), closing.start(), closing.end()
    source = text[start:end]
    try:
        values = load(source)
        if values is None or isinstance(values, dict):
            return Frontmatter(values or {}, start, end, body)
        problem = "it is not a list of keys"
    except BadYamlError as error:
        problem = str(error)
    if salvaged := {entry.key: _salvage(source, entry) for entry in entries(source)}:
        warning = f"The frontmatter is not valid YAML ({problem}); it was read key by key."
        return Frontmatter(salvaged, start, end, body, Notice("notes", warning))
    warning = "The text between the opening --- lines is not YAML; it was read as part of the body."
    return Frontmatter({}, top, top, top, Notice("notes", warning))


def entries(source: str) -> list[Entry]:
    """The top-level keys of block-style YAML, found by their place at the start of a line."""
    found = list(_KEY.finditer(source))
    ends = [match.start() for match in found[1:]] + [len(source)]
    return [
        Entry((match[1] or match[2] or match[3] or "").strip(), match.start(), match.end() - 1, end)
        for match, end in zip(found, ends, strict=False)
    ]


def load(source: str) -> Value:
    """YAML as plain values. A scalar is a number only if that number prints the same again."""
    import yaml

    events = yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    try:
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                value = _Builder(events).build(event, 0)
                if any(isinstance(rest, yaml.NodeEvent) for rest in events):
                    raise BadYamlError("it holds more than one document")
                return value
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 2}: " if error.problem_mark else ""
        raise BadYamlError(f"{line}{error.problem}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise BadYamlError("it holds a control character") from error
    return None


def scalar(text: str) -> Value:
    """The value of an unquoted scalar: `01234`, `NO`, `12:30` and `1.10` all stay text."""
    if text in _WORDS:
        return _WORDS[text]
    if match := _NUMBER.fullmatch(text):
        number = float(text) if match[1] else int(text)
        if str(number) == text:
            return number
    return text


def as_text(value: Value) -> str:
    """A scalar as YAML spells it; nothing for an empty value or a collection."""
    if value is None or isinstance(value, list | dict):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def as_list(value: Value) -> list[str]:
    """The items of a list, or of a comma-separated string."""
    items = value if isinstance(value, list) else list[Value](as_text(value).split(","))
    return [text for text in map(as_text, items) if text]


def _salvage(source: str, entry: Entry) -> Value:
    try:
        value = load(source[entry.start : entry.end])
        if isinstance(value, dict) and entry.key in value:
            return value[entry.key]
    except BadYamlError:
        pass
    line = source[entry.colon + 1 : entry.end].partition("\n")[0].strip()
    if line.startswith("[") and not line.startswith("[["):
        return [item.strip(" \"'") for item in line.strip("[]").split(",")]
    return scalar(line)


class _Builder:
    """Builds values from parser events, counting what each alias would expand to."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Value, int, int]] = {}
        self._values = 0
        self._characters = 0
        self._aliased = 0

    def build(self, event: yaml.Event, depth: int) -> Value:
        values, characters = self._values, self._characters
        self._values += 1
        if depth > MAX_DEPTH or values > MAX_VALUES:
            raise BadYamlError(f"it is over {MAX_DEPTH} levels deep or has {MAX_VALUES:,} values")
        kind, anchor = type(event).__name__, getattr(event, "anchor", None)
        value: Value
        if kind == "AliasEvent":
            return self._alias(str(anchor))
        if kind == "SequenceStartEvent":
            value = [self.build(child, depth + 1) for child in self._until("SequenceEndEvent")]
        elif kind == "MappingStartEvent":
            value = self._mapping(depth + 1)
        else:
            fields = vars(event)
            self._characters += len(fields["value"])
            value = scalar(fields["value"]) if fields["implicit"][0] else fields["value"]
        if anchor:
            self._anchors[anchor] = (value, self._values - values, self._characters - characters)
        return value

    def _alias(self, anchor: str) -> Value:
        if anchor not in self._anchors:
            raise BadYamlError("an alias names no anchor")
        value, values, characters = self._anchors[anchor]
        self._values += values
        self._characters += characters
        self._aliased += characters
        if self._values > MAX_VALUES or self._aliased > MAX_ALIASED_CHARACTERS:
            raise BadYamlError("its aliases expand too far")
        return value

    def _mapping(self, depth: int) -> dict[str, Value]:
        mapping: dict[str, Value] = {}
        for event in self._until("MappingEndEvent"):
            key = as_text(self.build(event, depth))
            value = self.build(next(self._events), depth)
            if key == "<<" and isinstance(value, dict):
                mapping = value | mapping
            else:
                mapping[key] = value
        return mapping

    def _until(self, closing: str) -> Iterator[yaml.Event]:
        for event in self._events:
            if type(event).__name__ == closing:
                return
            yield event
