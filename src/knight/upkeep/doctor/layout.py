"""Checks of which files and folders there are."""

import os
import re
import shlex
from datetime import date
from functools import partial

from knight.agents.openclaw.loading import RETIRED
from knight.notes.frontmatter import read_frontmatter
from knight.upkeep import backups, rollback, scaffold
from knight.upkeep.answers import earlier
from knight.upkeep.doctor.survey import Fact, Finding, Results, Survey
from knight.upkeep.knight_os import upgrade
from knight.workspace import conventions, openclaw_config, templates
from knight.workspace.conventions import STANDING_FILES
from knight.workspace.paths import shorten
from knight.workspace.text import encoding_warning
from knight.workspace.translation import _, ngettext

_ROGUE = {
    **dict.fromkeys(("readme", "instructions", "agent"), "AGENTS.md"),
    **dict.fromkeys(("notes", "memories"), "MEMORY.md"),
    **dict.fromkeys(("todo", "tasks"), "PROJECTS.md"),
    **dict.fromkeys(("persona", "personality"), "SOUL.md"),
    **dict.fromkeys(("profile", "preferences"), "USER.md"),
    "rules": "REDLINES.md",
}
_COPY = r"(?i)([a-z]+)(?:[ ._-]\(?(?:copy|old|bak|backup|new|v?\d+|.*conflict)\b.*|\d+)?\.md"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR_FIRST = r"(?i)(?:daily[ _-])?(20\d\d)[-_. ]?(\d\d?)[-_. ]?(\d\d?)\.(?:md|markdown|txt)"
_OTHER_DATE = (
    rf"(?i)(?:(?:\d\d?|{_MONTH})[-_. ]?(?:\d\d?|{_MONTH})[-_., ]{{1,2}}20\d\d|\d\d-\d\d-\d\d)\.md"
)
_MANY_BACKUPS = 10


def core_files(survey: Survey) -> Results:
    """Every core file is there, can be read, and is valid text."""
    for name in STANDING_FILES:
        text = survey.text(name)
        needed = name in conventions.CORE_FILES
        if text is None and os.path.lexists(survey.root / name):
            step = _("Make it a readable file, or remove it and run `knight doctor --fix`.")
            message = _("It cannot be read.")
            yield Finding("core-files", name, message, step, None, "error" if needed else "warning")
        elif text is None and needed and not (name in RETIRED and survey.openclaw.retires_files):
            yield _missing(survey, name)
        elif text and (notice := encoding_warning(name, text)):
            message = _("It is not valid UTF-8, so agents may get some characters garbled.")
            yield Finding("encoding", name, message, _("Save the file as UTF-8."), notice.line)


def _missing(survey: Survey, name: str) -> Finding:
    if backup := rollback.newest_with(survey.root, name):
        return Finding(
            "core-files",
            name,
            _("It is missing; backup {name} has it.").format(name=backup.name),
            f"knight rollback --restore {name}",
            severity="error",
            repair=partial(rollback.plan_restore, names=[name], backup=backup),
        )
    return Finding(
        "core-files",
        name,
        _("It is missing."),
        "knight upgrade" if survey.workspace.data_version() else "knight setup",
        severity="error",
        repair=lambda plan: scaffold.plan_file(
            plan, name, scaffold.template(name, earlier(survey.workspace).placeholders)
        ),
    )


def folders(survey: Survey) -> Results:
    """The memory folders exist."""
    for name in conventions.MEMORY_FOLDERS:
        path = survey.root / name
        if path.is_dir() or (survey.root / "memory").is_symlink():
            continue
        if blocked := scaffold.obstacle(survey.root, f"{name}/any"):
            yield Finding("folders", name, f"{blocked}.", _("Move that out of the way."))
        else:
            repair = partial(scaffold.plan_folders, names=[name])
            yield Finding(
                "folders", name, _("It is missing."), "knight doctor --fix", repair=repair
            )


def version(survey: Survey) -> Results:
    """The format and the launchers are this Knight's."""
    found, name = survey.workspace.data_version(), conventions.VERSION_FILE
    if found > conventions.DATA_VERSION:
        message = _("Format {found} is newer than this Knight knows ({data_version}).").format(
            found=found, data_version=conventions.DATA_VERSION
        )
        yield Finding("version", name, message, _("Install a newer Knight."), 1, "error")
    elif found < conventions.DATA_VERSION:
        message = _("The workspace is at format {found}, and {data_version} is current.").format(
            found=found, data_version=conventions.DATA_VERSION
        )
        yield Finding("version", name, message, "knight upgrade")
    for script in upgrade.stale_launchers(survey.root):
        yield Finding("scripts", script, _("An earlier Knight wrote it."), "knight upgrade")
    for script in upgrade.knight_os_scripts(survey.root):
        message = _("It runs knight-os's own code, not Knight.")
        yield Finding("scripts", script, message, "knight upgrade --replace-scripts")


def backup_list(survey: Survey) -> Results:
    """How many backups there are, and whether others can read them."""
    listed = backups.listed(survey.root)
    if not listed:
        yield Fact(
            _("No backups yet; setup, adopt and upgrade make one before they change anything.")
        )
        return
    count = len(listed)
    fact = ngettext("{count:,} backup, {name}.", "{count:,} backups, the newest {name}.", count)
    advice = " " + _("`knight rollback --prune 3` frees space.") if count > _MANY_BACKUPS else ""
    yield Fact(fact.format(count=count, name=listed[0].name) + advice)


def rogue_files(survey: Survey) -> Results:
    """No top-level file does the job of one that agents load."""
    proper = {name.removesuffix(".md").lower(): name for name in STANDING_FILES if "/" not in name}
    for name in survey.names_in(""):
        copy = re.fullmatch(_COPY, name)
        stem = copy[1].lower() if copy else ""
        if name not in STANDING_FILES and (rival := proper.get(stem) or _ROGUE.get(stem)):
            yield Finding(
                "rogue-files",
                name,
                _("It does the job of {rival}, but no agent loads it.").format(rival=rival),
                _("Merge it into {rival}, or: ").format(rival=rival)
                + shlex.join(["knight", "move", name, f"memory/references/{name}"]),
            )


def daily_names(survey: Survey) -> Results:
    """A note named for a day is named as agents expect."""
    for name in survey.names_in("memory"):
        path = f"memory/{name}"
        if parts := re.fullmatch(_YEAR_FIRST, name):
            try:
                proper = conventions.daily_note(date(*map(int, parts.groups())))
            except ValueError:
                yield Finding("daily-names", path, _("There is no such day."), _("Rename it."))
                continue
            if proper == path:
                continue
            step = shlex.join(["knight", "move", path, proper])
            if os.path.lexists(survey.root / proper) or not name.endswith(".md"):
                step = _("Move its text into {proper}, and delete it.").format(proper=proper)
        elif re.fullmatch(_OTHER_DATE, name):
            step = _("Rename it to memory/YYYY-MM-DD.md.")
        else:
            continue
        yield Finding("daily-names", path, _("Agents will not take it for a daily note."), step)


def leftovers(survey: Survey) -> Results:
    """The first-run file has gone, and nothing is kept in a file that goes unread."""
    named = re.search(r"(?im)^\W*name\W*:[* \t]*[^\s*_(]", survey.text("IDENTITY.md") or "")
    lived = any(re.match(r"\d{4}-\d\d-\d\d", name) for name in survey.names_in("memory"))
    if survey.text("BOOTSTRAP.md") is not None and (named or lived):
        message = _("The first run is over, and this file would start it again.")
        yield Finding("bootstrap", "BOOTSTRAP.md", message, _("Delete BOOTSTRAP.md."))
    for name in RETIRED:
        text = survey.sources.get(name)
        if text is None or templates.is_blank(name, text) or _is_retirement_notice(name, text):
            continue
        bare = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text[read_frontmatter(text).body :])
        empty = not re.search(r"(?m)^(?!#|```|[-*+] \[.\]\s*$).*?\w", bare)
        if survey.openclaw.retires_files and not empty:
            message = _("This OpenClaw no longer reads it, so what it says has no effect there.")
            yield Finding("retired-files", name, message, "openclaw doctor --fix")
        elif empty and name == "HEARTBEAT.md":
            step = _("Add a line for each thing to check.")
            step = (
                _("Delete it: OpenClaw has retired it.") if survey.openclaw.retires_files else step
            )
            yield Finding(
                "empty-heartbeat", name, _("It lists nothing, so nothing is checked."), step
            )


def _is_retirement_notice(name: str, text: str) -> bool:
    return f"# {name} is retired" in text


def dangling_links(survey: Survey) -> Results:
    """Every symbolic link leads somewhere."""
    for name, entry in survey.entries.items():
        if entry.is_symlink() and name not in STANDING_FILES and not os.path.exists(entry.path):
            message = _("It is a link to {path}, which is not there.").format(
                path=os.readlink(entry.path)
            )
            yield Finding(
                "dangling-links", name, message, _("Restore its target, or delete the link.")
            )


def competing_workspaces(survey: Survey) -> Results:
    """No other folder holds a second copy of the user's memory."""
    host, config = survey.openclaw, shorten(openclaw_config.config_path())
    if host.problem:
        yield Finding("workspaces", config, host.problem.problem, _("Correct OpenClaw's config."))
        return
    state = openclaw_config.state_dir()
    for folder in sorted({*host.workspaces[:1], *(p.resolve() for p in state.glob("workspace*"))}):
        if folder == survey.root or not scaffold.has_memory(folder):
            continue
        if folder not in host.workspaces or not host.configured:
            message = _("This second workspace holds memory that no agent here is given.")
            step = _("Merge what you need into this workspace, then move that folder away.")
            yield Finding("workspaces", shorten(folder), message, step)
        elif survey.root not in host.workspaces:
            message = _("OpenClaw uses this other workspace, so the two will drift apart.")
            step = f"openclaw config set agents.defaults.workspace {shlex.quote(str(survey.root))}"
            yield Finding("workspaces", shorten(folder), message, step)
