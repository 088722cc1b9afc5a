"""The files that a new workspace starts with. Those of another language are in `stock/CODE/`."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from knight.workspace import conventions, settings
from knight.workspace.config import Config

_FOLDER = Path(__file__).with_name("stock")
_PLACEHOLDER = r"\{\{(AI_NAME|USER_NAME|TIMEZONE|LANGUAGE)\}\}"

TEMPLATES = (*conventions.STANDING_FILES, "memory/TEMPLATE-daily.md")


@cache
def _sources(name: str) -> dict[str, str]:
    """A template's text in each language, by its code."""
    folders = {"en": _FOLDER} | {folder.name: folder for folder in _FOLDER.glob("??")}
    return {code: (at / f"{name}.txt").read_text(encoding="utf-8") for code, at in folders.items()}


def render(name: str, values: Mapping[str, str], language: str = "en") -> str:
    """A template in a language, by its code, with its placeholders filled in, literally."""
    sources = _sources(name)
    return _filled(sources.get(language, sources["en"]), values)


def _filled(source: str, values: Mapping[str, str]) -> str:
    return re.sub(_PLACEHOLDER, lambda match: values[match[1]], source)


def is_blank(name: str, text: str) -> bool:
    """Whether text is template `name` with nothing of the user's in it, not even a name."""
    return text.split() in map(str.split, _sources(name).values())


def is_unedited(path: str, text: str, config: Config) -> bool:
    """Whether a file is one of Knight's templates, with at most setup's answers filled in."""
    name = conventions.TEMPLATE_OF.get(path, path)
    if name not in TEMPLATES:
        return False
    answers = (settings.AI_NAME, settings.USER_NAME, settings.TIMEZONE, settings.LANGUAGE)
    values = {setting.key.upper(): config[setting] for setting in answers}
    filled = (_filled(source, values).split() for source in _sources(name).values())
    return is_blank(name, text) or text.split() in filled


def outline(name: str) -> set[str]:
    """The headings and table heads of template `name`, in any language."""
    lines = "\n".join(_sources(name).values()).split("\n")
    return {line for line in lines if line.startswith(("#", "|"))}


def heading_in(text: str, english: str) -> str:
    """One of the templates' headings, in the language in which a file's text has it."""
    for name in TEMPLATES:
        versions = (re.findall(r"(?m)^#+ (.*)", source) for source in _sources(name).values())
        for original, *translations in zip(*versions, strict=True):
            for heading in translations if original == english else ():
                if re.search(rf"(?m)^#+ {re.escape(heading)}\s*$", text):
                    return str(heading)
    return english
