"""The one way to list a workspace's files, with a cheap signature that changes when one does."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from knight.errors import KnightError
from knight.workspace import conventions, ignoring, openclaw_config, paths, settings
from knight.workspace.conventions import is_note_path
from knight.workspace.ignoring import Rules
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice

IGNORE_FILES = (".gitignore", ".bmignore")
UNSETTLED = 0
"""The signature of a file so new that it could change again within one tick of its clock."""
TICK_SECONDS = 0.02
MAX_FOLDER_DEPTH = 100

_SKIPPED_FOLDERS = frozenset(("node_modules", "__pycache__", "site-packages"))
_NOT_AUDITED = _SKIPPED_FOLDERS | {".git", ".venv", "venv"}
_OWN_TREES = tuple(
    f"{folder}/"
    for folder in (
        conventions.CONVERSATIONS_DIR,
        conventions.IMPORTED_DIR,
        conventions.REPOSITORIES_DIR,
    )
)
_SIGNATURE_MASK = (1 << 42) - 1
_LOG_SUFFIXES = (".log", ".txt", ".jsonl")


class Listing(NamedTuple):
    """The signatures of the files directly in a folder, by name. Their sum fits in 64 bits."""

    folder: str
    signatures: dict[str, int]

    def by_path(self) -> dict[str, int]:
        """The signatures by path."""
        return {self.folder + name: mark for name, mark in self.signatures.items()}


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
        self._only: dict[str, list[str]] = {}
        """For an extra folder of which only a part is wanted, patterns that leave out the rest."""
        for path, glob in openclaw_config.extra_paths(self.root):
            self._add_openclaw_path(path, glob)
        self.reflections = _prefix(self.root, config[settings.REFLECTIONS_DIR])
        self.logs = _prefix(self.root, config[settings.LOGS_DIR])
        self._places = {prefix: os.path.join(root, "") for prefix, root in self.roots.items()}
        self._own = (*_OWN_TREES, self.reflections, self.logs)
        self._linked = {
            folder: os.path.join(real, "")
            for folder in ("memory/", f"{conventions.PROJECTS_DIR}/", *self._own)
            if os.path.islink(link := self._place(folder)[:-1])
            and not Path(real := os.path.realpath(link)).is_relative_to(self.root)
            and not self.root.is_relative_to(real)
        }
        """Links that stand for Knight's own folders. It writes through them, so it reads there."""
        self.warnings: list[Notice] = []
        self._rules: dict[str, Rules | None] = {}

    def _add_openclaw_path(self, path: Path, glob: str) -> None:
        if not path.exists() or any(map(path.is_relative_to, self._whole_roots())):
            return
        folder, glob = (path, glob) if path.is_dir() else (path.parent, ignoring.literal(path.name))
        prefix = f"@{folder.name}/"
        while self.roots.setdefault(prefix, folder) != folder:
            prefix = f"{prefix[:-1]}+/"
        if glob:
            deep = ["!*/"] if "/" in glob else []
            self._only.setdefault(prefix, ["*"]).extend([*deep, f"!/{glob}"])
        else:
            self._only.pop(prefix, None)

    def _whole_roots(self) -> list[Path]:
        return [root for prefix, root in self.roots.items() if prefix not in self._only]

    def file_of(self, path: str) -> Path:
        """Where an indexed path is on disk."""
        return Path(self._place(path))

    def path_of(self, file: str) -> str | None:
        """The indexed path of an absolute one, or None if that is outside every folder."""
        for prefix, start in reversed([*self._places.items(), *self._linked.items()]):
            if file.startswith(start):
                return prefix + file[len(start) :].replace(os.sep, "/")
        return None

    def identities(self) -> dict[Path, int]:
        """What a watcher depends on: the folders themselves, and settings that it cannot see."""
        folders = [*self.roots.values(), *map(Path, self._linked.values())]
        found = {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}
        vaults = [root / ignoring.OBSIDIAN_SETTINGS for root in self.roots.values()]
        return found | {file: file.stat().st_mtime_ns for file in vaults if file.is_file()}

    def listings(self, visit: Callable[[Path], None] | None = None) -> Iterator[Listing]:
        """Each folder's files that may belong. `is_ignored` has the last word."""
        return self._walk(list(self.roots), visit)

    def sweep(self) -> dict[str, int]:
        """The signature of every file in `listings`, by its path."""
        return {path: mark for it in self.listings() for path, mark in it.by_path().items()}

    def files_under(self, folder: str, *endings: str, deep: bool = True) -> list[str]:
        """The paths in a folder that the index reads too, sorted. `folder` ends in a slash."""
        found = (p for it in self._walk([folder], None, deep=deep) for p in it.by_path())
        return sorted(p for p in found if p.endswith(endings) and not self.is_ignored(p))

    def _walk(
        self, folders: list[str], visit: Callable[[Path], None] | None, *, deep: bool = True
    ) -> Iterator[Listing]:
        while folders:
            folder, found = folders.pop(), dict[str, int]()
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
            if found:
                yield Listing(folder, found)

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
        folder, name = _split(path)
        try:
            rules = self._rules_in(folder)
            if not rules or not self.may_belong(path):
                return None
            status = os.lstat(self._place(path))
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        tick = TICK_SECONDS if status.st_mtime_ns % 10**9 or status.st_ctime_ns % 10**9 else 2.0
        settled = abs(time.time() - status.st_ctime) > tick
        return (_signature(name, status, rules.salt) if settled else UNSETTLED), status.st_mtime

    def is_ignored(self, path: str) -> bool:
        """Whether a pattern excludes a file. Matching is slow, so only changed files are asked."""
        rules = self._rules_in(folder_of(path))
        return not rules or rules.ignore(path, own=self._is_own(path))

    def why_unlisted(self, path: str) -> str | None:
        """Why a note at this path would not be found, as a sentence; None if it would be."""
        parts = path.split("/")
        if not self.is_ignored(path) and self.may_belong(path):
            return None
        for depth, name in enumerate(parts, 1):
            place = "/".join(parts[:depth])
            if name.startswith(".") or name in _SKIPPED_FOLDERS:
                return f"Knight does not search in {place}."
            if os.path.islink(self._place(place)) and f"{place}/" not in self._linked:
                return f"{place} is a link, which Knight does not follow."
        if not self.may_belong(path):
            return f"{path} is not a Markdown note."
        return f"A .gitignore, a .bmignore or Obsidian's excluded files leave out {path}."

    def _is_own(self, path: str) -> bool:
        """Whether Knight chooses this path itself. Only a `.bmignore` hides such a file."""
        if path.startswith(self._own) or path in ("memory/", *conventions.STANDING_FILES):
            return True
        return conventions.is_daily_note(path)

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
                            found[name] = _signature(name, entry.stat(), salt)
                        except FileNotFoundError:
                            continue
                elif entry.is_symlink() and f"{folder}{name}/" not in self._linked:
                    self._report_link(folder + name)
                elif entry.is_dir():
                    below.append(f"{folder}{name}/")
        return below

    def _report_link(self, path: str) -> None:
        """What any other link leads to is indexed under its own name, or is not ours."""
        target = os.path.realpath(self._place(path))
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

    def _rules_in(self, folder: str) -> Rules | None:
        """The rules inside a folder, or None if the whole of it is left out."""
        if folder not in self._rules:
            self._rules[folder] = self._read_rules(folder)
        return self._rules[folder]

    def _read_rules(self, folder: str) -> Rules | None:
        place, above = self._place(folder), None
        if folder.count("/") > MAX_FOLDER_DEPTH:
            self._warn(folder, f"{folder} is over {MAX_FOLDER_DEPTH} folders deep; not indexed.")
            return None
        if folder not in self.roots:
            parent, name = _split(folder[:-1])
            above = self._rules_in(parent)
            if not above or name.startswith(".") or name in _SKIPPED_FOLDERS:
                return None
            if above.ignore(folder, own=self._is_own(folder)) or place in self._places.values():
                return None
            if os.path.islink(place[:-1]) and folder not in self._linked:
                return None
        return ignoring.read_rules(folder, place, above, self._only.get(folder, []), self._warn)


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


def folder_of(path: str) -> str:
    """The `Listing.folder` that a path is in. It is empty, or ends in a slash."""
    return path[: path.rfind("/") + 1]


def _split(path: str) -> tuple[str, str]:
    return (folder := folder_of(path)), path[len(folder) :]


def _is_text(name: str) -> bool:
    return name.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in name)


def _signature(name: str, status: os.stat_result, salt: int) -> int:
    # The change time gives away an edit that keeps the size and puts the old mtime back.
    # The name is there for the sums, since not every system counts a rename as a change.
    named = crc32(name.encode(), salt)
    mixed = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, named))
    # A tuple's hash is nearly linear, so without the square two changes could cancel in a sum.
    return (mixed * mixed >> 40) & _SIGNATURE_MASK
