"""What went wrong in hooks. They may not complain to the agent, so `doctor` does it for them."""

import json
import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from knight.workspace.paths import private_folder
from knight.workspace.secrets import redact
from knight.workspace.state import hook_failures_folder
from knight.workspace.text import digest

_KEPT_SECONDS = 3 * 24 * 3600
_MOST = 50


class HookFailure(NamedTuple):
    """The latest occurrence of one problem."""

    time: str
    agent: str
    event: str
    problem: str
    workspace: str
    """Empty where the hook could not tell."""


def record(agent: str, event: str, problem: str, root: Path | None) -> None:
    """Keep a failure, and never raise. A file per problem needs no lock and cannot pile up."""
    details = (agent[:40], event, redact(problem).text[:500], str(root or ""))
    failure = HookFailure(datetime.now(UTC).isoformat(timespec="seconds"), *details)
    with suppress(OSError):
        name = digest(json.dumps(details).encode())[:16]
        (private_folder(hook_failures_folder()) / name).write_text(json.dumps(failure))
        for old in sorted(hook_failures_folder().iterdir(), key=os.path.getmtime)[:-_MOST]:
            old.unlink()


def _stored(root: Path) -> dict[Path, HookFailure]:
    found = {}
    for path in hook_failures_folder().glob("*"):
        with suppress(OSError, ValueError, TypeError):  # being written, or cut short
            failure = HookFailure(*json.loads(path.read_bytes()))
            fresh = time.time() - path.stat().st_mtime < _KEPT_SECONDS
            # One whose workspace is gone is shown from wherever the user asks.
            if fresh and (failure.workspace == str(root) or not os.path.isdir(failure.workspace)):
                found[path] = failure
    return found


def recent(root: Path) -> list[HookFailure]:
    """The failures that concern a workspace, latest first."""
    return sorted(_stored(root).values(), reverse=True)


def clear(root: Path) -> None:
    """Forget them."""
    for path in _stored(root):
        path.unlink(missing_ok=True)
