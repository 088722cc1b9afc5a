"""OpenClaw's config, changed only through its own command: it rolls back other writers."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knight.errors import KnightError, NotFoundError
from knight.workspace import openclaw_config
from knight.workspace.secrets import redact
from knight.workspace.text import dig

STATE, CONFIG = "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH"

Values = dict[str, Any]
"""Settings by their keys joined with spaces, since a plugin's id can hold dots. None is unset."""

_SECONDS = 600


def active_profile() -> dict[str, str]:
    """The variables that name the profile in use now, for use from any later environment."""
    return {STATE: str(openclaw_config.state_dir()), CONFIG: str(openclaw_config.config_path())}


def program() -> str | None:
    """The `openclaw` command, if it is installed."""
    from shutil import which

    return which("openclaw")


def require_program() -> str:
    """The `openclaw` command."""
    if found := program():
        return found
    raise NotFoundError(
        "The `openclaw` command is not on PATH, and only it may change OpenClaw's settings.",
        "Install OpenClaw, or add its folder to PATH, and try again.",
    )


def value_of(config: object, key: str) -> Any:
    """One setting."""
    return dig(config, *key.split(" "))


def as_patch(values: Values) -> dict[str, Any]:
    """The nested object that `openclaw config patch` takes. Unsetting a key covers those below."""
    patch: dict[str, Any] = {}
    for key in sorted(values, reverse=True):  # a key after the keys below it
        *parents, last = key.split(" ")
        holder = patch
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[last] = values[key]
    return patch


class Profile:
    """One OpenClaw profile. Each command takes seconds, so settings are read from the file."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self.variables = {**active_profile(), **variables}
        self.config_path = Path(self.variables[CONFIG])
        self.plugins = Path(self.variables[STATE], "extensions")

    def config(self) -> object:
        """The settings as they are now."""
        return openclaw_config.load_config(self.config_path)

    def differing(self, values: Values) -> Values:
        """Those of these values that the config does not have."""
        config = self.config()
        return {key: value for key, value in values.items() if value_of(config, key) != value}

    def set(self, values: Values) -> None:
        """Give settings these values, in one command or none."""
        if changes := self.differing(values):
            self.run("config", "patch", "--stdin", given=json.dumps(as_patch(changes)))

    def run(self, *words: str, given: str = "") -> None:
        """Run one `openclaw` command to its end."""
        import subprocess

        try:
            done = subprocess.run(
                [require_program(), *words],
                input=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env={**os.environ, **self.variables, "NO_COLOR": "1"},
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            said = f"It did not end within {_SECONDS} seconds."
        else:
            if not done.returncode:
                return
            said = redact(done.stderr.strip() or done.stdout.strip()).text[-1500:]
            said = said or f"It ended with status {done.returncode}."
        raise KnightError(
            f"`openclaw {' '.join(words[:2])}` failed:\n{said}",
            "Correct that and run this command again; it goes on from where it stopped.",
        )
