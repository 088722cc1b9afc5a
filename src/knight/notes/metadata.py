"""Writing frontmatter: one key at a time, leaving comments, order and other keys as they are."""

import re
import sys
from collections.abc import Mapping

from knight.errors import RefusedError, UsageError
from knight.notes.frontmatter import Entry, entries, read_frontmatter
from knight.notes.model import Value
from knight.notes.splice import Splice, apply_splices
from knight.workspace.patterns import regex
from knight.workspace.text import newline_of, with_newline

_LEADING_KEYS = ("title", "type", "permalink", "tags")
_BLOCK_LIST = regex(r"[ \t]*(?:#.*)?\r?\n( *)- ")
_BROKEN_VALUE = regex(r"[^\r\n]*(?:\r?\n[ \t]+[^\r\n]*)*")


def metadata_splices(path: str, text: str, changes: Mapping[str, Value]) -> list[Splice]:
    """What sets these keys; None removes one. A key that has its value already is left alone."""
    front, line_end = read_frontmatter(text), newline_of(text)
    source = text[front.start : front.end]
    present = entries(source)
    splices, added = [], ""
    for key, value in changes.items():
        if not key.strip() or key != key.strip() or not key.isprintable() or len(key) > 100:
            raise UsageError(f"{key!r} cannot be a frontmatter key.", "Use a short, plain name.")
        own = [entry for entry in present if entry.key == key]
        if value is None:
            splices += [Splice(e.start, _line_after(source, e), "") for e in own]
        elif not own:
            added += _dump({key: value}) + "\n"
        elif repr(front.values.get(key)) != repr(value):
            splices.append(_new_value(source, own[-1], value))
    if added:
        splices.append(
            Splice(len(source), len(source), added if front.present else f"---\n{added}---\n")
        )
    splices = [
        Splice(front.start + start, front.start + end, with_newline(new, line_end))
        for start, end, new in splices
    ]
    after = read_frontmatter(apply_splices(text, splices))
    kept = {key: value for key, value in front.values.items() if key not in changes}
    if (
        {key: value for key, value in after.values.items() if key not in changes} != kept
        or any((value is None) == (key in after.values) for key, value in changes.items())
        or (after.warning and not front.warning)
    ):
        raise RefusedError(
            f"The frontmatter of {path} cannot be changed key by key without harming other keys.",
            "Use find_replace on it instead.",
        )
    return splices


def with_metadata(path: str, text: str, changes: Mapping[str, Value]) -> str:
    """The text with these keys set."""
    return apply_splices(text, metadata_splices(path, text, changes)) if changes else text


def compose(path: str, content: str, values: Mapping[str, Value]) -> str:
    """A new note: `values` over the content's own frontmatter, with the usual keys first."""
    content = content.removeprefix("\ufeff")
    own = read_frontmatter(content)
    merged = own.values | dict(values)
    if own.values and not entries(content[own.start : own.end]):  # JSON, or other flow style
        content, values = content[own.body :], merged
    leading = {key: merged[key] for key in _LEADING_KEYS if merged.get(key) not in (None, [])}
    others = {key: value for key, value in values.items() if key not in _LEADING_KEYS}
    content = with_metadata(path, content, dict.fromkeys(_LEADING_KEYS) | others)
    front, line_end = read_frontmatter(content), newline_of(content)
    head = "".join(_dump({key: value}) + "\n" for key, value in leading.items())
    rest, body = content[front.start : front.end], content[front.body :]
    if body and not body.startswith(line_end):
        body = "\n" + body
    ending = "\n" if body and not body.endswith("\n") else ""
    return with_newline(f"---\n{head}{rest}---\n{body}{ending}", line_end)


def _new_value(source: str, entry: Entry, value: Value) -> Splice:
    start, end = entry.colon + 1, _value_end(source, entry)
    listed = _BLOCK_LIST.match(source, start, entry.end)
    if listed and isinstance(value, list) and value:
        indent = "\n" + listed[1]
        return Splice(listed.end(1), end, _dump(value, block=True).replace("\n", indent))
    written = _dump({"k": value}).removeprefix("k:")
    return Splice(start, end, written)


def _value_end(source: str, entry: Entry) -> int:
    """Where the value stops, before any comment that follows it."""
    import yaml

    end = entry.colon + 1
    closers = (yaml.ScalarToken, yaml.AliasToken, yaml.FlowSequenceEndToken)
    piece = source[entry.start : entry.end]
    try:
        for token in yaml.scan(piece, Loader=yaml.BaseLoader):
            if isinstance(token, (*closers, yaml.FlowMappingEndToken)) and token.end_mark:
                end = max(end, entry.start + len(piece[: token.end_mark.index].rstrip()))
    except yaml.YAMLError:
        broken = _BROKEN_VALUE.match(source, entry.colon + 1, entry.end)
        return broken.end() if broken else end
    return end


def _line_after(source: str, entry: Entry) -> int:
    return source.index("\n", _value_end(source, entry)) + 1


def _dump(value: Value, block: bool = False) -> str:
    """YAML with each text on one line, so that no value can pass for a key or a closing `---`."""
    import yaml

    def node(value: Value, flow: bool) -> yaml.Node:
        if isinstance(value, dict):
            pairs = [(node(str(key), True), node(item, True)) for key, item in value.items()]
            return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=False)
        if isinstance(value, list):
            flow = flow and not any(isinstance(item, dict | list) for item in value)
            items = [node(item, True) for item in value]
            return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=flow)
        if isinstance(value, str) and not value.isprintable():
            return yaml.ScalarNode("tag:yaml.org,2002:str", value, style='"')
        if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return yaml.ScalarNode("tag:yaml.org,2002:timestamp", value)
        return yaml.representer.SafeRepresenter().represent_data(value)

    text: str = yaml.serialize(
        node(value, not block), Dumper=yaml.SafeDumper, allow_unicode=True, width=sys.maxsize
    )
    return text.removesuffix("\n")
