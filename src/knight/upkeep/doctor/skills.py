"""The workspace's skills, against the Agent Skills specification (agentskills.io)."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from knight.context.skills import FOLDER, MAIN, Skill, read_skills, skill_folders
from knight.notes.frontmatter import Frontmatter, as_text, read_frontmatter
from knight.upkeep.doctor.survey import Finding, Results, Survey

_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_MOST_LINES = 500
_LINKED_FILE = r"\]\((?:\./)?((?:scripts|references|assets)/[^)#\s]+)"


def skills(survey: Survey) -> Results:
    """Each skill follows the specification, and can be given to agents."""
    for name in survey.names_in(FOLDER):
        folder = survey.root / FOLDER / name
        is_skill = survey.text(f"{FOLDER}/{name}/{MAIN}") is not None
        if folder.is_dir() and name[0] != "." and not (is_skill or any(skill_folders(folder))):
            step = "Write one, with `name` and `description` in its frontmatter."
            message = "It is missing, so the skill never loads."
            yield Finding("skills", f"{FOLDER}/{name}/{MAIN}", message, step)
    for skill in read_skills(survey.workspace):
        file = f"{skill.label}/{MAIN}"
        if skill.fault:
            message = f"It is held back from agents: {skill.fault}."
            yield Finding("skills", skill.label, message, "Correct that; then run `knight sync`.")
        if not skill.obstacle:
            for message, step in _frontmatter_faults(read_frontmatter(skill.text), skill.name):
                yield Finding("skills", file, message, step, 1)
            yield from _body_faults(skill, file)


def _frontmatter_faults(found: Frontmatter, folder: str) -> Iterator[tuple[str, str]]:
    values = found.values
    if found.warning:
        step = "Put quotes around any value that has a colon in it."
        yield "Its frontmatter is not valid YAML, so some agents skip the skill.", step
    if lacks := [key for key in ("name", "description") if not as_text(values.get(key))]:
        step = f"Add {' and '.join(f'`{key}:`' for key in lacks)} between --- lines at the top."
        yield f"Its frontmatter has no {' or '.join(lacks)}.", step
    for key, longest in _LONGEST.items():
        if (length := len(as_text(values.get(key)))) > longest:
            yield f"Its {key} has {length:,} characters; the limit is {longest:,}.", "Shorten it."
    name = as_text(values.get("name"))
    if name and not (name == name.lower() and all(part.isalnum() for part in name.split("-"))):
        step = "Use lower-case letters and digits, with single hyphens between words."
        yield f"Its name, {name!r}, is not a valid one.", step
    elif name and name != folder:
        yield f"Its name, {name!r}, is not its folder's.", "Rename the one or the other."
    if not isinstance(values.get("metadata") or {}, dict):
        yield "Its metadata is not a mapping.", "Write it as `key: value` lines."


def _body_faults(skill: Skill, file: str) -> Results:
    lines = skill.text.splitlines()
    if len(lines) > _MOST_LINES:
        message = f"It has {len(lines):,} lines; a skill should stay under {_MOST_LINES}."
        step = f"Move the detail to {skill.label}/references/."
        yield Finding("skills", file, message, step, _MOST_LINES + 1)
    for number, line in enumerate(lines, 1):
        for target in re.findall(_LINKED_FILE, line):
            if not (skill.folder / unquote(target)).exists():
                message = f"It links to {target}, which the skill does not have."
                yield Finding("skills", file, message, "Add the file, or correct the link.", number)
