"""Editing one value of a YAML file in place, so that the user's comments and layout stay.

It has the interface of `jsonedit`. Each edit is parsed again and refused unless it means exactly
what was asked, which covers anchors and whatever else a splice could get wrong.
"""

import json
from functools import lru_cache
from typing import Any

import yaml

from knight.errors import KnightError
from knight.workspace.jsonedit import Trail
from knight.workspace.text import newline_of, with_newline

_GONE = object()


@lru_cache(maxsize=4)  # every part of a connection reads the same file
def load(text: str) -> dict[str, object]:
    """The file's mapping, which is shared and must not be changed."""
    try:
        data = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f" (line {mark.line + 1})" if mark else ""
        raise KnightError(
            f"it is not valid YAML{line}.", "Correct it and try again; it was left as it is."
        ) from None
    if not isinstance(data, dict):
        raise KnightError("it is not a mapping of keys.", "Correct it and try again.")
    return data


def put(text: str, trail: Trail, value: object) -> str:
    """Set a value, creating what leads to it. A position past a list's end appends."""
    wanted = _with(load(text), trail, value)
    edited = _splice(text, trail, wanted)
    try:
        if load(edited) == wanted:
            return edited
    except KnightError:
        pass
    raise KnightError(
        f"{trail[0]} is written in a way that Knight cannot edit.",
        "Write each of its entries out on lines of its own, and try again.",
    )


def remove(text: str, trail: Trail) -> str:
    """Take out a member that is there."""
    return put(text, trail, _GONE)


def _with(data: Any, trail: Trail, value: object) -> Any:
    """A copy of parsed data with one value set or removed."""
    if not trail:
        return value
    key, kind = trail[0], list if isinstance(trail[0], int) else dict
    if data is not None and not isinstance(data, kind):
        raise KnightError(f"what holds {key} has the wrong form.", "Correct it and try again.")
    members: dict[object, object] = dict(enumerate(data or []) if kind is list else data or {})
    members[key] = _with(members.get(key), trail[1:], value)
    kept = {name: member for name, member in members.items() if member is not _GONE}
    return list(kept.values()) if kind is list else kept


def _splice(text: str, trail: Trail, wanted: Any) -> str:
    """Follow the trail through block collections, and rewrite the first member that is not one."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    if node is not None and node.flow_style:
        return json.dumps(wanted, ensure_ascii=False, indent=2, default=str) + "\n"
    for depth, key in enumerate(trail):
        members, indent = _members(node), node.start_mark.column if node else 0
        last = depth == len(trail) - 1
        if key not in members:
            at = _line_end(text, _end(node)) if depth else len(text)
            gap = newline_of(text) * bool(at and text[at - 1] != "\n")
            return text[:at] + gap + _block(text, key, wanted[key], indent) + text[at:]
        first, inner = members[key]
        if last or not (isinstance(inner, yaml.CollectionNode) and not inner.flow_style):
            stays = not last or len(wanted) == len(members)
            start = text.rfind("\n", 0, first.start_mark.index) + 1
            lines = _block(text, key, wanted[key], indent) if stays else ""
            return text[:start] + lines + text[_line_end(text, _end(inner)) :]
        node, wanted = inner, wanted[key]
    return text


def _members(node: Any) -> dict[str | int, tuple[yaml.Node, yaml.Node]]:
    """Each member's first node, which is its key if it has one, and its value."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: (key, value) for key, value in node.value}
    return {at: (item, item) for at, item in enumerate(node.value if node else [])}


def _end(node: Any) -> int:
    """Where a value's own text ends. A block's end mark lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _line_end(text: str, index: int) -> int:
    return text.find("\n", index - 1) + 1 or len(text)


def _block(text: str, key: str | int, value: object, indent: int) -> str:
    member = [value] if isinstance(key, int) else {key: value}
    dumped = yaml.safe_dump(member, sort_keys=False, allow_unicode=True, width=2**20)
    lines = "".join(" " * indent + line for line in dumped.splitlines(keepends=True))
    return with_newline(lines, newline_of(text))
