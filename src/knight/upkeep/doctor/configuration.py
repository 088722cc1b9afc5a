"""The check of the configs, which leaves the other checks settings that they can use."""

import re
from pathlib import Path

from knight.errors import KnightError
from knight.upkeep.doctor.survey import Finding, Severity
from knight.workspace import conventions, settings
from knight.workspace.config import Config, user_config_path
from knight.workspace.location import Workspace, parse_zone
from knight.workspace.paths import name_of


def usable(workspace: Workspace) -> tuple[Workspace, list[Finding]]:
    """The workspace without whichever config is broken, and what is wrong with that."""
    findings, sound = [], []
    for path in (user_config_path(), workspace.root / conventions.CONFIG):
        problems = _problems(path)
        sound += [] if problems else [path]
        for error in problems:
            line = re.search(r"\(line (\d+),", error.problem)
            message = error.problem.replace(f"{path}: ", "").replace(str(path), "It")
            name = name_of(path, workspace.root)
            step = "Correct it." if line else error.next_step
            findings.append(
                Finding("config", name, message, step, int(line[1]) if line else None, "error")
            )
    stand_in = Workspace(workspace.root)
    stand_in.config = Config(*sound)
    for notice in stand_in.config.notices():
        name = name_of(Path(notice.file), workspace.root)
        severity: Severity = "error" if notice.code == "capture-stopped" else "warning"
        findings.append(Finding("config", name, notice.cause, notice.next_step, None, severity))
    return stand_in, findings


def _problems(path: Path) -> list[KnightError]:
    try:
        config = Config(path)
    except KnightError as error:
        return [error]
    except (OSError, RecursionError) as error:
        cause = getattr(error, "strerror", "it is nested too deeply")
        return [KnightError(f"It cannot be read: {cause}.", "Make it a readable JSON file.")]
    problems = []
    for setting in settings.SETTINGS:
        try:
            value = config[setting]
            if setting.key == settings.TIMEZONE.key and value:
                parse_zone(str(value), config.origin(setting))
        except KnightError as error:
            problems += [error] if config.origin(setting) == str(path) else []
    return problems
