"""Connecting an agent at user level, and the record that lets disconnect put everything back."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from knight.agents import NAMES
from knight.agents.base import Agent, Check, Link
from knight.agents.parts import Part, runs_knight
from knight.agents.skill_copies import SkillCopies
from knight.context.generated import OWNER_ONLY
from knight.context.outputs import Outputs
from knight.errors import KnightError
from knight.workspace.launcher import launcher_path
from knight.workspace.notices import Notice
from knight.workspace.paths import knight_home, shorten
from knight.workspace.plan import Plan
from knight.workspace.text import digest, parse_json_object, read_text, shared_length, to_json
from knight.workspace.translation import _


class _Connection(NamedTuple):
    link: Link
    found: dict[str, object]
    """For each path that connecting changed, what was there: None, or what `_remember` keeps."""


def _record_path(name: str) -> Path:
    return knight_home() / "connections" / f"{name}.json"


def _load(name: str) -> _Connection | None:
    path = _record_path(name)
    try:
        data = parse_json_object(read_text(path) or "", path)
    except KnightError:
        return None  # connecting again writes a new one
    match data:
        case {"workspace": str(root), "variables": dict(v), "notes": dict(n), "found": dict(f)}:
            return _Connection(Link(Path(root), v, n), f)
    return None


def links(root: Path | None = None) -> dict[str, Link]:
    """The connected agents; with `root`, those of that workspace."""
    records = {name: _load(name) for name in NAMES}
    return {name: r.link for name, r in records.items() if r and root in (None, r.link.root)}


def plan_connect(outputs: Outputs, agent: Agent) -> Link:
    """Plan the agent's context, server and hooks, in place of any earlier connection."""
    plan, link = outputs.plan, agent.link(outputs.workspace.root)
    record = _load(agent.name)
    if record and record.link[:2] != link[:2]:
        plan_disconnect(outputs, agent)
        plan.remarks.append(
            _("{title} was connected to {root} before.").format(
                title=agent.title, root=shorten(record.link.root)
            )
        )
        record = None
    record = record or _Connection(link, {})
    holders = agent.context_parts(outputs, record.link)
    parts = [*agent.parts(record.link), *holders, *_skills(outputs, agent, record.link)]
    _install(plan, parts, record, parts)
    record.found.update(dict.fromkeys(_made_folders(plan, parts)))
    if holders and (folder := holders[0].path.parent) != folder.resolve():
        plan.remarks.append(
            _(
                "{folder} is a link or lies behind one, and {name} in it holds your context. "
                "Keep that file out of any dotfiles that you publish."
            ).format(folder=shorten(folder), name=holders[0].path.name)
        )
    agent.connect(plan, record.link)
    _save(plan, agent.name, record)
    return record.link


def plan_refresh(outputs: Outputs, agent: Agent) -> None:
    """Plan to bring a connected agent's context and skills up to date, and its newer hooks.

    An agent that has none of the hooks gets none, since they would begin to capture unannounced:
    the user has taken them out, or connected it when Knight had none for it.
    """
    if not (record := _load(agent.name)):
        return
    plan, holders = outputs.plan, agent.context_parts(outputs, record.link)
    parts = agent.parts(record.link)
    try:
        _install(plan, holders, record, [*parts, *holders])
        _install(plan, _skills(outputs, agent, record.link), record, [])
        if any(part.role == "hooks" and part.is_there(plan) for part in parts):
            _install(plan, [part for part in parts if part.follows], record, [*parts, *holders])
        elif any(part.role == "hooks" for part in parts):
            cause = f"{agent.title} has none of Knight's hooks, so no recall, capture or guards."
            outputs.notice(Notice("hooks", cause, f"Run `knight connect {agent.name}`."))
    finally:  # the context is refreshed even where the file of hooks cannot be read
        _save(plan, agent.name, record)


def plan_disconnect(outputs: Outputs, agent: Agent) -> None:
    """Plan to take out Knight's parts, and the files and folders that were made for them."""
    plan = outputs.plan
    record = _load(agent.name) or _Connection(agent.link(outputs.workspace.root), {})
    parts = [*agent.parts(record.link), *agent.context_parts(outputs, record.link)]
    for part in [*_skills(outputs, agent, record.link), *reversed(parts)]:
        part.remove(plan)
    agent.disconnect(plan, record.link)
    for name, found in sorted(record.found.items(), reverse=True):  # a folder after its contents
        _restore(plan, Path(name), found)
    plan.delete(_record_path(agent.name))
    _restore(plan, _record_path(agent.name).parent, None)


def check(outputs: Outputs, agent: Agent, link: Link) -> list[Check]:
    """Whether context, server, hooks and skills are in place, each with its first fault."""
    try:
        parts = [*agent.context_parts(outputs, link), *agent.parts(link)]
        found = [_check(agent, part, link) for part in parts if part.role != "option"]
        found += agent.check(link)
        for part in _skills(outputs, agent, link):
            found.append(_check_skills(outputs, agent, part))
    except KnightError as error:
        return [Check(agent.name, "context", False, None, error.problem, error.next_step)]
    results: dict[str, Check] = {}
    for result in found:
        if result.part not in results or (results[result.part].ok and not result.ok):
            results[result.part] = result
    return list(results.values())


def _made_folders(plan: Plan, parts: list[Part]) -> list[str]:
    """The parts' folders that Knight made, for any agent. The last agent to leave removes them."""
    records = filter(None, map(_load, NAMES))
    made = {path for record in records for path, was in record.found.items() if was is None}
    folders = sorted({folder for part in parts for folder in part.path.parents})
    return [str(f) for f in folders if str(f) in made or (not f.exists() and plan.node(f))]


def _skills(outputs: Outputs, agent: Agent, link: Link) -> list[Part]:
    return [SkillCopies(outputs, agent, link)] if agent.skill_folders(link) else []


def _check(agent: Agent, part: Part, link: Link) -> Check:
    """A part is in place if installing it would change nothing."""
    fault = Check(
        agent.name,
        part.role,
        False,
        part.path,
        "",
        _("Run `knight connect {name}`.").format(name=agent.name),
    )
    trial = Plan(link.root, "")
    try:
        part.install(trial)
    except KnightError as error:
        return fault._replace(problem=error.problem, fix=error.next_step)
    # Context that is merely behind its sources is refreshed when a conversation starts.
    if trial.changes and not (part.role == "context" and part.is_there(Plan(link.root, ""))):
        return fault._replace(
            problem=_("Knight's {role} entry is missing or out of date.").format(role=part.role)
        )
    if part.role != "context" and not os.access(launcher_path(), os.X_OK):
        return fault._replace(
            problem=_("{launcher_path}, which it runs, is missing.").format(
                launcher_path=shorten(launcher_path())
            )
        )
    return Check(agent.name, part.role, True, part.path)


def _check_skills(outputs: Outputs, agent: Agent, part: Part) -> Check:
    """Copies that are merely behind are refreshed when a conversation starts."""
    before = len(outputs.notices)
    part.install(Plan(outputs.workspace.root, ""))
    for notice in outputs.notices[before:]:
        if not notice.file:  # a skill that is held back is a fault of its own files
            return Check(agent.name, part.role, False, part.path, notice.cause, notice.next_step)
    return Check(agent.name, part.role, True, part.path)


def _install(plan: Plan, parts: list[Part], record: _Connection, every: list[Part]) -> None:
    """Install parts, all or none, noting what stood at each path that is changed."""
    trial = plan.fork()
    for part in parts:
        part.install(trial)
    for change in trial.changes_since(plan):
        before = plan.node(change.path)
        if any(part.path in change.path.parents for part in parts):  # the part keeps its own record
            plan.put(change.path, change.after, change.why)
            continue
        roles = dict.fromkeys(part.role for part in parts if part.path == change.path)
        own = [part for part in every if part.path == change.path and part.shared]
        if before is None:
            record.found[str(change.path)] = None
        elif own and str(change.path) not in record.found:
            record.found[str(change.path)] = _remember(plan, trial.fork(), own)
        plan.put(change.path, change.after, ", ".join(r for r in roles if r != "option"))


def _remember(before: Plan, after: Plan, parts: list[Part]) -> dict[str, object]:
    """The file's mode, and the splice that turns it, with the parts removed, into what it was.

    Removing is not always enough: the file may have held an empty list, or a string in other
    quotes. Only the stretch that differs is kept, since these files hold keys.
    """
    path = parts[0].path
    node, original = before.node(path), before.read_text(path) or ""
    for part in reversed(parts):
        part.remove(after)
    undone = after.read_text(path) or ""
    head = shared_length(original, undone)
    tail = shared_length(original[head:][::-1], undone[head:][::-1])
    piece = original[head : len(original) - tail]
    # Entries left by a connection whose record was lost are not the user's to get back.
    splice = [0, 0, ""] if runs_knight(piece) else [head, len(undone) - tail, piece]
    return {"mode": node and node.mode, "hash": digest(undone.encode()), "splice": splice}


def _restore(plan: Plan, path: Path, found: object) -> None:
    node = plan.node(path)
    if node is None or node.kind == "link":
        return
    if node.kind == "folder":
        with suppress(FileNotFoundError):
            planned = [change.path for change in plan.changes if change.path.parent == path]
            if not any(map(plan.node, [*path.iterdir(), *planned])):
                plan.delete(path)
        return
    text = plan.read_text(path) or ""
    match found:
        case None if "".join(text.split()) in ("", "{}"):
            plan.delete(path)
        case {"mode": int(mode), "hash": str(hashed), "splice": [int(a), int(b), str(piece)]}:
            if digest(text.encode()) == hashed:
                text = text[:a] + piece + text[b:]
            plan.write_text(path, text, mode=mode if node.mode == OWNER_ONLY else None)


def _save(plan: Plan, name: str, record: _Connection) -> None:
    root, variables, notes = record.link
    data = {"workspace": str(root), "variables": variables, "notes": notes, "found": record.found}
    plan.write(_record_path(name), to_json(data).encode(), mode=OWNER_ONLY)
