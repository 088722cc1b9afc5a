"""Knight's pieces of a TOML file. The slow editor is imported only when something changes."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from knight.agents.parts import Shared, runs_knight, server_name_taken
from knight.context.generated import OWNER_ONLY
from knight.errors import KnightError
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.text import dig, newline_of, with_newline

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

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


class _InToml(Shared):
    def edit(self, plan: Plan, change: "Callable[[TOMLDocument], None]") -> None:
        """Plan a change, in the line ends that the file has throughout."""
        import tomlkit

        text, _ = read_toml(plan, self.path)
        crlf = text.count("\r\n") == text.count("\n") and newline_of(text) == "\r\n"
        document = tomlkit.parse(with_newline(text, "\n") if crlf else text)
        change(document)
        edited = document.as_string()
        self.save(plan, with_newline(edited, "\r\n") if crlf else edited)
        read_toml(plan, self.path)  # never hand the agent a file that it cannot start with


class TomlServer(_InToml):
    """A table under `mcp_servers`."""

    def __init__(self, role: str, path: Path, name: str, entry: dict[str, object]) -> None:
        super().__init__(role, path)
        self.name = name
        self.entry = entry

    def install(self, plan: Plan) -> None:
        servers = read_toml(plan, self.path)[1].get(_SERVERS, {})
        current = dig(servers, self.name)
        with self.naming_the_file():
            if not isinstance(servers, dict):
                raise KnightError(f"{_SERVERS} is not a table.", "Correct it and try again.")
            if current is not None and not runs_knight(current):
                raise server_name_taken(self.name)
        if not isinstance(current, dict) or current | self.entry != current:
            self.edit(plan, self._put)

    def remove(self, plan: Plan) -> None:
        if runs_knight(dig(read_toml(plan, self.path)[1], _SERVERS, self.name)):
            self.edit(plan, self._take)

    def _put(self, document: "TOMLDocument") -> None:
        import tomlkit

        servers = document.get(_SERVERS)
        if servers is None:
            servers = tomlkit.table(is_super_table=True)
            servers[self.name] = self.entry
            document[_SERVERS] = servers
        elif self.name in servers:
            servers[self.name].update(self.entry)
        else:
            servers[self.name] = self.entry

    def _take(self, document: "TOMLDocument") -> None:
        del document.get(_SERVERS, {})[self.name]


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

        def change(document: "TOMLDocument") -> None:
            import tomlkit

            if wanted:
                # JSON's escapes are TOML's too, and keep the context on one line of the file.
                literal = json.dumps(wanted, ensure_ascii=False).replace("\x7f", "\\u007f")
                document[_INSTRUCTIONS] = tomlkit.value(literal)
            else:
                del document[_INSTRUCTIONS]

        self.edit(plan, change)
        if text is not None:
            plan.write(self.path, plan.read(self.path) or b"", mode=OWNER_ONLY)


def users_instructions(value: object) -> str:
    """`developer_instructions` without Knight's block."""
    before, found, rest = (value if isinstance(value, str) else "").partition(_BEGIN)
    return before.removesuffix("\n\n") + rest.rpartition(_END)[2] if found else before
