"""The check of the configs, which leaves the other checks settings that they can use."""

from pathlib import Path

from knight.errors import KnightError
from knight.upkeep.doctor.survey import Finding, Results, Severity, Survey, quoting
from knight.workspace import conventions, settings
from knight.workspace.config import Config, user_config_path
from knight.workspace.location import Workspace, parse_zone
from knight.workspace.paths import name_of
from knight.workspace.translation import _


def usable(workspace: Workspace) -> Workspace:
    """The workspace without whichever config is broken."""
    stand_in = Workspace(workspace.root)
    stand_in.config = Config(*(path for path in _paths(workspace) if not _problems(path)))
    return stand_in


def config(survey: Survey) -> Results:
    """Both configs can be read, and each of their keys has an effect."""
    for path in _paths(survey.workspace):
        for error in _problems(path):
            message = error.problem.replace(f"{path}: ", "").replace(str(path), "It")
            message = quoting(_("These settings cannot be used."), message)
            step = _("Correct it.") if error.line else error.next_step
            yield Finding("config", name_of(path, survey.root), message, step, error.line, "error")
    for notice in survey.workspace.config.notices():
        name = name_of(Path(notice.file), survey.root)
        severity: Severity = "error" if notice.code == "capture-stopped" else "warning"
        yield Finding("config", name, notice.cause, notice.next_step, None, severity)


def _paths(workspace: Workspace) -> tuple[Path, Path]:
    return user_config_path(), workspace.root / conventions.CONFIG


def _problems(path: Path) -> list[KnightError]:
    try:
        config = Config(path)
    except KnightError as error:
        return [error]
    except (OSError, RecursionError) as error:
        cause = getattr(error, "strerror", "it is nested too deeply")
        return [
            KnightError(
                _("It cannot be read: {cause}.").format(cause=cause),
                _("Make it a readable JSON file."),
            )
        ]
    problems = []
    for setting in settings.SETTINGS:
        try:
            value = config[setting]
            if setting.key == settings.TIMEZONE.key and value:
                parse_zone(str(value), config.origin(setting))
        except KnightError as error:
            problems += [error] if config.origin(setting) == str(path) else []
    return problems
