"""Telling the user, through their agent and at most once a day, that candidates are waiting.

A conversation cannot wait for an analysis, so each one leaves its candidates' ids in the cache.
"""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from knight.learning.proposals import read_proposals
from knight.workspace import disk, settings
from knight.workspace.conventions import DECISIONS_DIR
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.paths import names_in, private_folder
from knight.workspace.scope import Viewer
from knight.workspace.text import json_or_none, plural, read_text

_FRESH_SECONDS = 3 * 3600


def record(workspace: Workspace, scopes: Mapping[str, str]) -> None:
    """Keep the scope of each candidate that an analysis found, by its id."""
    _write(_file(workspace), json.dumps({_seals(workspace): scopes}))


def take_turn(workspace: Workspace) -> bool:
    """Whether it is time to analyse again. If so, other servers are told that it is not."""
    path = _file(workspace)
    with suppress(OSError):
        if abs(time.time() - path.stat().st_mtime) < _FRESH_SECONDS:
            return False
    _write(path, read_text(path) or "")
    return True


def line_for(viewer: Viewer, *, use_up: bool) -> str:
    """The day's line, if it has not been given and there is something to say."""
    workspace = viewer.workspace
    told, today = workspace.state.learning / "told", workspace.now().date().isoformat()
    if read_text(told) == today:
        return ""
    stored = json_or_none(read_text(_file(workspace)) or "")
    scopes = stored.get(_seals(workspace), {}) if isinstance(stored, dict) else {}
    scopes |= {proposal.id: proposal.scope for proposal in read_proposals(workspace, Listener())}
    decided = {
        part for name in names_in(workspace.root / DECISIONS_DIR) for part in name.split("-")
    }
    hidden = viewer.hidden(scopes.values())
    count = sum(name not in decided and scope not in hidden for name, scope in scopes.items())
    if not count:
        return ""
    if use_up:
        _write(told, today)
    waiting = plural(count, "candidate")
    return f"Tell the user once, in one line: Knight has {waiting} for `knight rules review`."


def _file(workspace: Workspace) -> Path:
    return workspace.cache_dir / "learning" / "waiting.json"


def _seals(workspace: Workspace) -> str:
    """A count from before a seal may rest on what is now sealed."""
    return json.dumps(list(workspace.config[settings.SEALED]))


def _write(path: Path, text: str) -> None:
    with suppress(OSError):
        private_folder(path.parent.parent)
        private_folder(path.parent)
        disk.replace_private(path, text.encode())
