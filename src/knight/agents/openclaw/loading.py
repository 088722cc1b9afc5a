"""What OpenClaw on this machine does with a workspace."""

import re
from pathlib import Path
from typing import NamedTuple

from knight.agents.openclaw.agent import FILE_CAP, TOTAL_CAP, USER_CAP
from knight.errors import KnightError
from knight.workspace import openclaw_config
from knight.workspace.text import dig

INJECTED = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")
RETIRED = ("TOOLS.md", "HEARTBEAT.md")

_RETIRED_BY = (2026, 9)
"""The earliest release known not to read them."""


class Loading(NamedTuple):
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


def read_loading(root: Path) -> Loading:
    """Read OpenClaw's config; one that does not parse becomes the host's `problem`."""
    try:
        config = openclaw_config.load_config()
        workspaces = tuple(path.resolve() for path in openclaw_config.workspaces(config))
    except KnightError as error:
        return Loading(configured=True, problem=error)
    written_by = re.match(r"(\d+)\.(\d+)", str(dig(config, "meta", "lastTouchedVersion")))
    current = not written_by or (int(written_by[1]), int(written_by[2])) >= _RETIRED_BY
    each, total = (
        dig(config, "agents", "defaults", key)
        for key in ("bootstrapMaxChars", "bootstrapTotalMaxChars")
    )
    usual = Loading()
    return Loading(
        configured=config is not None,
        retires_files=config is not None and current and root in workspaces,
        file_cap=each if isinstance(each, int) else usual.file_cap,
        total_cap=total if isinstance(total, int) else usual.total_cap,
        workspaces=workspaces,
    )
