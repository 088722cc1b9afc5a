"""The workspace's skills, against the Agent Skills specification (agentskills.io)."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from knight.context.skills import FOLDER, MAIN, Skill, read_skills, skill_folders
from knight.notes.frontmatter import Frontmatter, as_text, read_frontmatter
from knight.upkeep.doctor.survey import Finding, Results, Survey
from knight.workspace.translation import _

_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_MOST_LINES = 500
_LINKED_FILE = r"\]\((?:\./)?((?:scripts|references|assets)/[^)#\s]+)"


def skills(survey: Survey) -> Results:
    """Each skill follows the specification, and can be given to agents."""
    for name in survey.names_in(FOLDER):
        folder = survey.root / FOLDER / name
        is_skill = survey.text(f"{FOLDER}/{name}/{MAIN}") is not None
        if folder.is_dir() and name[0] != "." and not (is_skill or any(skill_folders(folder))):
            step = _("Write one, with `name` and `description` in its frontmatter.")
            message = _("It is missing, so the skill never loads.")
            yield Finding("skills", f"{FOLDER}/{name}/{MAIN}", message, step)
    for skill in read_skills(survey.workspace):
        file = f"{skill.label}/{MAIN}"
        if skill.fault:
            message = _("It is held back from agents: {fault}.").format(fault=skill.fault)
            yield Finding(
                "skills", skill.label, message, _("Correct that; then run `knight sync`.")
            )
        if not skill.obstacle:
            for message, step in _frontmatter_faults(read_frontmatter(skill.text), skill.name):
                yield Finding("skills", file, message, step, 1)
            yield from _body_faults(skill, file)


def _frontmatter_faults(found: Frontmatter, folder: str) -> Iterator[tuple[str, str]]:
    values = found.values
    if found.warning:
        step = _("Put quotes around any value that has a colon in it.")
        yield _("Its frontmatter is not valid YAML, so some agents skip the skill."), step
    if lacks := [key for key in ("name", "description") if not as_text(values.get(key))]:
        step = _("Add {keys} between --- lines at the top.").format(
            keys=", ".join(f"`{key}:`" for key in lacks)
        )
        yield _("Its frontmatter has no {lacks}.").format(lacks=_(" or ").join(lacks)), step
    for key, longest in _LONGEST.items():
        if (length := len(as_text(values.get(key)))) > longest:
            yield (
                _("Its {key} has {length:,} characters; the limit is {longest:,}.").format(
                    key=key, length=length, longest=longest
                ),
                _("Shorten it."),
            )
    name = as_text(values.get("name"))
    if name and not (name == name.lower() and all(part.isalnum() for part in name.split("-"))):
        step = _("Use lower-case letters and digits, with single hyphens between words.")
        yield _("Its name, {name!r}, is not a valid one.").format(name=name), step
    elif name and name != folder:
        yield (
            _("Its name, {name!r}, is not its folder's.").format(name=name),
            _("Rename the one or the other."),
        )
    if not isinstance(values.get("metadata") or {}, dict):
        yield _("Its metadata is not a mapping."), _("Write it as `key: value` lines.")


def _body_faults(skill: Skill, file: str) -> Results:
    lines = skill.text.splitlines()
    if len(lines) > _MOST_LINES:
        message = _("It has {count:,} lines; a skill should stay under {most_lines}.").format(
            count=len(lines), most_lines=_MOST_LINES
        )
        step = _("Move the detail to {label}/references/.").format(label=skill.label)
        yield Finding("skills", file, message, step, _MOST_LINES + 1)
    for number, line in enumerate(lines, 1):
        for target in re.findall(_LINKED_FILE, line):
            if not (skill.folder / unquote(target)).exists():
                message = _("It links to {target}, which the skill does not have.").format(
                    target=target
                )
                yield Finding(
                    "skills", file, message, _("Add the file, or correct the link."), number
                )
