"""The heartbeat's entry in the system's scheduler: launchd on macOS, cron elsewhere."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from knight.errors import KnightError, UsageError
from knight.workspace import settings
from knight.workspace.launcher import launcher_path, plan_launcher
from knight.workspace.location import Workspace
from knight.workspace.paths import folder_key
from knight.workspace.patterns import regex
from knight.workspace.plan import Plan
from knight.workspace.relocation import former_places
from knight.workspace.text import plural, read_bytes

LOG_NAME = "heartbeat.log"

_LABEL = "ai.knight.heartbeat"
_KNIGHT_OS_LINE = regex(r"0 \*/\d+ \* \* \* '[^']+' '(.+?)/scripts/heartbeat\.py' >> ")


class Schedule(NamedTuple):
    """A registered heartbeat."""

    scheduler: str
    """`cron` or `launchd`."""
    hours: int | None
    """None where the user has given the entry a timing of their own."""


def read_schedule(workspace: Workspace) -> Schedule | None:
    """This workspace's entry, Knight's or knight-os's. Raises if the crontab cannot be read."""
    if sys.platform == "darwin":
        job = _read_job(path := _job_path(workspace))
        seconds = job.get("StartInterval")
        hours = seconds // 3600 if isinstance(seconds, int) else None
        return Schedule("launchd", hours or None) if job and _is_loaded(path) else None
    for line in _read_table() if shutil.which("crontab") else []:
        if _is_ours(line, workspace):
            timing = re.match(r"0 (?:\*/(\d+)|0) \* \* \* ", line)
            return Schedule("cron", int(timing[1] or 24) if timing else None)
    return None


def plan_schedule(plan: Plan, workspace: Workspace, hours: int | None) -> bool:
    """Have a plan register or update the heartbeat, or with None remove it.

    Where the scheduler is missing or cannot be read, nothing is planned, the plan's last remark
    says why, and the answer is False. The `heartbeat.*` settings are the caller's to store.
    """
    if hours is not None and not 1 <= hours <= 24:
        raise UsageError(f"A heartbeat cannot run every {hours} hours.", "Choose from 1 to 24.")
    try:
        (_plan_launchd if sys.platform == "darwin" else _plan_cron)(plan, workspace, hours)
    except KnightError as error:
        plan.remarks.append(f"The heartbeat's schedule was not changed: {error}")
        return False
    return True


def steps_for(hours: int | None) -> list[str]:
    """The steps that a plan may have taken to set this schedule."""
    return [_describe(scheduler, hours) for scheduler in ("cron", "launchd")]


def _places(workspace: Workspace) -> list[Path]:
    """An entry that was made before the workspace moved is still its own."""
    return [workspace.root, *former_places(workspace.root)]


def _log_path(workspace: Workspace) -> Path:
    return workspace.root / workspace.config[settings.LOGS_DIR] / LOG_NAME


def _command(workspace: Workspace) -> list[str]:
    return [str(launcher_path()), "heartbeat", "--workspace", str(workspace.root)]


def _plan_what_a_run_needs(plan: Plan, workspace: Workspace) -> None:
    plan.mkdir(_log_path(workspace).parent)
    plan_launcher(plan)


def _describe(scheduler: str, hours: int | None) -> str:
    if hours is None:
        return f"remove the heartbeat from {scheduler}"
    return f"have {scheduler} run the heartbeat every {plural(hours, 'hour')}"


def _run(*words: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        environment = {**os.environ, "LC_ALL": "C"}
        return subprocess.run(words, input=feed, capture_output=True, timeout=30, env=environment)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise KnightError(
            f"`{words[0]}` could not be run ({getattr(error, 'strerror', 'it did not answer')}).",
            "Install it and run `knight heartbeat --schedule`, or run `knight heartbeat` yourself.",
        ) from error


def _failure(done: subprocess.CompletedProcess[bytes]) -> KnightError:
    reason = os.fsdecode(done.stderr).strip() or f"exit status {done.returncode}"
    return KnightError(
        f"`{' '.join(done.args[:2])}` failed: {reason}.",
        "Correct that, then run `knight heartbeat --schedule` or `--unschedule`.",
    )


# cron


def _plan_cron(plan: Plan, workspace: Workspace, hours: int | None) -> None:
    if hours is None and not shutil.which("crontab"):
        return
    entry = "" if hours is None else _cron_line(workspace, hours)

    def install() -> None:
        # Read again: the table may have changed while the user was looking at the plan.
        table = "".join(_with_entry(_read_table(), workspace, entry))
        if (done := _run("crontab", "-", feed=os.fsencode(table))).returncode:
            raise _failure(done)

    lines = _read_table()
    if hours is not None:
        _plan_what_a_run_needs(plan, workspace)
    if _with_entry(lines, workspace, entry) != lines:
        plan.then(_describe("cron", hours), install)


def _read_table() -> list[str]:
    done = _run("crontab", "-l")
    # Any other failure may hide a table that writing would wipe out.
    if done.returncode and not re.search(rb"(?i)no crontab|no such file", done.stderr):
        raise _failure(done)
    return re.findall(r"[^\n]*\n|[^\n]+", os.fsdecode(done.stdout))


def _with_entry(lines: list[str], workspace: Workspace, entry: str) -> list[str]:
    ours = [at for at, line in enumerate(lines) if _is_ours(line, workspace)]
    kept = [line for at, line in enumerate(lines) if at not in ours]
    if entry:
        kept = [line if line.endswith("\n") else line + "\n" for line in kept]
        kept.insert(ours[0] if ours else len(kept), entry)
    return kept


def _mark(root: Path) -> str:
    return f"# knight-heartbeat {folder_key(root)}"


def _is_ours(line: str, workspace: Workspace) -> bool:
    if old := _KNIGHT_OS_LINE.match(line):
        return Path(old[1].replace("'\\''", "'")).resolve() == workspace.root
    marks = tuple(map(_mark, _places(workspace)))
    return line.rstrip().endswith(marks) and not line.lstrip().startswith("#")


def _cron_line(workspace: Workspace, hours: int) -> str:
    command = " ".join(map(_quote, _command(workspace)))
    log = _quote(str(_log_path(workspace)))
    if "\n" in command + log:
        raise KnightError("cron cannot name a folder with a line break.", "Rename the folder.")
    timing = "0" if hours == 24 else f"*/{hours}"
    return f"0 {timing} * * * {command} >> {log} 2>&1 {_mark(workspace.root)}\n"


def _quote(word: str) -> str:
    """Quote for cron and then the shell. Cron ends a command at `%`, and may unescape `\\\\`."""
    if re.fullmatch(r"[a-z-]+", word):
        return word
    return "'" + word.translate({ord("'"): "'\\''", ord("%"): "'\\%'", ord("\\"): "\\''"}) + "'"


# launchd


def _plan_launchd(plan: Plan, workspace: Workspace, hours: int | None) -> None:
    path = _job_path(workspace)
    wanted = None
    if hours is not None:
        log = str(_log_path(workspace))
        job = {
            "Label": path.stem,
            "ProgramArguments": _command(workspace),
            "WorkingDirectory": str(workspace.root),
            "StartInterval": hours * 3600,
            "RunAtLoad": False,
            "StandardOutPath": log,
            "StandardErrorPath": log,
        }
        wanted = plistlib.dumps(job)
    present = plan.read(path)
    if wanted:
        _plan_what_a_run_needs(plan, workspace)
        plan.write(path, wanted, mode=0o644)
    elif present is not None:
        plan.delete(path)

    def reload() -> None:
        _run("launchctl", "bootout", f"{_domain()}/{path.stem}")  # fails if it was not loaded
        if wanted and (done := _run("launchctl", "bootstrap", _domain(), str(path))).returncode:
            raise _failure(done)

    if wanted != present or (wanted and not _is_loaded(path)):
        plan.then(_describe("launchd", hours), reload)


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _is_loaded(job: Path) -> bool:
    """The file alone says nothing, since loading it may have failed."""
    return not _run("launchctl", "print", f"{_domain()}/{job.stem}").returncode


def _job_path(workspace: Workspace) -> Path:
    """The first workspace gets knight-os's label, and each further one a label of its own."""
    folder = Path.home() / "Library/LaunchAgents"
    usual, places = folder / f"{_LABEL}.plist", _places(workspace)
    own = [folder / f"{_LABEL}.{folder_key(place)}.plist" for place in places]
    if found := next(filter(Path.exists, own), None):
        return found
    owner = _read_job(usual).get("WorkingDirectory")
    is_ours = isinstance(owner, str) and Path(owner).resolve() in places
    return usual if is_ours or not usual.exists() else own[0]


def _read_job(path: Path) -> dict[str, object]:
    try:
        job = plistlib.loads(read_bytes(path) or b"")
    except ValueError, ExpatError:
        return {}
    return job if isinstance(job, dict) else {}
