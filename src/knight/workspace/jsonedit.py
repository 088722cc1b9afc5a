"""Edits to JSON text that leave every other byte alone: comments, key order and layout.

The text must already be known to parse, as JSON or as JSON with comments and trailing commas.
The standard library's parser finds where each value ends, in a copy whose comments are blanked.
`remove` is the exact inverse of the `put` that added a member.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from knight.errors import KnightError
from knight.workspace.text import newline_of

Trail = Sequence[str | int]
"""Object keys and list positions from the top of the document down to one value."""

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_DECODER = json.JSONDecoder()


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
    bare = _without_comments(text)
    if position:
        comma = _next(bare, members[position - 1].end)
        return text[:comma] + text[comma + 1 : start] + text[end:]
    if bare[following := _next(bare, end)] == ",":
        return text[:start] + text[end:following] + text[following + 1 :]
    closing = newline_of(text) + _indent_at(text, opener)
    alone = start == opener + 1 and text.startswith(closing, end)
    return text[:start] + text[end + len(closing) * alone :]


def _next(text: str, start: int, passing: str = r"\s") -> int:
    """The position of the first character from `start` that is none of `passing`."""
    found = re.compile(f"[^{passing}]").search(text, start)
    return found.start() if found else len(text)


def _descend(text: str, trail: Trail) -> tuple[int, list[_Member], Trail]:
    """The deepest container on the trail, its members, and the keys that are not there."""
    text = plain(text)
    opener = _next(text, 0)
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
    """The members of an object or a list, in strict JSON."""
    members: list[_Member] = []
    end = opener + 1
    while text[start := _next(text, end, r"\s,")] not in "}]":
        key, value_start = len(members), start
        if text[opener] == "{":
            key, end = _DECODER.raw_decode(text, start)
            value_start = _next(text, end, r"\s:")
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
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
    return _blanked(_without_comments(text), r",(?=\s*+[}\]])")


def _without_comments(text: str) -> str:
    return _blanked(text, r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")


def _blanked(text: str, pattern: str) -> str:
    """Text with spaces in place of what a pattern matches outside strings."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else re.sub(r"[^\n]", " ", found[0])

    return re.sub(f"{_STRING}|{pattern}", blank, text)
