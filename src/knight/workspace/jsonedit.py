"""Edits to JSON text that leave every other byte alone: comments, key order and layout.

The text must already be known to parse, as JSON or as JSON with comments and trailing commas.
`remove` is the exact inverse of the `put` that added a member.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knight.errors import KnightError
from knight.workspace.text import newline_of

Trail = Sequence[str | int]
"""Object keys and list positions from the top of the document down to one value."""

_TOKEN = r"""//[^\n]*|/\*[\s\S]*?\*/|"(?:[^"\\]|\\.)*+"|[{}\[\],:]|[^\s{}\[\],:"/]+"""


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def put(text: str, trail: Trail, value: object) -> str:
    """Set a value, creating what leads to it. A position past a list's end appends."""
    if not text.strip():
        text = "{}\n"
    opener, members, rest = _descend(text, trail)
    if not rest:
        member = _named(members, trail[-1])
        assert member is not None
        rendered = _render(text, value, _indent_at(text, member.start))
        return text[: member.value_start] + rendered + text[member.end :]
    for key in reversed(rest[1:]):
        value = [value] if isinstance(key, int) else {key: value}
    label = "" if isinstance(rest[0], int) else json.dumps(rest[0], ensure_ascii=False) + ": "
    newline = newline_of(text)
    if not members:
        outer = _indent_at(text, opener)
        inner = outer + _step(text)
        added = f"{newline}{inner}{label}{_render(text, value, inner)}{newline}{outer}"
        return text[: opener + 1] + added + text[opener + 1 :]
    last = members[-1]
    if "\n" in text[opener : last.start]:
        indent = _indent_at(text, last.start)
        added = f",{newline}{indent}{label}{_render(text, value, indent)}"
    else:
        added = f", {label}{json.dumps(value, ensure_ascii=False)}"
    return text[: last.end] + added + text[last.end :]


def remove(text: str, trail: Trail) -> str:
    """Take a member out, if it is there."""
    if not text.strip():
        return text
    opener, members, rest = _descend(text, trail)
    member = None if rest else _named(members, trail[-1])
    if member is None:
        return text
    position = members.index(member)
    start, end = len(text[: member.start].rstrip()), member.end
    if "//" in text[text.rfind("\n", 0, start) + 1 : start] and text[start - 1] not in ",{[":
        start = member.start  # the line break ends a comment
    if position:
        comma = next(_tokens(text, members[position - 1].end))
        return text[: comma.start()] + text[comma.end() : start] + text[end:]
    following = next(_tokens(text, end))
    if following[0] == ",":
        return text[:start] + text[end : following.start()] + text[following.end() :]
    closing = newline_of(text) + _indent_at(text, opener)
    alone = start == opener + 1 and text.startswith(closing, end)
    return text[:start] + text[end + len(closing) * alone :]


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token in re.compile(_TOKEN).finditer(text, start) if token[0][0] != "/")


def _descend(text: str, trail: Trail) -> tuple[int, list[_Member], Trail]:
    """The deepest container on the trail, its members, and the keys that are not there."""
    opener = next(_tokens(text, 0)).start()
    for depth, key in enumerate(trail):
        if text[opener] != ("[" if isinstance(key, int) else "{"):
            where = ".".join(map(str, trail[:depth])) or "The top level"
            kind = "a list" if isinstance(key, int) else "an object"
            raise KnightError(f"{where} is not {kind}.", "Correct it and try again.")
        members = _members(text, opener)
        member = _named(members, key)
        if member is None:
            return opener, members, trail[depth:]
        if depth < len(trail) - 1:
            opener = member.value_start
    return opener, members, ()


def _named(members: list[_Member], key: str | int) -> _Member | None:
    return next((member for member in reversed(members) if member.key == key), None)


def _members(text: str, opener: int) -> list[_Member]:
    members: list[_Member] = []
    tokens = _tokens(text, opener + 1)
    for first in tokens:
        if first[0] in ("}", "]"):
            break
        if first[0] == ",":
            continue
        key: str | int = len(members)
        value = first
        if text[opener] == "{":
            key = json.loads(first[0]) if first[0].startswith('"') else first[0]
            _colon, value = next(tokens), next(tokens)
        last, depth = value, int(value[0] in ("{", "["))
        while depth:
            last = next(tokens)
            depth += (last[0] in ("{", "[")) - (last[0] in ("}", "]"))
        members.append(_Member(key, first.start(), value.start(), last.end()))
    return members


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(text: str) -> str:
    indented = re.search(r'\n([ \t]+)"', text)
    return indented[1] if indented else "  "


def _render(text: str, value: object, indent: str) -> str:
    rendered = json.dumps(value, indent=_step(text), ensure_ascii=False)
    return rendered.replace("\n", newline_of(text) + indent)


def plain(text: str) -> str:
    """JSON with comments and trailing commas as strict JSON, with everything in its place."""
    string = r'"(?:[^"\\]|\\.)*+"?'

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else re.sub(r"[^\n]", " ", found[0])

    text = re.sub(rf"{string}|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)", blank, text)
    return re.sub(rf"{string}|,(?=\s*+[}}\]])", blank, text)
