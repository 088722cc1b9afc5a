"""Leaving sealed repositories out of a heartbeat's report, which agents and Telegram are given."""

from knight.index.store.scopes import scope_of_text
from knight.upkeep.heartbeat.report import Report
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.patterns import regex
from knight.workspace.scope import Known, folder_for
from knight.workspace.text import read_text

_SCOPED_FOLDERS = (
    *(conventions.CONVERSATIONS_DIR, conventions.IMPORTED_DIR),
    *(conventions.REPOSITORIES_DIR, conventions.PROJECTS_DIR),
)
_SCOPED_FILE = regex(rf"(?:{'|'.join(_SCOPED_FOLDERS)})/.*?(?:\.md|\.jsonl?|$)")


def leave_out_sealed(report: Report, workspace: Workspace) -> None:
    """Take out all that comes from a sealed repository. The user's other commands show it."""
    if not workspace.config[settings.SEALED]:
        return
    known = Known(workspace)
    folders = [folder_for(scope) for scope in known.folders.values() if known.is_sealed(scope)]

    def is_open(scope: str | None) -> bool:
        return not (scope and known.is_sealed(scope))

    def may_name(path: str) -> bool:
        """A file whose scope cannot be read may be a sealed repository's."""
        try:
            text = read_text(workspace.root / path)
        except OSError:
            return False
        return text is not None and is_open(scope_of_text(workspace, path, text))

    report.candidates = [each for each in report.candidates if is_open(each.scope)]
    report.recurring = [rule for rule in report.recurring if is_open(rule.scope)]
    report.due = [task for task in report.due if is_open(task["repository"])]
    report.problems = [
        problem
        for problem in report.problems
        if not any(folder in problem for folder in folders)
        and all(map(may_name, _SCOPED_FILE.findall(problem)))
    ]
