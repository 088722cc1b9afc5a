"""The files that a new workspace starts with."""

import re
from collections.abc import Mapping
from pathlib import Path

from knight.workspace import conventions, settings
from knight.workspace.config import Config
from knight.workspace.text import with_newline

_FOLDER = Path(__file__).with_name("stock")
_PLACEHOLDER = r"\{\{(AI_NAME|USER_NAME|TIMEZONE|LANGUAGE)\}\}"

TEMPLATES = (*conventions.STANDING_FILES, "memory/TEMPLATE-daily.md")


def _source(name: str) -> str:
    return (_FOLDER / f"{name}.txt").read_text(encoding="utf-8")


def render(name: str, values: Mapping[str, str]) -> str:
    """A template with AI_NAME, USER_NAME, TIMEZONE and LANGUAGE filled in, literally."""
    return re.sub(_PLACEHOLDER, lambda match: values[match[1]], _source(name))


def is_blank(name: str, text: str) -> bool:
    """Whether text is template `name` with nothing of the user's in it, not even a name."""
    return with_newline(text, "\n").split() == _source(name).split()


def is_unedited(path: str, text: str, config: Config) -> bool:
    """Whether a file is one of Knight's templates, with at most setup's answers filled in."""
    name = conventions.TEMPLATE_OF.get(path, path)
    if name not in TEMPLATES:
        return False
    answers = (settings.AI_NAME, settings.USER_NAME, settings.TIMEZONE, settings.LANGUAGE)
    values = {setting.key.upper(): config[setting] for setting in answers}
    return is_blank(name, text) or text.split() == render(name, values).split()


def outline(name: str) -> set[str]:
    """The headings and table heads of template `name`."""
    return {line for line in _source(name).split("\n") if line.startswith(("#", "|"))}
