"""Checks that private things stay private. No finding repeats a secret or an address."""

import os
import re
import shlex
import shutil
import subprocess
from functools import partial
from itertools import accumulate

from knight.upkeep import gitfiles
from knight.upkeep.doctor.survey import Finding, Indexed, Results, Survey
from knight.workspace import conventions
from knight.workspace.conventions import STANDING_FILES
from knight.workspace.disk import Node, look
from knight.workspace.plan import Plan
from knight.workspace.secrets import PRIVATE_NOTE, PRIVATE_TEXT, has_mark, redact
from knight.workspace.translation import _

_SCANNED = (
    *(".md", ".txt", ".json", ".jsonl", ".yaml", ".yml", ".toml"),
    *(".py", ".sh", ".js", ".pem", ".key"),
)
_SCAN_BUDGET = 4 * 2**20
"""Bytes of unindexed files to search, smallest first, so that a data dump costs nothing."""


def secrets(survey: Survey) -> Results:
    """No file holds a credential. Text marked private is the user's own choice."""
    for name in _suspects(survey):
        for line, kind in _held(survey, name).items():
            step = _(
                "Move it to .env or a password manager, and replace it if this file was shared."
            )
            yield Finding(
                "secrets", name, _("It holds a credential ({kind}).").format(kind=kind), step, line
            )


def _held(survey: Survey, name: str) -> dict[int, str]:
    """The index's marks save filtering a note again, unless the note quotes such marks itself."""
    text, known = survey.text(name) or "", survey.indexed and survey.indexed.held.get(name)
    if known and not has_mark(text) and PRIVATE_TEXT not in known.values():
        return known
    return {
        held.line: held.kind
        for held in redact(text).held
        if held.kind not in (PRIVATE_NOTE, PRIVATE_TEXT)
    }


def _suspects(survey: Survey) -> list[str]:
    """The notes that the index had to filter, and the files that it does not cover."""
    indexed = survey.indexed or Indexed([], (), {})
    names = [*STANDING_FILES, *indexed.held]
    others = sorted(
        (entry.stat().st_size, name)
        for name, entry in survey.entries.items()
        if name not in indexed.paths
        and name.endswith(_SCANNED)
        and entry.is_file(follow_symlinks=False)
    )
    spent = accumulate(size for size, name in others)
    names += [
        name for (size, name), total in zip(others, spent, strict=True) if total <= _SCAN_BUDGET
    ]
    return list(dict.fromkeys(names))


def permissions(survey: Survey) -> Results:
    """Only the owner can read the keys and the backups."""
    for name, mode in ((conventions.ENV, 0o600), (conventions.BACKUPS_DIR, 0o700)):
        path = survey.root / name
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            plain_file = path.is_file() and not path.is_symlink()
            yield Finding(
                "permissions",
                name,
                _("Other users of this machine may be able to read it."),
                f"chmod {mode:o} {shlex.quote(str(path))}",
                repair=_plan_private_env if plain_file else None,
            )


def _plan_private_env(plan: Plan) -> None:
    data = plan.read(conventions.ENV)
    if data is not None:
        plan.put(conventions.ENV, Node("file", data, 0o600), "for its owner alone")


def gitignore(survey: Survey) -> Results:
    """`.gitignore` covers what must never be committed."""
    name = gitfiles.IGNORE
    if reason := gitfiles.unusable(look(survey.root / name)):
        message = _("Git does not read it, as {reason}.").format(reason=reason)
        yield Finding("gitignore", name, message, _("Replace it with a plain UTF-8 file."))
    elif lacks := gitfiles.not_ignored(survey.text(name) or ""):
        message = _("Git would commit {lacks}.").format(lacks=", ".join(lacks))
        repair = partial(gitfiles.plan_lines, name=name)
        yield Finding("gitignore", name, message, "knight doctor --fix", repair=repair)


def repository(survey: Survey) -> Results:
    """Git tracks no key or backup, and has nowhere unexpected to push to."""
    inside = any(os.path.exists(folder / ".git") for folder in (survey.root, *survey.root.parents))
    if not inside or not shutil.which("git") or _git(survey, "check-ignore", "."):
        return
    for setting in _git(survey, "config", "--local", "--get-regexp", r"^remote\..*\.url$"):
        key, address = setting.partition(" ")[::2]
        remote = key.removeprefix("remote.").removesuffix(".url")
        if re.match(r"(?!file:)[^/]+:", address):
            yield Finding(
                "git-remote",
                ".git/config",
                _(
                    "A push to the remote {remote} would send your private notes off this machine."
                ).format(remote=remote),
                _(
                    "git remote remove {remote}; or, if only you can read it, add "
                    '"git-remote" to doctor.ignore in {config}.'
                ).format(remote=shlex.quote(remote), config=conventions.CONFIG),
            )
    private = (conventions.ENV, conventions.BACKUPS_DIR, conventions.DASHBOARD)
    for name in sorted({path.split("/")[0] for path in _git(survey, "ls-files", "--", *private)}):
        message = _("Git tracks it, whatever .gitignore says; earlier commits keep their copy.")
        yield Finding("git-tracked", name, message, f"git rm -r --cached {name}")


def _git(survey: Survey, *words: str) -> list[str]:
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(survey.root)]
    done = subprocess.run(
        [*command, "-c", "core.quotePath=false", *words], capture_output=True, timeout=10
    )
    return os.fsdecode(done.stdout).splitlines()
