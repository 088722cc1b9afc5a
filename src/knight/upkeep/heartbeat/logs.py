"""Session logs: how large they have grown, and moving old ones to the archive."""

import time
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from knight.workspace import settings
from knight.workspace.location import Workspace
from knight.workspace.plan import Plan
from knight.workspace.text import decode

DAYS = 30
THRESHOLD = 500
"""By default, logs older than DAYS move once all logs together pass THRESHOLD lines."""

LARGE_LINES = 5_000
LARGE_BYTES = 10 * 2**20

_SUFFIXES = (".md", ".log", ".jsonl", ".txt")


class Log(NamedTuple):
    """A log that has not been archived. `age` is the days since it was last written."""

    path: Path
    lines: int
    size: int
    age: float


def active_logs(workspace: Workspace) -> list[Log]:
    """The logs directly in the logs folder. Links are the user's, and do not count."""
    logs = []
    for path in sorted((workspace.root / workspace.config[settings.LOGS_DIR]).glob("*")):
        if path.suffix.lower() in _SUFFIXES and not path.is_symlink() and path.is_file():
            with suppress(OSError):  # one that cannot be read cannot be moved either
                data, age = path.read_bytes(), max(0, time.time() - path.stat().st_mtime) / 86400
                logs.append(Log(path, len(decode(data).splitlines()), len(data), age))
    return logs


def advice(logs: list[Log]) -> str | None:
    """The command that makes these logs small again, or None if they are not large."""
    if not _are_large(logs):
        return None
    days = next(d for d in (DAYS, 14, 7, 1, 0) if not _are_large([x for x in logs if x.age < d]))
    command = "knight compress" + (f" --days {days}" if days != DAYS else "")
    return command + ("" if sum(log.lines for log in logs) > THRESHOLD else " --threshold 0")


def plan_archive(plan: Plan, workspace: Workspace, days: int, threshold: int) -> list[Log]:
    """Have a plan move the logs that are due into `archive/`, and return them."""
    logs = active_logs(workspace)
    due = [log for log in logs if log.age >= days]
    if (lines := sum(log.lines for log in logs)) <= threshold:
        plan.remarks.append(f"The logs hold {lines:,} lines; archiving starts above {threshold:,}.")
        return []
    if not due:
        plan.remarks.append(f"No log is older than {days} days; --days sets another age.")
    for log in due:
        plan.move(log.path, _free_name(plan, log.path, f"{workspace.now():%Y%m%d}"))
    return due


def _are_large(logs: list[Log]) -> bool:
    return sum(x.lines for x in logs) > LARGE_LINES or sum(x.size for x in logs) > LARGE_BYTES


def _free_name(plan: Plan, path: Path, today: str) -> Path:
    endings = chain(["", f"_{today}"], (f"_{today}_{n}" for n in count(2)))
    names = (path.parent / "archive" / f"{path.stem}{ending}{path.suffix}" for ending in endings)
    return next(name for name in names if plan.node(name) is None)
