"""Skills: folders with a SKILL.md, read whole, and the reasons to hold one back from agents."""

import os
import re
import stat
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from knight.context.generated import OWNER_ONLY
from knight.context.records import SkillCost
from knight.index.store.scopes import scope_of_text
from knight.workspace.disk import Node
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.paths import names_in
from knight.workspace.secrets import redact, summarise
from knight.workspace.text import decode

FOLDER = "skills"
MAIN = "SKILL.md"
COPY_RECORD = ".knight-copy.json"
"""Marks a folder as Knight's copy of a skill, and lists the files that Knight put there."""

_MOST_BYTES = 10 * 2**20
_NOT_COPIED = {".git", ".venv", "venv", "node_modules", "__pycache__", ".DS_Store"}
_DEEPEST = 3


class Skill:
    """One skill. `label` is its folder as the user knows it."""

    def __init__(self, folder: Path, label: str) -> None:
        self.folder = folder
        self.label = label
        self.name = folder.name
        self.files: dict[str, Node] = {}
        """By their paths in the folder."""
        self.obstacle = ""
        """What rules out a copy, other than a secret. Only `fault` looks for those."""

    @classmethod
    def read(cls, folder: Path, label: str) -> Skill:
        """The skill in a folder, with its scripts and references."""
        skill = cls(folder, label)
        try:
            skill.obstacle = skill._read_files()
        except OSError as error:
            skill.obstacle = f"{error.filename} cannot be read ({error.strerror})"
        return skill

    @property
    def text(self) -> str:
        """The text of its SKILL.md."""
        return decode(self.files[MAIN].data) if MAIN in self.files else ""

    @property
    def description(self) -> str:
        """When to use it, on one line."""
        from knight.notes.frontmatter import as_text, read_frontmatter

        return " ".join(as_text(read_frontmatter(self.text).values.get("description")).split())

    @cached_property
    def fault(self) -> str:
        """Why no agent gets it, if that is so. A script with a secret cut out would only fail."""
        return self.obstacle or next(self._secrets(), "")

    @property
    def held_back(self) -> Notice:
        """The same, for the user."""
        problem = f"The skill {self.label} is held back from agents: {self.fault}."
        return Notice("skill", problem, "Correct that, and run `knight sync`.", self.label)

    def cost(self) -> SkillCost:
        """What it takes of an agent's context, in characters."""
        from knight.notes.frontmatter import read_frontmatter

        return SkillCost(
            name=self.name,
            path=self.label,
            listed=len(self.name) + len(self.description),
            used=len(self.text) - read_frontmatter(self.text).body,
            files=len(self.files),
            skipped=self.fault or None,
        )

    def _secrets(self) -> Iterator[str]:
        for path, node in self.files.items():
            text = decode(node.data)
            if "\0" not in text and (held := redact(text).held):
                yield f"{path} holds {summarise(held)}"

    def _read_files(self) -> str:
        real, size = self.folder.resolve(), 0
        for parent, folders, names in os.walk(real, onerror=_raise):
            folders[:] = sorted(set(folders) - _NOT_COPIED)
            for name in [*sorted(set(names) - _NOT_COPIED), *folders]:
                file = Path(parent, name)
                path = file.relative_to(real).as_posix()
                if file.is_symlink() and not (file.is_file() and real in file.resolve().parents):
                    return f"{path} is a link to something other than one of its own files"
                if not file.is_file():
                    continue
                status = file.stat()
                if (size := size + status.st_size) > _MOST_BYTES:
                    return f"it is larger than {_MOST_BYTES // 2**20} MB"
                mode = OWNER_ONLY | status.st_mode & 0o100
                self.files[path] = Node("file", file.read_bytes(), mode)
        return ""


def skill_folders(parent: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    """The folders with a SKILL.md in a folder of skills, which may sort them into groups."""
    for name in sorted(names_in(parent)):
        if name.startswith(".") or name in _NOT_COPIED:
            continue
        if os.path.isfile(parent / name / MAIN):
            yield parent / name
        elif depth > 1 and os.path.isdir(parent / name):
            yield from skill_folders(parent / name, depth - 1)


def marks(path: str | Path, depth: int = 9) -> object:
    """The size and time of change of a file, or of a folder and all in it down to a depth."""
    try:
        status = os.stat(path)
        names = os.listdir(path) if depth and stat.S_ISDIR(status.st_mode) else []
    except OSError:
        return None
    below = [(n, marks(f"{path}/{n}", depth - 1)) for n in sorted(set(names) - _NOT_COPIED)]
    return status.st_size, status.st_ctime_ns, below


def is_copy(folder: Path) -> bool:
    """Whether Knight put this skill here."""
    return os.path.exists(folder / COPY_RECORD)


def stated_name(text: str) -> str:
    """The name in a SKILL.md, by which most agents know it. Hooks cannot wait for a YAML parser."""
    found = re.match(r"---\s*\n(?:(?!---).*\n)*?name: *[\"']?([^\"'#\r\n]*)", text)
    return found[1].strip() if found else ""


def read_skills(workspace: Workspace) -> list[Skill]:
    """The skills in a workspace."""
    skills: list[Skill] = []
    for folder in skill_folders(workspace.root / FOLDER):
        if is_copy(folder):  # an agent's own folder of skills is a link to this one
            continue
        skill = Skill.read(folder, folder.relative_to(workspace.root).as_posix())
        if twin := next((other for other in skills if other.name == skill.name), None):
            skill.obstacle = f"{twin.label} has the same name"
        elif scope_of_text(workspace, f"{skill.label}/{MAIN}", skill.text):
            skill.obstacle = "it belongs to one repository, and a skill would reach all"
        skills.append(skill)
    return skills


def _raise(error: OSError) -> None:
    raise error
