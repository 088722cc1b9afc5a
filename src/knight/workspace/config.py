"""Settings as they apply to one workspace: the environment, its own config, then the user's."""

import os
from pathlib import Path

from knight.errors import KnightError
from knight.workspace import settings
from knight.workspace.config_keys import nearest_key, read_keys
from knight.workspace.notices import Notice
from knight.workspace.paths import expand, knight_home
from knight.workspace.settings import Setting
from knight.workspace.text import parse_json_object, read_text
from knight.workspace.translation import _

_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list of texts in quotes",
    dict: "an object",
}
_PATHS = (settings.REFLECTIONS_DIR, settings.LOGS_DIR, settings.MEMORY_FILE)
_OPT_OUTS = (
    '{"capture": {"enabled": false, "skip_folders": ["~/clients"], "skip_agents": ["codex"]}}'
)
_ADDED_UP = (settings.CAPTURE_SKIP_FOLDERS, settings.RECALL_SKIP_FOLDERS)
"""A workspace's list does not cancel the user's."""


def user_config_path() -> Path:
    """The config that applies to every workspace, and remembers the usual one."""
    return knight_home() / "config.json"


class Config:
    """Config files read once, the last one winning. `config[SETTING]` is checked and typed."""

    def __init__(self, *paths: Path) -> None:
        self._files = [
            (path, read_keys(parse_json_object(read_text(path) or "", path)))
            for path in reversed(paths)
        ]

    def __getitem__[T](self, setting: Setting[T]) -> T:
        origin, value = self._find(setting)
        if setting.key == settings.CAPTURE_ENABLED.key and self.capture_stopped():
            value = False
        expected = type(setting.default)
        if type(value) is int and expected in (str, float):  # a chat id typed without quotes
            value = expected(value)  # type: ignore[call-arg]
        wrong_items = isinstance(value, list) and not all(isinstance(v, str) for v in value)
        if type(value) is not expected or wrong_items:
            raise KnightError(
                f"{origin}: {setting.key} must be {_TYPE_NAMES[expected]}.",
                "Correct it, or remove it to get the default.",
            )
        if setting in _PATHS:
            try:
                expand(str(value), Path.home())
            except KnightError as error:
                problem = f"{origin}: {setting.key} cannot be used. {error.problem}"
                raise KnightError(problem, error.next_step) from None
        return value

    def capture_stopped(self) -> Notice | None:
        """Why nothing is captured or imported, where an opt-out cannot be understood."""
        for path, reading in self._files:
            for key in reading.unclear:
                return Notice(
                    "capture-stopped",
                    _(
                        'Capture is stopped, since "{key}" may be meant to limit it '
                        "and is not clear."
                    ).format(key=key),
                    _("Write it as in {example}, or remove it.").format(example=_OPT_OUTS),
                    str(path),
                )
        return None

    def notices(self) -> list[Notice]:
        """The keys that have no effect, and an opt-out that is not clear."""
        found = [stopped] if (stopped := self.capture_stopped()) else []
        for path, reading in self._files:
            for key in reading.unknown:
                near = nearest_key(key, 0.75)
                step = _("Did you mean {key}?").format(key=near) if near else _("Remove it.")
                cause = _('"{key}" is not a setting.').format(key=key)
                found.append(Notice("config", cause, step, str(path)))
        return found

    def origin[T](self, setting: Setting[T]) -> str:
        """The variable or file that a setting's value comes from, for messages."""
        return self._find(setting)[0]

    def is_set[T](self, setting: Setting[T]) -> bool:
        """Whether the user gave a setting a value."""
        return self.origin(setting) != "the default"

    def _find[T](self, setting: Setting[T]) -> tuple[str, object]:
        if setting.variable and (value := os.environ.get(setting.variable)):
            return setting.variable, value
        found = [
            (path, r.values[setting.key]) for path, r in self._files if setting.key in r.values
        ]
        if not found:
            return "the default", setting.default
        lists = [value for path, value in found if isinstance(value, list)]
        if setting in _ADDED_UP and len(lists) == len(found):
            return str(found[0][0]), [item for items in lists for item in items]
        return str(found[0][0]), found[0][1]
