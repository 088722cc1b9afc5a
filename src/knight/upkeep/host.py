"""What OpenClaw on this machine does with a workspace."""

import re
from pathlib import Path
from typing import NamedTuple

from knight.agents.openclaw import FILE_CAP, TOTAL_CAP, USER_CAP
from knight.errors import KnightError
from knight.workspace import openclaw
from knight.workspace.paths import expand
from knight.workspace.text import dig

INJECTED = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")
RETIRED = ("TOOLS.md", "HEARTBEAT.md")

_RETIRED_BY = (2026, 9)
"""The earliest release known not to read them."""


class Host(NamedTuple):
    """The caps are in characters, and are OpenClaw's defaults where it is not configured."""

    configured: bool = False
    retires_files: bool = False
    """It serves this workspace, and no longer reads TOOLS.md or HEARTBEAT.md."""
    file_cap: int = FILE_CAP
    total_cap: int = TOTAL_CAP
    workspaces: tuple[Path, ...] = ()
    """Those of its agents, the default agent's first."""
    problem: KnightError | None = None

    def cap(self, name: str) -> int:
        """How much of a file reaches the prompt."""
        return min(self.file_cap, USER_CAP) if name == "USER.md" else self.file_cap


def find_host(root: Path) -> Host:
    """Read OpenClaw's config; one that does not parse becomes the host's `problem`."""
    try:
        config = openclaw.load_config()
        workspaces = tuple(path.resolve() for path in (openclaw.workspace(), *_others(config)))
    except KnightError as error:
        return Host(configured=True, problem=error)
    written_by = re.match(r"(\d+)\.(\d+)", str(dig(config, "meta", "lastTouchedVersion")))
    current = not written_by or (int(written_by[1]), int(written_by[2])) >= _RETIRED_BY
    each, total = (
        dig(config, "agents", "defaults", key)
        for key in ("bootstrapMaxChars", "bootstrapTotalMaxChars")
    )
    usual = Host()
    return Host(
        configured=config is not None,
        retires_files=config is not None and current and root in workspaces,
        file_cap=each if isinstance(each, int) else usual.file_cap,
        total_cap=total if isinstance(total, int) else usual.total_cap,
        workspaces=workspaces,
    )


def _others(config: object) -> list[Path]:
    entries = dig(config, "agents", "entries")
    shared = dig(config, "agents", "defaults", "workspace")
    folders = []
    for agent in entries if isinstance(entries, dict) else ():
        if isinstance(own := dig(entries, agent, "workspace"), str):
            folders.append(expand(own))
        elif isinstance(shared, str):
            folders.append(expand(shared) / agent)
        else:
            folders.append(openclaw.state_dir() / f"workspace-{agent}")
    return folders
