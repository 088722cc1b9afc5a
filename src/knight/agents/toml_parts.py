"""Knight's pieces of a TOML file. The slow editor is imported only when something changes."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from knight.agents.parts import Shared, naming, runs_knight, server_name_taken
from knight.context.generated import OWNER_ONLY
from knight.errors import KnightError
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.text import dig, newline_of, with_newline

_SERVERS = "mcp_servers"
_INSTRUCTIONS = "developer_instructions"
_BEGIN, _END = "<knight-context>\n", "</knight-context>"


def read_toml(plan: Plan, path: Path) -> tuple[str, dict[str, object]]:
    """A TOML file's text and table; both empty where there is no file."""
    text = plan.read_text(path.resolve()) or ""
    try:
        return text, tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise KnightError(
            f"{shorten(path)} is not valid TOML: {error}.",
            "Correct it and try again; it was left as it is.",
        ) from None


def _edits(text: str, trail: tuple[str, ...], value: object) -> Iterator[str]:
    """Ways to set a key one or two deep, or with None to remove it. The neatest is first."""
    import tomlkit

    for inline in (False, True):
        document = tomlkit.parse(text)
        holder = document.get(trail[0]) if len(trail) > 1 else document
        item = value
        if isinstance(value, str):  # JSON's escapes are TOML's too, and keep it on one line
            item = tomlkit.value(json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f"))
        elif isinstance(value, dict) and inline:  # a table's header would capture later keys
            item = tomlkit.inline_table()
            item.update(value)
        if holder is None:
            holder = tomlkit.table(is_super_table=True)
            holder[trail[-1]] = item
            document[trail[0]] = holder
        elif value is None:
            del holder[trail[-1]]
        else:
            holder[trail[-1]] = item
        yield document.as_string()


def _without(data: dict[str, object], trail: tuple[str, ...]) -> dict[str, object]:
    rest, inner = dict(data), data.get(trail[0])
    rest.pop(trail[0], None)
    if len(trail) > 1 and isinstance(inner, dict) and (left := _without(inner, trail[1:])):
        rest[trail[0]] = left
    return rest


class _InToml(Shared):
    def put(self, plan: Plan, trail: tuple[str, ...], value: object) -> None:
        """Plan to set or remove a key, having checked that nothing else changes its meaning."""
        text, before = read_toml(plan, self.path)
        crlf = text.count("\r\n") == text.count("\n") and newline_of(text) == "\r\n"
        for edited in _edits(with_newline(text, "\n") if crlf else text, trail, value):
            with suppress(tomllib.TOMLDecodeError):
                after = tomllib.loads(edited)
                if (dig(after, *trail), _without(after, trail)) == (value, _without(before, trail)):
                    self.save(plan, with_newline(edited, "\r\n") if crlf else edited)
                    return
        raise KnightError(
            f"{shorten(self.path)}: {trail[0]} is written in a way that Knight cannot edit.",
            "Give each table a [header] of its own, and try again.",
        )


class TomlServer(_InToml):
    """A table under `mcp_servers`."""

    def __init__(self, role: str, path: Path, name: str, entry: dict[str, object]) -> None:
        super().__init__(role, path)
        self.name = name
        self.entry = entry

    def install(self, plan: Plan) -> None:
        servers = read_toml(plan, self.path)[1].get(_SERVERS, {})
        current = dig(servers, self.name)
        with naming(self.path):
            if not isinstance(servers, dict):
                raise KnightError(f"{_SERVERS} is not a table.", "Correct it and try again.")
            if current is not None and not runs_knight(current):
                raise server_name_taken(self.name)
        wanted = (current if isinstance(current, dict) else {}) | self.entry
        if wanted != current:
            self.put(plan, (_SERVERS, self.name), wanted)

    def remove(self, plan: Plan) -> None:
        if runs_knight(dig(read_toml(plan, self.path)[1], _SERVERS, self.name)):
            self.put(plan, (_SERVERS, self.name), None)


class TomlDefault(_InToml):
    """A top-level number, unless the user has chosen one."""

    def __init__(self, role: str, path: Path, key: str, value: int) -> None:
        super().__init__(role, path)
        self.key = key
        self.value = value

    def install(self, plan: Plan) -> None:
        if self.key not in read_toml(plan, self.path)[1]:
            self.put(plan, (self.key,), self.value)

    def remove(self, plan: Plan) -> None:
        if read_toml(plan, self.path)[1].get(self.key) == self.value:
            self.put(plan, (self.key,), None)


class TomlInstructions(_InToml):
    """Knight's block at the end of `developer_instructions`; None for no block."""

    def __init__(self, path: Path, text: str | None) -> None:
        super().__init__("context", path)
        self.text = text

    def install(self, plan: Plan) -> None:
        self._set(plan, self.text)

    def remove(self, plan: Plan) -> None:
        self._set(plan, None)

    def _set(self, plan: Plan, text: str | None) -> None:
        current = read_toml(plan, self.path)[1].get(_INSTRUCTIONS, "")
        if not isinstance(current, str):
            raise KnightError(f"{shorten(self.path)}: {_INSTRUCTIONS} is not text.", "Correct it.")
        wanted = users_instructions(current)
        if text is not None:
            wanted += "\n\n" * bool(wanted) + _BEGIN + text + _END
        if wanted == current:
            return
        self.put(plan, (_INSTRUCTIONS,), wanted or None)
        if text is not None:
            plan.write(self.path, plan.read(self.path) or b"", mode=OWNER_ONLY)


def users_instructions(value: object) -> str:
    """`developer_instructions` without Knight's block."""
    before, found, rest = (value if isinstance(value, str) else "").partition(_BEGIN)
    return before.removesuffix("\n\n") + rest.rpartition(_END)[2] if found else before


def knights_instructions(value: object) -> str:
    """Knight's block in `developer_instructions`."""
    return (value if isinstance(value, str) else "").partition(_BEGIN)[2].rpartition(_END)[0]
