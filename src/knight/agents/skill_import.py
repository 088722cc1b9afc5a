"""The skills and commands that agents already have, and bringing them into the workspace."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from knight.agents import NAMES, agents_named
from knight.agents.base import Agent
from knight.context.generated import OWNER_ONLY
from knight.context.skills import FOLDER, MAIN, Skill, is_copy, skill_folders
from knight.errors import NotFoundError
from knight.notes.frontmatter import as_text, entries, read_frontmatter
from knight.workspace.disk import Node
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.text import decode, with_newline


class Offer(NamedTuple):
    """A skill or command of an agent's that the workspace lacks."""

    name: str
    agent: str
    path: Path
    """A skill's folder, or a command's file."""


def offers(root: Path, agents: Collection[str] = ()) -> list[Offer]:
    """What could be imported. Of several with one name, the first agent's counts."""
    known = {folder.name for folder in skill_folders(root / FOLDER)}
    found: dict[str, Offer] = {}
    for agent in agents_named(agents or NAMES):
        for offer in _offered_by(agent, root):
            if offer.name and offer.name not in known:
                found.setdefault(offer.name, offer)
    return list(found.values())


def plan_import(plan: Plan, names: Collection[str], agents: Collection[str]) -> list[Offer]:
    """Plan to copy these offers, or with no names all of them. Returns those that are copied."""
    offered = offers(plan.root, agents)
    if unknown := set(names) - {offer.name for offer in offered}:
        raise NotFoundError(
            f"No agent has a skill or command named {min(unknown)} that the workspace lacks.",
            "`knight import --skills --plan` lists them.",
        )
    copied = []
    for offer in offered:
        if names and offer.name not in names:
            continue
        label = shorten(offer.path)
        skill = Skill.read(offer.path, label) if offer.path.is_dir() else _from_command(offer)
        if plan.node(f"{FOLDER}/{offer.name}"):
            skill.obstacle = f"{FOLDER}/{offer.name} is in the way"
        if skill.fault:
            plan.remarks.append(f"{label} was not imported: {skill.fault}.")
            continue
        for path, node in skill.files.items():
            plan.put(f"{FOLDER}/{offer.name}/{path}", node, f"from {offer.agent}")
        copied.append(offer)
    return copied


def _offered_by(agent: Agent, root: Path) -> Iterator[Offer]:
    link = agent.link(root)
    bundled = agent.bundled_skills(link)
    for parent in agent.skill_folders(link):
        for folder in skill_folders(parent):
            if not is_copy(folder) and folder.name not in bundled:
                yield Offer(folder.name, agent.name, folder)
    for name, file in agent.commands(link).items():
        yield Offer(name, agent.name, file)


def _from_command(offer: Offer) -> Skill:
    """A command as a skill. Its other keys stay, since the agents that know them still obey."""
    skill = Skill(offer.path, shorten(offer.path))
    try:
        description, others, body = _command_parts(offer.path)
    except (OSError, tomllib.TOMLDecodeError) as error:
        skill.obstacle = f"it cannot be read ({error})"
        return skill
    first_line = next((line for line in body.split("\n") if line.strip("# ")), offer.name)
    description = json.dumps(description or first_line.strip("# ")[:200], ensure_ascii=False)
    text = f"---\nname: {offer.name}\ndescription: {description}\n{others}---\n\n{body.strip()}\n"
    skill.files[MAIN] = Node("file", text.encode(errors="replace"), OWNER_ONLY)
    return skill


def _command_parts(file: Path) -> tuple[str, str, str]:
    """A command's description, the rest of its frontmatter, and its prompt."""
    text = with_newline(decode(file.read_bytes()), "\n")
    if file.suffix == ".toml":
        table = tomllib.loads(text)
        prompt = re.sub(r"\{\{args\}\}", "$ARGUMENTS", str(table.get("prompt", "")))
        return str(table.get("description", "")), "", prompt
    found = read_frontmatter(text)
    source = text[found.start : found.end]
    kept = [entry for entry in entries(source) if entry.key not in ("name", "description")]
    others = "".join(source[entry.start : entry.end].rstrip() + "\n" for entry in kept)
    return as_text(found.values.get("description")), others, text[found.body :]
