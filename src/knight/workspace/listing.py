"""The one way to list a workspace's files, with a cheap signature that changes when one does."""

import os
import posixpath
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knight.errors import KnightError
from knight.workspace import conventions, other_workspaces, paths, settings
from knight.workspace.conventions import is_note_path
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.text import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

IGNORE_FILES = (".gitignore", ".bmignore")
UNSETTLED = 0
"""The signature of a file so new that it could change again within one tick of its clock."""
MAX_FOLDER_DEPTH = 100

_SKIPPED_FOLDERS = frozenset(("node_modules", "__pycache__", "site-packages"))
_NOT_AUDITED = _SKIPPED_FOLDERS | {".git", ".venv", "venv"}
_LOG_SUFFIXES = (".log", ".txt", ".jsonl")
# People keep their memory out of Git because it is personal, not because it is noise.
_NEVER_GIT_IGNORED = frozenset(("memory", "IDENTITY.md", *conventions.CORE_FILES))
# Basic Memory writes these into its global list itself, though people keep notes there.
_STOCK_PATTERNS = frozenset(("build", "dist", "env", "venv"))


class _Rules:
    """The ignore patterns of one folder, on top of those of the folders above."""

    def __init__(self, folder: str, lines: list[str], above: "_Rules | None") -> None:
        self.folder, self.lines, self.above = folder, lines, above
        self.salt: int = zlib.crc32("\n".join(lines).encode(), above.salt if above else 0)

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        patterns: list[GitIgnoreSpecPattern] = []
        for line in self.lines:
            try:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
            except ValueError:  # Git passes over a malformed pattern too.
                continue
        return GitIgnoreSpec(patterns, backend="simple")

    def ignore(self, path: str) -> bool:
        verdict = self._spec.check_file(path[len(self.folder) :]).include if self.lines else None
        return bool(self.above and self.above.ignore(path)) if verdict is None else verdict


class Scanner:
    """One look at a workspace and its extra folders, whose paths start `@name/`."""

    def __init__(self, workspace: Workspace) -> None:
        config, self.root = workspace.config, workspace.root
        self.roots = {"": self.root}
        for typed in config[settings.EXTRA_FOLDERS]:
            folder = paths.expand(typed, self.root).resolve()
            if self.roots.setdefault(f"@{folder.name}/", folder) != folder:
                raise KnightError(
                    f"{config.origin(settings.EXTRA_FOLDERS)}: two extra folders are both called "
                    f"{folder.name}.",
                    "Name the folder above one of them instead.",
                )
        self.reflections = _prefix(self.root, config[settings.REFLECTIONS_DIR])
        self.logs = _prefix(self.root, config[settings.LOGS_DIR])
        self._places = {prefix: os.path.join(root, "") for prefix, root in self.roots.items()}
        self.warnings: list[Notice] = []
        self._rules: dict[str, _Rules | None] = {}

    def file_of(self, path: str) -> Path:
        """Where an indexed path is on disk."""
        return Path(self._place(path))

    def path_of(self, file: str) -> str | None:
        """The indexed path of an absolute one, or None if that is outside every folder."""
        for prefix, start in reversed(self._places.items()):
            if file.startswith(start):
                return prefix + file[len(start) :].replace(os.sep, "/")
        return None

    def identities(self) -> dict[Path, int]:
        """Tells the folders from others that later take their names."""
        return {root: root.stat().st_ino for root in self.roots.values() if root.is_dir()}

    def sweep(self, visit: Callable[[Path], None] | None = None) -> dict[str, int]:
        """The signature of every file that may belong. `is_ignored` has the last word."""
        return self._sweep(list(self.roots), visit)

    def files_under(self, folder: str, *endings: str, deep: bool = True) -> list[str]:
        """The paths in a folder that the index reads too, sorted. `folder` ends in a slash."""
        found = self._sweep([folder], None, deep=deep)
        return sorted(p for p in found if p.endswith(endings) and not self.is_ignored(p))

    def _sweep(
        self, folders: list[str], visit: Callable[[Path], None] | None, *, deep: bool = True
    ) -> dict[str, int]:
        found: dict[str, int] = {}
        while folders:
            folder = folders.pop()
            try:
                below = self._list(folder, found, visit)
                folders += below if deep else []
            except OSError as error:
                if folder in self.roots or not isinstance(
                    error, FileNotFoundError | NotADirectoryError
                ):
                    cause = f"{error.filename}: {error.strerror}"
                    self._warn(
                        folder or ".", f"{cause}; {folder or 'the workspace'} is not indexed."
                    )
        return found

    def may_belong(self, path: str) -> bool:
        """Whether a file of this name could be indexed."""
        return self._wanted(*_split(path)) and _is_text(path)

    def saved_at(self, path: str) -> float:
        """A file's modification time, or 0 if it has gone."""
        try:
            return os.path.getmtime(self._place(path))
        except OSError:
            return 0

    def look(self, path: str) -> tuple[int, float] | None:
        """One file's signature and modification time, or None if a sweep would not list it."""
        try:
            rules = self._rules_in(_split(path)[0])
            if not rules or not self.may_belong(path):
                return None
            status = os.lstat(self._place(path))
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        tick = 0.02 if status.st_mtime_ns % 10**9 or status.st_ctime_ns % 10**9 else 2.0
        settled = abs(time.time() - status.st_ctime) > tick
        return (_signature(status, rules.salt) if settled else UNSETTLED), status.st_mtime

    def is_ignored(self, path: str) -> bool:
        """Whether a pattern excludes a file. Matching is slow, so only changed files are asked."""
        rules = self._rules_in(_split(path)[0])
        return not rules or rules.ignore(path)

    def _warn(self, path: str, cause: str, next_step: str = "") -> None:
        self.warnings.append(Notice("notes", cause, next_step, path))

    def _place(self, path: str) -> str:
        """`file_of` as text, which is several times quicker to make."""
        prefix = path[: path.find("/") + 1]
        prefix = prefix if prefix in self._places else ""
        return self._places[prefix] + path[len(prefix) :]

    def _list(
        self, folder: str, found: dict[str, int], visit: Callable[[Path], None] | None
    ) -> list[str]:
        rules = self._rules_in(folder)
        if not rules:
            return []
        if visit:
            visit(self.file_of(folder))
        below, salt = [], rules.salt
        with os.scandir(self._place(folder)) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                if not name.isascii() and not _is_text(name):
                    self._warn(f"{folder}{name!a}", "the name is not UTF-8; not indexed.")
                elif entry.is_file(follow_symlinks=False):
                    if name.endswith(".md") or self._wanted(folder, name):
                        try:
                            found[folder + name] = _signature(entry.stat(), salt)
                        except FileNotFoundError:
                            continue
                elif entry.is_symlink():
                    self._report_link(folder + name, entry.path)
                elif entry.is_dir():
                    below.append(f"{folder}{name}/")
        return below

    def _report_link(self, path: str, file: str) -> None:
        """No link is followed: what it leads to is indexed under its own name, or is not ours."""
        target = os.path.realpath(file)
        outside = self.path_of(os.path.join(target, "")) is None
        if outside and (is_note_path(path) or os.path.isdir(target)):
            self._warn(
                path,
                f"{path} is a link that leads outside the workspace, and was not followed.",
                f"To search there, add the folder to {settings.EXTRA_FOLDERS.key}.",
            )

    def _wanted(self, folder: str, name: str) -> bool:
        if name.startswith("."):
            return False
        if folder.startswith(self.logs) and name.endswith(_LOG_SUFFIXES):
            return not name.startswith("heartbeat")
        return is_note_path(name) or (
            folder.startswith(self.reflections) and name.endswith(".jsonl")
        )

    def _rules_in(self, folder: str) -> _Rules | None:
        """The rules inside a folder, or None if the whole of it is left out."""
        if folder not in self._rules:
            self._rules[folder] = self._read_rules(folder)
        return self._rules[folder]

    def _read_rules(self, folder: str) -> _Rules | None:
        place, above = self._place(folder), None
        if folder in self.roots:
            lines = _patterns(other_workspaces.basic_memory_home() / ".bmignore", _STOCK_PATTERNS)
        elif folder.count("/") > MAX_FOLDER_DEPTH:
            self._warn(folder, f"{folder} is over {MAX_FOLDER_DEPTH} folders deep; not indexed.")
            return None
        else:
            parent, name = _split(folder[:-1])
            above, lines = self._rules_in(parent), []
            if not above or name.startswith(".") or name in _SKIPPED_FOLDERS:
                return None
            if above.ignore(folder) or os.path.islink(place[:-1]) or place in self._places.values():
                return None
        try:
            lines += _patterns(f"{place}.gitignore", frozenset() if folder else _NEVER_GIT_IGNORED)
        except OSError as error:  # Git goes on too. Not so for a .bmignore, which hides notes.
            self._warn(f"{folder}.gitignore", f"{error.strerror}; it is not applied.")
        lines += _patterns(f"{place}.bmignore", frozenset())
        return above if above and not lines else _Rules(folder, lines, above)


def every_file(root: Path, *, hidden: bool = False) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each file and link under a folder, ignored or not, for audits of what is on the disk.

    Installed packages and git's own files are left out, and so are dot folders unless `hidden`.
    """
    folders = [""]
    while folders:
        folder = folders.pop()
        with suppress(OSError), os.scandir(root / folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield folder + entry.name, entry
                elif entry.name not in _NOT_AUDITED and (hidden or entry.name[0] != "."):
                    folders.append(f"{folder}{entry.name}/")


def unreadable(path: str, error: OSError) -> Notice:
    """The notice that a listed file could not be read."""
    return Notice("notes", f"{path} was skipped: {error.strerror}.", file=path)


@cache
def _prefix(root: Path, folder: str) -> str:
    return Path(os.path.relpath(paths.expand(folder, root), root)).as_posix() + "/"


def _patterns(file: str | Path, left_out: frozenset[str]) -> list[str]:
    lines = (read_text(Path(file)) or "").splitlines() if os.path.isfile(file) else []
    return [line for line in lines if line.rstrip("/* ").lstrip("/") not in left_out]


def _split(path: str) -> tuple[str, str]:
    name = posixpath.basename(path)
    return path[: len(path) - len(name)], name


def _is_text(name: str) -> bool:
    return name.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in name)


def _signature(status: os.stat_result, salt: int) -> int:
    # The change time gives away an edit that keeps the size and puts the old mtime back.
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, salt))
