"""The context that a start hook gives, because the agent has no file of it or read that too early.

Some agents read their instruction files before any hook can refresh them. What such an agent read
is noted as digests just before the refresh, and its start hook then gives what has changed.
"""

from pathlib import Path

from knight.context.compose import section, sections_in
from knight.workspace.disk import replace_private
from knight.workspace.location import Workspace
from knight.workspace.paths import private_folder
from knight.workspace.text import digest, json_or_none, read_text, to_json

Digests = dict[str, list[str]]
"""For each source in a context, a digest of each of its lines."""

_OPENING = (
    "The user's standing context changed just after you loaded it. Each section below replaces "
    "the one of the same name, unless it says that it only adds to it."
)
_WHOLE_BYTES = 3000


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


def keep(workspace: Workspace, agent: str, read: Digests) -> None:
    """Hold the digests for a start hook that runs in a later process."""
    private_folder(workspace.state.loaded_context)
    replace_private(_path(workspace, agent), to_json(read).encode())


def take(workspace: Workspace, agent: str) -> Digests | None:
    """The digests that were kept, once."""
    kept = json_or_none(read_text(_path(workspace, agent)) or "")
    _path(workspace, agent).unlink(missing_ok=True)
    return kept if isinstance(kept, dict) else None


def _path(workspace: Workspace, agent: str) -> Path:
    return workspace.state.loaded_context / agent


def _digest(line: str) -> str:
    return digest(line.encode(errors="replace"))[:12]
