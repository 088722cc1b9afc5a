"""Copies of the skills in an agent's own folder of skills.

They are copies and not links, so that the secret filter sees each edit before an agent does, and
so that an agent which rewrites its skills cannot rewrite the user's.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from knight.agents.base import Agent, Link
from knight.agents.parts import MANAGED, Part
from knight.context.generated import OWNER_ONLY
from knight.context.outputs import Outputs
from knight.context.skills import (
    COPY_RECORD,
    MAIN,
    Skill,
    is_copy,
    marks,
    skill_folders,
    stated_name,
)
from knight.workspace.disk import Node, fingerprint, replace_private
from knight.workspace.notices import Notice
from knight.workspace.paths import names_in, private_folder, shorten
from knight.workspace.plan import Plan
from knight.workspace.secrets import FILTER_VERSION
from knight.workspace.text import dig, digest, json_or_none, read_text, to_json

_BUILT_IN = Path(__file__).with_name("skills")
_ALLOW = "Correct its permissions."


def skills_to_give(outputs: Outputs) -> list[Skill]:
    """The workspace's skills, and those of Knight's own that none of them replaces."""
    names = {skill.name for skill in outputs.skills}
    own = [folder for folder in skill_folders(_BUILT_IN) if folder.name not in names]
    return [*outputs.skills, *(Skill.read(folder, f"{folder.name} (built in)") for folder in own)]


class _Copy(NamedTuple):
    """A copy's record: the agent that it was made for, and each file's fingerprint."""

    agent: object
    filter: object
    files: dict[str, str]


class SkillCopies(Part):
    """Each skill that the agent would not otherwise find."""

    def __init__(self, outputs: Outputs, agent: Agent, link: Link) -> None:
        own, *self._others = agent.skill_folders(link)
        super().__init__("skills", own.resolve())
        self._outputs, self._agent = outputs, agent
        self._commands = agent.commands(link)

    def install(self, plan: Plan) -> None:
        if not self._outputs.automatic:
            self._compare(plan)
            return
        # A conversation's start waits for this, so files are read only if their times have changed.
        stamp = self._outputs.workspace.state.loaded_context / f"{self._agent.name}-skills"
        seen, planned = self._signature(), len(plan.changes)
        if read_text(stamp) != seen:
            self._compare(plan)
            if len(plan.changes) == planned:
                with suppress(OSError):
                    private_folder(stamp.parent)
                    replace_private(stamp, seen.encode())

    def _signature(self) -> str:
        """It changes with any file of a skill, and with any folder that the agent looks in."""
        theirs = [marks(folder, 1) for folder in (self.path, *self._others)]
        given = self._outputs.skill_marks, marks(_BUILT_IN)
        return digest(ascii([FILTER_VERSION, given, theirs, [*self._commands]]).encode())

    def _compare(self, plan: Plan) -> None:
        existing = next(path for path in (self.path, *self.path.parents) if path.exists())
        if not (existing.is_dir() and os.access(existing, os.W_OK)):
            self._tell(f"{shorten(existing)} cannot be written, so it gets no skills.", _ALLOW)
            return
        try:
            copies, taken = self._copies(plan), self._taken(plan)
        except OSError as error:  # its skills must not keep the context from it
            self._tell(f"{error.filename} cannot be read, so its skills are not updated.", _ALLOW)
            return
        for skill in skills_to_give(self._outputs):
            if self._is_needed(plan, skill, taken, copies.get(skill.name)):
                self._replace(plan, skill.name, copies.pop(skill.name, None), skill.files)
        for name, copy in copies.items():
            self._replace(plan, name, copy, {})

    def remove(self, plan: Plan) -> None:
        for name, copy in self._copies(plan).items():
            if not self._replace(plan, name, copy, {}):
                plan.remarks.append(f"{shorten(self.path / name)} was edited, so it was left.")

    def is_there(self, plan: Plan) -> bool:
        return bool(self._copies(plan))

    def _is_needed(
        self, plan: Plan, skill: Skill, taken: dict[str, Path], copy: _Copy | None
    ) -> bool:
        names = (skill.name, stated_name(skill.text))
        if rival := next((taken[name] for name in names if name in taken), None):
            if rival.name == MAIN and not self._is_knights(plan, rival.parent, skill):
                self._tell(
                    f"it keeps its own {shorten(rival.parent)}, not {skill.label}.",
                    "Rename or delete one of the two.",
                )
            return False
        passed_before = copy == self._record(skill.files) and not skill.obstacle
        if not passed_before and skill.fault:
            self._outputs.notice(skill.held_back)
            return False
        return True

    @staticmethod
    def _is_knights(plan: Plan, folder: Path, skill: Skill) -> bool:
        """Whether what the agent finds there is this very skill, or a copy of it."""
        return bool(plan.node(folder / COPY_RECORD)) or plan.peek(folder / MAIN) == skill.text

    def _copies(self, plan: Plan) -> dict[str, _Copy]:
        """This agent's copies. Two agents may share one folder through a link."""
        copies = {}
        for folder in _planned_in(plan, self.path):
            data = json_or_none(plan.peek(folder / COPY_RECORD))
            files = dig(data, "files")
            if dig(data, "agent") == self._agent.name and isinstance(files, dict):
                inside = {p: f for p, f in files.items() if not {"", ".."} & {*p.split("/")}}
                copies[folder.name] = _Copy(self._agent.name, dig(data, "filter"), inside)
        return copies

    def _taken(self, plan: Plan) -> dict[str, Path]:
        """The skills and commands that the agent has without its copies, by name."""
        taken = dict(self._commands)
        own = {self.path / name for name in self._copies(plan)}
        for parent in (self.path, *self._others):
            for folder in {*skill_folders(parent), *_planned_in(plan, parent)}:
                if folder.resolve() not in own and plan.node(main := folder / MAIN):
                    taken |= {folder.name: main, stated_name(plan.peek(main)): main}
        taken.pop("", None)
        return taken

    def _record(self, files: dict[str, Node]) -> _Copy:
        prints = {path: fingerprint(node) for path, node in files.items()}
        return _Copy(self._agent.name, FILTER_VERSION, prints)

    def _replace(self, plan: Plan, name: str, old: _Copy | None, files: dict[str, Node]) -> bool:
        """Plan a copy's new files, or with none its removal. An edited copy is left whole."""
        folder, before = self.path / name, old.files if old else {}
        standing = plan.node(folder)
        if (standing and standing.kind != "folder") or any(
            (node := plan.node(folder / path))
            and fingerprint(node) not in (before.get(path), fingerprint(files.get(path)))
            for path in {*before, *files}
        ):
            self._tell(
                f"{shorten(folder)} was changed by hand or by the agent, so it no longer follows "
                "the workspace.",
                f"Move what you want to keep into skills/{name}, and delete that folder.",
            )
            return False
        for path, node in files.items():
            plan.put(folder / path, node, self.role)
        gone = [folder / path for path in before if path not in files]
        if files:
            note = f"{MANAGED}: a copy. Edit the skill in your Knight workspace instead."
            record = to_json({"note": note, **self._record(files)._asdict()})
            plan.put(folder / COPY_RECORD, Node("file", record.encode(), OWNER_ONLY), self.role)
        else:
            gone += [folder / COPY_RECORD, *folder.rglob("__pycache__/*.pyc")]
        _delete(plan, gone, self.path)
        return True

    def _tell(self, cause: str, next_step: str) -> None:
        self._outputs.notice(Notice("skill", f"{self._agent.name}: {cause}", next_step))


def _planned_in(plan: Plan, parent: Path) -> set[Path]:
    """The folders in `parent` that are copies now, or that the plan is about to make."""
    real = parent.resolve()
    made = {change.path for change in plan.changes if change.path.parent == real}
    return made | {real / name for name in names_in(real) if is_copy(real / name)}


def _delete(plan: Plan, files: list[Path], top: Path) -> None:
    """Plan to delete files, and the folders below `top` that they leave empty."""
    for file in files:
        plan.delete(file, "skills")
    for folder in sorted({f for file in files for f in file.parents if top in f.parents})[::-1]:
        planned = [change.path for change in plan.changes if change.path.parent == folder]
        if not any(map(plan.node, [*(folder / name for name in names_in(folder)), *planned])):
            plan.delete(folder, "skills")
