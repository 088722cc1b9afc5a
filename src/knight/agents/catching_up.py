"""What a start hook gives an agent that has no file of the context, or that read too early.

Some agents read their instruction files and list their skills before any hook can refresh them.
What such an agent read is noted just before the refresh, and its start hook then gives the changes.
"""

from pathlib import Path
from typing import NamedTuple

from knight.agents.base import Agent, Link
from knight.context.compose import section, sections_in
from knight.context.skills import MAIN, Skill, is_copy
from knight.workspace.disk import replace_private
from knight.workspace.location import Workspace
from knight.workspace.paths import names_in, private_folder
from knight.workspace.text import digest, json_or_none, read_text, to_json

Digests = dict[str, list[str]]
"""For each source in a context, a digest of each of its lines."""

_OPENING = (
    "The user's standing context changed just after you loaded it. Each section below replaces "
    "the one of the same name, unless it says that it only adds to it."
)
_NEW_SKILLS = "These skills were added just after you listed yours. To use one, read its file."
_WHOLE_BYTES = 3000


class Read(NamedTuple):
    """What a starting agent has read. None stands for what it reads only after the refresh."""

    context: Digests | None
    skills: list[str] | None

    @classmethod
    def by(cls, agent: Agent, link: Link, folder: Path | None) -> Read:
        """What it has read if it is starting in a folder now."""
        context = agent.preloaded(link, folder)
        skills = names_in(agent.skill_folders(link)[0]) if agent.lists_skills_early else None
        return cls(None if context is None else digests_of(context), skills)

    def missed(self, agent: Agent, link: Link, folder: Path | None) -> str:
        """What the agent must be told, now that its files have been refreshed."""
        now = agent.preloaded(link, folder) if self.context else None
        context = changes(self.context, now) if self.context and now is not None else ""
        if self.skills is None:
            return context
        parent = agent.skill_folders(link)[0]
        added = [parent / name for name in sorted({*names_in(parent)} - {*self.skills})]
        lines = [
            f"- {path.name}: {Skill.read(path, '').description} (file: {path / MAIN})\n"
            for path in added
            if is_copy(path)
        ]
        return context + "".join([f"{_NEW_SKILLS}\n", *lines] if lines else [])


def digests_of(context: str) -> Digests:
    """What an agent has read."""
    return {path: list(map(_digest, lines)) for path, lines in sections_in(context).items()}


def changes(read: Digests, context: str) -> str:
    """What an agent that read an earlier context must be told; empty if nothing has changed."""
    now, sections = sections_in(context), []
    for path in {**now, **read}:
        lines, known = now.get(path, []), set(read.get(path, ()))
        if set(map(_digest, lines)) == known:
            continue
        added = [line for line in lines if _digest(line) not in known]
        only_added = known and known <= set(map(_digest, lines))
        if not only_added and len("\n".join(lines).encode()) <= _WHOLE_BYTES:
            sections.append(section(path, "\n".join(lines) or "[It is now empty.]"))
        elif added:
            sections.append(section(path, "\n".join(["[These lines are added.]", *added])))
    return "\n\n".join([_OPENING, *sections]) + "\n" if sections else ""


def keep(workspace: Workspace, agent: str, read: Read) -> None:
    """Hold what was read for a start hook that runs in a later process."""
    private_folder(workspace.state.loaded_context)
    replace_private(_path(workspace, agent), to_json(read._asdict()).encode())


def take(workspace: Workspace, agent: str) -> Read | None:
    """What was kept, once."""
    kept = json_or_none(read_text(_path(workspace, agent)) or "")
    _path(workspace, agent).unlink(missing_ok=True)
    return Read(**kept) if isinstance(kept, dict) and {*kept} == {*Read._fields} else None


def _path(workspace: Workspace, agent: str) -> Path:
    return workspace.state.loaded_context / agent


def _digest(line: str) -> str:
    return digest(line.encode(errors="replace"))[:12]
