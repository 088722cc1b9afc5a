"""Settings as they apply to one workspace: the environment, its own config, then the user's."""

import os
from pathlib import Path
from typing import TypeVar

from knight.errors import KnightError
from knight.workspace.paths import knight_home
from knight.workspace.settings import Setting
from knight.workspace.text import dig, parse_json_object, read_text

T = TypeVar("T")

_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list of texts in quotes",
    dict: "an object",
}


def user_config_path() -> Path:
    """The config that applies to every workspace, and remembers the usual one."""
    return knight_home() / "config.json"


class Config:
    """Config files read once, the last one winning. `config[SETTING]` is checked and typed."""

    def __init__(self, *paths: Path) -> None:
        self._files = [
            (path, parse_json_object(read_text(path) or "", path)) for path in reversed(paths)
        ]

    def __getitem__(self, setting: Setting[T]) -> T:
        origin, value = self._find(setting)
        expected = type(setting.default)
        if type(value) is int and expected in (str, float):  # a chat id typed without quotes
            value = expected(value)  # type: ignore[call-arg]
        wrong_items = isinstance(value, list) and not all(isinstance(v, str) for v in value)
        if type(value) is not expected or wrong_items:
            raise KnightError(
                f"{origin}: {setting.key} must be {_TYPE_NAMES[expected]}.",
                "Correct it, or remove it to get the default.",
            )
        return value

    def origin(self, setting: Setting[T]) -> str:
        """The variable or file that a setting's value comes from, for messages."""
        return self._find(setting)[0]

    def is_set(self, setting: Setting[T]) -> bool:
        """Whether the user gave a setting a value."""
        return self.origin(setting) != "the default"

    def _find(self, setting: Setting[T]) -> tuple[str, object]:
        if setting.variable and (value := os.environ.get(setting.variable)):
            return setting.variable, value
        for path, data in self._files:
            found = dig(data, *setting.key.split("."))
            if found is not None:
                return str(path), found
        return "the default", setting.default
